"""Predictors as kernels read them: column by column, dense or sparse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from parity.port.errors import InputError
from parity.port.jit import inner_kernel

_SPARSE_BELOW = 0.1  # the share of non-zeros under which a dense matrix is quicker as a sparse one


class Table(NamedTuple):
    """Either `dense`, indexed by column and row, or compressed columns without stored zeros."""

    height: int
    width: int
    is_sparse: bool
    dense: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray


def table_of(x: np.ndarray | sparse.csc_array, name: str = "x") -> Table:
    """A copy of `x`, which must be finite."""
    if not np.isfinite(x if isinstance(x, np.ndarray) else x.data).all():
        raise InputError(f"{name} has missing or infinite values; drop or fill them first.")
    if isinstance(x, np.ndarray):
        nothing = np.zeros(1, np.int64), np.empty(0, np.uint32), np.empty(0)
        return Table(x.shape[0], x.shape[1], False, np.array(x.T, order="C"), *nothing)
    x = x.copy()
    x.sum_duplicates()
    x.eliminate_zeros()
    parts = x.indptr.astype(np.int64), x.indices.astype(np.uint32), np.array(x.data)
    return Table(int(x.shape[0]), int(x.shape[1]), True, np.empty((0, 0)), *parts)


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
def read_column(table: Table, column: int, out: np.ndarray) -> None:
    for row in range(table.height):
        out[row] = 0.0 if table.is_sparse else table.dense[column, row]
    if table.is_sparse:
        for entry in range(table.starts[column], table.starts[column + 1]):
            out[table.rows[entry]] = table.values[entry]
