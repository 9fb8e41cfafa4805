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
        ({"y": np.arange(40)}, "anova"),
        ({"method": "anova"}, "anova"),
        ({"method": "poisson"}, "poisson"),
        ({"x": pd.DataFrame({"colour": Y})}, "colour"),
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
        grower.holdout_classes(np.arange(40), rows, [0])
    with pytest.raises(InputError, match="0 to 39"):
        grower.holdout_classes(rows, np.arange(40), [0])
