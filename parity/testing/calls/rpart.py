"""Calls to rpart."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import labels, matrices

_NAMES = ("a", "B", "b", "A.1", "x_2", "é", "two words", "Z9", "X10", "X2", "日本", "n")
_generators = st.integers(0, 2**32).map(np.random.default_rng)
_CONTROLS: dict[str, st.SearchStrategy[Any]] = {
    "minsplit": st.integers(1, 12) | st.just(4.5),
    "minbucket": st.integers(1, 5) | st.just(2.5),
    "cp": st.sampled_from([0, 0.001, 0.02, 0.1, -1]),
    "maxcompete": st.integers(-1, 6),
    "maxsurrogate": st.integers(0, 6),
    "usesurrogate": st.integers(0, 3),
    "xval": st.integers(-1, 5),
    "surrogatestyle": st.integers(0, 2),
    "maxdepth": st.integers(1, 30),
}


@st.composite
def predictor_tables(draw: st.DrawFn, rows: int, columns: int) -> pd.DataFrame:
    """Tables with ties, near copies of a column and, at times, missing and infinite values."""
    generator, values = draw(_generators), draw(matrices(rows, columns))
    for column in np.flatnonzero(generator.random(columns) < 0.3):
        copied = generator.random(rows) < generator.choice([0.8, 1])
        values[copied, column] = values[copied, 0] * generator.choice([1, -2])
    holes = generator.random(values.shape) < draw(st.sampled_from([0, 0, 0.05, 0.3]))
    holes &= generator.random(columns) < 0.7
    values[holes] = generator.choice([np.nan, np.inf, -np.inf], holes.sum(), p=[0.8, 0.1, 0.1])
    return pd.DataFrame(values, columns=_NAMES[:columns])


@st.composite
def labelled_tables(draw: st.DrawFn) -> pd.DataFrame:
    """Predictors and a class `y` that has something to do with them."""
    generator, rows = draw(_generators), draw(st.integers(20, 150) | st.integers(3, 20))
    table = draw(predictor_tables(rows, draw(st.integers(1, len(_NAMES)))))
    y = draw(labels(rows, max_classes=draw(st.sampled_from([2, 3, 7]))))
    signal = np.nan_to_num(table.to_numpy(), posinf=0, neginf=0) @ generator.normal(
        size=table.shape[1]
    )
    y = y.sort_values()[(signal + generator.normal(0, 0.5, rows)).argsort().argsort()]
    y[generator.random(rows) < draw(st.sampled_from([0, 0, 0.05]))] = None
    return table.assign(y=y)


def _weights(rows: int) -> st.SearchStrategy[np.ndarray]:
    return st.one_of(
        _generators.map(lambda generator: generator.integers(1, 4, rows)),
        _generators.map(lambda generator: generator.choice([0.1, 0.3, 0.7], rows)),
        _generators.map(lambda generator: generator.lognormal(0, 2, rows)),
        _generators.map(lambda generator: generator.integers(0, 5, rows) / 2),
    )


def _parms(classes: int) -> st.SearchStrategy[dict[str, Any]]:
    def prior(generator: np.random.Generator) -> np.ndarray:
        return (1 + generator.multinomial(32 - classes, [1 / classes] * classes)) / 32

    def loss(generator: np.random.Generator) -> np.ndarray:
        return generator.choice([0.3, 1, 2, 5], (classes, classes)) * (1 - np.eye(classes))

    optional: dict[str, st.SearchStrategy[Any]] = {
        "prior": _generators.map(prior),
        "loss": _generators.map(loss),
        "split": st.sampled_from(["gini", "information", "info"]),
    }
    return st.fixed_dictionaries({}, optional=optional).filter(bool)


def control_calls() -> st.SearchStrategy[Call]:
    depths = {"maxdepth": st.integers(0, 31)}
    return calls("rpart::rpart.control", **(_CONTROLS | depths))


@st.composite
def rpart_calls(draw: st.DrawFn, table: pd.DataFrame | None = None) -> Call:
    """Calls that the port supports: it refuses `xval` if a missing value can strand a row."""
    table = draw(labelled_tables()) if table is None else table
    groups = _generators.map(lambda generator: generator.permutation(len(table)) % 3 + 1)
    xval = _CONTROLS["xval"] | groups if table.notna().all(axis=None) else _CONTROLS["xval"]
    controls = draw(st.fixed_dictionaries({}, optional=_CONTROLS | {"xval": xval}))
    if controls.get("usesurrogate", 2) < 2 and not np.isfinite(table.iloc[:, :-1]).all(axis=None):
        controls["xval"] = 0
    optional: dict[str, st.SearchStrategy[Any]] = {
        "weights": _weights(len(table)),
        "method": st.just("class"),
        "parms": _parms(len(table["y"].cat.categories)),
    }
    named = draw(st.fixed_dictionaries({}, optional=optional))
    forms: list[dict[str, Any]] = [
        controls,
        {"control": Call("rpart::rpart.control", **controls)},
        {"control": controls},
    ]
    named |= draw(st.sampled_from(forms if controls else forms[:2]))
    return Call("rpart::rpart", Call("stats::as.formula", "y ~ ."), table, **named)


def prune_calls() -> st.SearchStrategy[Call]:
    cps = st.sampled_from([0, 0.02, 0.05, 0.1, 0.125, 0.25, 1])
    return st.builds(lambda tree, cp: Call("rpart::prune", tree, cp=cp), rpart_calls(), cps)


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    table = draw(labelled_tables())
    fresh = predictor_tables(draw(st.integers(1, 40)), table.shape[1] - 1)
    newdata = st.just(table) | fresh.map(lambda other: other.iloc[:, ::-1])
    types = st.sampled_from(["class", "prob", "vector", "matrix"])
    return draw(calls("stats::predict", rpart_calls(table), newdata=newdata, type=types))
