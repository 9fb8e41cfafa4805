"""The largest eigenpairs of a Gram matrix, by block Lanczos on a Chebyshev polynomial of it."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from parity.port.irlba.gram import Gram

SMALLEST = 1e-8  # eigenvalues below this share of the largest are too blurred by rounding to use
_RESIDUAL = 1e-10  # of a singular triplet, as a share of the largest singular value
_TIE = 1e-8
_MAX_DEGREE = 5
_MAX_GROWTH = 1e7  # of the polynomial; its rounding errors are this many times the usual
_MAX_RESTARTS = 200


@dataclass(frozen=True)
class Eigenpairs:
    """Eigenvalues, largest first, with vectors for the wanted ones, which may be fewer.

    There are at least `further` distinct eigenvalues below the last of `values`.
    """

    values: np.ndarray
    vectors: np.ndarray
    further: int = 0


def largest_eigenpairs(gram: Gram, k: int, distinct: int) -> Eigenpairs | None:
    """The `k` largest eigenpairs, and evidence of `distinct` values if there are so many.

    None if they did not converge.
    """
    width, distinct = 8 if k > 24 else 4, max(distinct, k)
    while gram.size > _capacity(k, width, distinct) + width:
        found = _converge(_Filter(gram, k), k, width, distinct)
        if found is None or not _fills_block(found.values[:k], width):
            return found
        width *= 4
    values, vectors = linalg.eigh(gram.part(np.arange(gram.size)), driver="evd")
    return Eigenpairs(values[::-1], vectors[:, ::-1][:, :k])


def _fills_block(values: np.ndarray, width: int) -> bool:
    """Whether a tie may have more members than were found: a block sees `width` at most."""
    tie = _TIE * values[0]
    first, last = values[: 1 - width], values[width - 1 :]
    return bool(np.any((first - last <= tie) & (last > values[-1] + tie)))


def _capacity(k: int, width: int, distinct: int) -> int:
    """How many vectors the basis holds before it is restarted."""
    return max(3 * k, k + width * (distinct - k + 8))


class _Filter:
    """A polynomial of the Gram matrix that spreads its `k` largest eigenvalues apart.

    It is within [-1, 1] from 0 to a cut below the k-th, and rises steeply after. Sparse products
    cost less than the orthogonalisation of the vectors that this saves.
    """

    def __init__(self, gram: Gram, k: int) -> None:
        self.gram = gram
        self.degree, self.cut = 1, 0.0
        if not gram.is_sparse:
            return
        # By interlacing, no eigenvalue of a principal submatrix exceeds its match in the whole.
        heaviest = np.argsort(-gram.diagonal, kind="stable")[: 2 * k + 32]
        bounds = linalg.eigvalsh(gram.part(heaviest))
        cut, top = 0.95 * bounds[-k], max(bounds[-1], _power_estimate(gram))
        if cut > SMALLEST * top:
            affordable = np.arccosh(_MAX_GROWTH) / np.arccosh(2 * top / cut - 1)
            self.degree, self.cut = int(np.clip(affordable, 1, _MAX_DEGREE)), cut

    def __matmul__(self, block: np.ndarray) -> np.ndarray:
        if self.degree == 1:
            return self.gram @ block
        before, current = block, (2 / self.cut) * (self.gram @ block) - block
        for _ in range(self.degree - 1):
            following = self.gram @ current
            following *= 4 / self.cut
            following -= 2 * current
            following -= before
            before, current = current, following
        return current

    def undo(self, values: np.ndarray, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The Gram matrix's eigenvalues and bounds on its residuals, from the polynomial's."""
        if self.degree == 1:
            return values, residuals
        above = np.maximum(values, 1 + 1e-12)
        plain = self.cut / 2 * (1 + np.cosh(np.arccosh(above) / self.degree))
        return plain, np.where(values == above, residuals * plain / (above - 1), np.inf)


def _power_estimate(gram: Gram) -> float:
    vector = np.random.default_rng(0).random((gram.size, 1))
    for _ in range(8):
        vector = gram @ (vector / np.linalg.norm(vector))
    return float(np.linalg.norm(vector))


class _Krylov:
    """An orthonormal basis, in rows, and the operator as seen in its first `size` vectors.

    The block after those is ready to be multiplied next.
    """

    def __init__(self, operator: _Filter, width: int, capacity: int) -> None:
        self.operator, self.width, self.size = operator, width, 0
        self.basis = np.empty((capacity + width, operator.gram.size))
        self.projected = np.zeros((capacity + width, capacity + width))  # its lower triangle
        self._coupled = 0  # the first vector that the next product is not yet orthogonal to
        self._random = np.random.default_rng(0)
        self.basis[:width] = _qr(self._random.standard_normal((width, operator.gram.size)))[0]

    def step(self) -> None:
        start, end = self.size, self.size + self.width
        product = (self.operator @ np.ascontiguousarray(self.basis[start:end].T)).T.copy()
        scale = float(np.linalg.norm(product))
        overlap = _remove(product, self.basis[self._coupled : end])
        block, coupling = self._orthonormal(product, self.basis[:end], scale)
        self.basis[end : end + self.width] = block
        self.projected[start:end, start:end] = overlap[:, -self.width :]
        self.projected[end : end + self.width, start:end] = coupling
        self._coupled, self.size = start, end

    def _orthonormal(
        self, product: np.ndarray, basis: np.ndarray, scale: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Orthonormal rows that are orthogonal to `basis`, and `product` in terms of them."""
        block, coupling = _qr(product)
        if np.abs(coupling.diagonal()).min() <= 1e-14 * scale:  # the space is all but exhausted
            block = _qr(product + 1e-17 * (scale or 1) * self._random.random(product.shape))[0]
        for _ in range(3):
            overlap = np.linalg.norm(_remove(block, basis))
            if overlap > 1e-8:  # otherwise the lengths and angles have not changed
                block = _qr(block)[0]
            if overlap < 0.5:
                break
        return block, block @ product.T

    def ritz(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Ritz values, largest first, their vectors in the basis, and their residuals' parts."""
        size = self.size
        values, vectors = linalg.eigh(self.projected[:size, :size], driver="evd")
        vectors = np.ascontiguousarray(vectors[:, ::-1])
        return values[::-1], vectors, self.projected[size : size + self.width, :size] @ vectors

    def restart(self, values: np.ndarray, vectors: np.ndarray, residuals: np.ndarray) -> None:
        """Keep only the given Ritz pairs."""
        kept, size, width = len(values), self.size, self.width
        self.basis[:kept] = vectors.T @ self.basis[:size]
        self.basis[kept : kept + width] = self.basis[size : size + width]
        self.projected[:] = 0
        self.projected[:kept, :kept] = np.diag(values)
        self.projected[kept : kept + width, :kept] = residuals
        self._coupled, self.size = 0, kept


def _converge(operator: _Filter, k: int, width: int, distinct: int) -> Eigenpairs | None:
    capacity = _capacity(k, width, distinct)
    space = _Krylov(operator, width, capacity)
    target = max(2 * k, k + width * (distinct - k + 2))
    for _ in range(_MAX_RESTARTS):
        while space.size + width <= min(target, capacity):
            space.step()
        ritz, vectors, parts = space.ritz()
        lengths = np.linalg.norm(parts, axis=0)
        values, residuals = operator.undo(ritz, lengths)
        allowed = _RESIDUAL * np.sqrt(values[0] * np.maximum(values, SMALLEST * values[0]))
        converged = residuals <= allowed
        leading = int(np.argmin(np.append(converged, False)))
        if leading >= k:
            # Until it is exhausted, the space holds at most `width` vectors for each eigenvalue.
            further = int(np.sum(~converged & (lengths > 1e-12 * ritz[0]))) // width
            return Eigenpairs(
                values[:leading], space.basis[: space.size].T @ vectors[:, :k], further
            )
        if space.size + width > capacity:
            kept = k + (capacity - k) // 3
            space.restart(ritz[:kept], vectors[:, :kept], parts[:, :kept])
            target = capacity
        else:
            target = space.size + max(4 * width, 2 * (k - leading))
    return None


def _remove(rows: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Subtract from `rows` their parts along `basis`, and return the sizes of those parts."""
    overlap = rows @ basis.T
    rows -= overlap @ basis
    return overlap


def _qr(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    q, r = linalg.qr(rows.T, mode="economic", check_finite=False)
    return q.T, r
