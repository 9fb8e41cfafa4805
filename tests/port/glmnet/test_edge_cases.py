"""The smallest cases of what once differed from R."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge.to_r import Call
from parity.testing.twins import assert_twins_agree

either_form = pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])


def fit(x, y, lambdas, family="multinomial", function="glmnet::glmnet", **options):
    given = {} if lambdas is None else {"lambda": np.array(lambdas, float)}
    return Call(function, x, np.array(y), family=family, **given, **options)


def free(*flags):
    return {"penalty.factor": 1.0 - np.array(flags)}


def thirds(*columns):
    return np.array(columns).T / 3


SEPARABLE = thirds(
    [0, 0, 0, -3, -1, 0, 0, 2, 1],
    [0, 0, -2, 0, 0, -1, 0, 3, 1],
    [-1, 0, 2, 3, 0, 1, 0, 0, 0],
    [3, -3, -2, -2, 0, 0, 0, 3, -1],
)
CLASSES = [1, 1, 0, 1, 2, 0, 2, 3, 3]
CONSTANT = np.array([[1.0, 1, 1, 2], [1, 1, 1, 1], [1, 1, 1, 2], [2, 1, 2, 3], [1, 1, 2, 2]])
ANSWERED = {
    "the odds of a class overflow": fit(
        SEPARABLE, CLASSES, [3, 0, 3, 0.05], intercept=False, thresh=1e-10, maxit=3000
    ),
    "a constant sparse column makes the intercept NaN": fit(
        sparse.csc_array(CONSTANT[[0, 1, 2, 3, 4, 2]]),
        [0, 1, 1, 1, 1, 0],
        [0.003, 0],
        **{"alpha": 0.5, "thresh": 1e-3, "maxit": 300, **free(1, 0, 0, 0)},
    ),
    "a binomial slope reaches its bound": fit(SEPARABLE * 1e-40, np.arange(9) % 2, [0], "binomial"),
    "recentring keeps only the penalised slopes within bounds": fit(
        SEPARABLE * 1e-40, CLASSES, [0], thresh=1e-3, **free(1, 0, 0, 0)
    ),
}


@pytest.mark.parametrize("call", ANSWERED.values(), ids=ANSWERED)
def test_answers_as_r_does(r, call):
    assert assert_twins_agree(r, call)


@either_form
def test_unpenalised_columns_that_separate_the_classes_diverge_as_in_r(r, form):
    options = {"intercept": False, "nlambda": 3, "maxit": 3000, **free(1, 1, 0)}
    for seed in range(6):
        x = np.random.default_rng(seed).normal(size=(30, 3))
        x = form(np.where(x > 1, x, 0))
        assert assert_twins_agree(r, fit(x, np.arange(30) % 7, None, **options))


@pytest.mark.parametrize("classes", [4, 5])
@pytest.mark.parametrize("alpha", [0.5, 0.95])
def test_equal_columns_are_recentred_on_rs_corner(r, classes, alpha):
    for seed in range(4):
        x = np.random.default_rng(seed).normal(size=(3 * classes, 4)).repeat(2, axis=1)
        y = np.arange(len(x)) % classes
        assert assert_twins_agree(r, fit(x, y, [0.05, 0], alpha=alpha, thresh=1e-3))


def test_a_path_whose_first_lambda_is_nan_cannot_be_searched(r):
    x, y = np.column_stack([np.arange(30.0) % 7, np.zeros(30)]), np.arange(30) % 2
    options = {"nlambda": 3, **free(1, 0)}
    assert assert_twins_agree(r, fit(x, y, None, "binomial", **options))
    assert not assert_twins_agree(r, fit(x, y, None, "binomial", "glmnet::cv.glmnet", **options))


@pytest.mark.filterwarnings("ignore:1 of 3 resamples are left out")
@pytest.mark.parametrize("probabilities", [False, True])
def test_a_fold_that_fits_but_cannot_predict_stops_train_only_for_probabilities(r, probabilities):
    x = pd.DataFrame({"u": np.arange(30.0) % 7, "v": np.eye(30)[0]})
    y = pd.Categorical.from_codes(np.arange(30) % 2, ["a", "b"])
    options = {
        "tuneGrid": pd.DataFrame({"alpha": [1.0], "lambda": [0.01]}),
        "trControl": Call("caret::trainControl", "cv", 3, classProbs=probabilities),
    }
    call = Call("caret::train", x, y, method="glmnet", nlambda=5, **options, **free(1, 0))
    assert assert_twins_agree(r, call) != probabilities


def test_a_default_grid_without_lambdas(r):
    x = pd.DataFrame({"u": np.arange(12) // 2 % 2, "v": np.arange(12) // 4}, dtype=float)
    y = pd.Categorical.from_codes(np.arange(12) % 2, ["a", "b"])

    def train(method, length):
        control = Call("caret::trainControl", method, 2)
        return Call("caret::train", x, y, method="glmnet", tuneLength=length, trControl=control)

    assert assert_twins_agree(r, train("none", 1))
    assert not assert_twins_agree(r, Call("stats::predict", train("none", 1), x))
    assert not assert_twins_agree(r, train("cv", 3))
    assert np.isnan(r.call(train("cv", 1))["results"]["lambda"].scalar)
    with pytest.raises(UnsupportedError, match="missing lambda"):
        assert_twins_agree(r, train("cv", 1))


@pytest.mark.parametrize("type", ["coefficients", "nonzero"])
def test_a_slope_that_only_the_second_of_two_equal_lambdas_has(r, type):
    x = np.random.default_rng(2).normal(size=(20, 30))
    path = fit(x, np.arange(20) % 2, [0.05, 0.05, 0.01], "binomial", thresh=0.1)
    assert assert_twins_agree(r, Call("stats::predict", path, s=0.05, type=type))


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize(("family", "classes"), [("binomial", 2), ("multinomial", 3)])
@pytest.mark.parametrize("s", [{}, {"s": np.array([0.1, 0.01])}])
def test_a_fit_that_converged_at_no_lambda(r, family, classes, s):
    x, y = np.random.default_rng(0).normal(size=(24, 3)), np.arange(24) % classes
    path = fit(x, y, [0.01], family, maxit=1)
    assert family != "binomial" or r.call(path)["lambda"].scalar == np.inf
    for type in ("coefficients", "nonzero", "link", "response", "class"):
        call = Call("stats::predict", path, x, type=type, **s)
        assert assert_twins_agree(r, call) == (family == "binomial")
    search = fit(x, y, [0.02, 0.01], family, "glmnet::cv.glmnet", maxit=1, nfolds=3)
    assert not assert_twins_agree(r, search)


@pytest.mark.filterwarnings("ignore:.*did not converge")
def test_folds_that_converge_at_no_lambda_while_the_whole_does(r):
    x, y = np.random.default_rng(0).normal(size=(24, 6)), np.arange(24) % 2
    folds = np.arange(24) % 3 + 1
    lambdas = r.call(fit(x, y, None, "binomial"))["lambda"].array[0] * np.array([1.02, 1.01])
    paths = (fit(x[folds != k], y[folds != k], lambdas, "binomial", maxit=2) for k in (1, 2, 3))
    assert np.inf in [r.call(path)["lambda"].array[0] for path in paths]
    search = fit(x, y, lambdas, "binomial", "glmnet::cv.glmnet", maxit=2, foldid=folds)
    assert not assert_twins_agree(r, search)
    control = Call(
        "caret::trainControl", "cv", index=[np.flatnonzero(folds != k) + 1 for k in (1, 2)]
    )
    options = {"tuneGrid": pd.DataFrame({"alpha": 1.0, "lambda": lambdas}), "trControl": control}
    table, classes = pd.DataFrame(x).add_prefix("x"), pd.Categorical.from_codes(y, ["a", "b"])
    call = Call("caret::train", table, classes, method="glmnet", maxit=2, **options)
    assert_twins_agree(r, call)
