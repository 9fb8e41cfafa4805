"""Penalised logistic regression at one lambda, by Newton's method."""

import math

import numpy as np

from parity.port.glmnet.arithmetic import dot
from parity.port.glmnet.columns import Columns, linear_predictor
from parity.port.glmnet.descent import (
    ACTIVE,
    EXHAUSTED,
    LEAST_WEIGHT,
    PASSES,
    SATURATED,
    SMALLEST,
    SOLVED,
    TOTAL,
    WEIGHT,
    Goal,
    Quadratic,
    Search,
    add_up,
    admit,
    descend,
    intercept_change,
    raise_gradients,
)
from parity.port.glmnet.family import Family
from parity.port.jit import bare_kernel, fused_kernel

_CERTAIN = math.log(1 / SMALLEST - 1)  # beyond these log odds, a probability is 0 or 1


class Binomial(Family):
    """The log odds of the second of two classes."""

    def __init__(
        self, x: Columns, search: Search, codes: np.ndarray, weights: np.ndarray, intercept: bool
    ) -> None:
        super().__init__(x, search, codes, weights)
        share = self.share(1)
        share = share if intercept else 0.5
        self.coefficients = np.zeros((1, len(search.factor) + 1))
        self.coefficients[0, -1] = odds = math.log(share / (1 - share))
        self.null_loss = -(odds * share + math.log(1 - share))
        self.fitted = np.empty(len(codes))
        self.problem.sums[WEIGHT] = share * (1 - share)
        self.problem.variance[:] = share * (1 - share) * weights
        self.problem.residual[:] = weights * (codes - share)
        add_up(self.problem)
        # For the first gradients, glmnet takes the residuals to add up to exactly 0.
        raise_gradients(x, search, self.problem.residual, 0.0, 0.0, True)

    def solve(self, goal: Goal) -> tuple[int, float]:
        rows = self.codes, self.weights, self.fitted
        return _solve(self.x, self.search, self.problem, goal, self.coefficients[0], *rows)


@bare_kernel
def _solve(
    x: Columns,
    search: Search,
    problem: Quadratic,
    goal: Goal,
    coefficients: np.ndarray,
    codes: np.ndarray,
    weights: np.ndarray,
    fitted: np.ndarray,
) -> tuple[int, float]:
    admit(search, goal.cut)
    while search.counts[PASSES] <= goal.max_passes:
        change = descend(x, search, problem, goal, coefficients)
        if change < 0:
            break
        active = search.active[: search.counts[ACTIVE]]
        linear_predictor(x, active, coefficients[-1], coefficients, fitted)
        _approximate(problem, codes, weights, fitted)
        if problem.sums[WEIGHT] <= LEAST_WEIGHT:
            return SATURATED, _loss(codes, weights, fitted)
        # The intercept's change is judged by the new weights, and the slopes' by the old.
        if max(intercept_change(problem, coefficients), change) < goal.tolerance:
            raise_gradients(x, search, problem.residual, problem.sums[TOTAL], goal.floor, True)
            if not admit(search, goal.lasso):
                return SOLVED, _loss(codes, weights, fitted)
    return EXHAUSTED, 0.0


@fused_kernel
def _approximate(
    problem: Quadratic, codes: np.ndarray, weights: np.ndarray, fitted: np.ndarray
) -> None:
    """Turn `fitted` from log odds to probabilities, and set up the next Newton step."""
    for i in range(len(fitted)):
        odds = fitted[i]
        if abs(odds) > _CERTAIN:
            fitted[i] = odds > 0
        else:
            fitted[i] = 1 / (1 + math.exp(-odds))
    for i in range(len(fitted)):
        problem.variance[i] = weights[i] * fitted[i] * (1 - fitted[i])
    problem.sums[WEIGHT] = dot(problem.variance, problem.ones)
    if not problem.sums[WEIGHT] <= LEAST_WEIGHT:  # a saturated fit keeps its last residuals
        for i in range(len(fitted)):
            problem.residual[i] = weights[i] * (codes[i] - fitted[i])
        add_up(problem)


@fused_kernel
def _loss(codes: np.ndarray, weights: np.ndarray, fitted: np.ndarray) -> float:
    loss = 0.0
    for i in range(len(fitted)):
        second = min(max(fitted[i], SMALLEST), 1 - SMALLEST)
        loss -= weights[i] * math.log(second if codes[i] else 1 - second)
    return loss
