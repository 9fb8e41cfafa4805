"""Grow trees on any choice of a matrix's rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from parity.port.errors import InputError, UnsupportedError
from parity.port.rpart import layout
from parity.port.rpart.control import MAX_DEPTH, RpartControl
from parity.port.rpart.growth import grow, weigh_node
from parity.port.rpart.layout import Cases, Classes, Factors, Limits, Orders, Screen, Search, Tree
from parity.port.rpart.ordering import PENDING_STRETCHES
from parity.port.rpart.parms import (
    RpartParms,
    are_whole,
    class_factors,
    class_totals,
    resolve_parms,
)
from parity.port.rpart.predictors import Predictors
from parity.port.rpart.runs import start_runs
from parity.port.rpart.screen import ROUNDING
from parity.port.rpart.surrogates import FEWEST_ASIDE

SMALL_NODE_RATIO = 16
_SQUARABLE = 1e50  # so that the square of a product of two such numbers is far from overflow
_SORTED_VALUES = 2**15  # kept in sorted order even when the matrix has fewer
_FIRST_SIDES = 2**22  # cells of `Tree.sides` to begin with, however many levels there are
_SURROGATE_TALLIES = 4


class Training:
    """Some rows of the predictors, with their `y` and weights, and room to grow trees.

    `y` holds class codes as integers, or the responses of a regression as doubles. A regression
    has None for `parms` and `classes`.
    """

    def __init__(
        self,
        x: Predictors,
        rows: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        parms: Mapping[str, Any] | None,
        control: RpartControl,
    ) -> None:
        if len(rows) == 0:
            raise InputError("No row has both a value of y and a predictor.")
        self.x, self.y, self.totals = x, y, np.zeros(1)
        self.parms: RpartParms | None = None
        self.classes: Classes | None = None
        if y.dtype.kind != "f":
            self._weigh_classes(weights, parms)
        elif control.minbucket < 1:
            raise UnsupportedError(
                "A regression with minbucket below 1, as minsplit=1 gives, is not supported: "
                "R divides by zero. Use minbucket=1."
            )
        self._responses = None if self.classes else y
        self.cases = Cases(
            rows.astype(np.uint32),
            y.astype(np.uint32) if self.classes else np.empty(0, np.uint32),
            weights,
            self.classes.split_factors[y] * weights if self.classes else weights,
            np.ones(len(rows), np.int32),
            np.empty(len(rows), np.uint32),
        )
        self.limits = _limits(control, x.width)
        size, width = int(x.row_sizes[rows].sum()), len(self.totals)
        self._factors = _factors(x, self.cases, width, control) if len(x.factors) else None
        self._orders = _orders(x, self.cases, size, self.classes is not None)
        self._screen = _screen(x, self.cases, self._responses, self.limits, size)
        self._search = _search(x.width, width)

    def _weigh_classes(self, weights: np.ndarray, parms: Mapping[str, Any] | None) -> None:
        self.totals = class_totals(self.y, weights)
        if len(self.totals) < 2 and len(weights) > 1:
            raise InputError("Only the first class occurs; a tree needs at least two.")
        with np.errstate(invalid="ignore"):  # as in R, no weight at all gives a root of NaN
            self.parms = resolve_parms(parms, self.totals)
            split_factors, risk_factors = class_factors(self.parms, self.y, weights)
        information = self.parms.split == "information"
        self.classes = Classes(split_factors, risk_factors, self.parms.loss, information)

    def root_risk(self) -> float:
        """The risk of predicting one thing for every case."""
        return float(self._seedling(np.arange(len(self.cases.rows)), 1).nodes["risk"][0])

    def predictions(self, nodes: np.ndarray) -> np.ndarray:
        """Each node's class, or its mean."""
        return nodes["prediction" if self.classes else "mean"]

    def grow(self, alpha: float, members: np.ndarray | None = None, lean: bool = False) -> Tree:
        """Grow a tree on these cases, by default all. Each split must gain more than `alpha`.

        A `lean` tree has only the splits that can place a row of the matrix.
        """
        cases, x, factors, limits, screen = (
            self.cases,
            self.x,
            self._factors,
            self.limits,
            self._screen,
        )
        if lean:
            limits = limits._replace(primaries=1, lean=True)
            if not (factors or x.incomplete.any()):
                screen = screen._replace(shortest=limits.minbucket)
        members = np.arange(len(cases.rows)) if members is None else members
        rows = cases.rows[members]
        by_row = np.append(members[np.argsort(rows, stable=True)], 0).astype(np.uint32)
        firsts = np.zeros(x.height + 1, np.uint32)
        firsts[1:] = np.bincount(rows, minlength=x.height).cumsum()
        largest, room = self._search.largest[0], 2 * len(members) // limits.minbucket + 2
        room = min(room, 2 + _FIRST_SIDES // factors.sides.shape[1]) if factors else room
        while True:
            cases.where[:], cases.where[members], self._search.largest[0] = 0, 1, largest
            cases.members[: len(members)] = members
            if factors:
                factors.members[: len(members)], factors.summed[0] = members, 0
            start_runs(screen, x.run_starts, x.entries, firsts, by_row)
            tree = self._seedling(members, room)
            given = x.columns, cases, self.classes, self._responses, factors, limits
            nodes, splits = grow(*given, self._orders, screen, self._search, tree, float(alpha))
            if nodes:
                per_node = tree.nodes[:nodes], tree.class_weights[:nodes]
                return Tree(*per_node, tree.splits[:splits], tree.sides[:splits])
            room *= 2  # a midpoint that rounds to the value below it can leave a child empty

    def _seedling(self, members: np.ndarray, room: int) -> Tree:
        """Room for so many nodes, with the root weighed."""
        splits = (room // 2 + 1) * (self.limits.primaries + self.limits.surrogates)
        tree = Tree(
            np.empty(room, layout.NODE),
            np.empty((room, len(self.totals))),
            np.empty(splits, layout.SPLIT),
            np.empty((splits, self._factors.sides.shape[1] if self._factors else 0), np.int8),
        )
        root, totals = tree.nodes[0], tree.class_weights[0]
        weigh_node(
            self.cases, self.classes, self._responses, members.astype(np.uint32), root, totals
        )
        return tree


def can_screen(cases: Cases, responses: np.ndarray | None) -> bool:
    """Whether the screen's bounds hold: no case may be lost in the rounding of their sum."""
    rounding = 4 * ROUNDING * (len(cases.rows) + int(cases.labels.max(initial=0)))
    sizes = np.abs(0 if responses is None else responses)
    return not np.any((sizes > 0) & (sizes < 1 / _SQUARABLE)) and all(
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
        lean=False,
    )


def _factors(x: Predictors, cases: Cases, width: int, control: RpartControl) -> Factors:
    masses = cases.masses[cases.weights > 0]
    if not np.all((masses > 1 / _SQUARABLE) & (masses < _SQUARABLE)):
        raise UnsupportedError(
            "With a factor in x, a prior of 0 is not supported, nor are weights beyond "
            f"{1 / _SQUARABLE:g} to {_SQUARABLE:g}."
        )
    sizes, slots = x.level_counts[x.factors], np.full(x.width, layout.NOWHERE)
    slots[x.factors], most = np.arange(len(sizes)), int(sizes.max())
    return Factors(
        slots=slots,
        sizes=sizes,
        occurring=x.occurring,
        incomplete=x.incomplete[x.factors],
        codes=x.codes.take(cases.rows, axis=1),
        members=np.empty(len(cases.rows), np.uint32),
        tallies=np.empty((most + 1, max(width + 2, _SURROGATE_TALLIES))),
        sums=np.empty((2, width + 1)),
        summed=np.zeros(1, np.int64),
        levels=np.empty(most, np.uint32),
        keys=np.empty(most),
        sides=np.empty((len(sizes), most), np.int8),
        minbucket=int(control.minbucket),
    )


def _orders(x: Predictors, cases: Cases, size: int, classifies: bool) -> Orders:
    count = len(cases.rows)
    slots = min(x.width, 1 + len(x.factors) + max(2 * size, _SORTED_VALUES) // count)
    exact = classifies and are_whole(cases.weights) and are_whole(cases.masses)
    return Orders(
        held=np.full(slots, layout.NOWHERE),
        cases=np.empty((slots, count), np.uint32),
        values=np.empty((slots, count)),
        places=np.empty((slots, count), np.uint32),
        by_row=np.zeros(x.height),
        pending=np.empty((PENDING_STRETCHES, 2), np.int64),
        node_cases=np.empty(count + 1, np.uint32),
        node_values=np.empty(count + 1),
        any_order=exact,
        small_node=count // SMALL_NODE_RATIO,
    )


def _screen(
    x: Predictors, cases: Cases, responses: np.ndarray | None, limits: Limits, size: int
) -> Screen:
    lists, count = 2 * (MAX_DEPTH + 1), len(cases.rows)
    shortest = min(limits.minbucket, FEWEST_ASIDE) if limits.surrogates else limits.minbucket
    unscreened = np.full(x.width, not can_screen(cases, responses))
    unscreened[x.factors] = True
    most_runs = min(2 * x.width, size // shortest + 2 * int(unscreened.sum()))
    return Screen(
        entries=np.empty(size + 1, np.uint64),
        spill=np.empty(count + 1, np.uint64),
        runs=np.empty((lists, most_runs), layout.RUN),
        run_counts=np.zeros(lists, np.int64),
        unscreened=unscreened,
        incomplete=x.incomplete,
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
