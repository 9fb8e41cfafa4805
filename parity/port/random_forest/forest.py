"""The trees of a fitted forest."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from parity.port.errors import InputError
from parity.port.random_forest.averaging import add_values
from parity.port.random_forest.descent import Descent, new_descent
from parity.port.random_forest.nodes import LEAF, NO_CLASS, Trees
from parity.port.random_forest.table import MOST_LEVELS, Table, table_of
from parity.port.random_forest.voting import Ballot, add_votes, new_ballot

_DENSE_ROWS = 2048  # dense rows go down the trees this many at a time, to stay in the cache
_TYPES: dict[str, type[np.generic]] = {
    "starts": np.int64,
    "variable": np.int32,
    "cut": np.float64,
    "target": np.int32,
    "cutoff": np.float64,
    "class_weights": np.float64,
    "ncat": np.uint8,
    "value": np.float64,
}


@dataclass(frozen=True, eq=False)
class Forest:
    """All trees end to end: tree `k` is the nodes from ``starts[k]`` up to ``starts[k + 1]``.

    Attributes
    ----------
    variable : the column that a node splits on, or -1 in a leaf.
    cut : rows go left if their value is at most this; 0 in a leaf. For an unordered factor it is
        a whole number, with a bit set for each level that goes left.
    target : the left child, counted from its tree's root, with the right child next to it;
        in a leaf, its class, or 0 in a regression. An empty leaf below a factor may have -1.
    cutoff : by class, what its share of the votes is divided by. A regression has no classes.
    class_weights : the weight of one row of each class; R's `pid`.
    ncat : by column, the levels of an unordered factor, or 1. It may be empty if all are 1.
    value : in a regression, the mean of each node.
    """

    starts: np.ndarray
    variable: np.ndarray
    cut: np.ndarray
    target: np.ndarray
    cutoff: np.ndarray
    class_weights: np.ndarray
    ncat: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint8))
    value: np.ndarray = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        for name, kind in _TYPES.items():  # one type each, so that the kernels compile once
            object.__setattr__(self, name, _vector(getattr(self, name), kind))
        check_forest(self)

    @property
    def trees(self) -> Trees:
        return Trees(self.variable, self.cut, self.target)

    def ballot(self, x: np.ndarray | sparse.csc_array, cutoff: np.ndarray | None = None) -> Ballot:
        """The votes of all the trees on the rows of `x`, not yet decided."""
        cutoff = self.cutoff if cutoff is None else cutoff
        if not 0 < len(cutoff) == len(self.cutoff):
            raise InputError(f"The forest has {len(self.cutoff)} classes to vote for.")
        ballot = new_ballot(x.shape[0], cutoff)
        for first, table, rows, descent in self._parts(x):
            add_votes(table, self.trees, self.starts, rows, descent, ballot, first)
        return ballot

    def means(self, x: np.ndarray | sparse.csc_array) -> np.ndarray:
        """What a regression predicts for the rows of `x`."""
        if len(self.cutoff):
            raise InputError("A forest of classes has no means.")
        sums = np.zeros(x.shape[0])
        for first, table, rows, descent in self._parts(x):
            add_values(table, self.trees, self.starts, self.value, rows, descent, sums[first:])
        return sums / (len(self.starts) - 1)

    def _parts(
        self, x: np.ndarray | sparse.csc_array
    ) -> Iterator[tuple[int, Table, np.ndarray, Descent]]:
        if x.shape[1] <= self.variable.max() or len(self.ncat) not in (0, x.shape[1]):
            raise InputError(f"newdata has {x.shape[1]} columns, unlike the forest's data.")
        if np.isinf(self.cut).any():
            raise InputError(
                "The forest has an infinite cut, between two values of x whose sum overflows, and "
                "R cannot predict from it. Scale x down."
            )
        ncat = self.ncat if len(self.ncat) else np.ones(x.shape[1], np.uint8)
        step = _DENSE_ROWS if isinstance(x, np.ndarray) else max(1, x.shape[0])
        descent = new_descent(step, np.diff(self.starts).max())
        for first in range(0, x.shape[0], step):
            table = table_of(x[first : first + step], ncat, "newdata")
            yield first, table, np.arange(table.height, dtype=np.uint32), descent


def check_forest(forest: Forest) -> None:
    """Refuse arrays that could send a kernel out of bounds or round a loop.

    Kernels trust a forest, so each is checked as it is made.
    """
    if not (_are_trees(forest) and _has_outcomes(forest) and _has_subsets(forest)):
        raise _unsound()


def _unsound() -> InputError:
    return InputError("These arrays are not the trees of a forest, numbered breadth first.")


def _vector(given: np.ndarray, kind: type[np.generic]) -> np.ndarray:
    given = np.asarray(given)
    if given.ndim != 1 or given.dtype.kind not in ("iuf" if kind is np.float64 else "iu"):
        raise _unsound()
    vector = np.require(given, kind, ["C", "A", "W"])
    if given.dtype != kind and not np.array_equal(vector, given):
        raise _unsound()
    return vector


def _are_trees(forest: Forest) -> bool:
    """Whether each split has the next two free numbers, after its own, as its children."""
    starts, count = forest.starts, len(forest.variable)
    if len(starts) < 2 or starts[0] != 0 or np.any(starts[1:] <= starts[:-1]):
        return False
    if not starts[-1] == count == len(forest.cut) == len(forest.target):
        return False
    is_split = forest.variable != LEAF
    splits = np.add.reduceat(is_split, starts[:-1], dtype=np.int64)
    earlier = np.arange(splits.sum()) - np.repeat(np.cumsum(splits) - splits, splits)
    numbers = np.flatnonzero(is_split) - np.repeat(starts[:-1], splits)
    return bool(
        forest.variable.min() >= LEAF
        and np.array_equal(np.diff(starts), 2 * splits + 1)
        and np.array_equal(forest.target[is_split], 2 * earlier + 1)
        and np.all(numbers <= 2 * earlier)
    )


def _has_outcomes(forest: Forest) -> bool:
    classes, leaves = len(forest.cutoff), forest.target[forest.variable == LEAF]
    least = NO_CLASS if classes and np.any(forest.ncat > 1) else 0
    return bool(
        len(forest.class_weights) == classes
        and len(forest.value) == (0 if classes else len(forest.variable))
        and least <= leaves.min() <= leaves.max() < max(classes, 1)
        and np.all((forest.cutoff > 0) & (forest.cutoff <= 1))
    )


def _has_subsets(forest: Forest) -> bool:
    ncat = forest.ncat
    if not len(ncat):
        return True
    if forest.variable.max() >= len(ncat) or not 1 <= ncat.min() <= ncat.max() <= MOST_LEVELS:
        return False
    subsets = forest.cut[(forest.variable != LEAF) & (ncat > 1)[forest.variable]]
    return bool(np.all((subsets >= 0) & (subsets < 2.0**MOST_LEVELS)))
