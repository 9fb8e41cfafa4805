"""A random forest, as a model file keeps it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from parity.models.parts import Matrix, Outcome, Part, require, require_array, require_finite

if TYPE_CHECKING:
    from parity.port import random_forest
    from parity.port.base import RandomStream

_NO_CLASS = -1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Forest(Part):
    """All trees end to end, each numbered breadth first; tree `k` begins at ``starts[k]``.

    By node: its column `variable` (-1 in a leaf), its `cut`, its `target` (the left child, or a
    leaf's class, which may be -1) and, in a regression, its `value`. By class: R's `cutoff`.
    By column: R's `ncat`.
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
        require_array(self.target, "targets", np.int32, None)
        require_finite(self.cutoff, "cutoff", classes)
        require_finite(self.value, "values", None)
        require(self._trees.variable.max() < width, "variables")

    def predict(self, x: Matrix, stream: "RandomStream | None" = None) -> Outcome:
        """R draws among classes that tie. Without a `stream` to draw from, the first wins."""
        if not len(self.cutoff):
            return Outcome(np.zeros(x.shape[0], np.int64), self._trees.means(x)[:, None])
        votes = self.votes(x)
        choice = (votes / (len(self.starts) - 1) / self.cutoff).argmax(axis=1)
        if stream is not None:
            choice = self._drawn(votes, choice, stream)
        return Outcome(choice, votes / votes.sum(axis=1, keepdims=True))

    def votes(self, x: Matrix) -> np.ndarray:
        """A leaf with no class casts none. R would give its vote to the row before."""
        return self._trees.ballot(x).votes[:, : len(self.cutoff)]

    def _drawn(self, votes: np.ndarray, firsts: np.ndarray, stream: "RandomStream") -> np.ndarray:
        from parity.port.random_forest.voting import TIED, decide, new_ballot

        ballot = new_ballot(len(votes), self.cutoff)
        ballot.votes[:], ballot.voters[:] = votes, len(self.starts) - 1
        ballot.choice[:], ballot.draws[:] = firsts, TIED  # so every row is decided afresh
        decide(ballot, stream.hidden_state())
        return ballot.choice.astype(np.int64)

    @cached_property
    def _trees(self) -> "random_forest.Forest":
        from parity.port.random_forest import Forest

        is_blank = (self.target == _NO_CLASS) & bool(len(self.cutoff))
        cutoff = np.append(self.cutoff, np.ones(int(is_blank.any())))
        return Forest(
            starts=self.starts,
            variable=self.variable,
            cut=self.cut,
            target=np.where(is_blank, len(self.cutoff), self.target),
            cutoff=cutoff,
            class_weights=np.ones(len(cutoff)),
            ncat=self.ncat,
            value=self.value,
        )
