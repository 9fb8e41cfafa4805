"""The "svd" rule: when two decompositions are the same but for what rounding decides in R.

The singular values must agree. On each side the vectors must be orthonormal, and each group of tied
values must span the same subspace as in R, with `u` and `v` flipped or rotated alike. How far apart
two subspaces may be follows from irlba's tolerance and the gap to the nearest other value.

A value may also be tied, or nearly, with one that neither side returned: the next below the last,
or a copy that irlba missed. No allowance is made for that, unless Python's result refers to its
matrix and both sets of vectors prove to be singular vectors of it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from parity.harness.compare import elements
from parity.harness.compare.grid import as_grid
from parity.harness.compare.outcome import Finding, Verdict
from parity.harness.compare.rules import RULES
from parity.port.irlba import Svd

RULE = RULES["svd"]
# These three are shares of the largest singular value.
_RESIDUAL = 1e-5  # irlba's default tol: R stops once its residuals are below this
_TIED = 1e-9  # values closer than this are one group, whose vectors may be rotated
_ZERO = 1e-13  # a value below this is rounding noise

_WIDEST_SINE = 1e-2  # however small the gap, and so however little R's tolerance promises
_OWN_RESIDUAL = 1e-3  # the same kind of limit on a residual, as a share of its own value
_ORTHONORMAL = 1e-10  # the largest error in crossprod(u) or crossprod(v)


def judge_svd(r: Svd, python: Svd) -> Iterator[Finding]:
    """Findings on `d`, then, if those agree, on `u` and `v`."""
    python = replace(python, **{name: np.asarray(getattr(python, name)) for name in "duv"})
    if faults := [f for name in "duv" if (f := _wrong_shape(name, r, python))]:
        yield from faults
    elif all(getattr(r, name).tobytes() == getattr(python, name).tobytes() for name in "duv"):
        yield from (Finding(Verdict.IDENTICAL, f"${name}") for name in "duv")
    elif faults := [*_malformed("R", r), *_malformed("Python", python)]:
        yield from faults
    else:
        values = _values(r.d, python.d)
        yield values
        if values.verdict.passes:
            yield from _vectors(r, python)


def _different(name: str, problem: str) -> Finding:
    return Finding(Verdict.DIFFERENT, f"${name}", problem)


def _wrong_shape(name: str, r: Svd, python: Svd) -> Finding | None:
    theirs, ours = getattr(r, name), getattr(python, name)
    if ours.dtype != np.float64:
        return _different(name, f"R holds doubles and Python {ours.dtype}")
    # R's svd() leaves out a side with no vectors, so its number of rows is not known.
    if theirs.shape == ours.shape or (theirs.shape == (0, 0) and ours.shape[1:] == (0,)):
        return None
    sizes = [" x ".join(map(str, part.shape)) for part in (theirs, ours)]
    return _different(name, f"the size is {sizes[0]} in R and {sizes[1]} in Python")


def _malformed(side: str, svd: Svd) -> Iterator[Finding]:
    if not (np.isfinite(svd.d).all() and (np.diff(svd.d, append=0) <= 0).all()):
        yield _different("d", f"{side}'s values are not finite, falling and at least 0")
    for name, vectors in (("u", svd.u), ("v", svd.v)):
        with np.errstate(all="ignore"):
            error = np.abs(vectors.T @ vectors - np.eye(vectors.shape[1])).max(initial=0)
        if not error <= _ORTHONORMAL:
            yield _different(name, f"{side}'s vectors are not orthonormal: off by {error:.2g}")


def _values(r: np.ndarray, python: np.ndarray) -> Finding:
    rule = replace(RULE, absolute=_ZERO * r[0])
    return elements.judge(elements.Pair("$d", as_grid(r), as_grid(python), rule))


def _vectors(r: Svd, python: Svd) -> Iterator[Finding]:
    faults, widest, excused = [], 0.0, 0
    for group, allowed in _groups(r.d):
        sine, fault = _subspaces(r, python, group, allowed)
        if fault is None:
            widest = max(widest, sine)
        elif _mixes_groups(r, python, group, allowed) or not _both_fit_matrix(r, python, group):
            faults.append(fault)
        else:
            excused += group.stop - group.start
        if len(faults) == elements.CELLS_SHOWN:
            break
    yield from faults
    if not faults:
        problem = f"the subspaces agree: the sine of the widest angle is {widest:.2g}"
        if excused:
            problem += f", apart from {excused} vectors that were checked against the matrix"
        yield from (Finding(Verdict.EQUIVALENT, f"${name}", problem, RULE) for name in "uv")


def _groups(d: np.ndarray) -> Iterator[tuple[slice, float]]:
    """Each run of tied values, and the sine allowed between its two subspaces.

    Zeros are left out: any vectors will do there that are orthogonal to all the earlier ones.
    """
    kept = d[d > _ZERO * d[0]]
    gaps = -np.diff(kept)
    tied = np.minimum(_TIED * d[0], RULE.relative * kept[1:])
    edges = [0, *(np.flatnonzero(gaps > tied) + 1), len(kept)] if len(kept) else []
    for start, stop in pairwise(edges):
        above = gaps[start - 1] if start else np.inf
        below = gaps[stop - 1] if stop < len(kept) else kept[-1]
        yield slice(start, stop), min(_RESIDUAL * d[0] / min(above, below), _WIDEST_SINE)


def _subspaces(r: Svd, python: Svd, group: slice, allowed: float) -> tuple[float, Finding | None]:
    """The sine of the widest angle between R's vectors of a group and Python's, and any fault."""
    first, last = group.start + 1, group.stop
    where = f"vector {first}" if first == last else f"vectors {first} to {last}"
    turns, widest = [], 0.0
    for name in "uv":
        theirs, ours = (np.ascontiguousarray(getattr(s, name)[:, group]) for s in (r, python))
        if not theirs.shape[1]:
            continue
        turns.append(ours.T @ theirs)
        outside = theirs - ours @ turns[-1]
        sine = float(np.sqrt(np.linalg.norm(outside.T @ outside, 2)))
        if sine > allowed:
            problem = f"{where}: the sine of the angle to R's is {sine:.2g}, above {allowed:.2g}"
            return sine, _different(name, problem)
        widest = max(widest, sine)
    if len(turns) == 2:
        both = min(map(len, turns))
        if np.linalg.norm(turns[0][:both, :both] - turns[1][:both, :both], 2) > allowed:
            return widest, _different("v", f"{where}: u and v are not flipped or rotated alike")
    return widest, None


def _mixes_groups(r: Svd, python: Svd, group: slice, allowed: float) -> bool:
    """Whether R's vectors of a group lean towards Python's of another value: no tie excuses that.

    A copy that irlba found late has a less exact value, so here ties are as wide as the rule.
    """
    same_value = np.abs(r.d - r.d[group.start]) <= RULE.relative * r.d[group.start]
    for theirs, ours in ((r.u, python.u), (r.v, python.v)):
        overlap = ours.T @ theirs[:, group] if ours.size else np.empty(0)
        others = np.isin(np.arange(len(overlap)), np.flatnonzero(same_value), invert=True)
        if np.linalg.norm(overlap[others]) > allowed:
            return True
    return False


def _both_fit_matrix(r: Svd, python: Svd, group: slice) -> bool:
    """Whether both sides' triplets of a group are those of Python's matrix, to R's tolerance."""
    matrix = python.matrix
    if matrix is None or matrix.shape != (len(python.u), len(python.v)):
        return False
    allowed = min(_RESIDUAL * r.d[0], _OWN_RESIDUAL * r.d[group.stop - 1])
    for svd in (r, python):
        for i in range(group.start, min(group.stop, max(svd.u.shape[1], svd.v.shape[1]))):
            u = svd.u[:, i] if i < svd.u.shape[1] else matrix @ svd.v[:, i] / svd.d[i]
            v = svd.v[:, i] if i < svd.v.shape[1] else matrix.T @ u / svd.d[i]
            residuals = (matrix @ v - svd.d[i] * u, matrix.T @ u - svd.d[i] * v)
            if not all(np.linalg.norm(residual) <= allowed for residual in residuals):
                return False
    return True
