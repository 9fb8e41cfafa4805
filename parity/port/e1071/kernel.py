"""Kernel values between rows, and the decision values that follow from them."""

import threading
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.e1071 import lanes
from parity.port.e1071.lanes import LANES
from parity.port.errors import UnsupportedError
from parity.port.threads import threaded_map

LINEAR = -1.0  # in place of the radial kernel's gamma
_LARGEST_SQUARE = 1e37  # libsvm holds kernel values in single precision
_EXACT_BELOW = 2.0**50
_WORK_FOR_A_THREAD = 2**22


class Points:
    """The rows of a matrix, in the form that the compiled sums take."""

    def __init__(self, values: Any) -> None:
        self.matrix = _compressed_rows(values)
        self.rows = (
            self.matrix.indptr.astype(np.int64),
            self.matrix.indices.astype(np.int32, copy=False),
            self.matrix.data,
        )
        with np.errstate(over="ignore"):
            parts = (self.matrix.data**2, self.matrix.indices, self.matrix.indptr)
        self.squares = sparse.csr_array(parts, values.shape) @ np.ones(values.shape[1])
        if not self.squares.max(initial=0) < _LARGEST_SQUARE:
            raise UnsupportedError("Values above 1e18 overflow libsvm's kernel; scale them down.")
        self._scratch = threading.local()

    def __len__(self) -> int:
        return self.matrix.shape[0]

    @property
    def block(self) -> np.ndarray:
        """This thread's own block, which is all zeros between uses."""
        if not hasattr(self._scratch, "block"):
            self._scratch.block = _aligned(self.matrix.shape[1])
        return self._scratch.block

    @cached_property
    def are_counts(self) -> bool:
        """Whether sums of squares and products are free of rounding, in whatever order."""
        values = self.matrix.data
        return self.squares.max(initial=0) < _EXACT_BELOW and bool((values == values.round()).all())

    def gram(self, chosen: np.ndarray, gamma: float, threads: int) -> np.ndarray:
        """The kernel of the chosen rows with one another, as libsvm computes it to train."""
        gram, firsts = np.empty((len(chosen), len(chosen))), np.arange(0, len(chosen), LANES)

        def fill(firsts: np.ndarray) -> None:
            scratch = self.block, np.empty(LANES)
            lanes.fill_gram(gram, self.rows, chosen, self.squares, gamma, firsts, *scratch)

        threaded_map(fill, _dealt(firsts, threads, len(chosen) * self.matrix.nnz), threads)
        return gram


class Machine:
    """Support vectors, and a row of `coefs` and a `rho` for each pair of classes."""

    def __init__(
        self, vectors: Any, coefs: sparse.csr_array, rho: np.ndarray, gamma: float
    ) -> None:
        self._vectors, self._gamma = Points(vectors), gamma
        self._coefs = coefs.indptr.astype(np.int64), coefs.indices.astype(np.int32), coefs.data
        self._rho = np.array(rho, np.float64)

    def decisions(self, points: Points, chosen: np.ndarray, threads: int = 1) -> np.ndarray:
        """A row for each of the chosen points, and a column for each pair of classes."""
        decisions = np.empty((len(chosen), len(self._rho)))

        def fill(firsts: np.ndarray) -> None:
            kernel, sums = _aligned(len(self._vectors)), np.empty(LANES)
            for first in firsts.tolist():
                self._fill_kernel(kernel, points, chosen[first : first + LANES])
                lanes.decide(decisions[first : first + LANES], kernel, self._coefs, self._rho, sums)

        work = len(chosen) * self._vectors.matrix.nnz
        threaded_map(fill, _dealt(np.arange(0, len(chosen), LANES), threads, work), threads)
        return decisions

    def _fill_kernel(self, kernel: np.ndarray, points: Points, chosen: np.ndarray) -> None:
        vectors, gamma, block = self._vectors, self._gamma, points.block
        if gamma == LINEAR or (vectors.are_counts and points.are_counts):
            theirs, ours = (vectors.rows, vectors.squares), (points.rows, chosen, points.squares)
            lanes.kernel_by_products(kernel, *theirs, *ours, gamma, block)
            return
        starts, features, _ = points.rows
        is_used = np.zeros(len(block), bool)
        for row in chosen.tolist():
            is_used[features[starts[row] : starts[row + 1]]] = True
        merged = np.empty(len(block), np.int32), np.empty(len(block))
        used = np.flatnonzero(is_used)
        lanes.kernel_by_gaps(kernel, vectors.rows, points.rows, chosen, used, gamma, block, merged)


def winners(decisions: np.ndarray, classes: int) -> np.ndarray:
    """The first of the classes with the most votes."""
    votes = np.zeros((len(decisions), classes), np.int64)
    lanes.count_votes(votes, decisions)
    return votes.argmax(axis=1)


def _compressed_rows(values: Any) -> sparse.csr_array:
    if sparse.issparse(values) or 2 * np.count_nonzero(values) < values.size:
        matrix = sparse.csr_array(values, dtype=np.float64, copy=True)
        matrix.check_format()
        matrix.sum_duplicates()
        return matrix
    count, width = values.shape  # SciPy takes long to look for the few zeros
    index = sparse.get_index_dtype(maxval=values.size)
    features, starts = np.tile(np.arange(width, dtype=index), count), np.arange(count + 1) * width
    return sparse.csr_array((values.flatten(), features, starts.astype(index)), values.shape)


def _aligned(rows: int) -> np.ndarray:
    """Zeros in `LANES` columns, of which no row straddles more lines of the cache than it must."""
    spare = np.zeros(rows * LANES + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + rows * LANES].reshape(rows, LANES)


def _dealt(items: np.ndarray, threads: int, work: int) -> list[np.ndarray]:
    hands = min(threads, work // _WORK_FOR_A_THREAD + 1)
    return [items[hand::hands].copy() for hand in range(hands)]
