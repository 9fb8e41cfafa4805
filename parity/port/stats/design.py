"""R's model matrix for ``y ~ .``: numbers as they are, and factors by treatment contrasts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Self

import icu
import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base import factor, make_names
from parity.port.base.matrix import NamedMatrix, as_predictors, column_names, dense
from parity.port.errors import InputError, UnsupportedError

_ESCAPES = {c: "\\" + letter for c, letter in zip("\a\b\f\n\r\t\v\\`", "abfnrtv\\`", strict=True)}


class NewLevelError(InputError):
    """New data has a level that the model was not fitted to."""


def model_frame(x: Any, name: str = "x") -> NamedMatrix:
    """Like `as_predictors`, but a table's text and logical columns become factors too."""
    return as_predictors(with_factors(x), name)


def with_factors(x: Any, text: bool = True) -> Any:
    """A table with factors for its logical columns and, if `text`, for its text."""
    if not isinstance(x, pd.DataFrame):
        return x
    others = [j for j, kind in enumerate(x.dtypes) if kind.kind in "bO" and kind != "category"]
    x = x.copy(deep=False) if others else x
    for j in others:
        column = x.iloc[:, j]
        if pd.api.types.infer_dtype(column) == "boolean":
            codes = factor(column, [False, True]).codes
            x.isetitem(j, pd.Categorical.from_codes(codes, [False, True]))
        elif text:
            x.isetitem(j, factor(column))
    return x


def has_missing(values: Any) -> np.ndarray:
    """Whether each row of an array, or of compressed columns, has a missing value."""
    if sparse.issparse(values):
        return np.bincount(values.indices[np.isnan(values.data)], minlength=values.shape[0]) > 0
    return np.isnan(values).any(axis=1)


def complete_rows(frame: NamedMatrix, lacks_y: np.ndarray) -> tuple[NamedMatrix, np.ndarray]:
    """R's ``na.omit``: the rows without a missing value, and their positions."""
    if len(lacks_y) != frame.shape[0]:
        raise InputError(f"x has {frame.shape[0]} rows, but y has {len(lacks_y)} values.")
    kept = np.flatnonzero(~(has_missing(frame.values) | lacks_y))
    if len(kept) == len(lacks_y):
        return frame, kept
    rows = frame.rows and [frame.rows[i] for i in kept.tolist()]
    return replace(frame, values=frame.values[kept], rows=rows), kept


def require_finite(matrix: NamedMatrix, name: str) -> None:
    """Refuse infinite values."""
    values = matrix.values
    if np.isinf(values.data if sparse.issparse(values) else values).any():
        raise InputError(f"{name} has infinite values; replace them or leave those rows out.")


@dataclass(frozen=True, eq=False)
class Design:
    """How variables become the columns of a model matrix, in training and for new data.

    Attributes
    ----------
    variables : the names of the predictors.
    levels : the levels of those that are factors.
    intercept : whether the model has one. If not, the first factor keeps its first level.
    named : whether the names were given. If not, new data is taken by position.
    """

    variables: Sequence[str]
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    intercept: bool = True
    named: bool = True

    @classmethod
    def of(cls, frame: NamedMatrix, intercept: bool = True, drop_unused: bool = False) -> Self:
        """The design of a `model_frame`. ``glm`` drops the levels that no row has."""
        names = list(column_names(frame))
        if not names:
            raise InputError("x has no columns.")
        if len(set(names)) < len(names):
            raise InputError("x has duplicated column names; use make_names(unique=True).")
        levels = {}
        for j, kind in sorted(frame.factors.items()):
            if kind.ordered:
                raise UnsupportedError(
                    f"{names[j]!r} is an ordered factor, whose polynomial contrasts are not "
                    "supported; make it an unordered one."
                )
            found = _levels(kind)
            drops = drop_unused and kind.categories.dtype != bool  # a logical keeps both
            used = np.unique(_codes(frame, j)) if drops else range(len(found))
            levels[names[j]] = [found[code] for code in used if code >= 0]
            if len(levels[names[j]]) < 2:
                raise InputError(f"The factor {names[j]!r} needs two or more levels; leave it out.")
        return cls(names, levels, intercept, frame.columns is not None)

    @cached_property
    def columns(self) -> list[str]:
        """R's names for the columns, without "(Intercept)"."""
        return [
            label + suffix
            for name, label in zip(self.variables, backticked(self.variables), strict=True)
            for suffix in self._suffixes(name)
        ]

    @cached_property
    def assign(self) -> np.ndarray:
        """The position of each column's variable."""
        widths = [len(self._suffixes(name)) for name in self.variables]
        return np.repeat(np.arange(len(widths)), widths)

    def _suffixes(self, name: str) -> Sequence[str]:
        if name not in self.levels:
            return [""]
        keeps_all = not self.intercept and name == next(iter(self.levels))
        return self.levels[name][0 if keeps_all else 1 :]

    def matrix(self, x: Any, name: str = "newdata") -> NamedMatrix:
        """The model matrix, without a column for the intercept. Sparse stays sparse.

        Columns are found by name, or by position if either side has none, and levels by their
        labels. A missing level gives missing values.
        """
        frame = self._chosen(x, name)
        kinds = {self.variables[j] for j in frame.factors}
        if wrong := kinds.symmetric_difference(self.levels):
            raise InputError(
                f"Column {min(wrong)!r} of {name} must be a factor if, and only if, it was one "
                "when the model was fitted."
            )
        if not self.levels:
            return NamedMatrix(frame.values, frame.rows, self.columns)
        blocks, start = [], 0
        for j in sorted(frame.factors):
            blocks += [frame.values[:, start:j], self._dummies(frame, j)]
            start = j + 1
        blocks.append(frame.values[:, start:])
        if sparse.issparse(frame.values):
            return NamedMatrix(sparse.hstack(blocks, "csc"), frame.rows, self.columns)
        return NamedMatrix(np.hstack(list(map(dense, blocks))), frame.rows, self.columns)

    def _chosen(self, x: Any, name: str) -> NamedMatrix:
        if self.named and isinstance(x, pd.DataFrame) and not isinstance(x.columns, pd.RangeIndex):
            x = x.loc[:, x.columns.astype(str).isin(self.variables)]
        frame = model_frame(x, name)
        if frame.columns is None or not self.named:
            if frame.shape[1] != len(self.variables):
                raise InputError(f"{name} must have the model's {len(self.variables)} columns.")
            return frame
        if list(frame.columns) == list(self.variables):
            return frame
        place = {column: j for j, column in reversed(list(enumerate(frame.columns)))}
        if absent := [variable for variable in self.variables if variable not in place]:
            raise InputError(f"{name} has no column {absent[0]!r}, which the model needs.")
        order = [place[variable] for variable in self.variables]
        factors = {i: frame.factors[j] for i, j in enumerate(order) if j in frame.factors}
        return replace(frame, values=frame.values[:, order], columns=None, factors=factors)

    def _dummies(self, frame: NamedMatrix, j: int) -> sparse.csc_array:
        name, given = self.variables[j], _codes(frame, j)
        known, width = pd.Index(self.levels[name]), len(self._suffixes(name))
        labels = _levels(frame.factors[j])
        codes = np.append(known.get_indexer(labels), -1)[given]
        if (new := given[(codes < 0) & (given >= 0)]).size:
            raise NewLevelError(f"The factor {name!r} has a new level, {labels[new[0]]!r}.")
        places = codes - (len(known) - width)
        ones, missing = np.flatnonzero(places >= 0), np.flatnonzero(given < 0)
        rows = np.append(ones, missing.repeat(width))
        columns = np.append(places[ones], np.tile(np.arange(width), len(missing)))
        values = np.append(np.ones(len(ones)), np.full(len(missing) * width, np.nan))
        return sparse.csc_array((values, (rows, columns)), shape=(len(given), width))


def backticked(names: Sequence[str]) -> list[str]:
    """Names as R writes them in a formula: between backticks, unless they are syntactic."""
    return [
        name if name == valid else f"`{''.join(map(_escaped, name))}`"
        for name, valid in zip(names, make_names(names), strict=True)
    ]


@cache
def _printable() -> Any:
    """R asks the C library what can be printed. These are glibc's for Unicode 14."""
    return icu.UnicodeSet("[[:age=14.0:]-[:Cn:]-[:Cc:]-[:Zl:]-[:Zp:]]")


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if _printable().contains(character):
        return character
    point = ord(character)
    if point < 0x80:
        return f"\\{point:03o}"
    return f"\\u{point:04x}" if point < 0x10000 else f"\\U{{{point:06x}}}"


def _levels(kind: pd.CategoricalDtype) -> list[str]:
    return list(factor(kind.categories, kind.categories).categories)


def _codes(frame: NamedMatrix, j: int) -> np.ndarray:
    """A factor's levels from 0, with -1 for a missing one."""
    return np.nan_to_num(dense(frame.values[:, [j]]).ravel()).astype(np.int64) - 1
