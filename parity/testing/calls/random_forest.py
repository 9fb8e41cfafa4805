"""Calls to randomForest.

They leave out what makes R loop for ever or crash: data or bags that no tree can split, a
`maxnodes` below 2, and a `sampsize` with too few numbers.
"""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import labels, matrices

_FUNCTION = "randomForest::randomForest"
_generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def labelled_matrices(draw: st.DrawFn) -> tuple[np.ndarray, pd.Categorical]:
    """Predictors, from full to nearly empty, and classes that have something to do with them."""
    generator = draw(_generators)
    rows = draw(st.integers(100, 400) | st.integers(20, 100) | st.integers(4, 20))
    x = draw(matrices(rows, draw(st.integers(1, 12) | st.integers(60, 70))))
    x[generator.random(x.shape) < draw(st.sampled_from([0, 0, 0.7]))] = 0
    x[generator.permutation(rows)[: rows // 2], generator.integers(x.shape[1])] += 0.7
    y = draw(labels(rows, max_classes=draw(st.sampled_from([2, 2, 3, 7]))))
    signal = x @ generator.normal(size=x.shape[1]) ** 3 + generator.normal(0, 0.5, rows)
    return x, y.sort_values()[signal.argsort().argsort()]


def _named(x: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(x, columns=[f"{'aBé'[i % 3]}.{i}" for i in range(x.shape[1])])


@st.composite
def _by_level(draw: st.DrawFn, values: np.ndarray, levels: pd.Index) -> Any:
    """In the order of the levels, or named and in any order."""
    if draw(st.booleans()):
        return values
    return pd.Series(values, levels).iloc[draw(_generators).permutation(len(levels))]


@st.composite
def _cutoffs(draw: st.DrawFn, levels: pd.Index) -> Any:
    parts = draw(_generators).integers(1, 4, len(levels))
    return draw(_by_level(parts / (parts.sum() + draw(st.sampled_from([0, 1, 3]))), levels))


@st.composite
def _sampling(draw: st.DrawFn, y: pd.Categorical) -> dict[str, Any]:
    generator = draw(_generators)
    strata = pd.Categorical(generator.permutation(len(y)) % 2).rename_categories(["s", "t"])
    kind = draw(st.sampled_from(["default", "default", "size", "classes", "strata"]))
    if kind == "default":
        return {}
    if kind == "size":
        return {"sampsize": draw(st.integers(3, len(y) + 1)) + draw(st.sampled_from([0, 0.5]))}
    groups = y if kind == "classes" else strata
    sizes = generator.integers(1, np.bincount(groups.codes) + 1)
    sizes[sizes.argmax()] = np.bincount(groups.codes)[sizes.argmax()]
    sampsize = {"sampsize": draw(_by_level(sizes, groups.categories))}
    return sampsize | ({"strata": strata} if kind == "strata" else {})


@st.composite
def _options(draw: st.DrawFn, columns: int, y: pd.Categorical) -> dict[str, Any]:
    weights = draw(_generators).choice([1e-4, 0.1, 0.3, 1, 2, 7], len(y.categories))
    optional: dict[str, st.SearchStrategy[Any]] = {
        "mtry": st.just(columns) | st.integers(0, columns + 1) | st.just(2.5),
        "replace": st.booleans(),
        "classwt": _by_level(weights, y.categories),
        "cutoff": _cutoffs(y.categories),
        "nodesize": st.integers(0, 10) | st.just(2.5),
        "maxnodes": st.integers(2, 60),
        "importance": st.booleans(),
        "norm.votes": st.booleans(),
        "keep.forest": st.sampled_from([True, True, True, False]),
    }
    options = draw(st.fixed_dictionaries({"ntree": st.integers(1, 8)}, optional=optional))
    return options | draw(_sampling(y))


@st.composite
def forest_calls(
    draw: st.DrawFn, data: tuple[np.ndarray, pd.Categorical] | None = None, **fixed: Any
) -> Call:
    x, y = draw(labelled_matrices()) if data is None else data
    options = draw(_options(x.shape[1], y)) | fixed
    return Call(_FUNCTION, _named(x) if draw(st.booleans()) else x, y, **options)


@st.composite
def formula_calls(draw: st.DrawFn) -> Call:
    x, y = draw(labelled_matrices())
    formula = Call("stats::as.formula", "y ~ .")
    return Call(_FUNCTION, formula, _named(x).assign(y=y), **draw(_options(x.shape[1], y)))


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    x, y = draw(labelled_matrices())
    fit = draw(forest_calls((x, y)))
    newdata = st.just(x) | matrices(columns=x.shape[1])
    if isinstance(fit.args[0], pd.DataFrame):
        newdata |= newdata.map(lambda other: _named(other).assign(unused=1.0).iloc[:, ::-1])
    optional: dict[str, st.SearchStrategy[Any]] = {
        "type": st.sampled_from(["response", "prob", "vote", "class", "Prob", "votes"]),
        "norm.votes": st.booleans(),
        "cutoff": _cutoffs(y.categories),
    }
    given = [st.just(fit), newdata][: draw(st.sampled_from([2, 2, 2, 1]))]
    return draw(calls("stats::predict", *given, **optional))


@st.composite
def importance_calls(draw: st.DrawFn) -> Call:
    x, y = draw(labelled_matrices())
    fit = forest_calls((x, y), importance=draw(st.sampled_from([True, True, False])))
    optional: dict[str, st.SearchStrategy[Any]] = {
        "type": st.sampled_from([1, 1, 2, 3]),
        "class": st.sampled_from(list(y.categories)),
        "scale": st.booleans(),
    }
    return draw(calls("randomForest::importance", fit, **optional))


def tree_calls() -> st.SearchStrategy[Call]:
    fits = forest_calls(ntree=3)
    return calls("randomForest::getTree", fits, k=st.integers(1, 4), labelVar=st.booleans())
