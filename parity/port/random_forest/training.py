"""Prepare the predictors once, and grow forests on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.errors import InputError
from parity.port.random_forest.bag import ATTEMPTS, new_bag
from parity.port.random_forest.descent import new_descent
from parity.port.random_forest.forest import Forest
from parity.port.random_forest.growth import NO_SPLIT, ONE_CLASS, RESTARTS, Growth, grow_trees
from parity.port.random_forest.histograms import BINS, Histograms, new_histograms
from parity.port.random_forest.lanes import WIDTH
from parity.port.random_forest.nodes import LEAF, Trees, new_nodes, new_trees
from parity.port.random_forest.nonzeros import sort_nonzeros
from parity.port.random_forest.options import Options
from parity.port.random_forest.ordering import new_line, presort
from parity.port.random_forest.permutation import count_losses
from parity.port.random_forest.scoring import new_contenders
from parity.port.random_forest.screen import Screen, new_screen
from parity.port.random_forest.search import NONZEROS, PLAIN, SCREENED, Search
from parity.port.random_forest.table import Table, table_of, thinned
from parity.port.random_forest.voting import Ballot, new_ballot

_BATCH_NODES = 2**19  # room for the trees of one call of the kernel, which cannot be interrupted
_LIGHTEST_ROW = 1e-3  # shortcuts take any side with a row in it to be heavy enough
_MOST_SCREENED_CLASSES = 16
_MOST_SCREENED_ROWS = 2**24  # counts must be exact in single precision
_FAILURES = {
    ONE_CLASS: f"{ATTEMPTS} bags in a row held only one class; raise sampsize, or stratify it.",
    NO_SPLIT: f"{RESTARTS} trees in a row found no split; raise mtry or sampsize.",
}


@dataclass(frozen=True, eq=False)
class Grown:
    """A forest and what was gathered while it grew.

    `errors` is by tree, as in `count_errors`, and `gini` is summed over the trees. `losses` holds
    the sums of the permutation losses and of their squares: by column, for each class and for all.
    """

    forest: Forest
    ballot: Ballot
    errors: np.ndarray
    gini: np.ndarray
    losses: np.ndarray


class Training:
    """Sorted predictors and room to work, for one thread to grow any number of forests."""

    def __init__(
        self, x: np.ndarray | sparse.csc_array, y: pd.Categorical, options: Options
    ) -> None:
        self.table, self.options = table_of(thinned(x)), options
        if not _varies(self.table):  # R never ends
            raise InputError("No column of x varies, so there is nothing to split on.")
        n, classes = len(y), len(y.categories)
        lumps = classes * BINS
        self.orders, self.slots = presort(self.table)
        self.nonzeros = sort_nonzeros(self.table)
        self.bag = new_bag(y.codes, options.class_weights, lumps)
        self.line = new_line(self.orders, lumps)
        self.contenders = new_contenders(n + lumps, classes)
        self.nodes = new_nodes(options.most_nodes, classes)
        self.descent = new_descent(n, options.most_nodes)

    def way(self, mtry: int) -> int:
        """The quickest way to search."""
        weights, table = self.options.class_weights, self.table
        if weights.min() < _LIGHTEST_ROW:
            return PLAIN
        if table.is_sparse:
            return NONZEROS
        if len(weights) > _MOST_SCREENED_CLASSES or table.height >= _MOST_SCREENED_ROWS:
            return PLAIN
        # Screening a block of columns for two classes costs about as much as scanning one column.
        return SCREENED if mtry > 3 + table.width / WIDTH * len(weights) / 2 else PLAIN

    def grow(self, mtry: int, state: np.ndarray, *, report: bool = True) -> Grown:
        """Grow a forest. Without `report`, skip `errors` and `gini`, which take no draws."""
        options, p, way = self.options, self.table.width, self.way(mtry)
        classes, search = len(options.cutoff), self._search(mtry, way)
        growth = Growth(options.sampling, self.nodes, options.nodesize, way, np.zeros(p * report))
        ballot = new_ballot(self.table.height, options.cutoff)
        sizes = np.zeros(options.ntree, np.int64)
        errors = np.zeros((options.ntree * report, 2, classes), np.int64)
        losses = np.zeros((2, p * options.importance, classes + 1))
        step = 1 if options.importance else max(1, min(64, _BATCH_NODES // options.most_nodes))
        room, parts = new_trees(step * options.most_nodes), []
        for first in range(0, options.ntree, step):
            batch = sizes[first : first + step], errors[first : first + step]
            used = grow_trees(search, growth, self.descent, ballot, room, *batch, state)
            if used < 0:
                raise InputError(_FAILURES[used])
            parts.append(Trees(*(array[:used].copy() for array in room)))
            if options.importance:
                self._add_losses(parts[-1], losses, state)
        variable, cut, target = map(np.concatenate, zip(*parts, strict=True))
        starts = np.concatenate([[0], np.cumsum(sizes)])
        forest = Forest(starts, variable, cut, target, options.cutoff, options.class_weights)
        return Grown(forest, ballot, errors, growth.gini, losses)

    @cached_property
    def _screen(self) -> tuple[Histograms, Screen]:
        return self._screen_of(self.table.width)

    def _screen_of(self, columns: int) -> tuple[Histograms, Screen]:
        classes, nodes = len(self.options.cutoff), self.options.most_nodes
        return new_histograms(self.orders, columns, classes, nodes), new_screen(
            self.orders, columns
        )

    def _search(self, mtry: int, way: int) -> Search:
        histograms, screen = self._screen if way == SCREENED else self._screen_of(0)
        return Search(
            table=self.table,
            orders=self.orders,
            slots=self.slots,
            nonzeros=self.nonzeros,
            histograms=histograms,
            screen=screen,
            bag=self.bag,
            line=self.line,
            contenders=self.contenders,
            pool=np.arange(self.table.width, dtype=np.uint32),
            picks=np.zeros(mtry, np.uint32),
            is_whole=bool(np.all(self.options.class_weights == 1)),
        )

    def _add_losses(self, tree: Trees, losses: np.ndarray, state: np.ndarray) -> None:
        """Shuffle each column of the tree that was grown last, among the rows that it left out."""
        rows, label, classes = (
            np.flatnonzero(self.bag.repeats == 0),
            self.bag.label,
            losses.shape[2] - 1,
        )
        splits = np.argsort(tree.variable, kind="stable")[np.sum(tree.variable == LEAF) :]
        columns = np.unique(tree.variable[splits])
        lost = np.zeros((len(columns), classes + 1), np.int64)
        count_losses(self.table, tree, splits, rows, self.descent.leaf, label, lost, state)
        lost[:, -1] = lost.sum(axis=1)
        concerned = np.append(np.bincount(label[rows], minlength=classes), len(rows))
        shares = lost / np.maximum(concerned, 1)
        losses[0, columns] += shares
        losses[1, columns] += shares * shares


def _varies(table: Table) -> bool:
    if not table.is_sparse:
        return bool(np.any(table.dense != table.dense[:, :1]))
    lengths = np.diff(table.starts)
    firsts = table.values[np.repeat(table.starts[:-1], lengths)]
    return bool(np.any(lengths % table.height) or np.any(table.values != firsts))
