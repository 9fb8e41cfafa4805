"""The coefficients along a path, and the predictions that they make. Nothing here is compiled."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from parity.port.base import libm
from parity.port.base.extended import extended_sums
from parity.port.errors import InputError


@dataclass(frozen=True, eq=False)
class Coefficients:
    """`table` has a row for the intercept and each variable, and a column for each lambda.

    A multinomial model has one such run of columns for each class.
    """

    table: sparse.csc_array
    lambdas: np.ndarray
    # R's empty model has an intercept for each lambda asked for, and predicts only if that is one.
    has_spare_intercepts: bool = False

    @property
    def predictors(self) -> int:
        """How many linear predictors there are: 1 for a binomial model."""
        return self.table.shape[1] // len(self.lambdas)

    def of_class(self, k: int) -> sparse.csc_array:
        return self.table[:, k * len(self.lambdas) : (k + 1) * len(self.lambdas)]

    def require_models(self) -> None:
        if self.has_spare_intercepts:
            raise InputError("The fit did not converge at any lambda; raise maxit.")

    def at(self, lambdas: np.ndarray) -> "Coefficients":
        """Interpolated linearly between the two nearest fits, and constant beyond the ends."""
        self.require_models()
        left, right, share = _neighbours(self.lambdas, lambdas)
        starts = np.arange(self.predictors)[:, None] * len(self.lambdas)

        def part(steps: np.ndarray, shares: np.ndarray) -> sparse.csc_array:
            chosen = self.table[:, (starts + steps).ravel()]
            chosen.data *= np.tile(shares, len(starts)).repeat(np.diff(chosen.indptr))
            return chosen

        parts = part(left, share), part(right, 1 - share)
        has_idle_step = ((share % 1 == 0) & (left != right)).any()
        table = _added_with_zeros(*parts) if has_idle_step else parts[0] + parts[1]
        return Coefficients(table, lambdas)

    def link(self, x: sparse.csr_array) -> np.ndarray:
        """The linear predictors, by row, class and lambda. Terms are added in R's order."""
        design = sparse.hstack([sparse.csr_array(np.ones((x.shape[0], 1))), x], format="csr")
        links = (design @ self.table).toarray()
        return links.reshape(x.shape[0], self.predictors, len(self.lambdas))


def response(link: np.ndarray) -> np.ndarray:
    """The probability that each linear predictor stands for."""
    if link.shape[1] == 1:
        return special.expit(link)
    odds = libm.exp(link)
    with np.errstate(invalid="ignore"):
        return odds / extended_sums(odds, axis=1)[:, None]


def likeliest(link: np.ndarray) -> np.ndarray:
    """The code of the predicted class, by row and lambda. The first wins a tie."""
    return (link[:, 0] > 0).astype(np.int64) if link.shape[1] == 1 else link.argmax(axis=1)


def _added_with_zeros(*tables: sparse.csc_array) -> sparse.csc_array:
    """R's sum of sparse matrices, which keeps the -0 of a negative slope that has no share."""
    rows, columns, values = np.hstack([(*t.tocoo().coords, t.data) for t in tables])
    return sparse.csc_array((values, (rows.astype(int), columns.astype(int))), tables[0].shape)


def _neighbours(fitted: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, ...]:
    """The steps on either side of each wanted lambda, and the share of the first."""
    if len(fitted) == 1:
        return np.zeros(len(wanted), int), np.zeros(len(wanted), int), np.ones(len(wanted))
    if not fitted[0] > fitted[-1]:
        raise InputError("The path has no two different lambdas to interpolate between.")
    if np.isnan(wanted).any():
        raise InputError("A lambda is missing or NaN; pass lambda_, or tune_grid to train.")
    span = fitted[0] - fitted[-1]
    grid, target = (fitted[0] - fitted) / span, ((fitted[0] - wanted) / span).clip(0, 1)
    place = _approximate_place(grid, target)
    left, right = np.floor(place).astype(int) - 1, np.ceil(place).astype(int) - 1
    gap = grid[left] - grid[right]
    apart = np.abs(gap) >= np.finfo(float).eps
    return left, right, np.divide(target - grid[right], gap, out=np.ones(len(gap)), where=apart)


def _approximate_place(grid: np.ndarray, target: np.ndarray) -> np.ndarray:
    """R's ``approx`` of the step, counted from 1. Equal lambdas share the mean of their steps."""
    knots, first, ties = np.unique(grid, return_index=True, return_counts=True)
    steps = first + (ties + 1) / 2
    below = (np.searchsorted(knots, target, "right") - 1).clip(max=len(knots) - 2)
    part = (target - knots[below]) / (knots[below + 1] - knots[below])
    return steps[below] + (steps[below + 1] - steps[below]) * part
