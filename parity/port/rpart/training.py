"""Prepare a matrix once, then grow trees on any choice of its rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.errors import InputError
from parity.port.rpart import layout
from parity.port.rpart.classification import weigh_node
from parity.port.rpart.control import MAX_DEPTH, RpartControl
from parity.port.rpart.growth import grow
from parity.port.rpart.layout import Cases, Classes, Columns, Limits, Orders, Screen, Search, Tree
from parity.port.rpart.ordering import PENDING_STRETCHES
from parity.port.rpart.parms import are_whole, class_factors, class_totals, resolve_parms
from parity.port.rpart.runs import presort, start_runs
from parity.port.rpart.screen import ROUNDING
from parity.port.rpart.surrogates import FEWEST_ASIDE

SMALL_NODE_RATIO = 16
_SQUARABLE = 1e100
_SORTED_VALUES = 2**15  # kept in sorted order even when the matrix has fewer


def compress(values: np.ndarray | sparse.csc_array) -> Columns:
    """A matrix in the form that the kernels read."""
    if isinstance(values, np.ndarray):
        held = values.T != 0
        sizes, data = held.sum(axis=1), values.T[held]
        rows = np.broadcast_to(np.arange(len(values), dtype=np.uint32), held.shape)[held]
        return Columns(np.insert(np.cumsum(sizes), 0, 0), rows, data)
    matrix = values.copy()
    matrix.check_format()
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return Columns(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)


class Predictors:
    """A matrix with its non-zero values sorted. It never changes, so threads may share it."""

    def __init__(self, values: np.ndarray | sparse.csc_array) -> None:
        self.height, self.width = values.shape
        self.columns = starts, rows, data = compress(values)
        self.row_sizes = np.bincount(rows, minlength=self.height)
        self.all_missing = np.bincount(rows[np.isnan(data)], minlength=self.height) == self.width
        self.incomplete = np.zeros(self.width, bool)
        self.incomplete[
            np.searchsorted(starts, np.flatnonzero(~np.isfinite(data)), "right") - 1
        ] = 1
        self.run_starts, self.entries = presort(starts, rows, data)


class Training:
    """Some rows of the predictors, with their classes and weights, and room to grow trees."""

    def __init__(
        self,
        x: Predictors,
        rows: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray,
        parms: Mapping[str, Any] | None,
        control: RpartControl,
    ) -> None:
        if len(rows) == 0:
            raise InputError("No row has both a class and a predictor.")
        self.x, self.totals = x, class_totals(labels, weights)
        if len(self.totals) < 2 and len(rows) > 1:
            raise InputError("Only the first class occurs; a tree needs at least two.")
        with np.errstate(invalid="ignore"):  # as in R, no weight at all gives a root of NaN
            self.parms = resolve_parms(parms, self.totals)
            split_factors, risk_factors = class_factors(self.parms, labels, weights)
        information = self.parms.split == "information"
        self.classes = Classes(split_factors, risk_factors, self.parms.loss, information)
        self.cases = Cases(
            rows.astype(np.uint32),
            labels.astype(np.uint32),
            weights,
            split_factors[labels] * weights,
            np.ones(len(rows), np.int32),
            np.empty(len(rows), np.uint32),
        )
        self.limits = _limits(control, x.width)
        size = int(x.row_sizes[rows].sum())
        self._orders = _orders(x, self.cases, size)
        self._screen = _screen(x, self.cases, self.limits, size)
        self._search = _search(x.width, len(self.totals))

    def root_risk(self) -> float:
        """The risk of predicting one class for every case."""
        return float(self._seedling(np.arange(len(self.cases.rows)), 1).nodes["risk"][0])

    def grow(self, alpha: float, members: np.ndarray | None = None) -> Tree:
        """Grow a tree on these cases, by default all. Each split must gain more than `alpha`."""
        cases, x = self.cases, self.x
        members = np.arange(len(cases.rows)) if members is None else members
        rows = cases.rows[members]
        by_row = np.append(members[np.argsort(rows, stable=True)], 0).astype(np.uint32)
        firsts = np.zeros(x.height + 1, np.uint32)
        firsts[1:] = np.bincount(rows, minlength=x.height).cumsum()
        largest, room = self._search.largest[0], 2 * len(members) // self.limits.minbucket + 2
        while True:
            cases.where[:], cases.where[members], self._search.largest[0] = 0, 1, largest
            start_runs(self._screen, x.run_starts, x.entries, firsts, by_row)
            tree = self._seedling(members, room)
            scratch = self._orders, self._screen, self._search
            nodes, splits = grow(x.columns, cases, self.classes, self.limits, *scratch, tree, alpha)
            if nodes:
                return Tree(tree.nodes[:nodes], tree.class_weights[:nodes], tree.splits[:splits])
            room *= 2  # a midpoint that rounds to the value below it can leave a child empty

    def _seedling(self, members: np.ndarray, room: int) -> Tree:
        """Room for so many nodes, with the root weighed."""
        tree = Tree(
            np.empty(room, layout.NODE),
            np.empty((room, len(self.totals))),
            np.empty(
                (room // 2 + 1) * (self.limits.primaries + self.limits.surrogates), layout.SPLIT
            ),
        )
        root, totals = tree.nodes[0], tree.class_weights[0]
        weigh_node(self.cases, self.classes, members.astype(np.uint32), root, totals)
        return tree


def can_screen(cases: Cases) -> bool:
    """Whether the screen's bounds hold: no case may be lost in the rounding of their sum."""
    rounding = 4 * ROUNDING * (len(cases.rows) + int(cases.labels.max()))
    return all(
        1 / _SQUARABLE < rounding * values.sum() < values.min() < _SQUARABLE
        for values in (cases.weights, cases.masses)
    )


def _limits(control: RpartControl, width: int) -> Limits:
    never_full = width + 2
    return Limits(
        minsplit=int(control.minsplit),
        minbucket=max(1, int(control.minbucket)),
        maxdepth=int(control.maxdepth),
        primaries=min(int(control.maxcompete) + 1, never_full),
        surrogates=min(max(0, int(control.maxsurrogate)), never_full),
        usesurrogate=int(control.usesurrogate),
        surrogatestyle=int(control.surrogatestyle),
    )


def _orders(x: Predictors, cases: Cases, size: int) -> Orders:
    count = len(cases.rows)
    slots = min(x.width, 1 + max(2 * size, _SORTED_VALUES) // count)
    return Orders(
        held=np.full(slots, layout.NOWHERE),
        cases=np.empty((slots, count), np.uint32),
        values=np.empty((slots, count)),
        places=np.empty((slots, count), np.uint32),
        by_row=np.zeros(x.height),
        pending=np.empty((PENDING_STRETCHES, 2), np.int64),
        node_cases=np.empty(count + 1, np.uint32),
        node_values=np.empty(count + 1),
        any_order=are_whole(cases.weights) and are_whole(cases.masses),
        small_node=count // SMALL_NODE_RATIO,
    )


def _screen(x: Predictors, cases: Cases, limits: Limits, size: int) -> Screen:
    lists, count = 2 * (MAX_DEPTH + 1), len(cases.rows)
    shortest = min(limits.minbucket, FEWEST_ASIDE) if limits.surrogates else limits.minbucket
    unscreened = x.incomplete | (not can_screen(cases))
    most_runs = min(2 * x.width, size // shortest + 2 * int(unscreened.sum()))
    return Screen(
        entries=np.empty(size + 1, np.uint64),
        spill=np.empty(count + 1, np.uint64),
        runs=np.empty((lists, most_runs), layout.RUN),
        run_counts=np.zeros(lists, np.int64),
        unscreened=unscreened,
        pulls=np.empty(count),
        shortest=shortest,
        whole_weights=are_whole(cases.weights),
    )


def _search(width: int, classes: int) -> Search:
    return Search(
        found=np.empty(width, layout.SPLIT),
        bounds=np.empty(width),
        left=np.empty(classes),
        right=np.empty(classes),
        sides=np.empty(2),
        largest=np.zeros(1),
    )
