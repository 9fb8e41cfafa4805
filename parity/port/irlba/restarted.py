"""R's own search: Golub-Kahan bidiagonalisation with thick restarts (Baglama and Reichel, 2005).

It takes R's steps from R's start vector, so it draws when R draws and stops when R stops, as far
as rounding allows. It is also about as slow as R.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from parity.port.base.random import RandomStream
from parity.port.errors import InputError
from parity.port.irlba.result import Matrix, Triplets

TOL = 1e-5  # irlba's default
SPARE_VECTORS = 7  # by default, work is nv and this many more
# A new vector shorter than this is replaced by a random one, whatever the scale of the matrix.
BREAKDOWN = np.finfo(float).eps ** 0.8


@dataclass(frozen=True)
class Search:
    """How many triplets are wanted, and the arguments of irlba that steer the search for them."""

    k: int
    work: int
    maxit: int
    tol: float
    svtol: float


class _Bidiagonalisation:
    """Orthonormal rows `left` and `right`, with ``A @ right.T == left.T @ small``."""

    def __init__(self, matrix: Matrix, start: np.ndarray, work: int, stream: RandomStream) -> None:
        self.matrix, self.transposed, self.stream = matrix, matrix.T, stream
        self.left = np.zeros((work, matrix.shape[0]))
        self.right = np.zeros((work, matrix.shape[1]))
        self.small = np.zeros((work, work))
        self.right[0] = _unit(start)
        self.remainder = np.zeros(matrix.shape[1])  # the right vector that would come next

    def fill(self, kept: int) -> None:
        """Extend the first `kept` pairs of vectors to the working size."""
        left, right, small = self.left, self.right, self.small
        first = _orthogonal(self.matrix @ right[kept], left[:kept])
        small[kept, kept] = _length(first)
        if kept == 0 and small[0, 0] < BREAKDOWN:
            raise InputError(
                "The starting vector is near the null space of A. "
                "Give another v, or scale A up if its entries are all but zero."
            )
        left[kept] = _unit(first)
        for j in range(kept, len(small)):
            step = self.transposed @ left[j] - small[j, j] * right[j]
            self.remainder = _orthogonal(step, right[: j + 1])
            if j + 1 == len(small):
                break
            small[j, j + 1] = self._append(self.remainder, right, j + 1)
            step = self.matrix @ right[j + 1] - small[j, j + 1] * left[j]
            small[j + 1, j + 1] = self._append(_orthogonal(step, left[: j + 1]), left, j + 1)

    def _append(self, vector: np.ndarray, basis: np.ndarray, at: int) -> float:
        length = _length(vector)
        if length < BREAKDOWN:
            vector, length = _orthogonal(self.stream.normals(len(vector)), basis[:at]), 0.0
        basis[at] = _unit(vector)
        return length

    def restart(self, d: np.ndarray, u: np.ndarray, vt: np.ndarray, residuals: np.ndarray) -> None:
        """Keep only the given triplets of the small matrix."""
        kept = len(d)
        self.left[:kept] = u.T @ self.left
        self.right[:kept] = vt @ self.right
        self.right[kept] = _unit(self.remainder)
        self.small[:] = 0
        self.small[:kept, :kept] = np.diag(d)
        self.small[:kept, kept] = residuals


def restarted_svd(
    matrix: Matrix, start: np.ndarray, search: Search, stream: RandomStream
) -> Triplets:
    """The triplets that R's irlba ends with. Warns, as R does, if they have not converged."""
    k, work = search.k, search.work
    bases = _Bidiagonalisation(matrix, start, work, stream)
    kept, largest, previous = 0, 0.0, np.zeros(work)
    for cycle in range(1, search.maxit + 1):
        bases.fill(kept)
        u, d, vt = linalg.svd(bases.small, check_finite=False)
        largest = max(largest, d[0])
        length = _length(bases.remainder)
        residuals = (length if length >= BREAKDOWN else 0.0) * u[-1]
        with np.errstate(divide="ignore", invalid="ignore"):
            settled = np.abs(previous - d) / d < search.svtol
        converged = int(np.sum(settled & (np.abs(residuals) < search.tol * largest)))
        if converged >= k or bases.small[-1, -1] == 0:
            break
        if cycle == search.maxit:
            message = "irlba did not converge, so its results may be invalid; raise work or maxit."
            warnings.warn(message, RuntimeWarning, stacklevel=4)
            break
        kept = max(1, min(max(kept, k + converged), work - 3))
        bases.restart(d[:kept], u[:, :kept], vt[:kept], residuals[:kept])
        previous = d
    return d[:k], bases.left.T @ u[:, :k], bases.right.T @ vt[:k].T


def _orthogonal(vector: np.ndarray, basis: np.ndarray) -> np.ndarray:
    return vector - (basis @ vector) @ basis


def _length(vector: np.ndarray) -> float:
    return float(linalg.norm(vector, check_finite=False))


def _unit(vector: np.ndarray) -> np.ndarray:
    length = _length(vector)
    return vector * (1 / length) if length else vector
