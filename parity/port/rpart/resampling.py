"""Many trees on one matrix, as caret's ``train`` needs them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.errors import InputError
from parity.port.rpart.control import RpartControl, resolve_control
from parity.port.rpart.descent import after_pruning, predicted_nodes
from parity.port.rpart.fit import RpartFit
from parity.port.rpart.model import Problem


class TreeGrower:
    """Sorts a matrix once and grows trees on its rows. It takes no draws; threads may share it.

    The options are those of `rpart`, except that `cp` and `xval` are replaced for each tree.
    """

    def __init__(
        self,
        x: NamedMatrix,
        y: pd.Categorical,
        *,
        weights: Any = None,
        parms: Mapping[str, Any] | None = None,
        control: RpartControl | Mapping[str, Any] | None = None,
        **controls: Any,
    ) -> None:
        self._control = replace(resolve_control(control, controls), cp=0, xval=0)
        self._problem = Problem(x, y, weights, None, parms)
        self._full_tree: RpartFit | None = None
        self._lock = Lock()
        # Competitors never change a prediction, and surrogates do only where values are missing.
        surrogates = self._control.maxsurrogate if self._problem.x.incomplete.any() else 0
        self._lean_control = replace(self._control, maxcompete=0, maxsurrogate=surrogates)

    def full_tree(self) -> RpartFit:
        """The tree of all the rows at ``cp=0``, with competitors and surrogates."""
        with self._lock:
            if self._full_tree is None:
                self._full_tree = self._problem.fit(self._control)
            return self._full_tree

    def holdout_classes(
        self, train_rows: np.ndarray, test_rows: np.ndarray, cps: Sequence[float] | np.ndarray
    ) -> np.ndarray:
        """The class codes of `test_rows`, with one row of them for each of `cps`.

        One tree is grown on `train_rows`, in their order and with their repeats, at the least cp.
        It is scored as it is for that cp, and pruned for each larger one.
        """
        test_rows, cps = self._rows(test_rows), np.array(cps, dtype=np.float64, ndmin=1)
        training = self._problem.training(self._rows(train_rows), self._lean_control)
        risk = training.root_risk()
        nodes, _, splits = training.grow(float(cps.min()) * risk)
        use = training.limits.usesurrogate
        stops = predicted_nodes(training.x.columns, test_rows, nodes, splits, use)
        complexity = nodes["complexity"] * (1 / risk if risk else np.nan)
        standing = after_pruning(nodes, complexity, np.where(cps > cps.min(), cps, -np.inf))
        return nodes["prediction"][standing][:, stops]

    def _rows(self, rows: np.ndarray) -> np.ndarray:
        positions, height = np.array(rows, dtype=np.int64, ndmin=1), self._problem.x.height
        if positions.ndim > 1 or np.any((positions < 0) | (positions >= height)):
            raise InputError(f"A resample must list positions from 0 to {height - 1}.")
        return positions
