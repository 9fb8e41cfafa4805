"""A matrix, prepared once for all the trees that are grown on its rows."""

import numpy as np
from scipy import sparse

from parity.port.base.matrix import NamedMatrix
from parity.port.errors import InputError
from parity.port.rpart.layout import Columns
from parity.port.rpart.runs import presort


class Predictors:
    """A matrix with its non-zero values sorted. It never changes, so threads may share it.

    `factors` has the positions of the unordered factors, whose `codes` are kept apart from the
    other `columns`. `ordered` marks the ordered ones, which are split like numbers.
    """

    def __init__(self, x: NamedMatrix) -> None:
        self.values, (self.height, self.width) = x.values, x.shape
        self.level_counts, self.ordered = np.zeros(self.width, np.int64), np.zeros(self.width, bool)
        for column, kind in x.factors.items():
            self.level_counts[column], self.ordered[column] = len(kind.categories), kind.ordered
        is_factor = (self.level_counts > 0) & ~self.ordered
        self.factors = np.flatnonzero(is_factor)
        self.codes = np.zeros((len(self.factors), self.height), np.uint32)
        for codes, column in zip(self.codes, self.factors.tolist(), strict=True):
            codes[:] = level_codes(x, column)
        self.occurring = np.array([np.count_nonzero(np.bincount(c)[1:]) for c in self.codes], int)

        starts, rows, data = _compress(x.values[:, ~is_factor] if is_factor.any() else x.values)
        starts = starts[np.append(0, np.cumsum(~is_factor))]
        self.columns = Columns(starts, rows, data)
        gaps = np.flatnonzero(~np.isfinite(data))
        self.incomplete = np.zeros(self.width, bool)
        self.incomplete[np.searchsorted(starts, gaps, "right") - 1] = True
        self.incomplete[self.factors] = ~self.codes.all(axis=1)
        missing = np.bincount(rows[gaps[np.isnan(data[gaps])]], minlength=self.height)
        self.all_missing = missing + (self.codes == 0).sum(axis=0) == self.width
        self.run_starts, self.entries, self.ranked = presort(self.columns)
        self.signed = np.all(np.diff(self.run_starts).reshape(-1, 2) > 0, axis=1)
        self.row_sizes = np.bincount(self.entries.astype(np.uint32), minlength=self.height)


def level_codes(x: NamedMatrix, column: int) -> np.ndarray:
    """A factor's levels, counted from 1, with 0 for a missing one."""
    values = x.values[:, column] if isinstance(x.values, np.ndarray) else x.values[:, [column]]
    values = values if isinstance(values, np.ndarray) else values.toarray().ravel()
    if np.any((values < 1) | (values > len(x.factors[column].categories))):
        raise InputError(f"Column {column} is a factor, but holds a number that is no level.")
    return np.where(np.isnan(values), 0, values).astype(np.uint32)


def _compress(values: np.ndarray | sparse.csc_array) -> Columns:
    if isinstance(values, np.ndarray):
        by_column = np.ascontiguousarray(values.T)
        held = by_column != 0
        rows = np.broadcast_to(np.arange(len(values), dtype=np.uint32), held.shape)[held]
        return Columns(np.insert(np.cumsum(held.sum(axis=1)), 0, 0), rows, by_column[held])
    matrix = values.copy()
    matrix.check_format()
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return Columns(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)
