"""The port as scikit-learn estimators, for Pipeline and GridSearchCV. They need no R."""

from parity.estimators.classifiers import RForestClassifier, RpartClassifier
from parity.estimators.folds import CaretFolds
from parity.estimators.svd import IrlbaSVD
from parity.estimators.text import QuantedaTfidf, QuantedaVectorizer

__all__ = [
    "CaretFolds",
    "IrlbaSVD",
    "QuantedaTfidf",
    "QuantedaVectorizer",
    "RForestClassifier",
    "RpartClassifier",
]
