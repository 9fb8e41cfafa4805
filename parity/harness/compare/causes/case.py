"""What a detector is given, what it gives back, and how a cause is declared."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from parity.harness.compare.causes.past import Past
from parity.harness.compare.elements import Pair, judge, unequal
from parity.harness.compare.grid import Grid
from parity.harness.compare.rules import Rule

SLACK = 1e-9  # the relative error that undoing a cause by arithmetic may leave
_SAMPLED = 2000
_FIRST_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Case:
    """One part of a value that differs, with the causes found so far undone."""

    r: Grid
    python: Grid
    rule: Rule | None
    past: Past
    unit_rows: bool = False  # whether a side's rows were normalised before a cause was undone

    @cached_property
    def aligned(self) -> bool:
        """Whether only values differ."""
        names = zip(self.r.names, self.python.names, strict=False)
        return (self.r.kind, self.r.shape) == (self.python.kind, self.python.shape) and all(
            a is None or b is None or list(a) == list(b) for a, b in names
        )

    @property
    def numbers(self) -> bool:
        return self.r.kind == "number" and self.aligned

    @property
    def dense_numbers(self) -> bool:
        return self.numbers and not (self.r.is_sparse or self.python.is_sparse)

    @cached_property
    def agrees(self) -> bool:
        if not self.aligned:
            return False
        if len(self.r.shape) == 2 and self.r.shape[1] > _FIRST_COLUMNS:
            first = (Grid(g.kind, g.values[:, :_FIRST_COLUMNS], (None, None)) for g in self.sides)
            if not self.having(*first).agrees:
                return False
        return judge(Pair("", self.r, self.python, self.rule)).verdict.passes

    @property
    def sides(self) -> tuple[Grid, Grid]:
        return self.r, self.python

    @cached_property
    def differing(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """In an aligned case, the flat positions that differ, and the two values there."""
        return unequal(self.r, self.python)

    @cached_property
    def sample(self) -> tuple[np.ndarray, np.ndarray]:
        """Some of the values that differ, from all over: enough to rule a cause out cheaply."""
        _, a, b = self.differing
        step = len(a) // _SAMPLED + 1
        return a[::step], b[::step]

    def having(self, r: Grid | None = None, python: Grid | None = None) -> "Case":
        return replace(self, r=r or self.r, python=python or self.python)

    def turned(self) -> "Case":
        """Both matrices transposed, for when their features are the rows."""
        return self.having(*map(transpose, self.sides))

    def computed(self, values: Any) -> "Case":
        """With new numbers for Python, which arithmetic may have left a little off."""
        cells = filled(self.r.values)
        scale = np.abs(cells).max(initial=0, where=np.isfinite(cells))
        old = self.rule or Rule("", "")
        rule = Rule("", "", max(old.absolute, 1e-12 * scale), max(old.relative, SLACK))
        return replace(self, python=replace(self.python, values=values), rule=rule)

    def mended(self) -> "Case":
        """For a detector that has itself accounted for every difference."""
        return self.having(python=self.r)


@dataclass(frozen=True)
class Match:
    """A cause that fits. `evidence` holds nothing of the user's data; `detail` may."""

    evidence: str
    undone: Case | None = None  # None if it accounts for all that is left, but cannot be undone
    detail: str = ""
    weak: bool = False  # a hint, even if the two agree in the end
    proven: bool = False  # by a replay of its own, whatever else differs


@dataclass(frozen=True)
class Whole:
    """Two values that differ, for a cause that shows in no one part of them."""

    kind: str
    r: Any
    python: Any
    past: Past


@dataclass(frozen=True)
class Declared:
    """A cause. Its detectors never change what they are given."""

    id: str
    summary: str
    fix: str
    detectors: tuple[Callable[[Case], Match | None], ...] = ()
    whole: Callable[[Whole], Match | None] | None = None
    provable: bool = True


def filled(values: Any) -> np.ndarray:
    """The cells that a matrix stores."""
    return values.data if sparse.issparse(values) else values


def mapped(values: Any, function: Callable[[np.ndarray], np.ndarray]) -> Any:
    """Apply a function that keeps 0 as it is."""
    if not sparse.issparse(values):
        return function(values)
    return sparse.csc_array((function(values.data), values.indices, values.indptr), values.shape)


def close(a: Any, b: Any, relative: float = SLACK) -> bool:
    return bool(np.allclose(a, b, relative, 0))


def whole_numbers(values: np.ndarray) -> bool:
    return bool(np.all(np.abs(values - np.rint(values)) < 1e-7))


def transpose(grid: Grid) -> Grid:
    values = sparse.csc_array(grid.values.T) if grid.is_sparse else grid.values.T
    return replace(grid, values=values, names=grid.names[::-1])


def taken(grid: Grid, positions: Any, axis: int) -> Grid:
    """These rows, columns or elements, with their names."""
    names = list(grid.names)
    if (old := names[axis]) is not None:
        names[axis] = [old[i] for i in positions]
    values = grid.values[(*[slice(None)] * axis, np.asarray(positions, np.int64))]
    if grid.is_sparse:
        values.sort_indices()
    return replace(grid, values=values, names=tuple(names))


def examples(words: Any) -> str:
    return ", ".join(repr(word[:40]) for word in sorted(map(str, words))[:5]) or "none"
