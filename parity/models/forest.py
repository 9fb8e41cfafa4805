"""A random forest, as a model file keeps it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from parity.models.parts import Matrix, Outcome, Part, require, require_array, require_finite

if TYPE_CHECKING:
    from parity.port import random_forest


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Forest(Part):
    """All trees end to end, each numbered breadth first; tree `k` begins at ``starts[k]``.

    By node: its column `variable` (-1 in a leaf), its `cut`, its `target` (the left child, or a
    leaf's class) and, in a regression, its `value`. By class: R's `cutoff`. By column: R's `ncat`.
    """

    kind: Literal["forest"] = "forest"
    starts: np.ndarray
    variable: np.ndarray
    cut: np.ndarray
    target: np.ndarray
    value: np.ndarray
    cutoff: np.ndarray
    ncat: np.ndarray

    @classmethod
    def of(cls, fit: "random_forest.RandomForestFit") -> "Forest":
        trees = fit.kept_forest()
        return cls(
            starts=trees.starts,
            variable=trees.variable,
            cut=trees.cut,
            target=trees.target,
            value=trees.value,
            cutoff=trees.cutoff,
            ncat=trees.ncat.astype(np.int8)
            if len(trees.ncat)
            else np.ones(len(fit.importance), np.int8),
        )

    def check(self, width: int, classes: int) -> None:
        require_array(self.ncat, "ncat", np.int8, width)
        require_finite(self.cutoff, "cutoff", classes)
        require_finite(self.value, "values", None)
        require(self._trees.variable.max() < width, "variables")

    def predict(self, x: Matrix) -> Outcome:
        """R draws among classes that tie. Here the first wins, whatever else is predicted."""
        if not len(self.cutoff):
            return Outcome(np.zeros(x.shape[0], np.int64), self._trees.means(x)[:, None])
        shares = self._trees.ballot(x).votes / (len(self.starts) - 1)
        return Outcome((shares / self.cutoff).argmax(axis=1), shares)

    @cached_property
    def _trees(self) -> "random_forest.Forest":
        from parity.port.random_forest import Forest

        return Forest(
            starts=self.starts,
            variable=self.variable,
            cut=self.cut,
            target=self.target,
            cutoff=self.cutoff,
            class_weights=np.ones(len(self.cutoff)),
            ncat=self.ncat,
            value=self.value,
        )
