"""Least squares as R's ``lm.fit`` solves it: LINPACK's Householder QR, with limited pivoting.

Where words separate the classes, a logistic fit magnifies rounding errors without bound, so only
R's own arithmetic gives R's answer. Each column therefore meets the same reflections through the
same BLAS routines as in R. Only the order of the columns' turns differs: a panel of reflections
stays in the cache while all later columns pass by.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address

from parity.port.jit import bare_kernel, inner_kernel

_PANEL_CELLS = 2**16
_WORK_FOR_A_THREAD = 2**20
_DOWNDATE_ABOVE = 1e-6


def _blas(name: str, result: Any, arguments: int) -> Any:
    """One of SciPy's BLAS routines, by a name that cached kernels can find again."""
    address = get_cython_function_address("scipy.linalg.cython_blas", name)
    binding.add_symbol(f"parity_{name}", address)
    return types.ExternalFunction(f"parity_{name}", result(*[types.voidptr] * arguments))


_ddot = _blas("ddot", types.float64, 5)
_daxpy = _blas("daxpy", types.void, 6)
_dnrm2 = _blas("dnrm2", types.float64, 3)

# BLAS takes every argument by its address: a length and a stride of 1, and a factor.
Cells = tuple[np.ndarray, np.ndarray, np.ndarray]


class Solution(NamedTuple):
    """The columns that are not aliased, their coefficients, and the triangular factor."""

    kept: np.ndarray
    coefficients: np.ndarray
    r: np.ndarray


def least_squares(columns: np.ndarray, tolerance: float, threads: int) -> Solution:
    """Regress the last of `columns`, which are the rows of this array, on the others.

    A column is aliased if those before it leave less than `tolerance` of its length. The array is
    overwritten.
    """
    count, length = len(columns) - 1, columns.shape[1]
    norms, cells = np.empty(count + 1), _cells()
    _measure(columns, norms, cells)
    least = np.where(norms == 0, 1, norms) * tolerance
    kept, diagonal = np.empty(count, np.int64), np.empty(count)
    rank, width = 0, max(_PANEL_CELLS // length, 4)
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, count, width):
            stop, before = min(start + width, count), rank
            rank = _factor_panel(columns, start, stop, norms, least, kept, diagonal, rank, cells)
            work = (count + 1 - stop) * (rank - before) * length
            hands = min(threads, work // _WORK_FOR_A_THREAD + 1)
            edges = [stop + (count + 1 - stop) * hand // hands for hand in range(hands + 1)]
            shares = [
                (columns, *span, norms, kept, before, rank, _cells()) for span in pairwise(edges)
            ]
            others = [pool.submit(_reflect_columns, *share) for share in shares[1:]]
            _reflect_columns(*shares[0])
            for other in others:
                other.result()
    r, coefficients = np.tril(columns[kept[:rank], :rank], -1), columns[-1, :rank].copy()
    np.fill_diagonal(r, diagonal[:rank])
    _back_substitute(r, coefficients, cells)
    return Solution(kept[:rank], coefficients, r.T)


def _cells() -> Cells:
    return np.zeros(1, np.int32), np.ones(1, np.int32), np.zeros(1)


@inner_kernel
def _norm(x: np.ndarray, cells: Cells) -> float:
    length, one, _ = cells
    length[0] = len(x)
    return _dnrm2(length.ctypes, x.ctypes, one.ctypes)


@inner_kernel
def _add_multiple(y: np.ndarray, multiple: float, x: np.ndarray, cells: Cells) -> None:
    length, one, factor = cells
    length[0], factor[0] = len(x), multiple
    _daxpy(length.ctypes, factor.ctypes, x.ctypes, one.ctypes, y.ctypes, one.ctypes)


@bare_kernel
def _measure(columns: np.ndarray, norms: np.ndarray, cells: Cells) -> None:
    for j in range(len(columns)):
        norms[j] = _norm(columns[j], cells)


@bare_kernel
def _reflect_columns(
    columns: np.ndarray,
    start: int,
    stop: int,
    norms: np.ndarray,
    kept: np.ndarray,
    first_step: int,
    last_step: int,
    cells: Cells,
) -> None:
    """Apply some steps' reflections to some columns, and track the length that each has left."""
    length, one, _ = cells
    for j in range(start, stop):
        for step in range(first_step, min(last_step, columns.shape[1] - 1)):
            mirror, x = columns[kept[step], step:], columns[j, step:]
            length[0] = len(x)
            product = _ddot(length.ctypes, mirror.ctypes, one.ctypes, x.ctypes, one.ctypes)
            _add_multiple(x, -product / mirror[0], mirror, cells)
            if norms[j] != 0:
                share = x[0] / norms[j]
                left = 1 - share * share
                norms[j] = (
                    norms[j] * np.sqrt(left) if left >= _DOWNDATE_ABOVE else _norm(x[1:], cells)
                )


@bare_kernel
def _factor_panel(
    columns: np.ndarray,
    start: int,
    stop: int,
    norms: np.ndarray,
    least: np.ndarray,
    kept: np.ndarray,
    diagonal: np.ndarray,
    rank: int,
    cells: Cells,
) -> int:
    """Turn each of these columns into a reflection, unless it is aliased. Returns the new rank."""
    before = rank
    for j in range(start, stop):
        _reflect_columns(columns, j, j + 1, norms, kept, before, rank, cells)
        x = columns[j, rank:]
        if len(x) == 0 or norms[j] < least[j]:
            continue
        kept[rank], diagonal[rank] = j, x[0]
        if len(x) > 1:
            norm = -_norm(x, cells) if x[0] < 0 else _norm(x, cells)
            for i in range(len(x)):
                x[i] *= 1 / norm
            x[0] += 1
            diagonal[rank] = -norm
        rank += 1
    return rank


@bare_kernel
def _back_substitute(columns: np.ndarray, y: np.ndarray, cells: Cells) -> None:
    for j in range(len(y) - 1, -1, -1):
        y[j] /= columns[j, j]
        _add_multiple(y, -y[j], columns[j, :j], cells)
