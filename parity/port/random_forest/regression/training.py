"""Prepare the predictors once, and grow regression forests on them."""

import numpy as np

from parity.port.base.extended import extended_mean
from parity.port.random_forest.averaging import add_to_averages, new_averages
from parity.port.random_forest.batches import Batches, Grown, Poll, TestSet
from parity.port.random_forest.descent import new_descent
from parity.port.random_forest.nodes import Trees
from parity.port.random_forest.nonzeros import new_presence, sort_nonzeros
from parity.port.random_forest.options import Options
from parity.port.random_forest.ordering import new_line, presort
from parity.port.random_forest.permutation import permutation_losses
from parity.port.random_forest.picking import new_pool
from parity.port.random_forest.regression.cuts import new_sample
from parity.port.random_forest.regression.growth import Growth, grow_trees
from parity.port.random_forest.regression.search import Search
from parity.port.random_forest.scoring import new_contenders
from parity.port.random_forest.table import MOST_LEVELS, Table

IS_ROUGH = True  # whether to try rough lines first, which changes no bit


class RegressionTraining:
    """Sorted predictors and room to work, for one thread to grow any number of forests.

    As in randomForest, trees are grown on `y` less its mean, the `centre`.
    """

    def __init__(self, table: Table, y: np.ndarray, options: Options) -> None:
        self.table, self.options, self.centre = table, options, extended_mean(y)
        self.y, n = y - self.centre, len(y)
        orders = presort(table, sparse_cells=0)[0]
        self.search = Search(
            table=table,
            orders=orders,
            nonzeros=sort_nonzeros(table),
            presence=new_presence(table),
            sample=new_sample(n, orders.row.dtype),
            line=new_line(orders, MOST_LEVELS),
            contenders=new_contenders(n + MOST_LEVELS, 0),
            pool=new_pool(0, 0),
            is_rough=IS_ROUGH,
        )
        self.descent = new_descent(n, options.most_nodes)

    def grow(
        self, mtry: int, state: np.ndarray, *, report: bool = True, test: TestSet | None = None
    ) -> Grown:
        """Grow a forest. Without `report`, skip what takes no draws: the errors and gains."""
        options, p = self.options, self.table.width
        search, growth = self.search._replace(pool=new_pool(p, mtry)), self._growth(report)
        averages = new_averages(self.y)
        errors = np.zeros(options.ntree * (report or options.importance))
        losses = np.zeros((2, p * options.importance, 1))
        batches = Batches(options, singly=options.importance)
        room, values = np.empty(len(batches.room.cut)), []
        for numbers, starts in batches:
            outputs = batches.room, room, starts, errors[numbers]
            left_out = grow_trees(search, growth, self.descent, averages, *outputs, state)
            trees = batches.keep(starts)
            values.append(room[: starts[-1]].copy())
            if options.importance:
                self._add_losses(trees, values[-1], growth.others[:left_out], losses, state)
        value, nothing = np.concatenate(values), np.empty(0)
        forest = batches.forest(
            cutoff=nothing, class_weights=nothing, ncat=self.table.ncat, value=value + self.centre
        )
        tested = self._test(test, forest.trees, forest.starts, value) if test else None
        return Grown(forest, Poll(averages, errors), tested, growth.purity, losses)

    def _growth(self, report: bool) -> Growth:
        options = self.options
        start, stop = np.zeros((2, options.most_nodes), np.int64)
        return Growth(
            sampling=options.sampling,
            nodesize=options.nodesize,
            draws=np.zeros_like(options.sampling.drawn),
            start=start,
            stop=stop,
            others=np.zeros(self.table.height, np.uint32),
            purity=np.zeros(self.table.width * report),
        )

    def _test(self, test: TestSet, trees: Trees, starts: np.ndarray, value: np.ndarray) -> Poll:
        averages, errors = new_averages(test.truth - self.centre), []
        rows = np.arange(test.table.height, dtype=np.uint32)
        descent = new_descent(len(rows), self.options.most_nodes)
        for nodes in map(slice, starts, starts[1:]):
            tree = Trees(*(array[nodes] for array in trees))
            errors.append(add_to_averages(test.table, tree, value[nodes], rows, descent, averages))
        return Poll(averages, np.array(errors))

    def _add_losses(
        self,
        tree: Trees,
        value: np.ndarray,
        rows: np.ndarray,
        losses: np.ndarray,
        state: np.ndarray,
    ) -> None:
        """Shuffle each column of the tree that was grown last, among the `rows` it left out."""
        leaf = self.descent.leaf
        columns, after = permutation_losses(self.table, tree, value, rows, leaf, self.y, 0, state)
        before = np.cumsum(np.append(0, (value[leaf[rows]] - self.y[rows]) ** 2))[-1]
        with np.errstate(invalid="ignore"):
            rises = (after - before) / len(rows)
        losses[:, columns] += rises, rises * rises
