"""Calls to e1071."""

from typing import Any

import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.calls.stats import FORMULA, model_tables, new_tables


def solver_options(width: int, y: pd.Categorical) -> dict[str, st.SearchStrategy[Any]]:
    """The arguments that caret passes on as well."""
    weights = st.dictionaries(
        st.sampled_from(list(y.categories)), st.sampled_from([0.3, 1.0, 4.0]), min_size=1
    )
    return {
        "scale": st.booleans() | st.lists(st.booleans(), min_size=width, max_size=width),
        "class.weights": weights.map(pd.Series) | st.just("inverse"),
        "tolerance": st.sampled_from([0.001, 0.1, 1e-6]),
        "shrinking": st.booleans(),
    }


def _options(table: pd.DataFrame) -> st.SearchStrategy[dict[str, Any]]:
    optional = solver_options(table.shape[1] - 1, table["y"].array) | {
        "type": st.sampled_from(["C-classification", "C"]),
        "kernel": st.sampled_from(["linear", "radial", "lin"]),
        "gamma": st.sampled_from([0.01, 0.5, 3]),
        "cost": st.sampled_from([1, 0.05, 10]),
        "probability": st.booleans(),
        "fitted": st.booleans(),
    }
    return st.fixed_dictionaries({}, optional=optional)


@st.composite
def svm_calls(draw: st.DrawFn, table: pd.DataFrame | None = None, **fixed: Any) -> Call:
    table = draw(model_tables(5, factors=False)) if table is None else table
    x, y, named = table.drop(columns="y"), table["y"].array, draw(_options(table)) | fixed
    if "type" in named and "class.weights" not in named and not y.isna().any():
        y = draw(st.sampled_from([y, y.codes * -9.0 + 1]))
    elif draw(st.booleans()):
        y = y.add_categories("unused").reorder_categories(["unused", *y.categories])
    forms = [x, x.to_numpy(), Call("base::as.matrix", x)]
    return Call("e1071::svm", draw(st.sampled_from(forms)), y, **named)


@st.composite
def formula_calls(draw: st.DrawFn, table: pd.DataFrame | None = None, **fixed: Any) -> Call:
    table = draw(model_tables(5)) if table is None else table
    return Call("e1071::svm", FORMULA, table, **(draw(_options(table)) | fixed))


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    has_formula, probability = draw(st.booleans()), draw(st.booleans())
    table = draw(model_tables(5, factors=has_formula, missing=False))
    fits = formula_calls if has_formula else svm_calls
    newdata = new_tables(table).map(lambda new: new.iloc[:, ::-1] if has_formula else new)
    optional: dict[str, st.SearchStrategy[Any]] = {
        "decision.values": st.booleans(),
        "probability": st.just(probability),
    }
    if draw(st.integers(0, 9)) == 9:
        return Call("stats::predict", draw(fits(table, fitted=True)))
    return draw(calls("stats::predict", fits(table, probability=probability), newdata, **optional))


def coef_calls() -> st.SearchStrategy[Call]:
    fits = model_tables().flatmap(lambda table: formula_calls(table, kernel="linear"))
    return calls("stats::coef", fits)
