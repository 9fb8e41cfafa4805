"""caret's method "rf"."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_mean
from parity.port.base.random import RandomState, RandomStream
from parity.port.base.summary import evenly_spaced
from parity.port.caret.methods.method import Grid, Method
from parity.port.errors import UnsupportedError
from parity.port.random_forest import RandomForestFit, importance, random_forest
from parity.port.random_forest.resampling import holdout_classes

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

    def grid(self, length: int, stream: RandomStream) -> Grid:
        return {"mtry": mtry_grid(self.x.shape[1], length)}

    def complexity(self, grid: Grid) -> np.ndarray:
        return grid["mtry"]

    def fits_per_resample(self, grid: Grid) -> int:
        return len(grid["mtry"])

    def holdout_classes(
        self, train: np.ndarray, test: np.ndarray, grid: Grid, streams: Sequence[RandomStream]
    ) -> np.ndarray:
        mtrys = grid["mtry"].tolist()
        return holdout_classes(self.x, self.y, train, test, mtrys, streams, **self.options)

    def final_model(self, best: Mapping[str, float], stream: RandomStream) -> RandomForestFit:
        return random_forest(self.x, self.y, mtry=best["mtry"], random_state=stream, **self.options)

    @staticmethod
    def predict(
        model: RandomForestFit, x: Any, probabilities: bool, random_state: RandomState
    ) -> Any:
        return model.predict(x, "prob" if probabilities else "response", random_state=random_state)

    @staticmethod
    def importance(model: RandomForestFit) -> pd.DataFrame:
        """The decrease in accuracy for each class if it was measured, or else in impurity."""
        table = importance(model)
        if model.importance_sd is None:
            return table.set_axis(["Overall"], axis=1)
        if len(table) == 1:  # varImp.randomForest takes the classes for the variables
            raise UnsupportedError("var_imp with importance=True needs at least two variables.")
        table = table.iloc[:, : len(model.classes)]
        if len(model.classes) > 2:
            return table
        shared = [extended_mean(pair) for pair in table.to_numpy()]
        return pd.DataFrame(dict.fromkeys(model.classes, shared), table.index)


def mtry_grid(columns: int, length: int) -> np.ndarray:
    """caret's candidates for mtry. Rounding can leave the last at one below `columns`."""
    if length == 1:
        return np.array([float(math.isqrt(columns))])
    if columns <= length or columns < _GEOMETRIC_FROM:
        return np.unique(np.floor(evenly_spaced(2, columns, min(length, columns))))
    return np.floor([math.pow(2, power) for power in evenly_spaced(1, math.log2(columns), length)])
