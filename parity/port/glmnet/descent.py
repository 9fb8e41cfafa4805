"""Coordinate descent on a penalised weighted least-squares problem: one step of Newton's method.

The method is that of Friedman, Hastie and Tibshirani (2010), with the strong rules of Tibshirani
and others (2012). A fit that diverges goes on through infinities and NaN as glmnet's does, so the
order of the arguments of `min` and `max` matters: beside a NaN, they give the first.
"""

import math
from typing import NamedTuple

import numpy as np

from parity.port.glmnet.arithmetic import dot
from parity.port.glmnet.columns import (
    SLACK,
    Columns,
    dense_square,
    estimate,
    sparse_moments,
    stored,
    whole,
)
from parity.port.jit import bare_kernel, fused_kernel, inner_kernel

STRONG, ACTIVE, PASSES = range(3)  # the places in `Search.counts`
WEIGHT, TOTAL, LIFT, DRIFT = range(4)  # and in `Quadratic.sums`
SOLVED, SATURATED, EXHAUSTED = range(3)  # how the search at one lambda may end
HUGE = 9.9e35  # glmnet.control's big, which stands for an infinite lambda or slope
SMALLEST = 1e-9  # glmnet.control's pmin
LEAST_WEIGHT = (1 + SMALLEST) * SMALLEST * (1 - SMALLEST)  # with no more, a fit is saturated


class Goal(NamedTuple):
    """What to solve at one lambda."""

    alpha: float
    lasso: float
    ridge: float
    cut: float  # the strong rule admits the columns whose gradient is above this
    floor: float  # below this, the size of a gradient will not matter
    tolerance: float
    max_passes: int
    intercept: bool
    screened: bool  # whether to skip the work that provably changes nothing


class Search(NamedTuple):
    """The columns under consideration. All classes share them."""

    factor: np.ndarray  # of each column's penalty
    is_waiting: np.ndarray  # usable, but not yet strong
    gradient: np.ndarray  # for those that wait, its largest size in any class
    is_strong: np.ndarray
    strong: np.ndarray  # in ascending order
    is_active: np.ndarray
    active: np.ndarray  # those that have ever had a coefficient, in the order that they got one
    counts: np.ndarray


class Quadratic(NamedTuple):
    """The least-squares problem of one class.

    With sparse columns, a row's residual is ``residual + variance * sums[LIFT]``, and their sum
    is ``sums[TOTAL]``. ``sums[DRIFT]`` bounds how far the fit has moved, in the weighted norm.
    """

    residual: np.ndarray
    variance: np.ndarray
    ones: np.ndarray
    sums: np.ndarray
    moment: np.ndarray  # each sparse column's sum of values, weighted by `variance`
    curvature: np.ndarray  # NaN until it is needed
    before: np.ndarray  # the coefficients at the start
    wake: np.ndarray  # until the drift reaches this, the coefficient is sure to stay at 0


@bare_kernel
def add_up(problem: Quadratic) -> float:
    """Take note of new residuals, and give their sum."""
    problem.sums[LIFT], problem.sums[TOTAL] = 0.0, dot(problem.residual, problem.ones)
    return problem.sums[TOTAL]


@inner_kernel
def admit(search: Search, cut: float) -> bool:
    """Make strong the waiting columns whose gradient is above `cut`, and tell if there were any."""
    count = 0
    for j in range(len(search.factor)):
        if search.is_waiting[j] and search.gradient[j] > cut * search.factor[j]:
            search.is_waiting[j], search.is_strong[j] = False, True
        if search.is_strong[j]:
            search.strong[count] = j
            count += 1
    grew = count > search.counts[STRONG]
    search.counts[STRONG] = count
    return grew


@bare_kernel
def raise_gradients(
    x: Columns, search: Search, residual: np.ndarray, total: float, floor: float, afresh: bool
) -> None:
    """Take one class's residuals, whose sum is `total`, into the waiting columns' gradients."""
    for j in range(len(search.factor)):
        if not search.is_waiting[j]:
            continue
        if x.dense:
            rough = abs(estimate(x, j, residual, total, residual, 0.0)[0]) + SLACK * x.peak[j]
            slope = 0.0 if rough < floor * search.factor[j] else dot(residual, whole(x, j))
        else:
            rows, values = stored(x, j)
            slope = 0.0
            for at in range(len(rows)):
                slope += values[at] * residual[rows[at]]
            slope = (slope - total * x.centre[j]) / x.scale[j]
        search.gradient[j] = max(0.0 if afresh else search.gradient[j], abs(slope))


@inner_kernel
def descend(
    x: Columns, search: Search, problem: Quadratic, goal: Goal, coefficients: np.ndarray
) -> float:
    """Solve for one class's `coefficients`, whose last is the intercept.

    Gives the largest weighted square of a change in a slope, or -1 if the passes ran out.
    """
    problem.before[-1] = coefficients[-1]
    _survey(x, search, problem, goal, coefficients)
    among_strong = True
    while True:
        order = search.strong if among_strong else search.active
        count = search.counts[STRONG if among_strong else ACTIVE]
        search.counts[PASSES] += 1
        change = _sweep(x, search, problem, goal, coefficients, order[:count])
        if goal.intercept:
            change = max(_centre(problem, x.dense, coefficients), change)
        settled = change < goal.tolerance
        if settled and among_strong:
            break
        if not settled and search.counts[PASSES] > goal.max_passes:
            return -1.0
        among_strong = settled
    change = 0.0
    for j in search.active[: search.counts[ACTIVE]]:
        step = coefficients[j] - problem.before[j]
        if step != 0:
            change = max(change, problem.curvature[j] * (step * step))
    return change


@fused_kernel
def intercept_change(problem: Quadratic, coefficients: np.ndarray) -> float:
    """The weighted square of the change that `descend` made in the intercept."""
    step = coefficients[-1] - problem.before[-1]
    return problem.sums[WEIGHT] * (step * step)


@fused_kernel
def _reach(x: Columns, j: int, curvature: float, weight: float) -> float:
    """At least the column's length in the weighted norm, whatever was lost to rounding."""
    return math.sqrt(curvature + SLACK * weight * x.peak[j] * x.peak[j]) + SLACK * x.peak[j]


@fused_kernel
def _survey(
    x: Columns, search: Search, problem: Quadratic, goal: Goal, coefficients: np.ndarray
) -> None:
    """By Cauchy and Schwarz, a gradient moves by at most its column's length times the drift."""
    sums = problem.sums
    sums[DRIFT] = 0.0
    screened = goal.screened and sums[WEIGHT] > LEAST_WEIGHT
    for j in search.strong[: search.counts[STRONG]]:
        problem.before[j], problem.curvature[j], problem.wake[j] = coefficients[j], math.nan, 0.0
        if screened and coefficients[j] == 0:
            slope, bend = estimate(
                x, j, problem.residual, sums[TOTAL], problem.variance, sums[WEIGHT]
            )
            room = search.factor[j] * goal.lasso - abs(slope) - SLACK * x.peak[j]
            problem.wake[j] = room / _reach(x, j, bend, sums[WEIGHT])


@fused_kernel
def _sweep(
    x: Columns,
    search: Search,
    problem: Quadratic,
    goal: Goal,
    coefficients: np.ndarray,
    order: np.ndarray,
) -> float:
    change = 0.0
    for j in order:
        if problem.sums[DRIFT] < problem.wake[j]:
            continue
        column = whole(x, j) if x.dense else x.spread
        slope = dot(problem.residual, column) if x.dense else _sparse_slope(x, j, problem)
        old, threshold = coefficients[j], search.factor[j] * goal.lasso
        if old == 0 and not abs(slope) > threshold:
            continue
        if math.isnan(problem.curvature[j]):
            problem.curvature[j] = _curvature(x, j, column, problem)
        curvature = problem.curvature[j]
        pull = slope + curvature * old
        excess = abs(pull) - threshold
        stiffness = curvature + search.factor[j] * goal.ridge
        free = math.copysign(excess, pull) / stiffness if excess > 0 else 0.0
        coefficients[j] = max(-HUGE * x.scale[j], min(HUGE * x.scale[j], free))
        step = coefficients[j] - old
        if step == 0:
            continue
        if not search.is_active[j]:
            search.is_active[j] = True
            search.active[search.counts[ACTIVE]] = j
            search.counts[ACTIVE] += 1
        change = max(curvature * (step * step), change)
        problem.sums[DRIFT] += abs(step) * _reach(x, j, curvature, problem.sums[WEIGHT])
        _move(x, j, column, step, problem)
    return change


@fused_kernel
def _sparse_slope(x: Columns, j: int, problem: Quadratic) -> float:
    rows, values = stored(x, j)
    slope, lift = 0.0, problem.sums[LIFT]
    for at in range(len(rows)):
        slope += values[at] * (problem.residual[rows[at]] + problem.variance[rows[at]] * lift)
    return (slope - problem.sums[TOTAL] * x.centre[j]) / x.scale[j]


@fused_kernel
def _curvature(x: Columns, j: int, column: np.ndarray, problem: Quadratic) -> float:
    if x.dense:
        return dense_square(column, problem.variance, x.squares)
    problem.moment[j], square = sparse_moments(x, j, problem.variance)
    centre, weight = x.centre[j], problem.sums[WEIGHT]
    centred = square - 2 * centre * problem.moment[j] + weight * centre * centre
    return centred / (x.scale[j] * x.scale[j])


@fused_kernel
def _move(x: Columns, j: int, column: np.ndarray, step: float, problem: Quadratic) -> None:
    """Update the residuals for a change of `step` in a coefficient."""
    residual, variance, sums = problem.residual, problem.variance, problem.sums
    if x.dense:
        for i in range(len(residual)):
            residual[i] -= step * (variance[i] * column[i])
        return
    rows, values = stored(x, j)
    step /= x.scale[j]
    for at in range(len(rows)):
        residual[rows[at]] -= step * (variance[rows[at]] * values[at])
    sums[LIFT] += step * x.centre[j]
    sums[TOTAL] -= step * (problem.moment[j] - x.centre[j] * sums[WEIGHT])


@fused_kernel
def _centre(problem: Quadratic, dense: bool, coefficients: np.ndarray) -> float:
    """Update the intercept, and give the weighted square of its change."""
    residual, variance, sums = problem.residual, problem.variance, problem.sums
    step = (dot(residual, problem.ones) if dense else sums[TOTAL]) / sums[WEIGHT]
    coefficients[-1] += step
    for i in range(len(residual)):
        residual[i] -= step * variance[i]
    sums[TOTAL] -= step * sums[WEIGHT]
    sums[DRIFT] += abs(step) * math.sqrt(sums[WEIGHT])
    return sums[WEIGHT] * (step * step)
