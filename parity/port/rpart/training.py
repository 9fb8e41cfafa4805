"""Grow trees on any choice of a matrix's rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from parity.port.errors import InputError, UnsupportedError
from parity.port.rpart import layout, workspace
from parity.port.rpart.control import RpartControl
from parity.port.rpart.growth import grow, weigh_node
from parity.port.rpart.layout import Cases, Classes, Factors, Limits, Screen, Tree
from parity.port.rpart.parms import (
    RpartParms,
    class_factors,
    class_totals,
    resolve_parms,
)
from parity.port.rpart.predictors import Predictors
from parity.port.rpart.runs import start_runs
from parity.port.rpart.surrogates import FEWEST_ASIDE

_FIRST_SIDES = 2**22  # cells of `Tree.sides` to begin with, however many levels there are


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
        if control.minbucket <= -1:
            raise UnsupportedError(
                "A negative minbucket, as a negative minsplit gives, is not supported: it can "
                "crash R. Use minbucket=1."
            )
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
        self.limits, width = workspace.new_limits(control, x.width), len(self.totals)
        self._size = int(x.row_sizes[rows].sum())
        self._screened = workspace.can_screen(self.cases, self._responses)
        self._orders = workspace.new_orders(x, self.cases, self._responses, self._size)
        self._search = workspace.new_search(x.width, width)
        self._factors: Factors | None = None
        if len(x.factors):
            screened = self._screened and not (self.classes and self.classes.information)
            self._factors = workspace.new_factors(x, self.cases, width, screened, control)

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
        return nodes["prediction" if self.classes else "average"]

    def grow(self, alpha: float, members: np.ndarray | None = None, lean: bool = False) -> Tree:
        """Grow a tree on these cases, by default all. Each split must gain more than `alpha`.

        A `lean` tree has only the splits that can place a row of the matrix.
        """
        cases, x, factors = self.cases, self.x, self._factors
        limits = self.limits._replace(primaries=1, lean=True) if lean else self.limits
        screen = self._screen(limits)
        members = np.arange(len(cases.rows)) if members is None else members
        rows = cases.rows[members]
        by_row = np.append(members[np.argsort(rows, stable=True)], 0).astype(np.uint32)
        firsts = np.zeros(x.height + 1, np.uint32)
        firsts[1:] = np.bincount(rows, minlength=x.height).cumsum()
        largest, room = self._search.largest[0], 2 * len(members) // limits.minbucket + 2
        room = min(room, 2 + _FIRST_SIDES // factors.sides.shape[1]) if factors else room
        while True:
            cases.where[:], cases.where[members], self._search.largest[0] = 0, 1, largest
            if factors:
                factors.members[: len(members)], factors.summed[0] = members, 0
            start_runs(screen, x.run_starts, x.entries, firsts, by_row)
            tree = self._seedling(members, room)
            given = x.columns, cases, self.classes, self._responses, factors, limits
            nodes, splits = grow(*given, self._orders, screen, self._search, tree, float(alpha))
            if np.isnan(tree.nodes["risk"][1:nodes]).any():
                raise UnsupportedError(
                    "A cut between two adjacent doubles leaves only rows of weight 0 on one side, "
                    "and R's complexities are then NaN. Drop those rows, or round x."
                )
            if nodes:
                per_node = tree.nodes[:nodes], tree.class_weights[:nodes]
                return Tree(*per_node, tree.splits[:splits], tree.sides[:splits])
            room *= 2  # a midpoint that rounds to the value below it can leave a child empty

    def _screen(self, limits: Limits) -> Screen:
        may_strand = self._factors or self.x.incomplete.any()
        imitates = limits.surrogates and (may_strand or not limits.lean)
        fewest = min(limits.minbucket, FEWEST_ASIDE) if imitates else limits.minbucket
        return workspace.new_screen(self.x, self.cases, self._screened, fewest, self._size)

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
