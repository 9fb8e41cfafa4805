"""caret's method "svmLinear2", which is e1071's svm with a linear kernel."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from parity.port.base.extended import NA_REAL
from parity.port.base.matrix import dense
from parity.port.base.random import RandomState, RandomStream, runif
from parity.port.caret.methods.method import Candidate, Grid, Holdout, Method, Tuned
from parity.port.e1071 import SvmFit, svm


class LinearSvmMethod(Method):
    """One machine for each resample and cost."""

    name = "svmLinear2"
    label = "Support Vector Machines with Linear Kernel"
    parameters = ("cost",)
    model_type = SvmFit
    supported_options = (
        "scale",
        "class_weights",
        "tolerance",
        "shrinking",
        "probability",
        "fitted",
    )

    def with_probabilities(self) -> Self:
        return type(self)(self.x, self.y, {"probability": True, **self.options})

    def grid(self, length: int, stream: RandomStream) -> Grid:
        return {"cost": np.ldexp(0.25, np.arange(length))}

    def random_grid(self, length: int, stream: RandomStream) -> Grid:
        powers = runif(length, -5, 10, random_state=stream)
        return {"cost": np.array([math.pow(2, power) for power in powers])}

    def complexity(self, grid: Grid) -> Sequence[np.ndarray]:
        return [grid["cost"]]

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout:
        lean = type(self)(self.x, self.y, {**self.options, "fitted": False})
        return Method.holdout(lean, train, test, grid, streams, probabilities)

    def final_model(self, best: Candidate, stream: RandomStream) -> SvmFit:
        x = replace(self.x, values=dense(self.x.values))  # as caret does, and so svm() scales it
        tuning = {"kernel": "linear", "cost": best["cost"]}
        return svm(x, self.y, **tuning, **self.options, random_state=stream, n_jobs=1)

    @staticmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        if isinstance(x, pd.DataFrame):  # caret makes a matrix of it, as in training
            x = x.astype(dict.fromkeys(x.select_dtypes("bool"), float))
        predicted = tuned.model.predict(x, probability=probabilities, n_jobs=1)
        if not probabilities:
            return predicted
        # A class that a resample lacks has no probability.
        return predicted.probabilities.reindex(columns=list(tuned.levels), fill_value=NA_REAL)
