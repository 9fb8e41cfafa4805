"""Gather a forest from kernels that each grow a batch of its trees."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from parity.port.random_forest.averaging import Averages
from parity.port.random_forest.forest import Forest
from parity.port.random_forest.nodes import Trees, new_trees
from parity.port.random_forest.options import Options
from parity.port.random_forest.table import Table
from parity.port.random_forest.voting import Ballot

_BATCH_NODES = 2**19  # room for the trees of one call of a kernel, which cannot be interrupted


@dataclass(frozen=True, eq=False)
class TestSet:
    """`xtest`, and `ytest` as class codes or numbers; zeros if there is none."""

    table: Table
    truth: np.ndarray


@dataclass(frozen=True, eq=False)
class Poll:
    """What the trees say of some rows, and the errors after each tree.

    Those are the counts of `count_errors`, or mean squares.
    """

    tally: Ballot | Averages
    errors: np.ndarray


@dataclass(frozen=True, eq=False)
class Grown:
    """A forest and what was gathered while it grew.

    `purity` is each column's gain, summed over the trees. `losses` holds the sums of the
    permutation losses and of their squares: by column, for each class and for all.
    """

    forest: Forest
    out_of_bag: Poll
    test: Poll | None
    purity: np.ndarray
    losses: np.ndarray


class Batches:
    """Room for a batch of trees, and those that have been kept from it."""

    def __init__(self, options: Options, singly: bool) -> None:
        self.ntree = options.ntree
        self.size = 1 if singly else max(1, min(64, _BATCH_NODES // options.most_nodes))
        self.room = new_trees(self.size * options.most_nodes)
        self.parts: list[Trees] = []
        self.starts = [0]

    def __iter__(self) -> Iterator[tuple[slice, np.ndarray]]:
        """The numbers of each batch's trees, and an array for where they start in `room`."""
        for first in range(0, self.ntree, self.size):
            stop = min(first + self.size, self.ntree)
            yield slice(first, stop), np.zeros(stop - first + 1, np.int64)

    def keep(self, starts: np.ndarray) -> Trees:
        """Copy the trees out of `room`."""
        self.parts.append(Trees(*(array[: starts[-1]].copy() for array in self.room)))
        self.starts += (starts[1:] + self.starts[-1]).tolist()
        return self.parts[-1]

    def forest(self, **fields: np.ndarray) -> Forest:
        variable, cut, target = map(np.concatenate, zip(*self.parts, strict=True))
        return Forest(np.array(self.starts, np.int64), variable, cut, target, **fields)
