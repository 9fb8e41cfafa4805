"""Calls to rpart."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import labels, matrices

_NAMES = ("a", "B", "b", "A.1", "x_2", "é", "two words", "Z9", "X10", "X2", "日本", "n")
_LEVELS = ("u", "V", "v", "w x", "é", "10", "2", "a,b", "", "NA", "日本", "_")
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


def _as_kind(values: pd.Series, generator: np.random.Generator) -> Any:
    """Numbers as a factor, ordered or not and with levels to spare, or as text or logicals."""
    kind = generator.choice(["factor", "ordered", "text", "logical"], p=[0.55, 0.25, 0.1, 0.1])
    if kind == "logical":
        return (values > 0).astype("boolean").mask(values.isna())
    count = generator.choice([1, 2, 3, 4, 6, 9], p=[0.05, 0.15, 0.2, 0.2, 0.2, 0.2])
    ranks = values.rank(method=generator.choice(["min", "first"]), pct=True) ** generator.choice(
        [1, 3]
    )
    levels = generator.permutation(_LEVELS)[: count + generator.choice([0, 0, 1, 3])]
    places = generator.permutation(len(levels))[:count]
    places = np.append(-1, np.sort(places) if kind == "ordered" else places)
    codes = places[np.ceil(ranks * count).fillna(0).to_numpy(int)]
    column = pd.Categorical.from_codes(codes, levels.tolist(), kind == "ordered")
    return _as_text(column) if kind == "text" else column


def _as_text(column: Any) -> pd.Series:
    return pd.Series([None if pd.isna(value) else value for value in column], dtype=object)


@st.composite
def _responses(draw: st.DrawFn, signal: np.ndarray) -> pd.Series:
    kinds = [
        signal,
        signal + 1e9,
        signal * 1e-9,
        np.round(signal) / 10,
        np.round(signal).astype(int),
        signal > 0,
    ]
    y = draw(st.sampled_from(kinds))
    return pd.Series(
        y.copy() if y.dtype.kind == "f" else pd.array(y)
    )  # which can hold a missing one


@st.composite
def labelled_tables(draw: st.DrawFn) -> pd.DataFrame:
    """Predictors of every kind, and a class or number `y` that has something to do with them."""
    generator, rows = draw(_generators), draw(st.integers(20, 150) | st.integers(3, 20))
    table = draw(predictor_tables(rows, draw(st.integers(1, len(_NAMES)))))
    values = np.nan_to_num(table.to_numpy(), posinf=0, neginf=0)
    signal = values @ generator.normal(size=table.shape[1]) + generator.normal(0, 0.5, rows)
    if most := draw(st.sampled_from([2, 0, 3, 7, 0, 2])):
        y = draw(labels(rows, max_classes=most)).sort_values()[signal.argsort().argsort()]
    else:
        y = draw(_responses(signal))
    y[generator.random(rows) < draw(st.sampled_from([0, 0, 0.05]))] = None
    share = draw(st.sampled_from([0, 0.3, 1]))
    for name in table.columns[generator.random(table.shape[1]) < share]:
        table[name] = _as_kind(table[name], generator)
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
    """Calls that the port supports: it refuses `xval` if a row can be stranded."""
    table = draw(labelled_tables()) if table is None else table
    groups = _generators.map(lambda generator: generator.permutation(len(table)) % 3 + 1)
    xval = _CONTROLS["xval"] | groups if table.notna().all(axis=None) else _CONTROLS["xval"]
    controls = draw(st.fixed_dictionaries({}, optional=_CONTROLS | {"xval": xval}))
    x, y = table.iloc[:, :-1], table["y"]
    if controls.get("usesurrogate", 2) < 2 and not (
        all(x.dtypes == "float64") and np.isfinite(x).all(axis=None)
    ):
        controls["xval"] = 0
    optional: dict[str, st.SearchStrategy[Any]] = {"weights": _weights(len(table))}
    if y.dtype == "category":
        optional |= {"method": st.just("class"), "parms": _parms(len(y.cat.categories))}
    else:
        optional["method"] = st.just("anova")
        if controls.get("minsplit") == 1:  # R divides by zero if minbucket is 0
            controls.setdefault("minbucket", 1)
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


def _renewed(column: pd.Series, fresh: pd.Series, generator: np.random.Generator) -> Any:
    """New values of a column. A factor's levels change their order, and may gain a new one."""
    if column.dtype == float:
        return fresh
    drawn = pd.Series(column.array[generator.integers(len(column), size=len(fresh))])
    if column.dtype == "boolean":
        return drawn.mask(fresh.isna())
    levels = list(pd.Categorical(column).categories)
    values = [*levels, None, "new"] if generator.random() < 0.03 else [*levels, None]
    texts = _as_text(values[i] for i in generator.integers(len(values), size=len(fresh)))
    ordered = column.dtype == "category" and (column.cat.ordered or generator.random() < 0.1)
    if not ordered and generator.random() < 0.3:
        return texts
    return pd.Categorical(texts, generator.permutation([*levels, "new"]).tolist(), ordered)


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    table, generator = draw(labelled_tables()), draw(_generators)
    fresh = draw(predictor_tables(draw(st.integers(1, 40)), table.shape[1] - 1))
    renewed = {name: _renewed(table[name], fresh[name], generator) for name in fresh.columns[::-1]}
    newdata = st.sampled_from([pd.DataFrame(renewed), table])
    types = ["vector", "matrix", "class", "prob"]
    types = types if table["y"].dtype == "category" else types[:2] * 4 + types[2:]
    given = {"newdata": newdata, "type": st.sampled_from(types)}
    return draw(calls("stats::predict", rpart_calls(table), **given))
