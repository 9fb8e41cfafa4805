"""Singular vectors: their signs, their scale, and their rotation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from parity.errors import UnsupportedError
from parity.harness.compare import compare, foreign
from parity.harness.compare.causes.case import Case, Declared, Match, Whole, close
from parity.harness.compare.views import view_of
from parity.port.irlba import Svd

_MOST_VECTORS = 1000
_PARALLEL = 1e-8  # the most by which the cosine of two parallel vectors may miss 1


def _vectors(case: Case) -> Iterator[tuple[np.ndarray, np.ndarray, bool]]:
    """Both sides' columns, then their rows, where R's are orthogonal; and whether they are rows."""
    if not case.dense_numbers or len(case.r.shape) != 2:
        return
    for turned in (False, True):
        a, b = (grid.values.T if turned else grid.values for grid in case.sides)
        if 0 < a.shape[1] <= min(len(a), _MOST_VECTORS) and _are_orthogonal(a):
            yield a, b, turned


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=0)


def _are_orthogonal(vectors: np.ndarray) -> bool:
    return all(
        np.allclose(unit.T @ unit, np.eye(unit.shape[1]), atol=1e-4)
        for unit in map(_unit, (vectors[:, :4], vectors))
    )


def _sign(case: Case) -> Match | None:
    if not case.dense_numbers or len(case.r.shape) != 2 or 0 in case.r.shape:
        return None
    # Projections of new documents are not orthogonal, but flip with the vectors.
    a, b = (grid.values for grid in case.sides)
    for theirs, ours, turned in ((a, b, False), (a.T, b.T, True)):
        cosines = (_unit(theirs) * _unit(ours)).sum(0)
        if len(theirs) < 3 or not close(np.abs(cosines), 1, _PARALLEL):
            continue
        factors = np.sign(cosines) * np.linalg.norm(theirs, axis=0) / np.linalg.norm(ours, axis=0)
        flipped, scaled = int((factors < 0).sum()), not close(np.abs(factors), 1, 1e-6)
        orthogonal = any(rows == turned for _, _, rows in _vectors(case))
        if scaled and not orthogonal:
            continue
        if scaled and (len(factors) == 1 or close(factors, factors[0])):
            continue
        if flipped or scaled:
            evidence = f"The vectors are parallel: {flipped} of {len(factors)} point the other way"
            evidence += ", and each has a scale of its own." if scaled else "."
            values = ours * factors
            weak = not orthogonal and not any(True for _ in case.past.having_kind("svd"))
            return Match(evidence, case.computed(values.T if turned else values), weak=weak)
    return None


def _rotation(case: Case) -> Match | None:
    for a, b, turned in _vectors(case):
        if not _are_orthogonal(b):
            continue
        theirs, ours = _unit(a), _unit(b)
        turn = theirs.T @ ours
        errors = np.linalg.norm(ours - theirs * np.sign(np.diag(turn)), axis=0)
        mixed = errors > 1e-3
        same_span = np.abs(ours - theirs @ turn).max() < 1e-9
        # Any two full bases span the same space, so that alone shows nothing.
        if same_span and 1 < mixed.sum() < len(a):
            evidence = f"{mixed.sum()} vectors differ, but together they span the same subspace."
            values = b @ turn.T
            return Match(evidence, case.computed(values.T if turned else values))
        if errors[0] < 0.05 and errors[-1] > 10 * errors[0] and errors[-1] > 1e-10:
            return Match("The first vectors agree best and the last worst: one side stopped early.")
    return None


def _decompositions(whole: Whole) -> tuple[Svd, Svd] | None:
    view = view_of(whole.r) if whole.kind == "svd" else None
    if view is None:
        return None
    if isinstance(whole.python, Svd):
        return view.rebuild(whole.r), whole.python
    try:
        return view.rebuild(whole.r), foreign.read(view, whole.r, whole.python).python
    except UnsupportedError:
        return None


def sides_exchanged(whole: Whole) -> bool:
    found = _decompositions(whole)
    if found is None:
        return False
    ours = found[1]
    return compare(whole.r, replace(ours, u=ours.v, v=ours.u, matrix=None)).verdict.passes


def _convergence(whole: Whole) -> Match | None:
    found = _decompositions(whole)
    if found is None or found[0].d.shape != found[1].d.shape:
        return None
    errors = np.abs(found[1].d / found[0].d - 1)
    if not (errors[0] < 1e-3 and errors[0] <= errors[-1] and errors.max() < 0.1):
        return None
    return Match("The largest singular values agree best: one side stopped early, or at a tie.")


CAUSES = (
    Declared(
        "svd-sign",
        "A singular vector's sign is arbitrary, and fit_transform scales it by its value.",
        "Divide fit_transform's columns by singular_values_. Fix the signs by one rule on both "
        "sides, or compare the whole SVD, whose rule allows for them.",
        (_sign,),
    ),
    Declared(
        "svd-rotation",
        "Vectors of tied singular values can be rotated; a randomised SVD stops early.",
        "Use parity.port.irlba.irlba and compare the whole SVD, with parity.checkpoint to go "
        "on from R's vectors; or compare what no rotation changes, such as v @ v.T.",
        (_rotation,),
        _convergence,
    ),
)
