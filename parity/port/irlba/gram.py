"""The Gram matrix ``A.T @ A`` of a tall matrix, as an operator."""

import numpy as np
from scipy import sparse

from parity.port.irlba.result import Matrix

_EXPLICIT_UP_TO = 2500  # columns of a dense matrix for which forming the product pays


class Gram:
    """``A.T @ A``, formed only if `A` is dense and narrow."""

    def __init__(self, matrix: Matrix) -> None:
        self.size: int = matrix.shape[1]
        self.is_sparse = sparse.issparse(matrix)
        self._formed = None
        self._lone = np.zeros(self.size)
        if isinstance(matrix, np.ndarray):
            self.diagonal = np.einsum("ij,ij->j", matrix, matrix)
            if self.size <= _EXPLICIT_UP_TO:
                self._formed = matrix.T @ matrix
        else:
            rows = sparse.csr_array(matrix)
            self.diagonal = _column_squares(rows)
            matrix, self._lone = _without_lone_rows(rows)
        self._matrix = matrix
        self._transposed = sparse.csr_array(matrix.T) if self.is_sparse else matrix.T

    def __matmul__(self, block: np.ndarray) -> np.ndarray:
        if self._formed is not None:
            return self._formed @ block
        product = self._transposed @ (self._matrix @ block)
        product += self._lone[:, None] * block
        return product

    def part(self, columns: np.ndarray) -> np.ndarray:
        """The rows and columns at these positions, as a dense matrix."""
        if self._formed is not None:
            return self._formed[np.ix_(columns, columns)]
        chosen = self._transposed[columns]
        product = chosen @ chosen.T
        return (product.toarray() if self.is_sparse else product) + np.diag(self._lone[columns])


def shortened(matrix: sparse.csc_array | sparse.csr_array) -> sparse.csr_array:
    """A matrix with the same Gram matrix, in which each column's lone rows are merged."""
    shared, lone = _without_lone_rows(sparse.csr_array(matrix))
    merged = sparse.diags_array(np.sqrt(lone), format="csr")[lone > 0]
    return sparse.vstack([shared, merged], format="csr")


def _without_lone_rows(rows: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """A row with one entry adds only to the diagonal, which is given too. Most terms occur once."""
    lengths = np.diff(rows.indptr)
    return rows[lengths > 1], _column_squares(rows[lengths == 1])


def _column_squares(rows: sparse.csr_array) -> np.ndarray:
    return np.bincount(rows.indices, rows.data**2, rows.shape[1]).astype(np.float64)
