import numpy as np
import pandas as pd
import pytest

from parity.port.base import factor
from parity.port.base.matrix import as_matrix
from parity.port.errors import InputError, UnsupportedError
from parity.port.rpart import prune, rpart, rpart_control
from parity.port.rpart.resampling import TreeGrower

X = np.column_stack([np.arange(40) % 7, np.arange(40)])
Y = factor(["a"] * 20 + ["b"] * 20)
STRANDED = np.where(np.arange(40)[:, None] % [41, 9] == 1, np.nan, X)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"y": list(Y), "method": "anova"}, "anova"),
        ({"y": np.arange(40), "minsplit": 1}, "minbucket"),
        ({"y": np.full(40, np.inf)}, "finite"),
        ({"method": "poisson"}, "poisson"),
        ({"x": pd.DataFrame({"day": pd.date_range("2020", periods=40)})}, "day"),
        ({"x": pd.DataFrame({"f": Y}), "parms": {"prior": [0, 1]}}, "prior"),
        (
            {"x": pd.DataFrame({"id": factor(range(40))}), "y": factor(X[:, 0])},
            "'id' has 40 levels",
        ),
        ({"cost": [1, 2]}, "cost"),
        ({"xval": [0, 1] * 20}, "xval"),
        ({"xval": 2.5}, "xval"),
        ({"x": STRANDED, "usesurrogate": 0}, "usesurrogate"),
    ],
)
def test_what_is_not_ported_is_refused_by_name(arguments, named):
    with pytest.raises(UnsupportedError, match=named):
        rpart(**({"x": X, "y": Y} | arguments), random_state=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": Y[1:]}, "40 rows"),
        ({"x": X[:, :0]}, "no columns"),
        ({"x": X[:0], "y": Y[:0]}, "No row"),
        ({"x": pd.DataFrame(X, columns=["a", "a"])}, "duplicated"),
        ({"weights": -np.ones(40)}, "weights"),
        ({"weights": np.ones(3)}, "weights"),
        ({"parms": {"prior": [0.5, 0.4]}}, "sum to exactly 1"),
        ({"parms": {"prior": [1]}}, "each of the 2 classes"),
        ({"parms": {"loss": np.ones((2, 2))}}, "diagonal"),
        ({"parms": {"loss": [0, 1, 1]}}, "2 by 2"),
        ({"parms": {"split": "entropy"}}, "entropy"),
        ({"parms": {"losses": 1}}, "losses"),
        ({"control": {"depth": 3}}, "depth"),
        ({"maxdepth": 31}, "maxdepth"),
        ({"cp": np.nan}, "cp"),
        ({"xval": [1, 2]}, "xval"),
    ],
)
def test_bad_input_says_what_is_wrong(arguments, message):
    with pytest.raises(InputError, match=message):
        rpart(**({"x": X, "y": Y} | arguments), random_state=1)


def test_predict_finds_columns_by_name():
    fit = rpart(X, Y, xval=0)
    assert fit.columns == ["V1", "V2"]
    shuffled = pd.DataFrame({"V2": X[:, 1], "other": 0, "V1": X[:, 0]})
    assert list(fit.predict(shuffled, type="class")) == list(Y)
    assert len(fit.predict(X[:0])) == 0
    with pytest.raises(InputError, match="no column 'V2'"):
        fit.predict(X[:, :1])
    with pytest.raises(UnsupportedError, match="type"):
        fit.predict(X, type="response")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"f": ["a", "c"]}, "new level 'c'"),
        ({"f": [1, 2]}, "'f' of newdata must be a factor"),
        ({"o": ["a", "b"]}, "'o' of newdata must be an ordered factor"),
        ({"n": ["a", "b"]}, "'n' of newdata must be numbers"),
    ],
)
def test_new_data_must_have_the_trees_kinds_of_column(change, message):
    table = pd.DataFrame({"f": Y, "o": Y.as_ordered(), "n": X[:, 0]})
    fit, new = rpart(table, Y, xval=0), table.iloc[[0, -1]].assign(day=pd.Timestamp(0))
    assert list(fit.predict(new, type="class")) == ["a", "b"]
    with pytest.raises(InputError, match=message):
        fit.predict(new.assign(**change))


def test_levels_that_are_not_text_are_matched_as_text():
    fit = rpart(pd.DataFrame({"f": pd.Categorical(X[:, 1] // 20)}), Y, xval=0)
    assert fit.xlevels == {"f": ["0", "1"]}
    assert list(fit.predict(pd.DataFrame({"f": ["1", "0"]}), type="class")) == ["b", "a"]


def test_a_control_out_of_range_is_replaced_with_a_warning():
    with pytest.warns(UserWarning, match="usesurrogate=3"):
        assert rpart_control(usesurrogate=3) == rpart_control()


def test_prune_needs_one_cp():
    with pytest.raises(InputError, match="cp"):
        prune(rpart(X, Y, xval=0), [0.1, 0.2])


@pytest.mark.parametrize("rows", [[40], [-1]])
def test_resamples_must_stay_inside_the_matrix(rows):
    grower = TreeGrower(as_matrix(X), Y)
    with pytest.raises(InputError, match="0 to 39"):
        grower.holdout(np.arange(40), rows, [0])
    with pytest.raises(InputError, match="0 to 39"):
        grower.holdout(rows, np.arange(40), [0])
