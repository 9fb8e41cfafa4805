"""The standardised predictors, and what coordinate descent does with one of them.

glmnet centres and scales a dense matrix in place, but allows for both as it goes if the matrix is
sparse. The two round differently, so both are here. Either way, only nonzeros are stored.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from parity.port.glmnet.arithmetic import dot
from parity.port.jit import bare_kernel, fused_kernel, inline, inner_kernel

# More than the rounding error of a sum over a million rows, relative to the sum of their sizes.
SLACK = 1e-9


class Columns(NamedTuple):
    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray  # standardised if `dense`, and otherwise as they were given
    dense: bool
    centre: np.ndarray
    scale: np.ndarray
    blank: np.ndarray  # what a zero is once standardised
    peak: np.ndarray  # a bound on every term that goes into a standardised value
    varies: np.ndarray
    spread: np.ndarray  # room for one whole column
    squares: np.ndarray  # and for its squares


def standardised(
    x: sparse.csc_array, dense: bool, weights: np.ndarray, centred: bool, scaled: bool
) -> Columns:
    """`weights` add up to 1."""
    rows, count = x.shape
    columns = Columns(
        x.indptr.astype(np.int64),
        x.indices.astype(np.uint32),
        x.data.astype(np.float64),
        dense,
        centre=np.zeros(count),
        scale=np.ones(count),
        blank=np.zeros(count),
        peak=np.zeros(count),
        varies=np.zeros(count, bool),
        spread=np.empty(rows),
        squares=np.empty(rows),
    )
    _standardise(columns, weights, centred, scaled)
    return columns


@inline
def stored(x: Columns, j: int) -> tuple[np.ndarray, np.ndarray]:
    return x.rows[x.starts[j] : x.starts[j + 1]], x.values[x.starts[j] : x.starts[j + 1]]


@inline
def whole(x: Columns, j: int) -> np.ndarray:
    """All of a dense matrix's column. It lasts until the next is asked for."""
    rows, values = stored(x, j)
    if len(rows) == len(x.spread):
        return values
    _spread(rows, values, x.blank[j], x.spread)
    return x.spread


@inner_kernel
def _spread(rows: np.ndarray, values: np.ndarray, blank: float, column: np.ndarray) -> None:
    for i in range(len(column)):
        column[i] = blank
    for at in range(len(rows)):
        column[rows[at]] = values[at]


@inner_kernel
def dense_square(column: np.ndarray, weights: np.ndarray, squares: np.ndarray) -> float:
    for i in range(len(column)):
        squares[i] = column[i] * column[i]
    return dot(squares, weights)


@fused_kernel
def sparse_moments(x: Columns, j: int, weights: np.ndarray) -> tuple[float, float]:
    """The weighted sums of the stored values and of their squares."""
    rows, values = stored(x, j)
    first = second = 0.0
    for at in range(len(rows)):
        first += values[at] * weights[rows[at]]
        second += values[at] * values[at] * weights[rows[at]]
    return first, second


@bare_kernel
def _standardise(x: Columns, weights: np.ndarray, centred: bool, scaled: bool) -> None:
    for j in range(len(x.varies)):
        values = stored(x, j)[1]
        # glmnet keeps a sparse column that is constant, unless it is all zeros.
        sample = values[0] if x.dense and len(values) == len(weights) else 0.0
        largest = 0.0
        for value in values:
            x.varies[j] |= value != sample
            largest = max(largest, abs(value))
        if not x.varies[j]:
            continue
        if x.dense:
            mean = dot(whole(x, j), weights)
            x.centre[j] = mean if centred else 0.0
            _rescale(x, j, x.centre[j], 1.0)
            square = dense_square(whole(x, j), weights, x.squares)
        else:
            mean, square = sparse_moments(x, j, weights)
            x.centre[j] = mean if centred else 0.0
        if scaled:
            x.scale[j] = math.sqrt(square if x.dense and centred else square - mean * mean)
        if x.dense:
            _rescale(x, j, 0.0, x.scale[j])
        else:
            x.blank[j] = -x.centre[j] / x.scale[j]
        x.peak[j] = (largest + 2 * abs(x.centre[j])) / x.scale[j]


@fused_kernel
def _rescale(x: Columns, j: int, centre: float, scale: float) -> None:
    values = stored(x, j)[1]
    for at in range(len(values)):
        values[at] = (values[at] - centre) / scale
    x.blank[j] = (x.blank[j] - centre) / scale


@fused_kernel
def add_column(x: Columns, j: int, coefficient: float, link: np.ndarray) -> float:
    """Add a multiple of a column to `link`, but for a part that is still to come off each row."""
    if x.dense:
        column = whole(x, j)
        for i in range(len(link)):
            link[i] += coefficient * column[i]
        return 0.0
    rows, values = stored(x, j)
    step = coefficient / x.scale[j]
    for at in range(len(rows)):
        link[rows[at]] += step * values[at]
    return step * x.centre[j]


@inner_kernel
def linear_predictor(
    x: Columns, order: np.ndarray, intercept: float, coefficients: np.ndarray, link: np.ndarray
) -> None:
    for i in range(len(link)):
        link[i] = intercept
    owed = 0.0
    for j in order:
        if coefficients[j] != 0:
            owed += add_column(x, j, coefficients[j], link)
    for i in range(len(link)):
        link[i] -= owed


@fused_kernel
def estimate(
    x: Columns, j: int, residual: np.ndarray, total: float, variance: np.ndarray, weight: float
) -> tuple[float, float]:
    """A column's gradient and curvature up to rounding, from its nonzeros alone.

    `total` is the sum of `residual`, and `weight` that of `variance`.
    """
    rows, values = stored(x, j)
    blank = x.blank[j]
    origin, gain = (blank, 1.0) if x.dense else (0.0, 1 / x.scale[j])
    slope = bend = 0.0
    for at in range(len(rows)):
        excess = (values[at] - origin) * gain
        slope += excess * residual[rows[at]]
        bend += excess * (excess + 2 * blank) * variance[rows[at]]
    return slope + blank * total, bend + blank * blank * weight
