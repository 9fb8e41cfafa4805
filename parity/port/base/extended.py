"""R's ``sum``, ``mean`` and ``sd``, which add in order in the platform's long double.

NumPy's own add pairwise in doubles, and so differ from R's in the last bits.
"""

import numpy as np
from numpy.typing import ArrayLike

NA_REAL = float(np.uint64(0x7FF80000000007A2).view(np.float64))  # R's NA: a NaN with a mark


def _long_sum(x: ArrayLike, axis: int = 0) -> np.ndarray:
    values = np.asarray(x, np.longdouble)
    if values.shape[axis] == 0:
        return values.sum(axis)
    with np.errstate(invalid="ignore"):
        return values.cumsum(axis).take(-1, axis) + 0  # R starts from +0


def _long_mean(x: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return _long_sum(x) / len(x)


def extended_sum(x: ArrayLike) -> float:
    """R's ``sum`` of a vector."""
    return float(_long_sum(x))


def extended_sums(x: ArrayLike, axis: int) -> np.ndarray:
    """R's ``colSums`` (axis 0) or ``rowSums`` (axis 1) of a dense matrix."""
    return _long_sum(x, axis).astype(np.float64)


def column_mean(x: ArrayLike) -> float:
    """What R's ``colMeans`` gives for one column: unlike ``mean``, it makes no second pass."""
    return float(_long_mean(np.asarray(x)))


def extended_mean(x: ArrayLike) -> float:
    """R's ``mean``, which corrects a mean of doubles by the mean of the residuals."""
    values = np.asarray(x)
    mean = _long_mean(values)
    if values.dtype.kind == "f" and abs(mean) * len(values) > np.finfo(float).max:
        mean = _long_sum(values / len(values))  # the sum is no double, so R divides first
    if values.dtype.kind == "f" and np.isfinite(float(mean)):
        mean = mean + _long_mean(values.astype(np.longdouble) - mean)
    return float(mean)


def extended_var(x: ArrayLike) -> float:
    """R's ``var``; missing for fewer than two values."""
    values = np.asarray(x, np.float64)
    if len(values) < 2 or np.isnan(values).any():
        return NA_REAL
    with np.errstate(invalid="ignore"):
        deviations = values.astype(np.longdouble) - extended_mean(values)
    return float(_long_sum(deviations * deviations) / (len(values) - 1))


def extended_sd(x: ArrayLike) -> float:
    """R's ``sd``."""
    return float(np.sqrt(extended_var(x)))
