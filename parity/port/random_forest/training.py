"""Prepare the predictors once, and grow forests of classes on them."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.errors import InputError
from parity.port.random_forest.bag import ATTEMPTS, new_bag
from parity.port.random_forest.batches import Batches, Grown, Poll, TestSet
from parity.port.random_forest.descent import new_descent
from parity.port.random_forest.growth import (
    NO_SPLIT,
    ONE_CLASS,
    RESTARTS,
    Growth,
    grow_trees,
)
from parity.port.random_forest.histograms import BINS
from parity.port.random_forest.lanes import WIDTH
from parity.port.random_forest.nodes import Trees, new_nodes
from parity.port.random_forest.nonzeros import sort_nonzeros
from parity.port.random_forest.options import Options, Outcome
from parity.port.random_forest.ordering import new_line, presort
from parity.port.random_forest.permutation import permutation_losses
from parity.port.random_forest.picking import new_pool
from parity.port.random_forest.predictors import ncat_of
from parity.port.random_forest.regression.training import RegressionTraining
from parity.port.random_forest.scoring import new_contenders
from parity.port.random_forest.screen import Screen, new_screen
from parity.port.random_forest.search import NONZEROS, PLAIN, SCREENED, Search
from parity.port.random_forest.subsets import new_subsets
from parity.port.random_forest.table import Table, table_of, thinned
from parity.port.random_forest.voting import add_votes, count_errors, decide, new_ballot

_LIGHTEST_ROW = 1e-3  # shortcuts take any side with a row in it to be heavy enough
_MOST_SCREENED_CLASSES = 16
_MOST_SCREENED_ROWS = 2**24  # counts must be exact in single precision
_FAILURES = {
    ONE_CLASS: f"{ATTEMPTS} bags in a row held only one class; raise sampsize, or stratify it.",
    NO_SPLIT: f"{RESTARTS} trees in a row found no split; raise mtry or sampsize.",
}


class Training:
    """Sorted predictors and room to work, for one thread to grow any number of forests."""

    def __init__(self, table: Table, y: pd.Categorical, options: Options) -> None:
        if not _varies(table):  # R never ends
            raise InputError("No column of x varies, so there is nothing to split on.")
        self.table, self.options = table, options
        n, classes = len(y), len(y.categories)
        lumps, has_factors = classes * (BINS + 1), table.ncat.max() > 1
        self.orders, self.slots = presort(table)
        self.nonzeros = sort_nonzeros(table) if table.is_sparse or has_factors else None
        self.subsets = new_subsets(classes, self.orders.row.dtype) if has_factors else None
        self.bag = new_bag(y.codes, options.class_weights, lumps)
        self.line = new_line(self.orders, lumps)
        self.contenders = new_contenders(n + lumps, classes)
        self.nodes = new_nodes(options.most_nodes, classes)

    def way(self, mtry: int) -> int:
        """The quickest way to search."""
        weights, table = self.options.class_weights, self.table
        if weights.min() < _LIGHTEST_ROW:
            return PLAIN
        if table.is_sparse:
            return NONZEROS
        is_large = len(weights) > _MOST_SCREENED_CLASSES or table.height >= _MOST_SCREENED_ROWS
        if is_large or self.subsets is not None:
            return PLAIN
        # Measured: what it costs to screen a block of columns, in scans of one column.
        cost = len(weights) * (len(weights) + 1) / 3
        return SCREENED if mtry > 4 + math.ceil(table.width / WIDTH) * cost else PLAIN

    def grow(
        self, mtry: int, state: np.ndarray, *, report: bool = True, test: TestSet | None = None
    ) -> Grown:
        """Grow a forest. Without `report`, skip what takes no draws: the errors and gains."""
        options, table, way = self.options, self.table, self.way(mtry)
        parts = table, self.orders, self.slots, self.bag, self.line, self.contenders
        search = Search(*parts, new_pool(table.width, mtry))
        ways = self._screen_for(way), self.nonzeros, self.subsets
        gini, has_factors = np.zeros(table.width * report), self.subsets is not None
        growth = Growth(options.sampling, self.nodes, options.nodesize, way, has_factors, gini)
        own = _Polling(TestSet(table, self.bag.label), options, report)
        tested = _Polling(test, options) if test else None
        # The test rows draw before the out-of-bag ones, which then cannot vote in the kernel.
        ballot = own.ballot if test is None else new_ballot(0, options.cutoff)
        losses = np.zeros((2, table.width * options.importance, len(options.cutoff) + 1))
        batches = Batches(options, singly=options.importance or test is not None)
        for numbers, starts in batches:
            outputs = ballot, batches.room, starts, own.errors[numbers]
            if failure := grow_trees(search, *ways, growth, own.descent, *outputs, state):
                raise InputError(_FAILURES[failure])
            trees = batches.keep(starts)
            left_out = self.bag.others[: table.height - self.nodes.size[0]]
            if tested:
                tested.ask(trees, starts, numbers.start, None, state)
                own.ask(trees, starts, numbers.start, left_out, state)
            if options.importance:
                self._add_losses(trees, left_out, own.descent.leaf, losses, state)
        forest = batches.forest(
            cutoff=options.cutoff, class_weights=options.class_weights, ncat=table.ncat
        )
        return Grown(forest, own.poll, tested.poll if tested else None, gini, losses)

    @cached_property
    def _screen(self) -> Screen:
        return self._screen_of(self.table.width)

    def _screen_of(self, columns: int) -> Screen:
        return new_screen(self.orders, columns, len(self.options.cutoff), self.options.most_nodes)

    def _screen_for(self, way: int) -> Screen | None:
        """An empty screen lets every mtry on dense numbers share one compiled kernel."""
        if self.nonzeros is not None:
            return None
        return self._screen if way == SCREENED else self._screen_of(0)

    def _add_losses(
        self, tree: Trees, rows: np.ndarray, leaf: np.ndarray, losses: np.ndarray, state: np.ndarray
    ) -> None:
        """Shuffle each column of the tree that was grown last, among the `rows` it left out."""
        label, classes = self.bag.label, len(self.options.cutoff)
        columns, lost = permutation_losses(
            self.table, tree, tree.target, rows, leaf, label, classes, state
        )
        concerned = np.append(np.bincount(label[rows], minlength=classes), len(rows))
        shares = np.column_stack([lost, lost.sum(axis=1)]) / np.maximum(concerned, 1)
        losses[:, columns] += shares, shares * shares


class _Polling:
    """The votes on some rows, and the errors after each tree if there is to be a `report`."""

    def __init__(self, rows: TestSet, options: Options, report: bool = True) -> None:
        self.rows, self.descent = rows, new_descent(rows.table.height, options.most_nodes)
        self.ballot = new_ballot(rows.table.height, options.cutoff)
        self.errors = np.zeros((options.ntree * report, 2, len(options.cutoff)), np.int64)
        self.poll = Poll(self.ballot, self.errors)

    def ask(
        self,
        tree: Trees,
        starts: np.ndarray,
        number: int,
        some: np.ndarray | None,
        state: np.ndarray,
    ) -> None:
        """Have tree `number` vote on `some` of the rows, or on all."""
        rows = np.arange(self.rows.table.height, dtype=np.uint32) if some is None else some
        add_votes(self.rows.table, tree, starts, rows, self.descent, self.ballot, 0)
        decide(self.ballot, state)
        count_errors(self.ballot, self.rows.truth, self.errors[number])


def training_on(x: NamedMatrix, y: Outcome, options: Options) -> Training | RegressionTraining:
    """The training that suits `y`."""
    table = table_of(thinned(x.values), ncat_of(x))
    kind = Training if isinstance(y, pd.Categorical) else RegressionTraining
    return kind(table, y, options)


def _varies(table: Table) -> bool:
    if not table.is_sparse:
        return bool(np.any(table.dense != table.dense[:, :1]))
    lengths = np.diff(table.starts)
    firsts = table.values[np.repeat(table.starts[:-1], lengths)]
    return bool(np.any(lengths % table.height) or np.any(table.values != firsts))
