"""The groups of rows within which caret samples, in the order in which it draws for them."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor, as_vector, collate
from parity.port.base.summary import evenly_spaced, quantile
from parity.port.errors import InputError, UnsupportedError


def partition_strata(y: Any, groups: int, collation: str) -> list[np.ndarray]:
    """The strata of ``createDataPartition``: in level order, and missing labels last."""
    if (numbers := _numbers(y)) is not None:
        return rows_by_code(_bins(numbers, max(groups, 2))[0])
    labels = as_factor(y, collation=collation)
    codes = labels.codes.astype(np.int64)
    if not np.bincount(codes + 1, minlength=len(labels.categories) + 1)[1:].all():
        codes = _by_text(codes, list(labels.categories), collation)  # R makes the factor anew
    return rows_by_code(np.where(codes < 0, len(labels.categories), codes))


def fold_strata(y: Any, k: int, collation: str) -> list[np.ndarray]:
    """The strata of ``createFolds``: sorted as text, even bins of numbers; none for missing."""
    if (numbers := _numbers(y)) is not None:
        codes, names = _bins(numbers, min(max(len(numbers) // k, 2), 5))
    else:
        labels = as_factor(y, collation=collation)
        codes, names = labels.codes, list(labels.categories)
    return rows_by_code(_by_text(codes, names, collation))


def _numbers(y: Any) -> np.ndarray | None:
    vector = as_vector(y, "y")
    if isinstance(vector, pd.Categorical) or vector.dtype.kind not in "iuf":
        return None
    numbers = vector.to_numpy(np.float64, na_value=np.nan)
    if np.isnan(numbers).any():
        raise InputError("A numeric y must have no missing values.")
    if np.isinf(numbers).any():
        raise UnsupportedError("A numeric y must be finite.")
    return numbers


def _bins(numbers: np.ndarray, points: int) -> tuple[np.ndarray, list[str]]:
    """R's ``cut`` at evenly spaced quantiles: each number's bin, and the bins' labels."""
    breaks = np.unique(quantile(numbers, evenly_spaced(0, 1, points), names=False))
    if len(breaks) == 1:
        # cut() takes a single break for a number of intervals, and refuses fewer than two.
        if breaks[0] < 2:
            raise InputError("y is constant; to treat it as one class, make it a factor.")
        return np.zeros(len(numbers), np.int64), [""]
    return np.maximum(np.searchsorted(breaks, numbers) - 1, 0), _bin_labels(breaks)


def _bin_labels(breaks: np.ndarray) -> list[str]:
    for digits in range(3, 13):
        ends = list(pairwise(f"{value + 0.0:.{digits}g}" for value in breaks))
        if all(low != high for low, high in ends):
            return [f"{'(' if i else '['}{low},{high}]" for i, (low, high) in enumerate(ends)]
    return [f"Range_{i}" for i in range(1, len(breaks))]


def _by_text(codes: np.ndarray, names: list[str], collation: str) -> np.ndarray:
    rank = {name: i for i, name in enumerate(collate(names, collation))}
    return np.array([*(rank[name] for name in names), -1])[codes]


def rows_by_code(codes: np.ndarray) -> list[np.ndarray]:
    """The positions of each code that occurs, leaving out the negative ones."""
    sizes = np.bincount(codes.astype(np.intp) + 1, minlength=1)
    narrow = codes.astype(np.min_scalar_type(-len(sizes)))  # NumPy sorts these in linear time
    _, *groups = np.split(np.argsort(narrow, kind="stable"), sizes.cumsum()[:-1])
    return [rows for rows in groups if len(rows)]
