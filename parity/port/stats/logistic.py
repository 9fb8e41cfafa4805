"""R's ``glm`` for logistic regression, by iteratively reweighted least squares."""

import math
import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base import as_factor, libm
from parity.port.base.extended import NA_REAL, extended_sum
from parity.port.base.factor import as_vector
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.stats import family as logit
from parity.port.stats.design import Design, complete_rows, model_frame, require_finite
from parity.port.stats.least_squares import Solution, least_squares
from parity.port.stats.model import GlmFit, linear_predictor, with_intercept
from parity.port.threads import one_thread, thread_count

_MOST_CELLS = 2**28


@checks_flags
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """R's ``glm.control``: stop when the deviance changes by less than `epsilon` of itself."""
    for name, value in {"epsilon": epsilon, "maxit": maxit}.items():
        if not isinstance(value, Real) or not 0 < float(value) < math.inf:
            raise InputError(f"{name} must be one number above 0, not {value!r}.")
    require_choice("trace", trace, (False,))
    return {"epsilon": epsilon, "maxit": maxit, "trace": False}


def glm(
    x: Any,
    y: Any,
    family: Any = "gaussian",
    weights: Any = None,
    *,
    control: Mapping[str, Any] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    n_jobs: int = -1,
) -> GlmFit:
    """R's ``glm(y ~ ., family = binomial, data = x)``. No other family is supported.

    `y` is a factor, whose first level is failure, or shares from 0 to 1. `family` is "binomial",
    `binomial` or ``binomial()``. Rows with a missing value are left out. A column that repeats what
    earlier ones say gets a missing coefficient. `epsilon` and `maxit` go to `glm_control`.
    """
    family = family() if family is logit.binomial else family
    require_choice("family", getattr(family, "family", family), ("binomial",))
    require_choice("link", getattr(family, "link", "logit"), ("logit",))
    control, outcome = _control(control, epsilon=epsilon, maxit=maxit), as_vector(y, "y")
    prior = _prior_weights(weights, len(outcome))
    frame, kept = complete_rows(model_frame(x), np.asarray(outcome.isna()) | np.isnan(prior))
    omitted, prior = np.delete(np.arange(len(outcome)), kept), prior[kept]
    if not (prior > 0).any() or not (np.isfinite(prior) & (prior >= 0)).all():
        raise InputError("There must be complete rows, with finite weights and none below 0.")
    design = Design.of(frame, drop_unused=True)
    matrix, shares = design.matrix(frame, "x"), _shares(outcome.take(kept), prior)
    require_finite(matrix, "x")
    if math.prod(matrix.shape) > _MOST_CELLS:
        raise UnsupportedError(
            f"glm needs a dense x, and takes up to {_MOST_CELLS:,} cells; trim x, or use glmnet."
        )
    search = _Search(with_intercept(matrix.values), shares, prior, control, thread_count(n_jobs))
    with one_thread():
        search.run()
    return search.result(design, matrix.rows, omitted)


class _Search:
    """The iterations of ``glm.fit``. Its steps are never halved: with a logit, all are valid."""

    solution: Solution
    root_weights: np.ndarray

    def __init__(
        self,
        columns: np.ndarray,
        y: np.ndarray,
        prior: np.ndarray,
        control: dict[str, Any],
        threads: int,
    ) -> None:
        self.columns, self.y, self.prior = columns, y, prior
        self.control, self.threads = control, threads
        self.good = slice(None) if prior.all() else np.flatnonzero(prior)
        self.weighted = np.empty((len(columns) + 1, np.count_nonzero(prior)))
        self.coefficients, self.steps, self.converged = np.zeros(len(columns)), 0, False
        start = (prior * y + 0.5) / (prior + 1)
        self._move_to(libm.log(start / (1 - start)))

    def _move_to(self, eta: np.ndarray) -> None:
        self.eta, self.mu = eta, logit.probability(eta)
        self.deviance = logit.deviance(self.y, self.mu, self.prior)

    def run(self) -> None:
        while not self.converged and self.steps < max(int(self.control["maxit"]), 1):
            before = self.deviance
            self._step()
            change = abs(self.deviance - before) / (0.1 + abs(self.deviance))
            self.converged = change < self.control["epsilon"]
        if not self.converged:
            warnings.warn("As in R, the fit did not converge.", stacklevel=3)
        if not 10 * logit.EPSILON <= self.mu.min() <= self.mu.max() <= 1 - 10 * logit.EPSILON:
            warnings.warn("As in R, some fitted probabilities are 0 or 1.", stacklevel=3)

    def _step(self) -> None:
        slope, good = logit.slope(self.eta), self.good
        working = self.eta + (self.y - self.mu) / slope
        self.root_weights = np.sqrt(self.prior * (slope * slope) / (self.mu * (1 - self.mu)))
        np.multiply(self.columns[:, good], self.root_weights[good], out=self.weighted[:-1])
        self.weighted[-1] = (working * self.root_weights)[good]
        tolerance = min(1e-7, self.control["epsilon"] / 1000)
        self.solution = least_squares(self.weighted, tolerance, self.threads)
        if not np.isfinite(self.solution.coefficients).all():
            raise UnsupportedError("The coefficients overflowed; scale the columns of x.")
        self.coefficients = np.zeros(len(self.columns))
        self.coefficients[self.solution.kept] = self.solution.coefficients
        self._move_to(linear_predictor(self.columns, self.coefficients))
        self.steps += 1

    def result(self, design: Design, rows: Any, omitted: np.ndarray) -> GlmFit:
        y, prior, kept = self.y, self.prior, self.solution.kept
        names, used = pd.Index(["(Intercept)", *design.columns]), int(np.count_nonzero(prior))
        coefficients = np.full(len(names), NA_REAL)
        coefficients[kept] = self.solution.coefficients
        mean = extended_sum(prior * y) / extended_sum(prior)
        return GlmFit(
            coefficients=pd.Series(coefficients, names),
            fitted_values=pd.Series(self.mu, rows),
            linear_predictors=pd.Series(self.eta, rows),
            residuals=pd.Series((y - self.mu) / logit.slope(self.eta), rows),
            weights=pd.Series(self.root_weights**2, rows),
            prior_weights=pd.Series(prior, rows),
            y=pd.Series(y, rows),
            deviance=self.deviance,
            null_deviance=logit.deviance(y, mean, prior),
            aic=-2 * logit.log_likelihood(y, self.mu, prior) + 2 * len(kept),
            rank=len(kept),
            df_residual=used - len(kept),
            df_null=used - 1,
            iter=self.steps,
            converged=self.converged,
            r=self.solution.r,
            control=self.control,
            design=design,
            omitted=omitted,
        )


def _control(control: Mapping[str, Any] | None, **loose: Any) -> dict[str, Any]:
    loose = {name: value for name, value in loose.items() if value is not None}
    if loose and control is not None:
        raise UnsupportedError(f"R ignores {min(loose)} beside control; put it in control.")
    given = loose if control is None else control
    if not isinstance(given, Mapping):
        raise InputError("control must be a dict, or a result of glm_control().")
    for name in given:
        require_choice("control", name, ("epsilon", "maxit", "trace"))
    return glm_control(**given)


def _prior_weights(weights: Any, count: int) -> np.ndarray:
    values = np.ones(count) if weights is None else np.atleast_1d(weights)
    if values.shape != (count,) or values.dtype.kind not in "iuf":
        raise InputError(f"weights must be {count} numbers, one for each row.")
    return values.astype(np.float64)


def _shares(y: pd.Categorical | pd.Series, prior: np.ndarray) -> np.ndarray:
    """The share of successes in each row. As in R, a level that no row has does not count."""
    if pd.api.types.infer_dtype(y) in ("categorical", "string"):
        codes = as_factor(y).codes
        y = codes != codes.min()
    shares = np.where(prior == 0, 0, np.asarray(y, np.float64))
    if not 0 <= shares.min() <= shares.max() <= 1:
        raise InputError("y must be a factor, or numbers from 0 to 1.")
    return shares
