"""R's own search: Golub-Kahan bidiagonalisation with thick restarts (Baglama and Reichel, 2005).

It takes R's steps from R's start vector, so it draws when R draws and stops when R stops, as far
as rounding allows.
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
_NOISE = 1e4 * BREAKDOWN  # rounding alone, grown over many steps, can make a vector this long
PUT_OFF_FROM = 100_000  # numbers in a basis, from which its turns are put off
_RAN_OUT = (
    "As in R, irlba ran out of directions: the matrix has a low rank or few distinct values. "
    "Rounding then decides what it draws, so later random numbers may differ from R's."
)


@dataclass(frozen=True)
class Search:
    """How many triplets are wanted, and the arguments of irlba that steer the search for them."""

    k: int
    work: int
    maxit: int
    tol: float
    svtol: float


class _Basis:
    """Orthonormal rows, which each restart turns.

    Turning long rows is most of R's time. Here a turn is only noted, as a mixture of the stored
    rows, and is carried out when the spare room for new rows is used up.
    """

    def __init__(self, work: int, length: int) -> None:
        self._spare = work // 4 if work * length >= PUT_OFF_FROM else 0
        self._stored = np.zeros((work + self._spare, length))
        self._size = 0
        self._mixture = np.empty((0, 0))  # the first rows, in terms of the first stored ones

    @property
    def last(self) -> np.ndarray:
        return self._stored[self._size - 1]

    def append(self, vector: np.ndarray) -> None:
        self._stored[self._size] = _unit(vector)
        self._size += 1

    def orthogonal(self, vector: np.ndarray) -> np.ndarray:
        """What is left of `vector` outside the rows."""
        stored, mixed = self._stored[: self._size], self._mixture.shape[1]
        overlaps = stored @ vector
        overlaps[:mixed] = (self._mixture @ overlaps[:mixed]) @ self._mixture
        return vector - overlaps @ stored

    def turn(self, weights: np.ndarray) -> None:
        """Replace the rows by ``weights @ rows``."""
        self._mixture = self._of_stored(weights)
        if self._size - len(weights) > self._spare:
            self._stored[: len(weights)] = self._mixture @ self._stored[: self._size]
            self._size, self._mixture = len(weights), np.empty((0, 0))

    def columns(self, weights: np.ndarray) -> np.ndarray:
        """``(weights @ rows).T``."""
        return self._stored[: self._size].T @ self._of_stored(weights).T

    def _of_stored(self, weights: np.ndarray) -> np.ndarray:
        mixed = len(self._mixture)
        return np.hstack([weights[:, :mixed] @ self._mixture, weights[:, mixed:]])


class _Bidiagonalisation:
    """Bases `left` and `right`, with ``A @ right.T == left.T @ small``."""

    def __init__(self, matrix: Matrix, start: np.ndarray, work: int, stream: RandomStream) -> None:
        self.matrix, self.transposed, self.stream = matrix, matrix.T, stream
        self.left, self.right = (_Basis(work, length) for length in matrix.shape)
        self.small = np.zeros((work, work))
        self.right.append(start)
        self.remainder = np.zeros(matrix.shape[1])  # the right vector that would come next
        self.shortest = np.inf  # of the vectors that were to be appended

    def fill(self, kept: int) -> None:
        """Extend the first `kept` pairs of vectors to the working size."""
        left, right, small = self.left, self.right, self.small
        first = left.orthogonal(self.matrix @ right.last)
        small[kept, kept] = _length(first)
        if kept == 0 and small[0, 0] < BREAKDOWN:
            raise InputError(
                "The starting vector is near the null space of A. "
                "Give another v, or scale A up if its entries are all but zero."
            )
        left.append(first)
        for j in range(kept, len(small)):
            step = self.transposed @ left.last - small[j, j] * right.last
            self.remainder = right.orthogonal(step)
            if j + 1 == len(small):
                break
            small[j, j + 1] = self._append(self.remainder, right)
            step = self.matrix @ right.last - small[j, j + 1] * left.last
            small[j + 1, j + 1] = self._append(left.orthogonal(step), left)

    def _append(self, vector: np.ndarray, basis: _Basis) -> float:
        length = _length(vector)
        self.shortest = min(self.shortest, length)
        if length < BREAKDOWN:
            vector, length = basis.orthogonal(self.stream.normals(len(vector))), 0.0
        basis.append(vector)
        return length

    def restart(self, d: np.ndarray, u: np.ndarray, vt: np.ndarray, residuals: np.ndarray) -> None:
        """Keep only the given triplets of the small matrix."""
        kept = len(d)
        self.left.turn(u.T)
        self.right.turn(vt)
        self.shortest = min(self.shortest, _length(self.remainder))
        self.right.append(self.remainder)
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
    if bases.shortest < _NOISE * max(largest, 1):
        warnings.warn(_RAN_OUT, RuntimeWarning, stacklevel=4)
    return d[:k], bases.left.columns(u[:, :k].T), bases.right.columns(vt[:k])


def _length(vector: np.ndarray) -> float:
    return float(linalg.norm(vector, check_finite=False))


def _unit(vector: np.ndarray) -> np.ndarray:
    length = _length(vector)
    return vector * (1 / length) if length else vector
