from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.port.base import factor
from parity.port.base.matrix import NamedMatrix
from parity.port.errors import InputError, UnsupportedError
from parity.port.random_forest import get_tree, random_forest

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "b", "c"])
Y = factor(["p", "q", "r"] * 10)


@pytest.fixture(scope="module")
def fit():
    return random_forest(X, Y, ntree=5, random_state=1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, True) for name in ("local_imp", "proximity", "oob_prox", "do_trace", "corr_bias")),
        *[("keep_inbag", True), ("n_perm", 2), ("xtest", X), ("ytest", Y), ("weights", [1] * 30)],
        *[("maxnodes", 3.5), ("sampsize", [2.5, 3, 3]), ("y", None), ("y", np.arange(30.0))],
    ],
)
def test_unported_arguments_are_refused_by_name(name, value):
    with pytest.raises(UnsupportedError, match=rf"\b{name}\b"):
        random_forest(**{"x": X, "y": Y, name: value})


def test_factor_predictors_are_refused():
    with pytest.raises(UnsupportedError, match="'kind'"):
        random_forest(X.assign(kind=Y), Y)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"x": X.assign(a=np.nan)}, "missing or infinite"),
        ({"x": sparse.csr_array(X.assign(a=np.inf))}, "missing or infinite"),
        ({"x": np.ones((30, 2))}, "No column of x varies"),
        ({"x": sparse.csr_array(np.tile([0, 2], (30, 1)))}, "No column of x varies"),
        ({"x": np.empty((30, 0))}, "No column of x varies"),
        ({"y": Y[:20]}, "each of the 30 rows"),
        ({"y": ["p"] * 30}, "two classes"),
        ({"y": Y.add_categories("s")}, "no rows of class 's'"),
        ({"y": Y.remove_categories("r")}, "missing values"),
        ({"ntree": 0}, "ntree must be at least 1"),
        ({"mtry": np.nan}, "mtry must be one finite number"),
        ({"maxnodes": 1}, "maxnodes must be at least 2"),
        ({"sampsize": 1}, "only one class"),
        ({"sampsize": 31}, "sampsize must be from 1"),
        ({"sampsize": [5, 5]}, "sampsize must have a positive number for each"),
        ({"sampsize": [5, 5, 11]}, "sampsize must be from 1"),
        ({"sampsize": [5, 5], "strata": [1, 2]}, "stratum for each"),
        ({"classwt": [1, 0, 1]}, "classwt must have a positive number"),
        ({"classwt": {"p": 1, "q": 1, "z": 1}}, "names of classwt"),
        (
            {
                "classwt": [1e-9, 1e-9, 1],
                "sampsize": [1, 1, 1],
                "x": X[["a"]] * 0 + (Y == "p")[:, None],
            },
            "no split",
        ),
        ({"cutoff": [0.5, 0.5, 0.5]}, "more than 1"),
    ],
)
def test_bad_input(given, message):
    with pytest.raises(InputError, match=message):
        random_forest(**{"x": X, "y": Y, "random_state": 1} | given)


@pytest.mark.parametrize(
    ("newdata", "message"),
    [
        (X[["a", "c"]], "such as 'b'"),
        (X.to_numpy()[:, :2], "2 columns, not 3"),
        (X[:0], "no rows"),
        (X.assign(b=np.nan), "missing or infinite"),
    ],
)
def test_bad_newdata(fit, newdata, message):
    with pytest.raises(InputError, match=message):
        fit.predict(newdata)


@pytest.mark.parametrize("name", ["predict_all", "proximity", "nodes"])
def test_unported_predictions_are_refused_by_name(fit, name):
    with pytest.raises(UnsupportedError, match=name):
        fit.predict(X, **{name: True})


def test_columns_are_matched_by_name_in_any_form(fit):
    expected = fit.predict(X, "prob", random_state=1)
    backwards = NamedMatrix(sparse.csc_array(X.iloc[:, ::-1]), None, ["c", "b", "a"])
    for newdata in (X.assign(label=Y).iloc[:, ::-1], backwards, X.to_numpy()):
        assert fit.predict(newdata, "prob", random_state=1).equals(expected)
    assert fit.predict(X.iloc[0].to_numpy(), "prob", random_state=1).equals(expected[:1])


def test_long_newdata_is_predicted_like_short(fit):
    votes = fit.predict(np.tile(X, (150, 1)), "vote", norm_votes=False, random_state=1)
    assert np.array_equal(votes, np.tile(fit.predict(X, "vote", False, random_state=1), (150, 1)))


def test_without_trees_there_is_nothing_to_predict_or_show():
    bare = random_forest(X, Y, ntree=2, keep_forest=False, random_state=1)
    for use in (bare.predict, lambda: get_tree(bare)):
        with pytest.raises(InputError, match="keep_forest=True"):
            use()


@pytest.mark.parametrize(
    ("field", "place", "value"),
    [
        ("target", 0, 10**6),
        ("target", -1, 3),
        ("variable", -1, 0),
        ("variable", 0, -2),
        ("starts", -1, 10**6),
    ],
)
def test_damaged_trees_are_refused(fit, field, place, value):
    damaged = getattr(fit.forest, field).copy()
    damaged[place] = value
    with pytest.raises(InputError, match="not the trees of a forest"):
        replace(fit.forest, **{field: damaged})
