"""A fitted logistic regression."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.linalg import blas, lapack

from parity.port.errors import require_choice
from parity.port.stats.design import Design
from parity.port.stats.family import probability
from parity.port.threads import one_thread

_CELLS_AT_ONCE = 2**24


@dataclass(frozen=True, eq=False, repr=False)
class GlmFit:
    """The result of `glm`, with R's fields.

    Attributes
    ----------
    coefficients : missing for the columns that are aliased.
    residuals, weights : the working ones, of the last iteration.
    r : the triangular factor of the weighted columns that are not aliased.
    omitted : the positions of the rows that were left out for a missing value.
    """

    coefficients: pd.Series
    fitted_values: pd.Series
    linear_predictors: pd.Series
    residuals: pd.Series
    weights: pd.Series
    prior_weights: pd.Series
    y: pd.Series
    deviance: float
    null_deviance: float
    aic: float
    rank: int
    df_residual: int
    df_null: int
    iter: int
    converged: bool
    r: np.ndarray
    control: dict[str, Any]
    design: Design
    omitted: np.ndarray

    def coef(self) -> pd.Series:
        """R's ``coef``."""
        return self.coefficients

    def predict(self, newdata: Any = None, type: str = "link") -> pd.Series:
        """Each row's log odds ("link") or probability ("response"); missing if a value is."""
        require_choice("type", type, ("link", "response"))
        if newdata is None:
            return self.linear_predictors if type == "link" else self.fitted_values
        matrix, known = self.design.matrix(newdata), self.coefficients.notna().to_numpy()
        values = (
            sparse.csr_array(matrix.values) if sparse.issparse(matrix.values) else matrix.values
        )
        eta, coefficients = np.empty(matrix.shape[0]), self.coefficients.to_numpy()[known]
        step = max(_CELLS_AT_ONCE // len(known) // 64, 1) * 64
        with one_thread():
            for start in range(0, len(eta), step):
                columns = with_intercept(values[start : start + step])
                eta[start : start + step] = linear_predictor(columns[known], coefficients)
        return pd.Series(eta if type == "link" else probability(eta), matrix.rows)

    def coef_table(self) -> pd.DataFrame:
        """R's ``coef(summary(fit))``: Wald tests of the coefficients that are not aliased."""
        estimates = self.coefficients.dropna()
        with one_thread():
            errors = np.sqrt(lapack.dpotri(self.r)[0].diagonal())
        z = estimates / errors
        columns = {"Estimate": estimates, "Std. Error": errors, "z value": z}
        return pd.DataFrame(columns | {"Pr(>|z|)": 2 * special.ndtr(-z.abs())})

    def __repr__(self) -> str:
        return (
            f"<logistic regression: {self.rank:,} coefficients, deviance {self.deviance:.6g} on "
            f"{self.df_residual:,} degrees of freedom>"
        )


def with_intercept(values: Any) -> np.ndarray:
    """The dense model matrix, with each column as a row of the array."""
    columns = np.ones((values.shape[1] + 1, values.shape[0]))
    if sparse.issparse(values):
        values.T.toarray(out=columns[1:])
    else:
        columns[1:] = values.T
    return columns


def linear_predictor(columns: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """R's ``x %*% coefficients``, which is left to BLAS only if every value is finite."""
    eta = blas.dgemv(1.0, columns.T, coefficients)
    if np.isfinite(eta).all():
        return eta
    with np.errstate(invalid="ignore"):
        return (columns * coefficients[:, None]).sum(axis=0)
