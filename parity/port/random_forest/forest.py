"""The trees of a fitted forest."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from parity.port.errors import InputError
from parity.port.random_forest.descent import add_votes, new_descent
from parity.port.random_forest.nodes import LEAF, Trees
from parity.port.random_forest.table import table_of
from parity.port.random_forest.voting import Ballot, new_ballot

_DENSE_ROWS = 2048  # dense rows go down the trees this many at a time, to stay in the cache


@dataclass(frozen=True, eq=False)
class Forest:
    """All trees end to end: tree `k` is the nodes from ``starts[k]`` up to ``starts[k + 1]``.

    Attributes
    ----------
    variable : the column that a node splits on, or -1 in a leaf.
    cut : rows go left if their value is at most this; 0 in a leaf.
    target : the left child, counted from its tree's root, with the right child next to it;
        in a leaf, its class.
    cutoff : by class, what its share of the votes is divided by.
    class_weights : the weight of one row of each class; R's `pid`.
    """

    starts: np.ndarray
    variable: np.ndarray
    cut: np.ndarray
    target: np.ndarray
    cutoff: np.ndarray
    class_weights: np.ndarray

    def __post_init__(self) -> None:
        """Kernels trust these arrays, so a forest that was built or loaded wrongly stops here."""
        sizes, count = np.diff(self.starts), len(self.variable)
        is_sound = len(sizes) > 0 and self.starts[0] == 0 and sizes.min() > 0
        if is_sound and self.starts[-1] == count == len(self.cut) == len(self.target):
            is_split = self.variable != LEAF
            splits = np.add.reduceat(is_split, self.starts[:-1], dtype=np.int64)
            earlier = np.arange(splits.sum()) - np.repeat(np.cumsum(splits) - splits, splits)
            numbers = np.flatnonzero(is_split) - np.repeat(self.starts[:-1], splits)
            if (
                min(self.variable.min() - LEAF, self.target.min()) >= 0
                and np.array_equal(sizes, 2 * splits + 1)
                and np.array_equal(self.target[is_split], 2 * earlier + 1)
                and np.all(numbers <= 2 * earlier)
                and self.target[~is_split].max() < len(self.cutoff)
            ):
                return
        raise InputError("These arrays are not the trees of a forest, numbered breadth first.")

    def ballot(self, x: np.ndarray | sparse.csc_array, cutoff: np.ndarray | None = None) -> Ballot:
        """The votes of all the trees on the rows of `x`, not yet decided."""
        if x.shape[1] <= self.variable.max():
            raise InputError(f"newdata has only {x.shape[1]} columns, and the trees use more.")
        ballot = new_ballot(x.shape[0], self.cutoff if cutoff is None else cutoff)
        ballot.voters[:] = len(self.starts) - 1
        trees = Trees(self.variable, self.cut, self.target)
        step = _DENSE_ROWS if isinstance(x, np.ndarray) else max(1, x.shape[0])
        descent = new_descent(step, np.diff(self.starts).max())
        for start in range(0, x.shape[0], step):
            table = table_of(x[start : start + step], "newdata")
            rows = np.arange(table.height, dtype=np.uint32)
            add_votes(table, trees, self.starts, rows, descent, ballot.votes[start:])
        return ballot
