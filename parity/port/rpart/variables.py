"""The columns of a table as rpart takes them: numbers, logicals, factors and text."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import factor
from parity.port.base.formatting import as_text
from parity.port.base.matrix import NamedMatrix, as_predictors, column_names
from parity.port.errors import InputError
from parity.port.rpart.predictors import level_codes


def as_variables(x: Any, name: str = "x", dropped: np.ndarray | None = None) -> NamedMatrix:
    """Text becomes a factor, with no levels from the `dropped` rows, and a logical 0 or 1."""
    if isinstance(x, pd.DataFrame):
        x = x.copy(deep=False)
        dropped = dropped if dropped is not None and len(dropped) == len(x) else None
        for position in _not_numbers(x):
            column = x.iloc[:, position]
            kind = pd.api.types.infer_dtype(column) if column.notna().any() else "no values"
            if kind == "boolean":
                x.isetitem(position, column.astype("boolean"))
            elif kind == "string" or (kind == "no values" and column.dtype != "category"):
                x.isetitem(position, factor(column if dropped is None else column.mask(dropped)))
    return as_predictors(x, name)


def level_names(kind: pd.CategoricalDtype) -> list[str]:
    return [as_text(level) for level in kind.categories]


def new_variables(newdata: Any, columns: Sequence[str]) -> NamedMatrix:
    """`as_variables`, but other columns than these may hold anything."""
    if isinstance(newdata, pd.DataFrame) and not isinstance(newdata.columns, pd.RangeIndex):
        wanted = newdata.columns.map(str).isin(columns)
        newdata = newdata if wanted.all() else newdata.loc[:, wanted]
    return as_variables(newdata, "newdata")


def find_columns(offered: Sequence[str], names: Sequence[str]) -> np.ndarray:
    """The first position of each name among those offered."""
    wanted = set(names)
    positions = dict(reversed([(name, j) for j, name in enumerate(offered) if name in wanted]))
    if len(positions) < len(wanted):
        absent = next(name for name in names if name not in positions)
        raise InputError(f"newdata has no column {absent!r}, which the tree was grown on.")
    return np.array([positions[name] for name in names], np.int64)


def match_levels(
    x: NamedMatrix,
    columns: Sequence[str],
    xlevels: Mapping[str, Sequence[str]],
    ordered: Collection[str],
) -> dict[int, np.ndarray]:
    """Check that `x` has all of a tree's columns, as R does, and of the same kinds.

    For each factor, by its position in `x`, give the place of each of its levels among the tree's.
    One that the tree does not know, and that no row has, is at -1.
    """
    places: dict[int, np.ndarray] = {}
    offered = column_names(x)
    if not (x.factors or xlevels) and list(offered) == list(columns):
        return places
    for name, position in zip(columns, find_columns(offered, columns).tolist(), strict=True):
        kind = x.factors.get(position)
        if (kind is None) == (name in xlevels) or (name in ordered and not (kind and kind.ordered)):
            wanted = "a factor or text" if name in xlevels else "numbers"
            wanted = "an ordered factor" if name in ordered else wanted
            raise InputError(f"Column {name!r} of newdata must be {wanted}, as it was in x.")
        if kind is not None:
            levels = level_names(kind)
            known = {level: place for place, level in enumerate(xlevels[name])}
            places[position] = np.array([known.get(level, -1) for level in levels], np.int64)
            if np.any(places[position] < 0):
                _refuse_new_levels(name, levels, places[position], level_codes(x, position))
    return places


def _refuse_new_levels(name: str, levels: list[str], places: np.ndarray, codes: np.ndarray) -> None:
    new = np.flatnonzero((np.bincount(codes, minlength=len(levels) + 1)[1:] > 0) & (places < 0))
    if len(new):
        raise InputError(
            f"Factor {name!r} has the new level {levels[new[0]]!r}. Give it that level when the "
            "tree is grown, or make those values missing."
        )


def _not_numbers(table: pd.DataFrame) -> list[int]:
    types = table.dtypes.tolist()
    others = {kind for kind in set(types) if not pd.api.types.is_numeric_dtype(kind)}
    return [position for position, kind in enumerate(types) if kind in others] if others else []
