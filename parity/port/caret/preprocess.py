"""R's ``preProcess``, for centring and scaling."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base import x87
from parity.port.base.extended import column_mean
from parity.port.base.factor import as_vector
from parity.port.base.matrix import NamedMatrix, as_predictors, column_names
from parity.port.caret.arguments import places_of
from parity.port.errors import InputError, UnsupportedError, require_choice

PAST_TENSES = {"center": "centered", "ignore": "ignored", "scale": "scaled"}
# Centring fills a sparse matrix, here to 2 GiB. R's SD adds a rounded term for every zero too.
_MOST_SPARSE_CELLS = {"center": 2**28, "scale": 2**32}


@dataclass(frozen=True, eq=False, repr=False)
class PreProcess:
    """R's ``preProcess`` object. It prints as R's does.

    `method` lists the columns to "center", "scale" and "ignore". `mean` and `std` are by column
    name, or None if they are not applied. `dim` counts the complete rows, and the columns.
    """

    dim: tuple[int, int]
    method: Mapping[str, Sequence[str]]
    mean: pd.Series | None
    std: pd.Series | None

    @property
    def columns(self) -> Sequence[str]:
        """The columns that are changed."""
        return self.method.get("center") or self.method.get("scale") or []

    def predict(self, newdata: Any) -> Any:
        """R's ``predict.preProcess``. Columns are found by name; unnamed ones are V1, V2, ...

        A table gives a table, an unnamed matrix a matrix, and a dfm a `NamedMatrix`. Sparse stays
        sparse unless it is centred.
        """
        if isinstance(newdata, pd.DataFrame):
            return self._table(newdata)
        x = as_predictors(newdata, "newdata")
        places = places_of(self.columns, column_names(x))
        if np.isin(places, list(x.factors)).any():
            raise InputError("newdata has a factor where there were numbers.")
        values = self._transformed(x.values, places)
        return values if x.columns is None and x is not newdata else replace(x, values=values)

    def _table(self, table: pd.DataFrame) -> pd.DataFrame:
        places = np.array(places_of(self.columns, _names(table)), np.intp)
        x = as_predictors(table.iloc[:, places].set_axis(self.columns, axis=1), "newdata")
        values = self.predict(x).values
        if sparse.issparse(values):
            columns = (
                pd.arrays.SparseArray.from_spmatrix(values[:, [j]]) for j in range(x.shape[1])
            )
            changed = pd.DataFrame(dict(enumerate(columns)), table.index)
        else:
            changed = pd.DataFrame(values, table.index, copy=False)
        others = np.setdiff1d(np.arange(table.shape[1]), places)
        both = pd.concat([changed, table.iloc[:, others]], axis=1) if len(others) else changed
        return both.iloc[:, np.argsort(np.append(places, others))].set_axis(table.columns, axis=1)

    def _transformed(self, values: Any, places: list[int]) -> Any:
        mean, std = np.zeros(values.shape[1]), np.ones(values.shape[1])
        mean[places] = 0 if self.mean is None else self.mean
        std[places] = 1 if self.std is None else self.std
        if sparse.issparse(values) and self.mean is None:
            scaled = values.copy()
            scaled.data /= std.repeat(np.diff(values.indptr))
            return scaled
        if sparse.issparse(values):
            _require_room(values.shape, "center")
            values = values.toarray()
        with np.errstate(invalid="ignore"):
            centred = values - mean
            return np.divide(centred, std, out=centred)

    def __repr__(self) -> str:
        steps = sorted(f"  - {PAST_TENSES[s]} ({len(names)})" for s, names in self.method.items())
        heading = f"Created from {self.dim[0]} samples and {self.dim[1]} variables"
        return "\n".join([heading, "", "Pre-processing:", *steps, ""])


@dataclass(frozen=True)
class Recipe:
    """What is to be done to a set of predictors, whichever of its rows are used."""

    steps: tuple[str, ...]
    ignored: Collection[int]  # the positions of the columns that are not numbers
    whole: bool  # whether the others are all integers, whose mean R finds in one pass

    @classmethod
    def of(cls, method: Any, x: Any) -> Self:
        """The recipe for `x` as the user holds it, which shows the types of its columns."""
        steps = tuple(as_vector(method, "method"))
        for step in steps:
            require_choice("pre_process", step, ("center", "scale"))
        if not steps or len(set(steps)) < len(steps):
            raise UnsupportedError("Name 'center', 'scale' or both for pre-processing, once each.")
        if not isinstance(x, pd.DataFrame):
            kind = getattr(x, "dtype", np.dtype(float)).kind
            ignored = range(x.shape[1]) if kind == "b" else getattr(x, "factors", ())
            return cls(steps, frozenset(ignored), kind in "iu")
        kinds = [dtype.kind for dtype in x.dtypes]
        others = frozenset(j for j, kind in enumerate(kinds) if kind not in "iuf")
        return cls(steps, others, "f" not in kinds)

    def fit(self, x: NamedMatrix, *, warn: bool = False) -> PreProcess:
        """Find the means and standard deviations of `x`."""
        names = column_names(x)
        if len(set(names)) < len(names):
            raise UnsupportedError("Pre-processing needs distinct column names; use make_names.")
        for step in self.steps if sparse.issparse(x.values) else ():
            _require_room(x.shape, step)
        chosen = [name for j, name in enumerate(names) if j not in self.ignored]
        means, sds, complete = self._moments(x.values)
        if warn and len(flat := np.flatnonzero(~(sds > 0))):
            message = f"As in R, a column without variance is not scaled: {chosen[flat[0]]!r}"
            warnings.warn(message + f" and {len(flat) - 1} more" * (len(flat) > 1), stacklevel=3)
        ignored = [names[j] for j in sorted(self.ignored)]
        return PreProcess(
            (complete, len(names)),
            dict.fromkeys(self.steps if chosen else (), chosen) | {"ignore": ignored},
            pd.Series(means, chosen) if len(means) else None,
            pd.Series(np.where(sds > 0, sds, 1.0), chosen) if len(sds) else None,
        )

    def _moments(self, values: Any) -> tuple[np.ndarray, np.ndarray, int]:
        """The mean and SD of each column that is not ignored, and the count of complete rows."""
        means, sds, complete = [], [], np.ones(values.shape[0], bool)
        for j in range(values.shape[1]):
            column = _column(values, j)
            if j not in self.ignored and "center" in self.steps:
                means.append((column_mean if self.whole else x87.mean)(_present(column)))
                # preProcess goes on with what it has centred, which can change an SD's last bit.
                with np.errstate(invalid="ignore"):
                    column = column - means[-1]
            complete &= ~np.isnan(column)
            if j not in self.ignored and "scale" in self.steps:
                sds.append(x87.sd(_present(column)))
        return np.array(means), np.array(sds), int(complete.sum())


def pre_process(x: Any, method: Any = ("center", "scale")) -> PreProcess:
    """R's ``preProcess``: learn to "center" and "scale" the columns of `x` that are numbers.

    Missing values are skipped, and a column without variance is not scaled.
    """
    recipe = Recipe.of(method, x)
    if isinstance(x, pd.DataFrame) and recipe.ignored:
        x = x.copy(deep=False)
        for j in recipe.ignored:  # all that counts of these is where they are missing
            x.isetitem(j, np.where(x.iloc[:, j].isna(), np.nan, 0))
    return recipe.fit(as_predictors(x), warn=True)


def _names(table: pd.DataFrame) -> list[str]:
    if isinstance(table.columns, pd.RangeIndex):
        return [f"V{j + 1}" for j in range(table.shape[1])]
    return list(map(str, table.columns))


def _column(values: Any, j: int) -> np.ndarray:
    if not sparse.issparse(values):
        return values[:, j].copy()
    column, stored = np.zeros(values.shape[0]), slice(*values.indptr[j : j + 2])
    column[values.indices[stored]] = values.data[stored]
    return column


def _present(column: np.ndarray) -> np.ndarray:
    missing = np.isnan(column)
    return column[~missing] if missing.any() else column


def _require_room(shape: tuple[int, int], step: str) -> None:
    if shape[0] * shape[1] > _MOST_SPARSE_CELLS[step]:
        advice = "Use 'scale' alone, or fewer columns" if step == "center" else "Use fewer columns"
        raise UnsupportedError(
            f"To {step} a sparse matrix, the limit is {_MOST_SPARSE_CELLS[step]:,} cells, and this "
            f"one has {shape[0]:,} by {shape[1]:,}. {advice}."
        )
