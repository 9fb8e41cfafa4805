"""rpart and randomForest as classifiers."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from parity.estimators.validation import checked_classes, checked_matrix
from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError
from parity.port.random_forest import random_forest
from parity.port.rpart import rpart


class _Classifier(ClassifierMixin, BaseEstimator):
    """Keeps R's order of the levels inside, and shows scikit-learn's sorted `classes_` outside."""

    def _data(self, X: Any, y: Any) -> tuple[NamedMatrix, pd.Categorical]:
        x = checked_matrix(self, X, reset=True)
        self.classes_, levels, self._places = checked_classes(y)
        check_consistent_length(x.values, levels)
        if len(self.classes_) < 2:
            raise InputError("y has only one class; a classifier needs at least two.")
        return x, levels

    def _labels(self, predicted: pd.Categorical) -> np.ndarray:
        return self.classes_[self._places[predicted.codes]]

    def _by_class(self, table: pd.DataFrame) -> np.ndarray:
        return table.to_numpy()[:, np.argsort(self._places)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.categorical = True
        return tags


class RpartClassifier(_Classifier):
    """R's classification tree. The parameters are those of `rpart` and `rpart_control`.

    `xval` only fills in the cptable, but as in R it draws from the random stream; 0 is quicker.
    Priors and losses in `parms` are in the order of R's levels, which is `model_.levels`.

    Attributes
    ----------
    model_ : the `RpartFit`.
    feature_importances_ : R's ``variable.importance``, by column; 0 for a column that is unused.
    """

    def __init__(
        self,
        *,
        cp: float = 0.01,
        minsplit: float | None = None,
        minbucket: float | None = None,
        maxcompete: int = 4,
        maxsurrogate: int = 5,
        usesurrogate: int = 2,
        xval: int = 10,
        surrogatestyle: int = 0,
        maxdepth: int = 30,
        parms: Mapping[str, Any] | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.cp = cp
        self.minsplit = minsplit
        self.minbucket = minbucket
        self.maxcompete = maxcompete
        self.maxsurrogate = maxsurrogate
        self.usesurrogate = usesurrogate
        self.xval = xval
        self.surrogatestyle = surrogatestyle
        self.maxdepth = maxdepth
        self.parms = parms
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. `sample_weight` is R's `weights`."""
        if sample_weight is not None and not np.any(np.asarray(sample_weight)):
            raise InputError("Every sample weight is zero.")
        self.model_ = rpart(*self._data(X, y), sample_weight, **self.get_params())
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        x = checked_matrix(self, X, reset=False)
        return self._labels(self.model_.predict(x, "class"))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`."""
        x = checked_matrix(self, X, reset=False)
        return self._by_class(self.model_.predict(x, "prob"))

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.variable_importance.reindex(self.model_.columns, fill_value=0).to_numpy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class RForestClassifier(_Classifier):
    """R's classification forest. The parameters are those of `random_forest`.

    R breaks a tied vote at random. `predict` draws as R does straight after the fit, every time.

    Attributes
    ----------
    model_ : the `RandomForestFit`.
    feature_importances_ : R's ``MeanDecreaseGini``.
    oob_score_ : one less the out-of-bag error.
    """

    def __init__(
        self,
        ntree: int = 500,
        *,
        mtry: int | None = None,
        replace: bool = True,
        classwt: Any = None,
        cutoff: Any = None,
        sampsize: Any = None,
        nodesize: int = 1,
        maxnodes: int | None = None,
        importance: bool = False,
        random_state: RandomState = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.replace = replace
        self.classwt = classwt
        self.cutoff = cutoff
        self.sampsize = sampsize
        self.nodesize = nodesize
        self.maxnodes = maxnodes
        self.importance = importance
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the forest."""
        stream = get_stream(self.random_state)
        options = self.get_params() | {"random_state": stream}
        self.model_ = random_forest(*self._data(X, y), **options)
        self.feature_importances_ = self.model_.importance["MeanDecreaseGini"].to_numpy()
        self.oob_score_ = 1 - float(self.model_.err_rate["OOB"].iloc[-1])
        self._stream = deepcopy(stream)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        x = checked_matrix(self, X, reset=False)
        return self._labels(self.model_.predict(x, random_state=deepcopy(self._stream)))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The share of the votes for each of `classes_`."""
        x = checked_matrix(self, X, reset=False)
        return self._by_class(self.model_.predict(x, "prob", random_state=deepcopy(self._stream)))
