"""Calls to randomForest.

They leave out what makes R loop for ever or crash: data or bags that no tree can split, a
`maxnodes` below 2, and a `sampsize` with too few numbers.
"""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.port.base.matrix import as_predictors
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
def _with_factors(draw: st.DrawFn, x: np.ndarray, y: pd.Categorical) -> pd.DataFrame:
    """A few columns of `x`, some as they are and some as factors whose levels may not all occur."""
    generator = draw(_generators)
    table = _named(x[:, np.argsort(-x.std(axis=0))[: draw(st.integers(1, 6))]])
    for name in table.columns[draw(st.integers(0, 2)) :]:
        count = draw(st.integers(2, 12) | st.sampled_from([1, 10, 11, 33, 53]))
        used = generator.permutation(count)[: draw(st.just(count) | st.integers(2, 12))]
        noise = generator.integers(draw(st.sampled_from([2, 60])), size=len(y))
        codes = (
            used[generator.permutation(len(y)) % len(used)]
            if name == table.columns[0]
            else used[(y.codes + noise) % len(used)]
        )
        levels = [f"l{level}" for level in generator.permutation(count)]
        table[name] = pd.Categorical.from_codes(codes, levels, draw(st.integers(0, 3)) == 3)
    varied = generator.integers(3, size=len(y))
    return table.assign(z=varied) if table.nunique().max() < 3 else table


@st.composite
def _numbers(draw: st.DrawFn, y: pd.Categorical) -> np.ndarray:
    """Numbers that follow the classes. Tied ones give nodes in which no cut gains."""
    noise = draw(_generators).normal(size=len(y))
    numbers = draw(st.sampled_from([y.codes + noise, y.codes + np.round(noise), y.codes + 0.0]))
    return numbers * draw(st.sampled_from([1, 1, 0.1, 1e7])) + draw(st.sampled_from([0, 0, 1000.3]))


@st.composite
def _data(draw: st.DrawFn) -> tuple[Any, Any]:
    """A matrix, or a table that may have factors; and classes or numbers."""
    x, y = draw(labelled_matrices())
    predictors = draw(st.sampled_from([x, _named(x)]) | _with_factors(x, y))
    if isinstance(predictors, pd.DataFrame) and draw(st.booleans()):
        predictors = predictors.assign(flag=draw(_generators).random(len(y)) < 0.3)
    return predictors, draw(st.just(y) | _numbers(y))


@st.composite
def _new_rows(draw: st.DrawFn, x: Any) -> Any:
    """Rows like those of `x`. A factor's levels may be in another order, fewer or more."""
    generator, size = draw(_generators), draw(st.integers(1, 40))
    numbers = draw(matrices(size, x.shape[1]))
    if not isinstance(x, pd.DataFrame):
        return draw(st.sampled_from([x, numbers]))
    new = pd.DataFrame(numbers, columns=x.columns)
    for name in x.select_dtypes(bool):
        new[name] = generator.random(size) < 0.5
    for name, column in x.select_dtypes("category").items():
        levels, ordered = list(column.cat.categories), column.cat.ordered
        choices = [levels] * 10 + [levels[::-1]] * 8 + [levels[1:] or levels, [*levels, "new"]]
        levels = choices[generator.integers(len(choices))]
        new[name] = pd.Categorical(generator.choice(levels, size), levels, ordered)
    return draw(st.sampled_from([new, x]))


@st.composite
def _test_set(draw: st.DrawFn, x: Any, y: Any) -> dict[str, Any]:
    xtest = draw(_new_rows(x))
    ytest = y[draw(_generators).integers(len(y), size=len(xtest))]
    return draw(st.sampled_from([{}, {}, {}, {"xtest": xtest, "ytest": ytest}, {"xtest": xtest}]))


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
def _sampling(draw: st.DrawFn, y: Any) -> dict[str, Any]:
    generator = draw(_generators)
    strata = pd.Categorical(generator.permutation(len(y)) % 2).rename_categories(["s", "t"])
    kinds = ["default", "default", "size", "classes", "strata"]
    kind = draw(st.sampled_from(kinds if isinstance(y, pd.Categorical) else kinds[:3]))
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
def _options(draw: st.DrawFn, columns: int, y: Any) -> dict[str, Any]:
    optional: dict[str, st.SearchStrategy[Any]] = {
        "mtry": st.just(columns) | st.integers(0, columns + 1) | st.just(2.5),
        "replace": st.booleans(),
        "nodesize": st.integers(0, 10) | st.just(2.5),
        "maxnodes": st.integers(2, 60),
        "importance": st.booleans(),
        "norm.votes": st.booleans(),
        "keep.forest": st.sampled_from([True, True, True, False]),
    }
    if isinstance(y, pd.Categorical):
        weights = draw(_generators).choice([1e-4, 0.1, 0.3, 1, 2, 7], len(y.categories))
        optional |= {"classwt": _by_level(weights, y.categories), "cutoff": _cutoffs(y.categories)}
    options = draw(st.fixed_dictionaries({"ntree": st.integers(1, 8)}, optional=optional))
    return options | draw(_sampling(y))


@st.composite
def forest_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_data())
    return Call(_FUNCTION, x, y, **draw(_test_set(x, y)), **draw(_options(x.shape[1], y)))


@st.composite
def _fits(draw: st.DrawFn, x: Any, y: Any, **fixed: Any) -> Call:
    return Call(_FUNCTION, x, y, **draw(_options(x.shape[1], y)) | fixed)


@st.composite
def formula_calls(draw: st.DrawFn) -> Call:
    """R cannot take an ordered factor in `xtest` here, since it has made numbers of those in x."""
    x, y = draw(_data())
    x = x if isinstance(x, pd.DataFrame) else _named(x)
    has_order = any(getattr(kind, "ordered", False) for kind in x.dtypes)
    options = draw(_options(x.shape[1], y)) | ({} if has_order else draw(_test_set(x, y)))
    return Call(_FUNCTION, Call("stats::as.formula", "y ~ ."), x.assign(y=y), **options)


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_data())
    newdata = _new_rows(x)
    if isinstance(x, pd.DataFrame):
        newdata |= newdata.map(lambda other: other.assign(unused=1.0).iloc[:, ::-1])
        newdata |= st.just(as_predictors(x).values)
    optional: dict[str, st.SearchStrategy[Any]] = {
        "type": st.sampled_from(["response", "prob", "vote", "class", "Prob", "votes"]),
        "norm.votes": st.booleans(),
    }
    if isinstance(y, pd.Categorical):
        optional["cutoff"] = _cutoffs(y.categories)
    given = [_fits(x, y), newdata][: draw(st.sampled_from([2, 2, 2, 1]))]
    return draw(calls("stats::predict", *given, **optional))


@st.composite
def importance_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_data())
    fit = _fits(x, y, importance=draw(st.sampled_from([True, True, False])))
    optional: dict[str, st.SearchStrategy[Any]] = {
        "type": st.sampled_from([1, 1, 2, 3]),
        "class": st.sampled_from(list(getattr(y, "categories", ["none"]))),
        "scale": st.booleans(),
    }
    return draw(calls("randomForest::importance", fit, **optional))


def tree_calls() -> st.SearchStrategy[Call]:
    fits = _data().flatmap(lambda data: _fits(*data, ntree=3))
    return calls("randomForest::getTree", fits, k=st.integers(1, 4), labelVar=st.booleans())
