"""caret's method "glmnet"."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import NA_REAL
from parity.port.base.matrix import column_names
from parity.port.base.random import RandomState, RandomStream
from parity.port.base.summary import evenly_spaced
from parity.port.caret.methods.method import (
    Candidate,
    Grid,
    Holdout,
    Method,
    PredictionError,
    Tuned,
)
from parity.port.errors import InputError, UnsupportedError
from parity.port.glmnet import GlmnetFit
from parity.port.glmnet.coefficients import likeliest, response
from parity.port.glmnet.fit import fitted
from parity.port.glmnet.options import Data, Options, checked_data, checked_options
from parity.port.glmnet.path import fit_path

_NO_LAMBDAS = "glmnet finds no lambdas to try on this data; pass tune_grid"


class GlmnetMethod(Method):
    """One whole path for each resample and alpha, from which every lambda is interpolated."""

    name = "glmnet"
    label = "glmnet"
    parameters = ("alpha", "lambda")
    model_type = GlmnetFit
    supported_options = (
        *("family", "nlambda", "lambda_min_ratio", "standardize", "intercept", "thresh"),
        *("penalty_factor", "maxit", "control"),
    )

    @cached_property
    def _data(self) -> Data:
        return checked_data(self.x, self.y)

    @property
    def _family(self) -> str:
        return "binomial" if len(self.levels) == 2 else "multinomial"

    def _settings(self, alpha: float) -> Options:
        options = checked_options(**{"family": self._family, **self.options}, alpha=alpha)
        if options.family == "multinomial" and len(self.levels) == 2:  # R mixes up the columns
            raise UnsupportedError("family='multinomial' is not supported for two classes here.")
        return options

    def grid(self, length: int, stream: RandomStream) -> Grid:
        # R fits this path with none of the user's options.
        options = checked_options(self._family, alpha=0.5, nlambda=length + 2)
        path = fit_path(self._data, options)
        lambdas = pd.unique(path.coefficients.lambdas)[1:-1]
        if not len(lambdas):
            if length > 1:
                raise InputError(f"{_NO_LAMBDAS}.")
            warnings.warn(f"As in R, lambda is missing: {_NO_LAMBDAS}.", stacklevel=4)
            lambdas = np.array([NA_REAL])
        alphas = evenly_spaced(0.1, 1, length)
        return {"alpha": np.tile(alphas, len(lambdas)), "lambda": lambdas.repeat(length)}

    def random_grid(self, length: int, stream: RandomStream) -> Grid:
        alphas, powers = stream.uniforms(length), -10 + 13 * stream.uniforms(length)
        return {"alpha": alphas, "lambda": np.array([2**power for power in powers.tolist()])}

    def complexity(self, grid: Grid) -> Sequence[np.ndarray]:
        return -grid["lambda"], grid["alpha"]

    def fits(self, grid: Grid) -> list[np.ndarray]:
        groups = [np.flatnonzero(grid["alpha"] == alpha) for alpha in pd.unique(grid["alpha"])]
        largest = [group[grid["lambda"][group].argmax()] for group in groups]
        return [np.append(top, g[g != top]) for top, g in zip(largest, groups, strict=True)]

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout:
        if np.isnan(grid["lambda"]).any():  # R scores a model without slopes in its place
            raise UnsupportedError(f"A missing lambda cannot be resampled: {_NO_LAMBDAS}.")
        data, new = self._data.take(train), self._data.x[test]
        fits, links = self.fits(grid), []
        for chosen in fits:
            path = fit_path(data, self._settings(grid["alpha"][chosen[0]]))
            try:
                models = path.coefficients.at(grid["lambda"][chosen].astype(float))
            except InputError as error:
                raise PredictionError(*error.args) from None
            links.append(models.link(new))
        link = np.concatenate(links, axis=2)[:, :, np.argsort(np.concatenate(fits))]
        shares = _probabilities(link).transpose(2, 0, 1) if probabilities else None
        return Holdout(likeliest(link).T, shares)

    def final_model(self, best: Candidate, stream: RandomStream) -> GlmnetFit:
        fit = fitted(self._data, self._settings(best["alpha"]), column_names(self.x))
        return replace(fit, lambda_opt=float(best["lambda"]))

    @staticmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        model: GlmnetFit = tuned.model
        values, rows = model.new_rows(x)
        link = model.coefficients.at(np.array([model.lambda_opt])).link(values)
        if probabilities:
            return pd.DataFrame(_probabilities(link)[:, :, 0], rows, list(tuned.levels))
        return pd.Categorical.from_codes(likeliest(link)[:, 0], tuned.levels)

    @staticmethod
    def importance(tuned: Tuned) -> pd.DataFrame:
        """The size of each slope, in the units of x."""
        model: GlmnetFit = tuned.model
        if model.lambda_opt is None:
            raise InputError("var_imp needs a glmnet from train(); otherwise use coef(s=...).")
        slopes = model.coefficients.at(np.array([model.lambda_opt])).table[1:].toarray()
        names = ["Overall"] if model.family == "binomial" else list(model.classnames)
        return pd.DataFrame(np.abs(slopes), list(model.features), names)


def _probabilities(link: np.ndarray) -> np.ndarray:
    """By row, level and lambda."""
    shares = response(link)
    return np.concatenate([1 - shares, shares], axis=1) if link.shape[1] == 1 else shares
