"""R's ``summary`` and ``quantile`` of numbers."""

from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import NA_REAL, extended_mean
from parity.port.base.factor import as_vector
from parity.port.base.formatting import format_numbers
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags

_QUARTILES = (0, 0.25, 0.5, 0.75, 1)
_SLACK = 100 * np.finfo(float).eps  # R forgives a probability this far outside 0..1


def summary(object: Any) -> pd.Series:
    """R's ``summary`` of numbers: quartiles, the mean and, if any are missing, their count."""
    values, missing = _numbers(object, "object")
    low, first, median, third, high = _quantiles(values, np.array(_QUARTILES))
    result = {
        "Min.": low,
        "1st Qu.": first,
        "Median": median,
        "Mean": extended_mean(values),
        "3rd Qu.": third,
        "Max.": high,
    }
    return pd.Series(result | ({"NA's": missing} if missing else {}), dtype=float)


@checks_flags
def quantile(
    x: Any, probs: Any = _QUARTILES, na_rm: bool = False, names: bool = True, type: int = 7
) -> Any:
    """R's ``quantile``: a Series named ``25%`` and so on, or an array without `names`."""
    require_choice("type", type, (7,))
    values, missing = _numbers(x, "x")
    if missing and not na_rm:
        raise InputError("x has missing values; pass na_rm=True to leave them out.")
    shares = np.atleast_1d(np.asarray(probs, float))
    if not np.all((shares >= -_SLACK) & (shares <= 1 + _SLACK)):
        raise InputError("probs must be numbers from 0 to 1.")
    shares = shares.clip(0, 1)
    result = _quantiles(values, shares)
    return pd.Series(result, _percentages(100 * shares)) if names else result


def evenly_spaced(start: float, stop: float, length: int) -> np.ndarray:
    """R's ``seq(start, stop, length.out = length)``."""
    values = start + np.arange(length) * ((stop - start) / max(length - 1, 1))
    if length > 1:
        values[-1] = stop
    return values


def _numbers(x: Any, name: str) -> tuple[np.ndarray, int]:
    """The values that are present, and how many are not."""
    vector = as_vector(x, name)
    present = vector.dropna()
    if isinstance(present, pd.Categorical) or (len(present) and present.dtype.kind not in "iuf"):
        raise UnsupportedError(f"{name} must hold numbers, not {vector.dtype}.")
    kind = np.int64 if present.dtype.kind == "i" else np.float64
    return present.to_numpy(kind), len(vector) - len(present)


def _quantiles(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    if len(values) == 0:
        return np.full(len(shares), NA_REAL)
    place = 1 + (len(values) - 1) * shares  # counted from 1, because that changes the rounding
    below, above = np.floor(place).astype(int), np.ceil(place).astype(int)
    ordered = np.sort(values).astype(float)
    low, high, weight = ordered[below - 1], ordered[above - 1], place - below
    with np.errstate(invalid="ignore"):
        return np.where(low == high, low, (1 - weight) * low + weight * high)


def _percentages(values: np.ndarray) -> list[str]:
    if len(values) >= 100:
        return [f"{text}%" for text in format_numbers(values)]
    return [np.format_float_positional(x, 7, False, False, "-") + "%" for x in values + 0.0]
