from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.errors import InputError, UnsupportedError
from parity.harness.compare import Verdict, compare
from parity.port.stats import Design, model_frame

ODD_NAMES = ["a b", "if", "a\\b", "c`d", "e\nf", "é", "😀", "x\u200dy", "q\"'", "_a", ".1", "2nd"]
UNPRINTABLE = ["\x01", "\x7f", "\xad", "\u2028", "\u0378", "\x85", "\U0001fae8", "\ue000"]
TABLE = pd.DataFrame(
    {
        "n": [1.5, 0, np.nan, 2],
        "f g": pd.Categorical(["z", "v w", None, "u"], ["u", "v w", "z", "unused"]),
        "flag": [True, False, True, True],
        "text": ["b", "A", "a", "b"],
    }
    | dict.fromkeys(ODD_NAMES + UNPRINTABLE, range(4))
)
MODEL_MATRIX = """
    frame <- model.frame(if (intercept) ~ . else ~ . - 1, table, na.action = na.pass)
    m <- model.matrix(terms(frame), frame)
    rownames(m) <- NULL
    m[, colnames(m) != "(Intercept)"]
"""


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_is_the_model_matrix_of_r(r, intercept, form):
    frame = model_frame(TABLE)
    ours = Design.of(frame, intercept).matrix(replace(frame, values=form(frame.values)))
    assert sparse.issparse(ours.values) == (form is sparse.csc_array)
    outcome = compare(r.eval(MODEL_MATRIX, table=TABLE, intercept=intercept), ours)
    assert outcome.verdict == Verdict.IDENTICAL, outcome


def test_new_data_is_matched_by_names_and_labels():
    design = Design.of(model_frame(TABLE))
    new = TABLE.iloc[[3], ::-1].assign(**{"f g": ["u"], "other": [pd.Timestamp(0)]})
    np.testing.assert_array_equal(design.matrix(new).values, design.matrix(TABLE).values[[3]])


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (TABLE.assign(text="c"), "new level, 'c'"),
        (TABLE.assign(text=1), "'text' of newdata must be a factor"),
        (TABLE.drop(columns="n"), "no column 'n'"),
        (np.ones((2, 3)), "24 columns"),
    ],
)
def test_new_data_that_does_not_fit_is_refused(new, message):
    with pytest.raises(InputError, match=message):
        Design.of(model_frame(TABLE)).matrix(new)


def test_an_ordered_factor_is_refused():
    with pytest.raises(UnsupportedError, match="'size' is an ordered factor"):
        Design.of(model_frame(pd.DataFrame({"size": pd.Categorical([1, 2], ordered=True)})))
