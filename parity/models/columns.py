"""From the columns that a fit from R was trained on to the numbers that its model sees."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from parity.data.table import folded, listed, shown
from parity.errors import InputError, ParityError
from parity.models.parts import (
    Matrix,
    Names,
    Part,
    require,
    require_array,
    require_distinct,
    require_finite,
    require_positions,
)
from parity.port.base import make_names
from parity.port.base.column_types import convert

MOST_NUMBERS = 1_000_000
_MISSING = ("", "NA")
_LOGICALS = {"FALSE": 0, "False": 0, "false": 0, "F": 0, "TRUE": 1, "True": 1, "true": 1, "T": 1}

Place = Callable[[int], str]
"""Names a row for an error message, given its position."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Factor(Part):
    """A column of `levels`, each of which stands for its row of `codes`."""

    column: int
    levels: Names
    codes: np.ndarray

    def __post_init__(self) -> None:
        require(self.levels, "levels")
        require_distinct(self.levels, "levels")
        require_array(self.codes, "codes", np.float64, len(self.levels), None)

    def positions(self, values: Sequence[str]) -> list[int | None]:
        """Each value's level: -1 if it is missing, and None if it is unknown."""
        known = dict.fromkeys(_MISSING, -1)
        if self.levels == ["FALSE", "TRUE"]:
            known |= {**_LOGICALS, "0": 0, "1": 1}
        known |= {level: position for position, level in enumerate(self.levels)}
        return [known.get(value) for value in values]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Columns(Part):
    """Named columns. With each factor replaced by its codes, they are centred and then scaled.

    In a model of texts, `terms` has the position of each column among the terms.
    """

    names: Names
    factors: Annotated[list[Factor], Field(fail_fast=True)]
    centre: np.ndarray
    scale: np.ndarray
    terms: np.ndarray | None = None

    def __post_init__(self) -> None:
        require(self.names, "columns")
        require_distinct(self.names, "columns")
        places = [factor.column for factor in self.factors]
        require(places == sorted(set(places) & set(range(len(self.names)))), "factors")
        require(0 < self.width <= MOST_NUMBERS, "columns")
        require_finite(self.centre, "centres", self.width)
        require_finite(self.scale, "scales", self.width)
        require(self.scale.all(), "scales")
        if self.terms is not None:
            require_positions(self.terms, "terms", 2**31)
            require(len(self.terms) == len(self.names) and not self.factors, "terms")

    @cached_property
    def widths(self) -> np.ndarray:
        """How many numbers each column becomes."""
        widths = np.ones(len(self.names), np.int64)
        for factor in self.factors:
            widths[factor.column] = factor.codes.shape[1]
        return widths

    @property
    def width(self) -> int:
        return int(self.widths.sum())

    @property
    def is_scaled(self) -> bool:
        return bool(self.centre.any() or np.any(self.scale != 1))

    @property
    def numeric(self) -> np.ndarray:
        """The positions of the columns that are not factors."""
        return np.delete(np.arange(len(self.names)), [factor.column for factor in self.factors])

    def find(self, offered: Sequence[str]) -> list[int]:
        """Where each column is in a header: as it is, as `make_names` leaves it, or loosely."""
        spellings = (offered, make_names(offered, unique=True), map(folded, offered))
        exact, valid, loose = map(_only_places, spellings)
        found = [exact.get(name, valid.get(name)) for name in self.names]
        taken, ours = set(found), _only_places(map(folded, self.names))
        for key in ours.keys() & loose.keys():
            if found[ours[key]] is None and loose[key] not in taken:
                found[ours[key]] = loose[key]
        if lost := [shown(n) for n, place in zip(self.names, found, strict=True) if place is None]:
            raise InputError(
                f"The model needs a header with its {len(self.names):,} columns, and lacks "
                f"{listed(lost)}. To predict from texts, import the fit with --steps and --dfm."
            )
        return [place for place in found if place is not None]

    def parse(self, cells: np.ndarray, place: Place, *, as_r: bool) -> np.ndarray:
        """Cells of text as numbers, a factor's being the positions of its levels."""
        values, numeric = np.empty(cells.shape), self.numeric
        codes, distinct = pd.factorize(cells[:, numeric].ravel())
        try:
            numbers = _numbers(distinct, as_r)
        except (ParityError, ValueError):
            wrong = next(value for value in distinct if not _is_number(value, as_r))
            row, column = np.argwhere(cells[:, numeric] == wrong)[0]
            raise InputError(
                f"{shown(wrong)} in column {shown(self.names[numeric[column]])} ({place(row)}) is "
                "not a number; write numbers as in 1234.5, and leave missing ones empty."
            ) from None
        values[:, numeric] = numbers[codes].reshape(len(cells), len(numeric))
        for factor in self.factors:
            values[:, factor.column] = self.levels(factor, cells[:, factor.column], place)
        return values

    def levels(self, factor: Factor, cells: np.ndarray, place: Place) -> np.ndarray:
        """The position of each cell's level, or -1."""
        codes, distinct = pd.factorize(cells)
        positions = factor.positions(distinct)
        if None in positions:
            row = int(np.argmax(codes == positions.index(None)))
            raise InputError(
                f"{shown(cells[row])} in column {shown(self.names[factor.column])} ({place(row)}) "
                f"is none of the levels in training: {listed([*map(shown, factor.levels)])}."
            )
        return np.array(positions)[codes]

    def apply(self, values: Matrix) -> Matrix:
        """What `parse` gives, or the weights of all the terms, as the model sees them."""
        if self.terms is not None:
            values = values[:, self.terms]
        if self.factors:
            starts, coded = np.cumsum(self.widths) - self.widths, values.repeat(self.widths, axis=1)
            for factor in self.factors:
                start, width = starts[factor.column], self.widths[factor.column]
                codes = np.vstack([factor.codes, np.full(width, np.nan)])
                coded[:, start : start + width] = codes[values[:, factor.column].astype(np.int64)]
            values = coded
        if not self.is_scaled:
            return values
        return (
            (values.toarray() if sparse.issparse(values) else values) - self.centre
        ) / self.scale


def _only_places(names: Iterable[str]) -> dict[str, int]:
    """The position of each name that comes once."""
    index = pd.Index(list(names), dtype=object)
    once = np.flatnonzero(~index.duplicated(keep=False))
    return dict(zip(index[once], once.tolist(), strict=True))


def _numbers(values: np.ndarray, as_r: bool) -> np.ndarray:
    """`as_r` reads decimals as ``read.csv`` does, which is not always to the nearest double."""
    bare = (value.strip() for value in values)
    fields = ["NaN" if v in _MISSING else str(_LOGICALS.get(v, v)) for v in bare]
    if as_r:
        return convert(np.array(fields, object), "numeric")
    return np.array([float(field) for field in fields])


def _is_number(value: str, as_r: bool) -> bool:
    try:
        _numbers(np.array([value], object), as_r)
    except (ParityError, ValueError):
        return False
    return True
