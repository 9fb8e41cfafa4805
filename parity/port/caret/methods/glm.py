"""caret's method "glm", for two classes."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.random import RandomState, RandomStream
from parity.port.caret.methods.method import Candidate, Grid, Holdout, Method, Tuned
from parity.port.errors import InputError
from parity.port.stats import GlmFit, glm
from parity.port.stats.design import NewLevelError, with_factors


class GlmMethod(Method):
    """Logistic regression, which has nothing to tune."""

    name = "glm"
    label = "Generalized Linear Model"
    model_type = GlmFit
    supported_options = ("family", "control", "epsilon", "maxit")
    takes_factors = True

    @staticmethod
    def typed(x: Any) -> Any:
        return with_factors(x, text=False)

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout:
        try:
            return super().holdout(train, test, grid, streams, probabilities)
        except NewLevelError as error:
            if probabilities:  # caret goes on without classes, but stops without probabilities
                raise
            warnings.warn(f"As in R, a resample is left out: {error}", stacklevel=2)
            return Holdout(np.full((1, len(test)), -1))

    def final_model(self, best: Candidate, stream: RandomStream) -> GlmFit:
        if len(self.levels) > 2:
            raise InputError("Method 'glm' needs two classes; for more, use 'glmnet'.")
        return glm(self.x, self.y, n_jobs=1, **{"family": "binomial", **self.options})

    @staticmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        second = tuned.model.predict(x, "response")
        if probabilities:
            return pd.DataFrame(dict(zip(tuned.levels, (1 - second, second), strict=True)))
        return pd.Categorical.from_codes(np.where(second.isna(), -1, second >= 0.5), tuned.levels)

    @staticmethod
    def importance(tuned: Tuned) -> pd.DataFrame:
        """The size of each coefficient's z value."""
        return tuned.model.coef_table()["z value"].iloc[1:].abs().to_frame("Overall")
