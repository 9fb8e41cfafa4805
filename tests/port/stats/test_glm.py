import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.data import read_messages
from parity.errors import InputError, UnsupportedError
from parity.harness.bridge.to_r import Call
from parity.harness.compare import compare
from parity.harness.compare.rules import RULES
from parity.port.base import factor
from parity.port.quanteda import dfm, dfm_trim, tokens
from parity.port.stats import binomial, glm, least_squares, logistic
from parity.testing.twins import assert_twins_agree

GENERATOR = np.random.default_rng(0)
X = GENERATOR.poisson(0.4, (200, 30)).astype(float)
X[:, 7], X[:, 20] = X[:, 1] - X[:, 3], 0
Y = X[:, :3].sum(axis=1) + GENERATOR.normal(size=200) > 1


def test_words_that_separate_the_classes_give_the_fit_of_r(r, shared):
    messages = read_messages(shared / "data" / "spam.csv")
    x = dfm_trim(dfm(tokens(list(messages.texts[:500]))), min_docfreq=8)
    y = factor(messages.labels[:500])
    table = pd.DataFrame(x.matrix.toarray(), x.documents, x.features)
    code = "suppressWarnings(glm(.y ~ ., binomial, cbind(table, .y = y)))"
    with pytest.warns(UserWarning, match="As in R") as caught:
        outcome = compare(r.eval(code, table=table, y=y), glm(x, y, binomial))
    assert "0 or 1" in str(caught[-1].message)
    assert outcome.verdict.passes, outcome


def test_small_p_values_agree_in_their_digits(r):
    code = "coef(summary(glm(y ~ x, binomial)))[, 4]"
    x, y = np.tile(X[:, :3], (10, 1)), np.tile(Y, 10)
    ours = glm(x, y, "binomial").coef_table()["Pr(>|z|)"]
    assert ours.max() < 1e-20
    np.testing.assert_allclose(ours, r.eval(code, x=x, y=y).array, RULES["distribution"].relative)


def test_no_panel_thread_or_storage_changes_a_bit(monkeypatch):
    plain = glm(X, Y, binomial(), n_jobs=1)
    monkeypatch.setattr(least_squares, "_PANEL_CELLS", 1)
    monkeypatch.setattr(least_squares, "_WORK_FOR_A_THREAD", 1)
    fast = glm(sparse.csr_array(X), Y, binomial(), n_jobs=3)
    assert list(fast.coefficients.index[fast.coefficients.isna()]) == ["V8", "V21"]
    np.testing.assert_array_equal(fast.coefficients, plain.coefficients)
    np.testing.assert_array_equal(fast.predict(sparse.csc_array(X)), plain.predict(X))


def test_too_many_cells_are_refused_before_they_are_made():
    x = sparse.eye_array(2 * int(logistic._MOST_CELLS**0.5))
    with pytest.raises(UnsupportedError, match="cells"):
        glm(x, np.arange(x.shape[0]) % 2, "binomial")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"family": "poisson"}, UnsupportedError, "family='poisson'"),
        ({"y": Y * 2}, InputError, "from 0 to 1"),
        ({"weights": -np.ones(200)}, InputError, "below 0"),
        ({"weights": [1, 2]}, InputError, "200 numbers"),
        ({"control": {"trace": True}}, UnsupportedError, "trace"),
        ({"control": {"maxit": 5}, "maxit": 9}, UnsupportedError, "ignores maxit"),
        ({"maxit": 0}, InputError, "maxit"),
        ({"x": np.where(X > 1, np.inf, X)}, InputError, "infinite"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        glm(**({"x": X, "y": Y, "family": "binomial"} | arguments))


@pytest.mark.parametrize("class_probs", [False, True])
def test_train_meets_a_level_that_a_resample_lacks_as_r_does(r, class_probs):
    table = pd.DataFrame({"a": X[:, 0], "kind": factor(["rare", "u", *["u", "v"] * 99])})
    control = Call("caret::trainControl", "cv", 3, classProbs=class_probs)
    call = Call("caret::train", table, factor(np.where(Y, "yes", "no")), "glm", trControl=control)
    assert assert_twins_agree(r, call) is not class_probs
