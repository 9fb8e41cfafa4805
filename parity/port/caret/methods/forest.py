"""caret's method "rf"."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_mean
from parity.port.base.random import RandomState, RandomStream
from parity.port.base.summary import evenly_spaced
from parity.port.caret.methods.method import Candidate, Grid, Holdout, Method, Tuned
from parity.port.caret.metrics import agreement
from parity.port.errors import UnsupportedError
from parity.port.random_forest import RandomForestFit, importance, random_forest
from parity.port.random_forest.options import mtry_of
from parity.port.random_forest.resampling import holdout

_GEOMETRIC_FROM = 500


class ForestMethod(Method):
    """One forest for each resample and value of mtry."""

    name = "rf"
    label = "Random Forest"
    parameters = ("mtry",)
    model_type = RandomForestFit
    supported_options = (
        *("ntree", "replace", "classwt", "cutoff", "sampsize", "nodesize", "maxnodes"),
        "importance",
    )
    takes_factors = regresses = True

    def grid(self, length: int, stream: RandomStream) -> Grid:
        return {"mtry": mtry_grid(self.x.shape[1], length, not self.levels)}

    def random_grid(self, length: int, stream: RandomStream) -> Grid:
        return {"mtry": stream.positions(self.x.shape[1], length, replace=True) + 1.0}

    def complexity(self, grid: Grid) -> Sequence[np.ndarray]:
        return [grid["mtry"]]

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout:
        mtrys = grid["mtry"].tolist()
        predictions, shares = holdout(self.x, self.y, train, test, mtrys, streams, **self.options)
        return Holdout(predictions, shares if probabilities else None)

    def out_of_bag(self, candidate: Candidate, stream: RandomStream) -> dict[str, float]:
        forest = self.final_model(candidate, stream)
        if forest.mse is not None and forest.rsq is not None:
            return {"RMSE": math.sqrt(forest.mse[-1]), "Rsquared": forest.rsq[-1]}
        counts = forest.confusion.to_numpy()[:, :-1]
        _, kappa = agreement(np.trace(counts), counts.sum(1), counts.sum(0))
        return {"Accuracy": 1 - forest.err_rate.iloc[-1, 0], "Kappa": kappa}

    def final_model(self, best: Candidate, stream: RandomStream) -> RandomForestFit:
        return random_forest(self.x, self.y, mtry=best["mtry"], random_state=stream, **self.options)

    @staticmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        kind = "prob" if probabilities else "response"
        return tuned.model.predict(x, kind, random_state=random_state)

    @staticmethod
    def importance(tuned: Tuned) -> pd.DataFrame:
        """What shuffling costs, by class if there are any, or else the decrease in impurity."""
        model = tuned.model
        table = importance(model)
        if model.importance_sd is None or not model.classes:
            return table.iloc[:, :1].set_axis(["Overall"], axis=1)
        if len(table) == 1:  # varImp.randomForest takes the classes for the variables
            raise UnsupportedError("var_imp with importance=True needs at least two variables.")
        table = table.iloc[:, : len(model.classes)]
        if len(model.classes) > 2:
            return table
        shared = [extended_mean(pair) for pair in table.to_numpy()]
        return pd.DataFrame(dict.fromkeys(model.classes, shared), table.index)


def mtry_grid(columns: int, length: int, is_regression: bool = False) -> np.ndarray:
    """caret's candidates for mtry. Rounding can leave the last at one below `columns`."""
    if length == 1:
        return np.array([float(mtry_of(None, columns, is_regression))])
    if columns <= length or columns < _GEOMETRIC_FROM:
        return np.unique(np.floor(evenly_spaced(2, columns, min(length, columns))))
    return np.floor([math.pow(2, power) for power in evenly_spaced(1, math.log2(columns), length)])
