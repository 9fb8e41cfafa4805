"""Eight classifiers on TF-IDF features of Porter stems, tuned by 3-fold searches on F1.

    python -m parity.workflows.model_zoo data=messages.csv grids=whole

This is r_scripts/model_zoo.R with scikit-learn's and XGBoost's models in place of R's.
model_zoo.toml says which pairs are the same algorithm, and which only share a name.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from Stemmer import Stemmer
from xgboost import XGBClassifier

from parity import checkpoint
from parity.errors import InputError
from parity.port.base import factor, read_csv, set_seed
from parity.port.base.extended import extended_mean
from parity.port.caret import create_data_partition, create_folds
from parity.port.quanteda import stopwords, tokens, tokens_remove, tokens_tolower
from parity.port.quanteda.unicode import char_class
from parity.workflows.params import read_params
from parity.workflows.tables import confusion_table, mistakes, print_mistakes

params = read_params(
    data="messages.csv",
    seed=1,
    features=5000,  # keep this many of the commonest stems
    tree_features=500,  # and this many for the tree and the forest, which R holds dense
    trees=40,  # in the forest
    rounds=160,  # of boosting
    grids="small",  # or "whole"
)
if params["grids"] not in ("small", "whole"):
    raise InputError("grids must be small or whole")


def porter_stems(texts: Iterable[str]) -> list[list[str]]:
    punctuation = re.compile(char_class(r"[\p{P}\p{S}]"))
    words = tokens([punctuation.sub(" ", text) for text in texts])
    words = tokens_remove(tokens_tolower(words), stopwords())
    stem = Stemmer("porter").stemWords
    return [list(filter(None, stem(found))) for found in words]  # the stem of "s" is empty


def f1(confusion: pd.DataFrame) -> float:
    """The F1 of the rarer of two classes, or the mean over more."""
    by_class = 2 * np.diag(confusion) / (confusion.sum(axis=1) + confusion.sum(axis=0))
    return by_class[rarest] if len(by_class) == 2 else extended_mean(by_class)


def grid_of(**values: Any) -> pd.DataFrame:
    """R's expand.grid(): the first setting changes fastest."""
    rows = (row[::-1] for row in product(*reversed(values.values())))
    return pd.DataFrame(rows, columns=list(values))


def either(small: Any, whole: Any) -> Any:
    return whole if params["grids"] == "whole" else small


def predict(fit: Any, features: Any) -> pd.Categorical:
    return pd.Categorical.from_codes(fit.predict(features), labels.categories)


def fitted(model: Any, settings: dict[str, Any], features: Any, classes: np.ndarray) -> Any:
    prefix = "estimator__" if isinstance(model, OneVsRestClassifier) else ""
    named = {prefix + name: value for name, value in settings.items()}
    return clone(model).set_params(**named).fit(features, classes)


def search(model: Any, grid: pd.DataFrame, features: Any) -> pd.DataFrame:
    """The grid with each row's mean F1, added up as in R so that ties fall the same way."""

    def fold_f1(settings: dict[str, Any], rows: np.ndarray) -> float:
        others = np.delete(np.arange(len(train_labels)), rows)
        fit = fitted(model, settings, features[rows], train_labels.codes[rows])
        return f1(confusion_table(predict(fit, features[others]), train_labels[others]))

    by_fold = ([fold_f1(row, rows) for rows in folds.values()] for row in grid.to_dict("records"))
    return grid.assign(F1=[extended_mean(scores) for scores in by_fold])


def best_fit(model: Any, searched: pd.DataFrame, features: Any) -> Any:
    best = searched.drop(columns="F1").to_dict("records")[searched["F1"].argmax()]
    name = type(model.estimator if isinstance(model, OneVsRestClassifier) else model).__name__
    print(f"{name}: {best} has the best F1 of {len(searched)}, {searched['F1'].max():.4f}")
    return fitted(model, best, features, train_labels.codes)


def with_probabilities(fit: Any) -> dict[str, Any]:
    return {"values": fit.predict_proba(test_features), "predicted": predict(fit, test_features)}


def scores_of(confusions: dict[str, pd.DataFrame]) -> pd.DataFrame:
    rows = [(np.trace(table) / len(test_labels), f1(table)) for table in confusions.values()]
    return pd.DataFrame(rows, list(confusions), ["accuracy", "F1"])


def confusions_of(predictions: dict[str, Any]) -> dict[str, pd.DataFrame]:
    return {name: confusion_table(found, test_labels) for name, found in predictions.items()}


# Split
messages = read_csv(params["data"], col_classes="character", na_strings=[])
labels = factor(messages["label"])
rarest = labels.value_counts().idxmin()
print(labels.value_counts().to_string(), end="\n\n")
set_seed(params["seed"])
train_rows = create_data_partition(labels, p=0.8, list=False)
test_rows = np.delete(np.arange(len(labels)), train_rows)
train_labels = labels[train_rows]
test_labels = labels[test_rows]
folds = create_folds(train_labels, k=3, return_train=True)

# Stems
train_stems = porter_stems(messages["text"].iloc[train_rows])
test_stems = porter_stems(messages["text"].iloc[test_rows])

# TF-IDF
# The vocabulary and the IDF come from the training rows alone. Stems that are equally common keep
# their order of first appearance, which max_features would not promise.
vocabulary = [stem for stem, _ in Counter(chain(*train_stems)).most_common(params["features"])]
if len(vocabulary) < 2:
    raise InputError("the training texts hold fewer than two stems")
counter = CountVectorizer(analyzer=list, vocabulary=vocabulary)
train_counts = counter.transform(train_stems)
weigher = TfidfTransformer().fit(train_counts)
idf = weigher.idf_
# The weights can differ from R's in their last bits, so the models are judged on R's.
train_features = checkpoint("train_features", weigher.transform(train_counts))
test_features = checkpoint("test_features", weigher.transform(counter.transform(test_stems)))

# SVM
svm = SVC(class_weight="balanced", tol=1e-6, decision_function_shape="ovo")
coarse = grid_of(kernel=["rbf", "sigmoid"], C=np.linspace(0.5, 3, 4), gamma=np.linspace(0.5, 3, 4))
fine = grid_of(kernel=["sigmoid"], C=np.linspace(0.5, 2, 5), gamma=np.linspace(0.3, 1, 5))
svm_grid = either(
    grid_of(kernel=["sigmoid"], C=[0.5, 1.25], gamma=[0.825]), pd.concat([coarse, fine])
)
svm_search = search(svm, svm_grid, train_features)
svm_fit = best_fit(svm, svm_search, train_features)
# With two classes, scikit-learn turns libsvm's sign round.
margins = svm_fit.decision_function(test_features) * (-1 if len(labels.categories) == 2 else 1)
svm_test = {"values": margins, "predicted": predict(svm_fit, test_features)}

# Gaussian naive Bayes
gaussian_fit = GaussianNB().fit(train_features.toarray(), train_labels.codes)
gaussian_test = {
    "values": gaussian_fit.predict_joint_log_proba(test_features.toarray()),
    "predicted": predict(gaussian_fit, test_features.toarray()),
}

# Multinomial naive Bayes
alphas = grid_of(alpha=np.linspace(0.01, 1, either(5, 20)))
multinomial_search = search(MultinomialNB(), alphas, train_features)
multinomial_test = with_probabilities(best_fit(MultinomialNB(), multinomial_search, train_features))

# Logistic regression
ridge = LogisticRegression(class_weight="balanced", solver="newton-cg", tol=1e-12)
lasso = OneVsRestClassifier(
    LogisticRegression(
        class_weight="balanced", l1_ratio=1, solver="liblinear", random_state=params["seed"]
    )
)
costs = grid_of(C=either([1, 3], np.linspace(0.1, 3, 20)))
ridge_search = search(ridge, costs, train_features)
ridge_test = with_probabilities(best_fit(ridge, ridge_search, train_features))
lasso_search = search(lasso, costs, train_features)
lasso_predicted = predict(best_fit(lasso, lasso_search, train_features), test_features)

# XGBoost
rounds = params["rounds"] * np.array(either([1], [1, 2]))
boosted = XGBClassifier(
    learning_rate=0.1, tree_method="exact", random_state=params["seed"], n_jobs=1
)
xgboost_grid = grid_of(
    max_depth=either([6, 9], [6, 9, 14]), subsample=either([0.8], [0.8, 1]), n_estimators=rounds
)
xgboost_search = search(boosted, xgboost_grid, train_features)
xgboost_test = with_probabilities(best_fit(boosted, xgboost_search, train_features))
if len(labels.categories) == 2:  # R gives only the second class's probability
    xgboost_test["values"] = xgboost_test["values"][:, 1]

# Decision tree
tree_train = train_features[:, : params["tree_features"]]
tree_test = test_features[:, : params["tree_features"]]
tree = DecisionTreeClassifier(class_weight="balanced", random_state=params["seed"])
tree_search = search(tree, grid_of(min_samples_split=either([4, 16], range(2, 21))), tree_train)
tree_predicted = predict(best_fit(tree, tree_search, tree_train), tree_test)

# Random forest
forest = RandomForestClassifier(
    params["trees"], class_weight="balanced", random_state=params["seed"]
)
forest_predicted = predict(forest.fit(tree_train, train_labels.codes), tree_test)

# AdaBoost
# scikit-learn's stumps now cast plain votes (SAMME), and at its default rate learn too slowly.
adaboost = AdaBoostClassifier(random_state=params["seed"])
rates = grid_of(learning_rate=either([1, 1.8], [1, 1.2, 1.4, 1.6, 1.8]), n_estimators=rounds)
adaboost_search = search(adaboost, rates, train_features)
adaboost_predicted = predict(best_fit(adaboost, adaboost_search, train_features), test_features)

# Scores
confusions = confusions_of(
    {
        "SVM": svm_test["predicted"],
        "Gaussian NB": gaussian_test["predicted"],
        "Multinomial NB": multinomial_test["predicted"],
        "Logistic, L2": ridge_test["predicted"],
        "XGBoost": xgboost_test["predicted"],
    }
)
scores = scores_of(confusions)
unlike_confusions = confusions_of(
    {
        "Logistic, L1": lasso_predicted,
        "Decision tree": tree_predicted,
        "Random forest": forest_predicted,
        "AdaBoost": adaboost_predicted,
    }
)
unlike_scores = scores_of(unlike_confusions)
for name, table in (confusions | unlike_confusions).items():
    print(f"\n{name}\n{table.to_string()}")
print("", pd.concat([scores, unlike_scores]).round(4).to_string(), "", sep="\n")

# The SVM's mistakes
misclassified = mistakes(messages.iloc[test_rows], svm_test["predicted"])
print_mistakes(misclassified)
