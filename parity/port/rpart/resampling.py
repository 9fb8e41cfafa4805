"""Many trees on one matrix, as caret's ``train`` needs them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.errors import InputError
from parity.port.rpart.control import RpartControl, resolve_control
from parity.port.rpart.descent import after_pruning, predicted_nodes
from parity.port.rpart.fit import RpartFit, require_last_level
from parity.port.rpart.frames import cut_between_levels, node_probabilities
from parity.port.rpart.model import Problem


class TreeGrower:
    """Sorts a matrix once and grows trees on its rows. It takes no draws; threads may share it.

    The options are those of `rpart`, except that `cp` and `xval` are replaced for each tree.
    """

    def __init__(
        self,
        x: NamedMatrix,
        y: pd.Categorical | np.ndarray,
        *,
        weights: Any = None,
        parms: Mapping[str, Any] | None = None,
        control: RpartControl | Mapping[str, Any] | None = None,
        **controls: Any,
    ) -> None:
        self._control = replace(resolve_control(control, controls), cp=0, xval=0)
        self._given = x, y, weights, None, parms
        self._prepared: Problem | None = None
        self._full_tree: RpartFit | None = None
        self._lock = RLock()

    @property
    def _problem(self) -> Problem:
        with self._lock:
            if self._prepared is None:
                self._prepared = Problem(*self._given)
            return self._prepared

    def full_tree(self) -> RpartFit:
        """The tree of all the rows at ``cp=0``, with competitors and surrogates."""
        with self._lock:
            if self._full_tree is None:
                self._full_tree = self._problem.fit(self._control)
            return self._full_tree

    def holdout(
        self,
        train_rows: np.ndarray,
        test_rows: np.ndarray,
        cps: Sequence[float] | np.ndarray,
        probabilities: bool = False,
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """For each of `cps`, the class codes or means of `test_rows`, and their probabilities.

        One tree is grown on `train_rows`, in their order and with their repeats, at the least cp.
        It is scored as it is for that cp, and pruned for each larger one.
        """
        test_rows, cps = self._rows(test_rows), np.array(cps, dtype=np.float64, ndmin=1)
        training = self._problem.training(self._rows(train_rows), self._control)
        x, risk = training.x, training.root_risk()
        tree = training.grow(float(cps.min()) * risk, lean=True)
        cuts, ordered = tree.splits["cut"], x.ordered[tree.splits["column"]]
        cuts[ordered] = cut_between_levels(cuts[ordered])
        stops = predicted_nodes(x.values, test_rows, tree, training.limits.usesurrogate)
        complexity = tree.nodes["complexity"] * (1 / risk if risk else np.nan)
        limits = np.where(cps > cps.min(), cps, -np.inf)
        stops = after_pruning(tree.nodes, complexity, limits)[:, stops]
        predictions = training.predictions(tree.nodes)[stops]
        if not probabilities or training.parms is None:
            return predictions, None
        require_last_level(training.parms, self._problem.levels)
        return predictions, node_probabilities(tree, training)[stops]

    def _rows(self, rows: np.ndarray) -> np.ndarray:
        positions, height = np.array(rows, dtype=np.int64, ndmin=1), self._problem.x.height
        if positions.ndim > 1 or np.any((positions < 0) | (positions >= height)):
            raise InputError(f"A resample must list positions from 0 to {height - 1}.")
        return positions
