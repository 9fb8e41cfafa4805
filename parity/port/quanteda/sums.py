"""Adding up the cells of a sparse matrix, in the order in which R does."""

import numpy as np
from scipy import sparse

from parity.port.quanteda.coded import offsets_of


def column_totals(matrix: sparse.csc_array) -> np.ndarray:
    return matrix.T @ np.ones(matrix.shape[0])


def row_totals(matrix: sparse.csc_array) -> np.ndarray:
    return matrix @ np.ones(matrix.shape[1])


def documents_with(matrix: sparse.csc_array, threshold: float) -> np.ndarray:
    """How many cells of each column exceed `threshold`; NaN for a column that holds NaN."""
    if matrix.data.min(initial=np.inf) > threshold:
        return np.diff(matrix.indptr).astype(np.int64)
    return whole(column_totals(with_cells(matrix, exceeds(matrix.data, threshold))))


def features_in(matrix: sparse.csc_array) -> np.ndarray:
    """How many cells of each row are positive; NaN for a row that holds NaN."""
    return whole(row_totals(with_cells(matrix, exceeds(matrix.data, 0))))


def exceeds(cells: np.ndarray, threshold: float) -> np.ndarray:
    return np.where(np.isnan(cells), cells, cells > threshold)


def whole(values: np.ndarray) -> np.ndarray:
    """R's ``as.integer``. If any value is missing, or too large, they stay doubles."""
    fits = np.abs(values) < 2**31
    return values.astype(np.int64) if fits.all() else np.where(fits, np.trunc(values) + 0, np.nan)


def with_cells(matrix: sparse.csc_array, cells: np.ndarray) -> sparse.csc_array:
    """Other values in the same places. The two matrices share their index arrays."""
    return sparse.csc_array((cells, matrix.indices, matrix.indptr), matrix.shape)


def merged_columns(
    matrix: sparse.csc_array, sources: np.ndarray, targets: np.ndarray, count: int
) -> sparse.csc_array:
    """`count` new columns. Column ``sources[i]`` is added to column ``targets[i]``, in turn."""
    if _may_hold_zeros(matrix):
        cells = matrix[:, sources].tocoo()
        return _added(cells.data, cells.row, targets[cells.col], (matrix.shape[0], count))
    return _sorted(matrix @ _ones(sources, targets, (matrix.shape[1], count)))


def merged_rows(matrix: sparse.csc_array, targets: np.ndarray, count: int) -> sparse.csc_array:
    """`count` new rows. Row i is added to row ``targets[i]``, or to none if that is -1."""
    sources = np.flatnonzero(targets >= 0)
    if _may_hold_zeros(matrix):
        cells = matrix[sources].tocoo()
        return _added(cells.data, targets[sources][cells.row], cells.col, (count, matrix.shape[1]))
    return _sorted(_ones(targets[sources], sources, (count, matrix.shape[0])) @ matrix)


def _may_hold_zeros(matrix: sparse.csc_array) -> bool:
    """SciPy's product drops a sum of zero. R stores it, with its sign, for weighting to change."""
    return not matrix.data.min(initial=1) > 0


def _added(
    cells: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> sparse.csc_array:
    """Cells in the same place are added in the order given."""
    places, which = np.unique(columns.astype(np.int64) * shape[0] + rows, return_inverse=True)
    sums = np.full(len(places), -0.0)
    with np.errstate(all="ignore"):
        np.add.at(sums, which, cells)
    return sparse.csc_array((sums, (places % shape[0], places // shape[0])), shape)


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csc_array:
    """Each column has its rows in the order given, which is the order in which they are added."""
    starts = offsets_of(np.bincount(columns, minlength=shape[1])).astype(np.int32)
    in_turn = rows[np.argsort(columns, kind="stable")].astype(np.int32)
    return sparse.csc_array((np.ones(len(rows)), in_turn, starts), shape)


def _sorted(matrix: sparse.csc_array) -> sparse.csc_array:
    matrix.sort_indices()
    return matrix
