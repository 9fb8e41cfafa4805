"""caret's method "rpart"."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.base.names import make_names
from parity.port.base.random import RandomState, RandomStream
from parity.port.base.summary import evenly_spaced
from parity.port.caret.methods.method import (
    Candidate,
    Grid,
    Holdout,
    Method,
    Outcome,
    Tuned,
)
from parity.port.errors import InputError
from parity.port.rpart import RpartFit, prune
from parity.port.rpart.frames import are_surrogates, sums_by_name
from parity.port.rpart.resampling import TreeGrower


class TreeMethod(Method):
    """One tree for each resample, pruned to score every value of cp."""

    name = "rpart"
    label = "CART"
    parameters = ("cp",)
    model_type = RpartFit
    # R's train() accepts minsplit and the like outside `control`, but they have no effect.
    supported_options = ("control", "parms")
    takes_factors = regresses = True

    def __init__(self, x: NamedMatrix, y: Outcome, options: Mapping[str, Any]) -> None:
        super().__init__(x, y, options)
        self._grower = TreeGrower(x, y, **options)

    def _default_cps(self, stream: RandomStream) -> np.ndarray:
        # R grows this tree with the default options, whatever the others are grown with.
        tree = (TreeGrower(self.x, self.y) if self.options else self._grower).full_tree()
        stream.positions(len(tree.y))  # the groups of its cross-validation, which caret never reads
        return tree.cptable["CP"].to_numpy()

    def grid(self, length: int, stream: RandomStream) -> Grid:
        cps = self._default_cps(stream)
        enough = len(cps) >= length
        return {"cp": cps[:length] if enough else evenly_spaced(cps.min(), cps.max(), length)}

    def random_grid(self, length: int, stream: RandomStream) -> Grid:
        cps = self._default_cps(stream)
        return {"cp": cps[stream.positions(len(cps), length, replace=True)]}

    def complexity(self, grid: Grid) -> Sequence[np.ndarray]:
        return [-grid["cp"]]

    def fits(self, grid: Grid) -> list[np.ndarray]:
        return [np.arange(len(grid["cp"]))]

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout:
        return Holdout(*self._grower.holdout(train, test, grid["cp"], probabilities))

    def final_model(self, best: Candidate, stream: RandomStream) -> RpartFit:
        return prune(self._grower.full_tree(), best["cp"])

    @staticmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        plain = "class" if tuned.model.method == "class" else "vector"
        return tuned.model.predict(x, type="prob" if probabilities else plain)

    @staticmethod
    def importance(tuned: Tuned) -> pd.DataFrame:
        """Unlike rpart's own importance, this credits competitors and not surrogates."""
        model = tuned.model
        if not _ever_split(model):
            raise InputError("The tree has no split, so no variable has an importance.")
        gains = model.splits["improve"][~are_surrogates(model.frame)]
        totals = sums_by_name(gains.index, gains.to_numpy())
        # varImp.rpart takes the unused names from the formula, where odd ones are in backticks.
        unused = {term: 0.0 for term in _terms(model.columns) if term not in totals}
        return pd.DataFrame({"Overall": pd.Series(totals | unused, dtype=float)})


def _ever_split(model: RpartFit) -> bool:
    """A root that was never split has the complexity cp, up to rounding; a pruned one has more."""
    complexity, cp = model.frame["complexity"].iloc[0], model.control.cp
    return len(model.frame) > 1 or (complexity > cp and not math.isclose(complexity, cp))


def _terms(names: Sequence[str]) -> list[str]:
    return [
        name if name == valid else "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
        for name, valid in zip(names, make_names(names), strict=True)
    ]
