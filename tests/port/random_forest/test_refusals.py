from dataclasses import fields, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.port.base import factor
from parity.port.base.matrix import NamedMatrix, as_predictors
from parity.port.errors import InputError, UnsupportedError
from parity.port.random_forest import get_tree, random_forest

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "b", "c"])
NUMBERS = np.arange(30.0)
Y = factor(["p", "q", "r"] * 10)


@pytest.fixture(scope="module")
def fit():
    return random_forest(X, Y, ntree=5, random_state=1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, True) for name in ("local_imp", "proximity", "oob_prox", "do_trace", "corr_bias")),
        *[("keep_inbag", True), ("n_perm", 2), ("ytest", Y), ("weights", [1] * 30)],
        *[("maxnodes", 3.5), ("sampsize", [2.5, 3, 3]), ("y", None), ("xtest", X[:0])],
    ],
)
def test_unported_arguments_are_refused_by_name(name, value):
    with pytest.raises(UnsupportedError, match=rf"\b{name}\b"):
        random_forest(**{"x": X, "y": Y, name: value})


@pytest.mark.parametrize("name", ["classwt", "cutoff", "strata"])
def test_what_a_regression_would_ignore_is_refused(name):
    with pytest.raises(UnsupportedError, match=name):
        random_forest(X, NUMBERS, **{name: [0.5, 0.5]})


def test_labels_given_as_numbers_are_warned_of():
    with pytest.warns(UserWarning, match="make y a factor"):
        assert random_forest(X, Y.codes, ntree=1, random_state=1).type == "regression"


def test_new_factors_must_fit_those_of_training():
    table = X.assign(kind=Y, size=Y.as_ordered())
    fit = random_forest(table, NUMBERS, ntree=2, random_state=1)
    with pytest.raises(InputError, match="'kind' of newdata must be an unordered factor"):
        fit.predict(table.assign(kind=1))
    with pytest.raises(UnsupportedError, match="its codes: 1 to 3"):
        fit.predict(np.full((1, 5), 4))
    with pytest.warns(UserWarning, match="positions of its levels"):
        fit.predict(table.assign(size=Y.reorder_categories(list("rqp"), ordered=True)))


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
        ({"x": X.assign(a=Y.remove_categories("r"))}, "missing or infinite"),
        ({"x": X.assign(a=Y.add_categories(list(range(51))))}, "'a' of x has more than 53 levels"),
        ({"xtest": X[["a", "b"]]}, "2 columns, not 3"),
        ({"xtest": X.assign(b=Y)}, "'b' of xtest has a level that x did not have: 'p'"),
        ({"xtest": X, "ytest": Y[:3]}, "ytest must be a vector with a value for each of the 30"),
        ({"xtest": X, "ytest": Y.reorder_categories(list("rqp"))}, "the levels of y"),
        ({"xtest": X, "ytest": NUMBERS}, "both be classes"),
        ({"y": NUMBERS + np.inf}, "infinite values"),
        ({"y": NUMBERS, "sampsize": [5, 5]}, "one number in a regression"),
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


@pytest.mark.parametrize("y", [Y, NUMBERS], ids=["classes", "numbers"])
def test_an_altered_forest_is_refused_or_stays_in_bounds(y):
    x = as_predictors(X.assign(kind=factor(np.arange(30) % 4)))
    forest = random_forest(x, y, ntree=3, random_state=1).forest
    generator, refused = np.random.default_rng(0), 0
    for _ in range(1000):
        name = generator.choice([field.name for field in fields(forest)])
        array = getattr(forest, name).astype(generator.choice([np.int64, np.float64]))
        if len(array) and generator.random() < 0.8:
            array[generator.integers(len(array))] = generator.choice([-2, -1, 0, 1, 5, 99, 2**32])
        else:
            array = [array[1:], np.append(array, 1), array[None]][generator.integers(3)]
        try:
            altered = replace(forest, **{name: array})
            votes = altered.ballot(x.values).votes if y is Y else altered.means(x.values)
        except (InputError, UnsupportedError):
            refused += 1
            continue
        assert len(votes) == len(y)
        for start, stop in pairwise(altered.starts):
            variable, target = altered.variable[start:stop], altered.target[start:stop]
            splits = np.flatnonzero(variable != -1)
            assert np.all((splits < target[splits]) & (target[splits] + 1 < stop - start))
            assert np.all((variable[splits] >= 0) & (variable[splits] < 4))
            assert target[variable == -1].max() < max(len(altered.cutoff), 1)
    assert 0 < refused < 1000
