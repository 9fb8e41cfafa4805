"""The fast route: singular triplets from the eigenpairs of the smaller Gram matrix."""

import numpy as np
from scipy import linalg, sparse

from parity.port.irlba.components import component_eigenpairs, small_components
from parity.port.irlba.gram import Gram
from parity.port.irlba.lanczos import SMALLEST, Eigenpairs, largest_eigenpairs
from parity.port.irlba.restarted import BREAKDOWN
from parity.port.irlba.result import Matrix, Triplets

_SQUARABLE = 1e50


def fast_svd(matrix: Matrix, k: int, distinct: int) -> Triplets | None:
    """The `k` largest triplets, to about ten digits.

    None unless the matrix is seen to have at least `distinct` distinct non-zero singular values.
    """
    largest_entry = max(matrix.max(), -matrix.min())
    if min(matrix.shape) < distinct or not BREAKDOWN < largest_entry < _SQUARABLE:
        return None
    wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if wide else matrix
    if isinstance(tall, np.ndarray):
        pairs = largest_eigenpairs(Gram(tall), k, distinct)
    else:
        pairs = _by_components(sparse.csc_array(tall), k, distinct)
    if pairs is None or not _is_rich(pairs, k, distinct):
        return None
    d, u, v = _triplets(tall, pairs.values[:k], pairs.vectors)
    return (d, v, u) if wide else (d, u, v)


def _by_components(matrix: sparse.csc_array, k: int, distinct: int) -> Eigenpairs | None:
    columns = matrix.shape[1]
    groups = small_components(matrix)
    solved = [component_eigenpairs(matrix, group) for group in groups]
    in_rest = np.ones(columns, bool)
    for group in groups:
        in_rest[group] = False
    rest: Eigenpairs | None = Eigenpairs(np.empty(0), np.empty((0, 0)))
    if in_rest.any():
        rest = largest_eigenpairs(Gram(matrix[:, in_rest]), k, distinct)
    if rest is None:
        return None
    values = np.concatenate([rest.values, *(values for values, _ in solved)])
    order = np.argsort(-values, kind="stable")
    wanted, known = order[:k], len(rest.values)
    from_rest = np.flatnonzero(wanted < known)
    vectors = np.zeros((columns, k))
    vectors[np.ix_(in_rest, from_rest)] = rest.vectors[:, : len(from_rest)]
    if solved:
        small = sparse.hstack([vectors for _, vectors in solved], format="csc")
        vectors[:, wanted >= known] = small[:, wanted[wanted >= known] - known].toarray()
    # Values of small components below those known for the rest may be among its further ones.
    lower = _count_distinct(values[values < rest.values[-1]]) if known else 0
    return Eigenpairs(values[order], vectors, max(0, rest.further - lower))


def _is_rich(pairs: Eigenpairs, k: int, distinct: int) -> bool:
    values = pairs.values
    usable = values[k - 1] > SMALLEST * values[0]
    return bool(usable and _count_distinct(values) + pairs.further >= distinct)


def _count_distinct(values: np.ndarray) -> int:
    """How many of these eigenvalues are surely not zero, and surely apart for R's search."""
    ascending = np.sort(np.append(values.clip(min=0), 0))
    above_rounding = np.diff(ascending) > 1e-12 * ascending[-1]
    return int(np.sum(above_rounding & (np.diff(np.sqrt(ascending)) > 1e3 * BREAKDOWN)))


def _triplets(tall: Matrix, values: np.ndarray, vectors: np.ndarray) -> Triplets:
    v = np.ascontiguousarray(vectors)
    d = np.sqrt(values)
    u = (tall if isinstance(tall, np.ndarray) else sparse.csr_array(tall)) @ (v / d)
    if d[0] > 30 * d[-1]:
        # Squaring has cost the small values digits. The SVD of A in the space found restores them.
        triangle = linalg.cholesky(u.T @ u)
        turn_u, d, turn_v = linalg.svd(triangle * d)
        u, v = u @ linalg.solve_triangular(triangle, turn_u), v @ turn_v.T
    return d, u, v
