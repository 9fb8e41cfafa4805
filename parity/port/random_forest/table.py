"""Predictors as kernels read them: column by column, dense or sparse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from parity.port.errors import InputError, UnsupportedError
from parity.port.jit import inner_kernel

MOST_LEVELS = 53  # a set of levels is held as the bits of a double
_SPARSE_BELOW = 0.1  # the share of non-zeros under which a dense matrix is quicker as a sparse one


class Table(NamedTuple):
    """Either `dense`, indexed by column and row, or compressed columns without stored zeros.

    A column whose `ncat` is above 1 is an unordered factor, and holds numbers from 1 to that.
    """

    height: int
    width: int
    is_sparse: bool
    dense: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    ncat: np.ndarray


def table_of(x: np.ndarray | sparse.csc_array, ncat: np.ndarray, name: str = "x") -> Table:
    """A copy of `x`, which must be finite."""
    if not np.isfinite(x if isinstance(x, np.ndarray) else x.data).all():
        raise InputError(f"{name} has missing or infinite values; drop or fill them first.")
    for column in np.flatnonzero(ncat > 1):
        codes = x[:, column] if isinstance(x, np.ndarray) else x[:, [column]].toarray()
        if not np.isin(codes, np.arange(ncat[column]) + 1).all():
            raise UnsupportedError(
                f"Column {column} of {name} must be a factor, or its codes: 1 to {ncat[column]}."
            )
    if isinstance(x, np.ndarray):
        nothing = np.zeros(1, np.int64), np.empty(0, np.uint32), np.empty(0)
        return Table(x.shape[0], x.shape[1], False, np.array(x.T, order="C"), *nothing, ncat)
    x = x.copy()
    x.sum_duplicates()
    x.eliminate_zeros()
    parts = x.indptr.astype(np.int64), x.indices.astype(np.uint32), np.array(x.data)
    return Table(int(x.shape[0]), int(x.shape[1]), True, np.empty((0, 0)), *parts, ncat)


def thinned(x: np.ndarray | sparse.csc_array) -> np.ndarray | sparse.csc_array:
    """`x` in compressed columns if it is mostly zero."""
    if isinstance(x, np.ndarray) and np.count_nonzero(x) < _SPARSE_BELOW * x.size:
        return sparse.csc_array(x)
    return x


@inner_kernel
def value_at(table: Table, column: int, row: int) -> float:
    if not table.is_sparse:
        return table.dense[column, row]
    low, high = table.starts[column], table.starts[column + 1]
    while low < high:
        middle = (low + high) >> 1
        if table.rows[middle] == row:
            return table.values[middle]
        if table.rows[middle] < row:
            low = middle + 1
        else:
            high = middle
    return 0.0


@inner_kernel
def level_at(table: Table, column: int, row: int) -> int:
    """A factor's level, counted from 0. Such a column has no zeros."""
    if table.is_sparse:
        return int(table.values[table.starts[column] + row]) - 1
    return int(table.dense[column, row]) - 1


@inner_kernel
def read_rows(
    table: Table, column: int, rows: np.ndarray, zeros: np.ndarray, out: np.ndarray
) -> None:
    """Put the values of `rows` in `out`. `zeros` is room for a column, and is left as it was."""
    if not table.is_sparse:
        for i in range(len(rows)):
            out[i] = table.dense[column, rows[i]]
        return
    entries = range(table.starts[column], table.starts[column + 1])
    for entry in entries:
        zeros[table.rows[entry]] = table.values[entry]
    for i in range(len(rows)):
        out[i] = zeros[rows[i]]
    for entry in entries:
        zeros[table.rows[entry]] = 0.0


@inner_kernel
def read_column(table: Table, column: int, out: np.ndarray) -> None:
    for row in range(table.height):
        out[row] = 0.0 if table.is_sparse else table.dense[column, row]
    if table.is_sparse:
        for entry in range(table.starts[column], table.starts[column + 1]):
            out[table.rows[entry]] = table.values[entry]


@inner_kernel
def goes_left(value: float, cut: float, is_factor: bool) -> bool:
    """A number goes left if it is at most the cut, and a level if the cut has its bit."""
    return (int(cut) >> (int(value) - 1)) & 1 == 1 if is_factor else value <= cut
