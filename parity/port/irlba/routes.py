"""The choice between the exact answer, which is quick, and R's own search, which may fall short."""

import warnings

import numpy as np
from scipy import linalg

from parity.port.base.random import RandomStream
from parity.port.irlba.fast import fast_svd
from parity.port.irlba.gram import shortened
from parity.port.irlba.restarted import SPARE_VECTORS, TOL, Search, restarted_svd
from parity.port.irlba.result import Matrix, Triplets

TINY = 6  # with a side shorter than this, irlba calls svd and draws nothing
_AMPLE_CYCLES = 500
_QUICK = 100_000  # numbers in the matrix and the two bases, up to which R's search is instant
_TIED = (
    "As in R, rounding may decide how many copies of a tied singular value irlba finds, so the "
    "last values may differ from R's; raise nv to put more values below the tie."
)


def find_triplets(
    matrix: Matrix, start: np.ndarray | None, search: Search, stream: RandomStream
) -> Triplets:
    """What R's irlba finds, taking its draws from `stream`."""
    k = search.k
    if min(matrix.shape) < TINY:
        dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
        u, d, vt = linalg.svd(dense, full_matrices=False)
        return d[:k], u[:, :k], vt[:k].T
    may_be_exact = start is None and _is_set_to_converge(search)
    start = stream.normals(matrix.shape[1]) if start is None else start
    # R draws again if it runs out of distinct values, and a restart can drop some from its reach.
    exact = fast_svd(matrix, k, search.work + SPARE_VECTORS)
    known = exact or fast_svd(matrix, k, distinct=1)
    if is_tied := known is not None and _may_miss_a_copy(known[0]):
        warnings.warn(_TIED, RuntimeWarning, stacklevel=3)
    if exact is None or not may_be_exact:
        return restarted_svd(matrix, start, search, stream)
    is_quick = matrix.size + sum(matrix.shape) * search.work <= _QUICK
    if not is_quick and not is_tied:
        return exact
    if is_quick or isinstance(matrix, np.ndarray):
        followed = restarted_svd(matrix, start, search, stream)
    else:  # the same steps, with shorter left vectors
        d, _, v = restarted_svd(shortened(matrix), start, search, stream)
        followed = d, matrix @ (v / d), v
    if not np.allclose(followed[0], exact[0], rtol=10 * TOL, atol=0):
        message = "irlba missed some of the largest values, as it does in R; raise nv to find them."
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return exact if _has_arrived(matrix, followed, exact[0]) else followed


def _is_set_to_converge(search: Search) -> bool:
    return (
        max(search.tol, search.svtol) <= TOL
        and search.work >= search.k + SPARE_VECTORS
        and search.maxit >= _AMPLE_CYCLES
    )


def _may_miss_a_copy(d: np.ndarray) -> bool:
    """Whether R may stop before it has every copy of a tied value.

    One start vector holds one copy. Each other one has to grow out of rounding error, at the rate
    of a Chebyshev polynomial, while R works on the values below: a step for each, at the least.
    """
    gaps = np.append(-np.diff(d) / d[0], np.inf)
    tied = gaps <= TOL / 10
    lasts = np.flatnonzero(~tied)
    firsts = np.append(0, lasts[:-1] + 1)
    needed = np.where(tied, -np.log(gaps.clip(np.finfo(float).eps, 1)), 0)
    growth = (len(d) - 1 - lasts) * 2 * np.arccosh(d[lasts] / d[-1])
    return bool(np.any(growth < np.add.reduceat(needed, firsts)))


def _has_arrived(matrix: Matrix, triplets: Triplets, exact_values: np.ndarray) -> bool:
    """irlba can stop short: it counts converged triplets, whether or not they are the largest."""
    d, u, v = triplets
    residuals = np.linalg.norm(matrix.T @ u - v * d, axis=0)
    return np.allclose(d, exact_values, rtol=1e-7, atol=0) and residuals.max() <= TOL * d[0]
