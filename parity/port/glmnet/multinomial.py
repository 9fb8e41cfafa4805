"""Penalised multinomial regression at one lambda, by a Newton step for each class in turn."""

import math
from typing import NamedTuple

import numpy as np

from parity.port.glmnet.arithmetic import exponentiate
from parity.port.glmnet.columns import Columns, linear_predictor
from parity.port.glmnet.descent import (
    ACTIVE,
    EXHAUSTED,
    HUGE,
    PASSES,
    SATURATED,
    SMALLEST,
    SOLVED,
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
from parity.port.jit import bare_kernel, fused_kernel, inner_kernel

_LOWEST, _HIGHEST = (1 + SMALLEST) * SMALLEST, (1 - SMALLEST) * (1 - SMALLEST)
_LEAST_ODDS = SMALLEST / (1 - SMALLEST)  # of one class against the rest
_LARGEST_LINK = 250.0  # glmnet.control's exmx


class _Classes(NamedTuple):
    codes: np.ndarray
    weights: np.ndarray
    by_class: np.ndarray  # the rows, sorted by their class
    coefficients: np.ndarray
    odds: np.ndarray  # the exponential of each class's link
    total: np.ndarray  # their sum for each row
    link: np.ndarray  # room for a number for each row,
    shift: np.ndarray  # for each column,
    ranked: np.ndarray  # and for each class


class Multinomial(Family):
    """A linear predictor for each class."""

    def __init__(
        self, x: Columns, search: Search, codes: np.ndarray, weights: np.ndarray, intercept: bool
    ) -> None:
        super().__init__(x, search, codes, weights)
        shares = [self.share(code) for code in range(codes.max() + 1)]
        logs = np.array([math.log(share) if intercept else 0.0 for share in shares])
        self.null_loss = -np.cumsum(logs * shares)[-1] if intercept else math.log(len(shares))
        self.coefficients = np.zeros((len(shares), len(search.factor) + 1))
        self.coefficients[:, -1] = logs - logs.cumsum()[-1] / len(shares)
        odds = np.array([math.exp(link) for link in self.coefficients[:, -1]])
        self.classes = _Classes(
            codes,
            weights,
            np.argsort(codes, kind="stable"),
            self.coefficients,
            np.repeat(odds[:, None], len(codes), axis=1),
            np.full(len(codes), odds.cumsum()[-1]),
            *(np.zeros(size) for size in (len(codes), len(search.factor) + 1, len(shares))),
        )
        _find_gradients(x, search, self.problem, self.classes, 0.0)

    def solve(self, goal: Goal) -> tuple[int, float]:
        return _solve(self.x, self.search, self.problem, goal, self.classes)


@bare_kernel
def _solve(
    x: Columns, search: Search, problem: Quadratic, goal: Goal, classes: _Classes
) -> tuple[int, float]:
    admit(search, goal.cut)
    while search.counts[PASSES] <= goal.max_passes:
        largest, saturated = 0.0, True
        for k in range(len(classes.odds)):
            _approximate(problem, classes, k)
            if not problem.sums[WEIGHT] <= _LOWEST * _HIGHEST:
                change = descend(x, search, problem, goal, classes.coefficients[k])
                if change < 0:
                    return EXHAUSTED, 0.0
                moved = intercept_change(problem, classes.coefficients[k])
                largest, saturated = max(largest, moved, change), False
                _refit(x, search, classes, k)
        _recentre(x, search, classes, goal.alpha)
        if not largest >= goal.tolerance:
            _find_gradients(x, search, problem, classes, goal.floor)
            if not admit(search, goal.lasso):
                return SATURATED if saturated else SOLVED, _loss(classes)
    return EXHAUSTED, 0.0


@fused_kernel
def _approximate(problem: Quadratic, classes: _Classes, k: int) -> None:
    """Set up the Newton step of one class."""
    odds, weights = classes.odds[k], classes.weights
    for i in range(len(odds)):
        fitted = odds[i] / classes.total[i]
        fitted = 0.0 if fitted < _LOWEST else 1.0 if fitted > _HIGHEST else fitted
        problem.variance[i] = weights[i] * fitted * (1 - fitted)
        problem.residual[i] = weights[i] * ((classes.codes[i] == k) - fitted)
    problem.sums[WEIGHT] = _sum_in_order(problem.variance)
    add_up(problem)


@inner_kernel
def _sum_in_order(values: np.ndarray) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@fused_kernel
def _refit(x: Columns, search: Search, classes: _Classes, k: int) -> None:
    coefficients, odds, fresh = classes.coefficients[k], classes.odds[k], classes.link
    active = search.active[: search.counts[ACTIVE]]
    linear_predictor(x, active, coefficients[-1], coefficients, fresh)
    # glmnet keeps the classes end to end, and pairs are counted from the start of the first.
    exponentiate(fresh, _LARGEST_LINK, k * len(odds) % 2)
    for i in range(len(odds)):
        others = classes.total[i] - odds[i]
        odds[i] = min(max(_LEAST_ODDS * others, fresh[i]), (1 / _LEAST_ODDS) * others)
        classes.total[i] = others + odds[i]


@fused_kernel
def _recentre(x: Columns, search: Search, classes: _Classes, alpha: float) -> None:
    """Shift each column's coefficients to where their penalty is least. No probability changes."""
    active, shift, factor = search.active[: search.counts[ACTIVE]], classes.shift, classes.link
    for j in active:
        share, bound = (alpha, HUGE * x.scale[j]) if search.factor[j] > 0 else (0.0, math.inf)
        shift[j] = _shift(classes, j, share, bound)
    shift[-1] = _shift(classes, len(shift) - 1, 0.0, math.inf)
    linear_predictor(x, active, shift[-1], shift, factor)
    exponentiate(factor, math.inf, np.int64(0))  # a literal would compile it again
    for k in range(len(classes.odds) + 1):
        scaled = classes.odds[k] if k < len(classes.odds) else classes.total
        for i in range(len(factor)):
            scaled[i] *= factor[i]


@fused_kernel
def _shift(classes: _Classes, j: int, alpha: float, bound: float) -> float:
    values = classes.coefficients[:, j]
    centre = _least_penalised(values, classes.ranked, alpha)
    for k in range(len(values)):
        centre = min(max(centre, values[k] - bound), values[k] + bound)
    if centre != 0:
        for k in range(len(values)):
            values[k] -= centre
    return -centre


@inner_kernel
def _least_penalised(values: np.ndarray, ranked: np.ndarray, alpha: float) -> float:
    """The point between the mean and the median from which `values` have the least penalty."""
    count, mean = len(values), 0.0
    for k in range(count):
        mean += values[k]
    mean /= count
    if alpha == 0 or count == 2:
        return mean
    _sort(values, ranked)
    median = 0.5 * (ranked[count // 2] + ranked[(count - 1) // 2])
    if alpha == 1:
        return median
    lasso = alpha / ((1 - alpha) * count)
    first, last = 0, count - 1  # the values that enclose the mean and the median
    for below in range(1, count):
        flat = lasso * (count - 2 * below) + mean  # the slope is 0 here
        if ranked[below - 1] < flat < ranked[below]:
            return flat
        first += ranked[below] <= min(mean, median)
        last -= ranked[below - 1] >= max(mean, median)
    return _best_corner(values, ranked[min(first, last) : max(first, last) + 1], mean, lasso)


@fused_kernel
def _sort(values: np.ndarray, ranked: np.ndarray) -> None:
    for k in range(len(values)):
        place = k
        while place and ranked[place - 1] > values[k]:
            ranked[place] = ranked[place - 1]
            place -= 1
        ranked[place] = values[k]


@fused_kernel
def _best_corner(values: np.ndarray, corners: np.ndarray, mean: float, lasso: float) -> float:
    """Among corners that are all but equal, rounding decides, so each penalty is worked out."""
    best, least = math.nan, math.inf
    for at in range(len(corners)):
        corner = corners[at]
        if at and corner == corners[at - 1]:
            continue
        distance = 0.0
        for k in range(len(values)):
            distance += abs(values[k] - corner)
        penalty = 0.5 * corner * (corner - 2 * mean) + lasso * distance
        if penalty < least:
            best, least = corner, penalty
    return best


@bare_kernel
def _find_gradients(
    x: Columns, search: Search, problem: Quadratic, classes: _Classes, floor: float
) -> None:
    residual = problem.residual
    for k in range(len(classes.odds)):
        odds = classes.odds[k]
        for i in range(len(odds)):
            fitted = odds[i] / classes.total[i]
            residual[i] = classes.weights[i] * ((classes.codes[i] == k) - fitted)
        raise_gradients(x, search, residual, add_up(problem), floor, k == 0)


@fused_kernel
def _loss(classes: _Classes) -> float:
    loss = 0.0
    for i in classes.by_class:
        loss -= classes.weights[i] * math.log(classes.odds[classes.codes[i], i] / classes.total[i])
    return loss
