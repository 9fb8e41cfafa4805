"""Judge two grids: type, then shape, then names, then every element, by the worst."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
from scipy import sparse

from parity.harness.compare.grid import Grid, Names
from parity.harness.compare.outcome import Cell, Finding, Verdict
from parity.harness.compare.rules import RULES, Rule
from parity.port.base import factor

CELLS_SHOWN = 10
_WIDTH = 120
_SAMPLED = 10_000
_MEASURED = ("number", "time")  # the kinds between whose values there is a gap


@dataclass(frozen=True, eq=False)
class Pair:
    """The same part of R's value and of Python's."""

    path: str
    r: Grid
    python: Grid
    rule: Rule | None = None


def judge(pair: Pair) -> Finding:
    r, python = conform(pair.r, pair.python)
    finding = _structure(r, python) or _values(r, python, pair.rule)
    return replace(finding, path=pair.path, numeric=r.kind in _MEASURED)


def conform(r: Grid, python: Grid) -> tuple[Grid, Grid]:
    """Take out the differences that are only Python's natural way to hold R's value."""
    r, python = _flattened(r, python), _flattened(python, r)
    if r.levels is not None and python.kind in ("number", "logical") and len(python.shape) == 1:
        # A factor of numbers or logicals is compared by its labels, never by its codes.
        labels = factor(np.where(np.isnan(python.values), None, python.values.astype(object)))
        if python.kind == "logical":
            labels = labels.rename_categories({"0": "FALSE", "1": "TRUE"})
        if set(labels.categories) <= set(r.levels):
            texts = np.where(labels.isna(), None, np.asarray(labels, object))  # type: ignore[call-overload]
            python = Grid("text", texts, python.names)
    return r, python


def _flattened(grid: Grid, other: Grid) -> Grid:
    """A matrix of one row or column, as a vector if the other side is one."""
    if len(other.shape) != 1 or len(grid.shape) != 2 or 1 not in grid.shape:
        return grid
    names = grid.names[0 if grid.shape[1] == 1 else 1]
    return replace(grid, values=grid.dense().ravel(), names=(names,))


def _all_missing(grid: Grid) -> bool:
    if grid.is_sparse:
        return 0 in grid.shape
    if grid.is_numeric:
        return bool(np.isnan(grid.values).all())
    return all(value is None for value in grid.values.flat)


def _structure(r: Grid, python: Grid) -> Finding | None:
    if r.kind != python.kind and not (_all_missing(r) and _all_missing(python)):
        first = Cell("first element", _first(r), _first(python))
        return _different(f"R holds {r.kind} and Python {python.kind}", (first,))
    axes = list(zip(_axis_words(r), r.names, python.names, strict=False))
    if r.shape != python.shape:
        sizes = [" x ".join(map(str, grid.shape)) for grid in (r, python)]
        cells = [cell for axis in axes for cell in _name_cells(*axis)]
        if not cells and len(r.shape) == len(python.shape) == 1:
            pairs = enumerate(zip_longest(r.values, python.values, fillvalue=_ABSENT))
            i, (a, b) = next((i, p) for i, p in pairs if show(p[0]) != show(p[1]))
            cells = [_cell(f"element {i + 1}", a, b)]
        found = _different(f"the size is {sizes[0]} in R and {sizes[1]} in Python", tuple(cells))
        return replace(found, detail=" ".join(text for axis in axes for text in _unshared(*axis)))
    for word, r_names, python_names in [*axes, ("level", r.levels, python.levels)]:
        if cells := _name_cells(word, r_names, python_names):
            return _different(f"the {word} names differ", tuple(cells))
    if r.levels is not None and python.levels is not None and r.ordered != python.ordered:
        return _different(f"only {'R' if r.ordered else 'Python'}'s factor is ordered", ())
    return None


def _first(grid: Grid) -> str:
    return "nothing" if 0 in grid.shape else show(grid.values[(0,) * len(grid.shape)], grid.kind)


def _axis_words(grid: Grid) -> list[str]:
    if len(grid.shape) == 1:
        return ["document" if grid.kind == "documents" else "element"]
    return ["row", "column", *(f"axis {axis + 1}" for axis in range(2, len(grid.shape)))]


def _name_cells(word: str, r: Names, python: Names) -> list[Cell]:
    if r is None or python is None or list(r) == list(python):
        return []
    pairs = enumerate(zip_longest(r, python, fillvalue=_ABSENT))
    differing = (Cell(f"name of {word} {i + 1}", show(a), show(b)) for i, (a, b) in pairs if a != b)
    return [cell for _, cell in zip(range(CELLS_SHOWN), differing, strict=False)]


def _unshared(word: str, r: Names, python: Names) -> Iterator[str]:
    """The names that one side lacks, which shift all the later ones."""
    if r is None or python is None:
        return
    for side, own, others in (("R", r, set(python)), ("Python", python, set(r))):
        if only := [name for name in own if name not in others]:
            listed = ", ".join(map(show, only[:CELLS_SHOWN])) + ", ..." * (len(only) > CELLS_SHOWN)
            yield f"Only {side} has {len(only):,} {word}{'s' * (len(only) > 1)}: {listed}."


def _different(problem: str, cells: tuple[Cell, ...]) -> Finding:
    return Finding(Verdict.DIFFERENT, problem=problem, cells=cells)


def _values(r: Grid, python: Grid, rule: Rule | None) -> Finding:
    axes = [*zip(_axis_words(r), r.names, python.names, strict=True)]
    one_sided = [f"{word} names" for word, a, b in axes if a is not None and b is None]
    one_sided += ["the order of levels"] * (r.levels is not None and python.levels is None)
    one_sided += ["other attributes"] * r.has_more
    same = Finding(Verdict.IDENTICAL, unchecked=", ".join(one_sided))
    if r.kind != python.kind:  # both hold only missing values
        return same
    places, a, b = unequal(r, python)
    if not len(a):
        return same
    gap, outside = float(len(a)), np.ones(len(a), bool)
    if r.kind in _MEASURED:
        with np.errstate(invalid="ignore", over="ignore"):
            gaps = np.subtract(a, b)
            np.abs(gaps, out=gaps)
            bound = 0 if rule is None else rule.absolute + rule.relative * np.abs(a)
            outside = ~(np.isfinite(gaps) & (gaps <= bound))
        gap = float(np.nan_to_num(gaps.max(), nan=np.inf, posinf=np.inf))
        if not outside.any():
            rule = rule if gap else RULES["signed-zero"]
            return replace(same, verdict=Verdict.EQUIVALENT, rule=rule, gap=gap)
    else:
        rule = None
    first = _earliest(places, outside)
    cells = tuple(_cell(_place(r, python, places[i]), a[i], b[i], r.kind) for i in first)
    problem = f"{np.count_nonzero(outside):,} of {math.prod(r.shape):,} values differ"
    return replace(
        same, verdict=Verdict.DIFFERENT, problem=problem, rule=rule, gap=gap, cells=cells
    )


def _earliest(places: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Which of the chosen places come first, without copying millions of them to sort."""
    sample = np.sort(places[:_SAMPLED][chosen[:_SAMPLED]])
    if len(sample) >= CELLS_SHOWN:
        chosen = chosen & (places <= sample[CELLS_SHOWN - 1])
    found = np.flatnonzero(chosen)
    return found[np.argsort(places[found])[:CELLS_SHOWN]]


def unequal(r: Grid, python: Grid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The flat positions, row by row, at which the bits differ, and the two values there."""
    if r.is_sparse or python.is_sparse:
        places, a, b = stored(r, python)
    else:
        places, a, b = None, r.values.ravel(), python.values.ravel()
    if r.is_numeric:
        # R's NA and NaN are both NaN in Python, whatever their payload.
        differs = (a.view(np.int64) != b.view(np.int64)) & ~(np.isnan(a) & np.isnan(b))
    else:
        differs = a != b
    if places is not None and differs.all():
        return places, a, b
    found = np.flatnonzero(differs)
    return found if places is None else places[found], a[found], b[found]


def stored(r: Grid, python: Grid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The flat positions at which either matrix stores a value, and the two values there."""
    a, b = _compressed(r), _compressed(python)
    if np.array_equal(a.indptr, b.indptr) and np.array_equal(a.indices, b.indices):
        union, a_values, b_values = a, a.data, b.data
    else:
        # Mark each side's cells, so that one sparse sum lines them up without touching a value.
        union = _marked(a, 1) + _marked(b, 2)
        a_values, b_values = np.zeros(union.nnz), np.zeros(union.nnz)
        a_values[np.flatnonzero(union.data != 2)] = a.data
        b_values[np.flatnonzero(union.data != 1)] = b.data
    places = np.multiply(union.indices, r.shape[1], dtype=np.int64)
    places += np.repeat(np.arange(r.shape[1], dtype=np.int32), np.diff(union.indptr))
    return places, a_values, b_values


def _compressed(grid: Grid) -> sparse.csc_array:
    if grid.is_sparse:
        values = grid.values
        return values if values.has_sorted_indices else values.sorted_indices()
    places = np.nonzero((grid.values != 0) | np.signbit(grid.values))
    return sparse.csc_array((grid.values[places], places), shape=grid.shape)


def _marked(matrix: sparse.csc_array, mark: int) -> sparse.csc_array:
    marks = np.full(len(matrix.data), mark, np.int8)
    return sparse.csc_array((marks, matrix.indices, matrix.indptr), shape=matrix.shape)


def _place(r: Grid, python: Grid, position: int) -> str:
    parts = []
    for axis, index in enumerate(np.unravel_index(position, r.shape)):
        names = r.names[axis] if r.names[axis] is not None else python.names[axis]
        name = "" if names is None else f" ({show(names[int(index)])})"
        parts.append(f"{_axis_words(r)[axis]} {index + 1}{name}")
    return ", ".join(parts)


_ABSENT = object()


def _cell(where: str, r: Any, python: Any, kind: str = "") -> Cell:
    if isinstance(r, tuple) and isinstance(python, tuple):
        pairs = enumerate(zip_longest(r, python))
        first = next(i for i, (a, b) in pairs if a != b)
        start = max(first - 2, 0)
        where, r, python = (
            f"{where}, token {first + 1}",
            r[start : first + 4],
            python[start : first + 4],
        )
    elif isinstance(r, str) and isinstance(python, str) and max(len(r), len(python)) > _WIDTH - 20:
        first = next(i for i, (a, b) in enumerate(zip_longest(r, python)) if a != b)
        start = max(first - 30, 0)
        where, r, python = f"{where}, from character {start + 1}", r[start:], python[start:]
    return Cell(where, show(r, kind), show(python, kind))


def show(value: Any, kind: str = "") -> str:
    """A value as text: numbers in full, strings quoted and escaped, so that "NA" is not NA."""
    if value is _ABSENT:
        return "(nothing)"
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return "NA"
    if isinstance(value, float):
        return (
            str(bool(value)).upper() if kind == "logical" else repr(float(value)).removesuffix(".0")
        )
    text = " ".join(map(show, value)) if isinstance(value, tuple) else repr(str(value))
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
