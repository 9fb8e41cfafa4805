"""R's objects against their natural forms in other libraries."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.linalg import svds
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from parity.harness.bridge.from_r import from_r
from parity.harness.compare import compare
from parity.harness.compare.causes import find_causes
from parity.harness.porting.same_form import same_form
from parity.port.base import factor
from parity.port.caret import confusion_matrix

WORDS = [["win", "a", "win"], [], ["see", "a"]]
TOKENS = "quanteda::tokens(c('win a win', '', 'see a'))"
MATRIX = np.random.default_rng(0).normal(size=(12, 7))
# Spam is long and has many digits. Each value is repeated, so that every bootstrap sample has it.
X = pd.DataFrame([[s, d] for s in (1, 2, 3, 4) for d in (0, 1, 2)] * 20, columns=["size", "digits"])
Y = np.where((X["size"] > 1) & (X["digits"] > 1), "spam", "ham")


def verdict(r, python):
    return compare(r, python).verdict


def unchecked(r, python):
    return {part for f in compare(r, python).findings for part in f.unchecked.split(", ")}


def causes(r, python):
    return [(cause.id, cause.strength) for cause in find_causes(r, python)[0]]


@pytest.fixture(scope="module")
def fit(r):
    code = """caret::train(x, y, method = 'rpart', tuneGrid = data.frame(cp = 0.01),
        trControl = caret::trainControl('cv', index = list(a = 1:120, b = 121:240)))"""
    return r.eval(code, x=X, y=factor(Y))


def test_tokens(r):
    theirs = r.eval(TOKENS)
    named = dict(zip(("text1", "text2", "text3"), WORDS, strict=True))
    for form in (WORDS, named, pd.Series(WORDS)):
        assert verdict(theirs, form) == "identical"
        assert type(same_form(theirs, form)) is type(form)
        assert verdict(theirs, same_form(theirs, form)) == "identical"
    assert {"document names", "the order of types"} <= unchecked(theirs, WORDS)
    assert verdict(theirs, WORDS[::-1]) == "different"
    assert verdict(theirs, dict(zip("abc", WORDS, strict=True))) == "different"
    assert verdict(theirs, ["win a win", "", "see a"]) == "not_compared"


def test_dfm(r):
    theirs, counts = r.eval(f"quanteda::dfm({TOKENS})"), np.array([[2, 1, 0], [0, 0, 0], [0, 1, 1]])
    for form in (
        counts,
        sparse.csr_matrix(counts),
        pd.DataFrame(counts, None, ["win", "a", "see"]),
    ):
        assert verdict(theirs, form) == "identical"
        assert verdict(theirs, form * 2) == "different"
    assert {"row names", "column names"} <= unchecked(theirs, counts)
    assert verdict(theirs, pd.DataFrame(counts, columns=["a", "see", "win"])) == "different"


def test_svd(r):
    theirs = r.eval("svd(x)", x=MATRIX)
    u, s, vt = np.linalg.svd(MATRIX)
    for form in (np.linalg.svd(MATRIX), {"u": -u, "d": s, "v": -vt.T}, {"s": s, "Vh": vt}):
        assert verdict(theirs, form).passes
        assert verdict(theirs, same_form(theirs, form)) == "identical"
    assert "the vectors u" in unchecked(theirs, {"s": s, "Vh": vt})
    for form in ((u, s * 1.01, vt), (u, s, vt.T), (-u, s, vt), (u[:, :3], s[:3], vt[:3])):
        assert verdict(theirs, form) == "different"
    for form in ({"s": s}, (s, u, vt), u):
        assert verdict(theirs, form) == "not_compared"
    assert causes(theirs, np.linalg.svd(MATRIX.T, False)) == [("transposed", "proof")]


def test_truncated_svd(r):
    theirs = r.eval("s <- svd(x, 3, 3); s$d <- s$d[1:3]; s", x=MATRIX)
    rising = svds(MATRIX, 3, v0=np.ones(7))
    assert verdict(theirs, rising) == "equivalent"
    assert np.allclose(same_form(theirs, rising)[1], rising[1])
    for matrix, lacking in ((MATRIX, "u"), (MATRIX.T, "v")):
        model = TruncatedSVD(3, algorithm="arpack", random_state=0).fit(matrix)
        assert verdict(theirs, model) == "equivalent"
        assert f"the vectors {lacking}" in unchecked(theirs, model)
    rough = TruncatedSVD(3, n_iter=3, n_oversamples=1, random_state=0).fit(MATRIX)
    assert verdict(theirs, rough) == "different"
    assert causes(theirs, rough) == [("svd-rotation", "hint")]
    assert verdict(theirs, TruncatedSVD(3)) == "not_compared"


def test_confusion_matrix(r):
    guess, truth = factor(np.where(X["digits"] > 1, "spam", "ham")), factor(Y)
    theirs = r.eval("caret::confusionMatrix(guess, truth)", guess=guess, truth=truth)
    table = pd.crosstab(guess, truth)
    for form in (table, table.to_numpy(), table.to_numpy().tolist()):
        assert verdict(theirs, form) == "identical"
    assert "the statistics" in unchecked(theirs, table)
    assert causes(theirs, table.T) == [("transposed", "hint")]
    assert np.array_equal(same_form(theirs, table.T.to_numpy()), table)
    for ours in (confusion_matrix(truth, guess), confusion_matrix(guess, truth, "spam")):
        assert causes(theirs, ours) == [("positive-class", "proof")]
    assert verdict(theirs, 0.9) == "not_compared"


def test_importance(r):
    code = """structure(list(importance = data.frame(Overall = c(100, 0), row.names = c('a', 'b')),
        model = 'rpart'), class = 'varImp.train')"""
    theirs, series = r.eval(code), pd.Series({"a": 100.0, "b": 0.0})
    for form in (series, series.to_frame("importance"), series.reset_index(), series.to_dict()):
        assert verdict(theirs, form) == "identical"
    assert verdict(theirs, same_form(theirs, series / 100)) == "identical"
    assert verdict(theirs, series / 100) == "different"
    assert verdict(theirs, series.set_axis(["b", "a"])) == "different"


def test_tree(fit):
    theirs = fit["finalModel"]
    for x in (X, X.to_numpy(), X[["digits", "size"]]):
        assert verdict(theirs, DecisionTreeClassifier().fit(x, Y)) == "identical"
    assert "the cp table" in unchecked(theirs, DecisionTreeClassifier().fit(X, Y))
    relabelled = np.where(Y == "ham", "spam", "ham")
    for x, y in ((X + 0.25, Y), (X.to_numpy()[:, ::-1], Y), (X, relabelled), (X[12:], Y[12:])):
        assert verdict(theirs, DecisionTreeClassifier().fit(x, y)) == "different"
    stump = DecisionTreeClassifier(max_depth=1).fit(X, Y)
    assert causes(theirs, stump) == [("tree-defaults", "hint")]
    assert verdict(theirs, DecisionTreeClassifier()) == "not_compared"


def test_forest(r):
    code = "set.seed(1); randomForest::randomForest(x, y, ntree = 3, mtry = 2)"
    theirs = r.eval(code, x=X, y=factor(Y))

    def forest(trees, x=X):
        return RandomForestClassifier(trees, max_features=None, random_state=0).fit(x, Y)

    assert verdict(theirs, forest(3)) == "identical"
    assert "votes" in unchecked(theirs, forest(3))
    assert verdict(theirs, forest(4)) == "different"
    assert verdict(theirs, forest(3, X * 2)) == "different"
    assert causes(theirs, forest(4)) == [("random-stream", "hint")]
    assert verdict(theirs, DecisionTreeClassifier().fit(X, Y)) == "not_compared"


def test_results_table(fit):
    results = from_r(fit["results"])
    assert verdict(fit, results) == "identical"
    assert verdict(fit, results[["Accuracy"]].rename(columns=str.lower)) == "identical"
    assert {"the column Kappa", "the final model"} <= unchecked(fit, results[["Accuracy"]])
    assert verdict(fit, results.assign(Kappa=0.5)) == "different"
    assert verdict(fit, results[["cp"]]) == "not_compared"


def test_grid_search(fit):
    halves = np.arange(240).reshape(2, -1)

    def search(depth, **options):
        grid, folds = {"max_depth": [depth]}, [halves, halves[::-1]]
        return GridSearchCV(DecisionTreeClassifier(), grid, cv=folds, **options).fit(X, Y)

    assert verdict(fit, search(3)) == "identical"
    assert "the column cp" in unchecked(fit, search(3))
    assert "the final model" in unchecked(fit, search(3, refit=False, scoring="accuracy"))
    assert verdict(fit, search(1)) == "different"
    assert verdict(fit, search(3, scoring="balanced_accuracy")) == "not_compared"


def test_scikit_learn_is_not_imported():
    code = "import sys, parity.harness.compare.causes; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
