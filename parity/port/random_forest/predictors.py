"""Factors among the predictors, and new rows as the trees must see them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.formatting import as_text
from parity.port.base.matrix import NamedMatrix, as_predictors
from parity.port.errors import InputError, UnsupportedError
from parity.port.random_forest.table import MOST_LEVELS

Factors: TypeAlias = Mapping[int, pd.CategoricalDtype]


def ncat_of(x: NamedMatrix) -> np.ndarray:
    """R's `ncat`: the levels of each unordered factor, and 1 for any other column."""
    ncat = np.ones(x.shape[1], np.uint8)
    for column, kind in x.factors.items():
        if not kind.ordered and len(kind.categories) > MOST_LEVELS:
            raise InputError(
                f"{_name(x, column)} of x has more than {MOST_LEVELS} levels; merge some, "
                "or make it ordered."
            )
        ncat[column] = 1 if kind.ordered else max(1, len(kind.categories))
    return ncat


def as_xtest(xtest: Any, x: NamedMatrix) -> NamedMatrix:
    """As in R, its columns are matched by position, and its factors' levels by name."""
    matrix = as_predictors(xtest, "xtest")
    if matrix.shape[1] != x.shape[1]:
        raise InputError(f"xtest has {matrix.shape[1]} columns, not {x.shape[1]}.")
    if matrix.shape[0] == 0:
        raise UnsupportedError("xtest has no rows.")
    return _recoded(matrix, list(matrix.factors), x.factors, "xtest")


def as_newdata(x: Any, names: list[str], factors: Factors) -> NamedMatrix:
    """The columns of `x` in the order of training, with the codes of training for its factors."""
    matrix = _in_order(x, names)
    unordered = [column for column, kind in matrix.factors.items() if not kind.ordered]
    recoded = _recoded(matrix, unordered, factors, "newdata")
    if matrix.factors or isinstance(x, pd.DataFrame):  # a bare matrix is taken to hold codes
        expected = ncat_of(replace(matrix, factors=factors))
        for column in np.flatnonzero(ncat_of(matrix) != expected).tolist():
            raise InputError(
                f"{_name(matrix, column)} of newdata must be an unordered factor with all the "
                f"levels of training: {list(factors[column].categories)}."
            )
    for column, kind in matrix.factors.items():
        if kind.ordered and column in factors and _levels(kind) != _levels(factors[column]):
            warnings.warn(
                f"{_name(matrix, column)} of newdata has other levels than in training. As in R, "
                "an ordered factor is read by the positions of its levels, not their names.",
                stacklevel=4,
            )
    return recoded


def _in_order(x: Any, names: list[str]) -> NamedMatrix:
    if isinstance(x, pd.DataFrame) and not isinstance(x.columns, pd.RangeIndex):
        x = x.iloc[:, _positions(names, list(map(str, x.columns)))]
    elif isinstance(x, np.ndarray | list | tuple) and np.ndim(x) == 1:
        x = [x]
    matrix = as_predictors(x, "newdata")
    if matrix.shape[0] == 0:
        raise InputError("newdata has no rows.")
    if matrix.columns is not None and list(matrix.columns) != names:
        chosen = _positions(names, matrix.columns)
        factors = {
            new: matrix.factors[old] for new, old in enumerate(chosen) if old in matrix.factors
        }
        return NamedMatrix(matrix.values[:, chosen], matrix.rows, names, factors)
    if matrix.shape[1] != len(names):
        raise InputError(f"newdata has {matrix.shape[1]} columns, not {len(names)}.")
    return matrix


def _positions(wanted: Sequence[str], present: Sequence[str]) -> list[int]:
    if len(set(wanted)) < len(wanted):
        raise UnsupportedError(
            "The forest's variables have repeated names; pass an unnamed matrix."
        )
    first = {name: position for position, name in reversed(list(enumerate(present)))}
    if missing := [name for name in wanted if name not in first]:
        raise InputError(f"newdata lacks {len(missing)} of the variables, such as {missing[0]!r}.")
    return [first[name] for name in wanted]


def _recoded(x: NamedMatrix, columns: list[int], factors: Factors, name: str) -> NamedMatrix:
    """`x` with the codes of `factors` in these `columns`."""
    values: Any = x.values.copy() if columns else x.values
    for column in columns:
        levels = _levels(x.factors[column])
        known = _levels(factors[column]) if column in factors else []
        if new := [level for level in levels if level not in known]:
            raise InputError(
                f"{_name(x, column)} of {name} has a level that x did not have: {new[0]!r}."
            )
        if sparse.issparse(values):
            codes = values.data[values.indptr[column] : values.indptr[column + 1]]
        else:
            codes = values[:, column]
        is_known = np.isfinite(codes)
        codes[is_known] = pd.Index(known).get_indexer(levels)[codes[is_known].astype(int) - 1] + 1
    return replace(x, values=values)


def _levels(kind: pd.CategoricalDtype) -> list[str]:
    return list(map(as_text, kind.categories))


def _name(x: NamedMatrix, column: int) -> str:
    return f"Column {x.columns[column] if x.columns else int(column)!r}"
