"""Calls to e1071."""

from typing import Any

import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.calls.stats import FORMULA, model_tables, new_tables


def _shared_options(y: pd.Categorical) -> dict[str, st.SearchStrategy[Any]]:
    weights = st.dictionaries(
        st.sampled_from(list(y.categories)), st.sampled_from([0.3, 1.0, 4.0]), min_size=1
    )
    return {
        "scale": st.booleans(),
        "class.weights": weights.map(pd.Series) | st.just("inverse"),
        "tolerance": st.sampled_from([0.001, 0.1, 1e-6]),
        "shrinking": st.booleans(),
        "probability": st.booleans(),
        "fitted": st.booleans(),
    }


def caret_options(x: pd.DataFrame, y: Any) -> st.SearchStrategy[dict[str, Any]]:
    """What ``train(method="svmLinear2")`` passes on, and its grid."""
    costs = st.lists(st.sampled_from([1, 0.05, 10]), min_size=1, max_size=3)
    grids = costs.map(lambda values: pd.DataFrame({"cost": values}))
    return st.fixed_dictionaries({}, optional=_shared_options(y) | {"tuneGrid": grids})


def _options(table: pd.DataFrame) -> st.SearchStrategy[dict[str, Any]]:
    width = table.shape[1] - 1
    optional = _shared_options(table["y"].array) | {
        "scale": st.booleans() | st.lists(st.booleans(), min_size=width, max_size=width),
        "type": st.sampled_from(["C-classification", "C"]),
        "kernel": st.sampled_from(["linear", "radial", "lin"]),
        "gamma": st.sampled_from([0.01, 0.5, 3]),
        "cost": st.sampled_from([1, 0.05, 10]),
    }
    if table.dropna()["y"].nunique() < 2:
        del optional["fitted"]  # without its fitted values, R fails to see that the model is empty
    return st.fixed_dictionaries({}, optional=optional)


@st.composite
def svm_calls(draw: st.DrawFn, table: pd.DataFrame | None = None, **fixed: Any) -> Call:
    table = draw(model_tables(5, factors=False)) if table is None else table
    table = table[table["y"].notna()].reset_index(drop=True)
    x, y, named = table.drop(columns="y"), table["y"].array, draw(_options(table)) | fixed
    if "type" in named and "class.weights" not in named:
        y = draw(st.sampled_from([y, y.codes * -9.0 + 1]))
    elif draw(st.booleans()):
        y = y.add_categories("unused").reorder_categories(["unused", *y.categories])
    forms = [x, x.to_numpy(float, na_value=float("nan")), Call("base::as.matrix", x)]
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
    def linear(table: pd.DataFrame) -> st.SearchStrategy[Call]:
        numbers = table.select_dtypes(exclude=bool)  # a formula makes a factor, which is refused
        return svm_calls(table, kernel="linear") | formula_calls(numbers, kernel="linear")

    fits = model_tables(factors=False).flatmap(linear)
    return calls("stats::coef", fits)
