"""The candidates that ``train`` tries, and its choice among them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.port.caret.methods.method import NOTHING_TO_TUNE, Grid, Method
from parity.port.errors import InputError

_TOLERANCE = 1.5  # per cent


def expand_grid(**values: Any) -> pd.DataFrame:
    """R's ``expand.grid``: a row for each combination, with the first column varying fastest."""
    columns = {name: _column(given) for name, given in values.items()}
    sizes = [len(column) for column in columns.values()]
    picks = np.indices(sizes[::-1])[::-1]
    pairs = zip(columns.items(), picks, strict=True)
    return grid_table({name: narrowed(column)[pick.ravel()] for (name, column), pick in pairs})


def grid_table(grid: Grid) -> pd.DataFrame:
    """The candidates as a table, in which None does not become NaN."""
    return pd.DataFrame({name: pd.Series(v, dtype=v.dtype) for name, v in grid.items()})


def narrowed(values: np.ndarray) -> np.ndarray:
    """Numbers of one type as a numeric array. In a mixture, 1 and 1.0 may mean different things."""
    kinds = set(map(type, values))
    return np.array(values.tolist()) if kinds in ({int}, {float}, {bool}) else values


def grid_columns(tune_grid: Any) -> dict[str, np.ndarray]:
    """The user's table, or dict of columns, in which a single value stands for every row."""
    if not isinstance(tune_grid, pd.DataFrame | Mapping):
        raise InputError("tune_grid must be a table, or a dict of its columns.")
    # Old scripts write .cp for cp.
    columns = {str(name).removeprefix("."): _column(values) for name, values in tune_grid.items()}
    sizes = {len(column) for column in columns.values()} - {1}
    if len(sizes) > 1:
        raise InputError("The columns of tune_grid differ in length; expand_grid combines them.")
    return {name: np.resize(column, max(sizes, default=1)) for name, column in columns.items()}


def given_grid(columns: Grid, model: Method) -> Grid:
    """The user's candidates for one of caret's own methods."""
    if sorted(columns) != sorted(model.parameters):
        raise InputError(f"tune_grid must be a table with columns {', '.join(model.parameters)}.")
    if model.parameters == tuple(NOTHING_TO_TUNE):
        return {name: values.astype(object) for name, values in columns.items()}
    for name, values in columns.items():
        kind = pd.api.types.infer_dtype(values, skipna=False)
        numeric = kind in ("integer", "floating", "mixed-integer-float")
        if not (numeric and len(values) and np.isfinite(values.astype(float)).all()):
            raise InputError(f"Column {name} of tune_grid must hold finite numbers.")
    return {name: columns[name].astype(float) for name in model.parameters}


def _column(values: Any) -> np.ndarray:
    """Each value as it was given: None stays None, and 1 does not become 1.0."""
    if isinstance(values, np.ndarray | pd.Series | pd.Categorical | pd.Index):
        values = values.tolist()
    return np.fromiter(values if isinstance(values, list | tuple | range) else [values], object)


def subgrid(grid: Grid, positions: np.ndarray) -> Grid:
    """Some of the candidates."""
    return {name: values[positions] for name, values in grid.items()}


def distinct(grid: Grid) -> Grid:
    """The first of each set of equal candidates."""
    return subgrid(grid, np.flatnonzero(~pd.DataFrame(_keys(grid)).T.duplicated()))


def ascending(grid: Grid) -> np.ndarray:
    """The order in which R lists the candidates."""
    return np.lexsort(_keys(grid)[::-1])


def simplest_first(grid: Grid, model: Method) -> np.ndarray:
    """The order in which the candidates are preferred when their scores tie."""
    return np.lexsort([*model.complexity(grid), *_keys(grid)][::-1])


def _keys(grid: Grid) -> np.ndarray:
    """Numbers that order each column. An estimator's values rank by their first appearance."""
    return np.array([_ranks(v) if v.dtype == object else v for v in grid.values()], float)


def _ranks(values: np.ndarray) -> list[int]:
    seen: dict[Any, int] = {}
    marks = (repr(value) if np.isscalar(value) else id(value) for value in values)
    return [seen.setdefault(mark, len(seen)) for mark in marks]


def choose(results: pd.DataFrame, metric: str, maximize: bool, rule: str, resamples: int) -> int:
    """The winner's position in `results`, which has the simplest candidate first."""
    sign = 1 if maximize else -1
    scores = results[metric].to_numpy() * sign
    if np.isnan(scores).all():
        hint = "; it needs class_probs=True" if metric == "ROC" else ""
        raise InputError(
            f"No resample gives a value of {metric}{hint}. Hold out rows of several classes."
        )
    best = int(np.nanargmax(scores))
    if rule == "best":
        return best
    with np.errstate(divide="ignore", invalid="ignore"):
        if rule == "oneSE":
            spread = results[f"{metric}SD"].iloc[best] if f"{metric}SD" in results else np.nan
            margins = scores - (scores[best] - spread / np.sqrt(resamples))
        else:
            margins = _TOLERANCE - (scores - scores[best]) / scores[best] * (-100 * sign)
    if np.isnan(margins).any():
        raise InputError(
            f"selection_function={rule!r} cannot choose from these values of {metric}: one of "
            "them or their SD is missing, or the best is 0. Use 'best', or more resamples."
        )
    return int(np.argmax(margins >= 0))
