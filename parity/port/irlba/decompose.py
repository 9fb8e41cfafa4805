"""irlba's arguments, and the choice of a route to its answer."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.base.matrix import as_matrix
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.irlba.restarted import SPARE_VECTORS, TOL, Search
from parity.port.irlba.result import Matrix, Svd
from parity.port.irlba.routes import TINY, find_triplets
from parity.port.threads import one_thread

_DENSE_FROM = 0.25  # the share of non-zero entries from which dense is quicker and not much larger


@checks_flags
def irlba(
    A: Any,
    nv: int = 5,
    nu: int | None = None,
    maxit: int = 1000,
    work: int | None = None,
    reorth: bool = True,
    tol: float = TOL,
    v: Any = None,
    right_only: bool = False,
    verbose: bool = False,
    scale: None = None,
    center: None = None,
    shift: None = None,
    mult: None = None,
    fastpath: bool = True,
    svtol: float | None = None,
    smallest: bool = False,
    *,
    random_state: RandomState = None,
) -> Svd:
    """R's ``irlba``: the ``max(nu, nv)`` largest singular values of `A`, with their vectors.

    `nu` defaults to `nv`, `work` to ``nv + 7`` and `svtol` to `tol`. R's random numbers are taken.

    Where R converges, a faster method gives the answer that it converges to. R's own search is
    followed, more slowly, where its path may show: with a start vector `v`, a looser `tol` or
    `svtol`, fewer than 7 spare vectors in `work` or `maxit` under 500; on a matrix with so few
    distinct singular values that R draws again; and where R may miss a copy of a tied value.
    In the last two cases rounding has a say in R's result, and there is a warning.

    In R, rounding decides the signs. Here the entry of greatest size in each right vector is
    positive; if several agree to six digits, the first of them is.
    """
    _refuse_if_given(scale=scale, center=center, shift=shift, mult=mult)
    require_choice("reorth", reorth, (True, False))  # R's fast path reorthogonalises either way
    require_choice("right_only", right_only, (False,))
    require_choice("verbose", verbose, (False,))
    require_choice("fastpath", fastpath, (True,))
    require_choice("smallest", smallest, (False,))
    matrix = _prepared(A)
    nv = _whole("nv", nv, least=0)
    nu = nv if nu is None else _whole("nu", nu, least=0)
    work = nv + SPARE_VECTORS if work is None else work
    search = _search(max(nu, nv), min(matrix.shape), work, maxit, tol, svtol)
    start = _start_vector(v, matrix.shape[1])
    with one_thread():
        d, left, right = find_triplets(matrix, start, search, get_stream(random_state))
    signs = _signs(right)
    left *= signs
    right *= signs
    if min(matrix.shape) < TINY:  # irlba then takes columns 1:nu, and 1:0 holds column 1
        nu, nv = max(nu, 1), max(nv, 1)
    return Svd(d, np.ascontiguousarray(left[:, :nu]), np.ascontiguousarray(right[:, :nv]), matrix)


def _signs(vectors: np.ndarray) -> np.ndarray:
    sizes = np.abs(vectors)
    leaders = np.argmax(sizes >= (1 - 1e-6) * sizes.max(axis=0), axis=0)
    return np.where(vectors[leaders, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def _prepared(A: Any) -> Matrix:
    """`A` stored as suits its entries, so that how it was given changes no bit of the result."""
    values = as_matrix(A, "A").values
    entries = values if isinstance(values, np.ndarray) else values.data
    if not np.isfinite(entries).all():
        raise InputError("A has missing or infinite values; replace them first.")
    filled = np.count_nonzero(entries)
    if filled >= _DENSE_FROM * values.shape[0] * values.shape[1]:
        return np.ascontiguousarray(
            values if isinstance(values, np.ndarray) else values.toarray("C")
        )
    compressed = sparse.csc_array(values)
    if compressed.nnz > filled:
        compressed = compressed.copy()
        compressed.eliminate_zeros()
    return compressed


def _search(k: int, side: int, work: int, maxit: int, tol: float, svtol: float | None) -> Search:
    if not 0 < k < side:
        raise InputError(
            f"max(nu, nv) must be positive and less than the shorter side of A ({side}), not {k}."
        )
    svtol = tol if svtol is None else svtol
    for name, value in (("tol", tol), ("svtol", svtol)):
        if not (isinstance(value, Real) and value >= 0):
            raise InputError(f"{name} must be a number that is not negative, not {value!r}.")
    work = min(max(_whole("work", work, least=2), k + 1), side)
    return Search(k, work, _whole("maxit", maxit, least=1), tol, svtol)


def _start_vector(v: Any, columns: int) -> np.ndarray | None:
    if v is None:
        return None
    if isinstance(v, Svd | dict):
        raise UnsupportedError("v as an earlier result is not supported; give a start vector.")
    start = np.asarray(v)
    if start.dtype.kind not in "biuf" or start.shape not in ((columns,), (columns, 1)):
        raise InputError(f"v must hold one number for each of the {columns} columns of A.")
    if not np.isfinite(start).all():
        raise InputError("v has missing or infinite values; replace them first.")
    return start.astype(np.float64).ravel()


def _whole(name: str, value: Any, least: int) -> int:
    if not (isinstance(value, Real) and least <= float(value) < np.inf):
        raise InputError(f"{name} must be a number of at least {least}, not {value!r}.")
    if float(value) % 1:
        raise UnsupportedError(f"{name}={value!r} is not supported; use a whole number.")
    return int(float(value))


def _refuse_if_given(**arguments: Any) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise UnsupportedError(f"{name} is not supported; apply it to A before the call.")
