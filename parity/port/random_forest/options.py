"""Check randomForest's arguments, and fill in its defaults."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sum
from parity.port.base.factor import as_factor
from parity.port.errors import InputError, UnsupportedError
from parity.port.random_forest.bag import Sampling


@dataclass(frozen=True, eq=False)
class Options:
    """All that shapes a forest but `mtry`. No tree has more than `most_nodes`."""

    ntree: int
    sampling: Sampling
    class_weights: np.ndarray
    cutoff: np.ndarray
    nodesize: int
    most_nodes: int
    importance: bool


def classes_of(y: Any, rows: int) -> pd.Categorical:
    """The class of each row."""
    if y is None:
        raise UnsupportedError("y=None, R's unsupervised forest, is not supported.")
    if np.ndim(y) != 1 or len(y) != rows:
        raise InputError(f"y must be a vector with a class for each of the {rows} rows of x.")
    if (kind := pd.api.types.infer_dtype(y)) not in ("categorical", "string", "empty"):
        raise UnsupportedError(
            f"With y of type {kind}, R grows a regression forest, which is not supported. "
            "To classify, make y a factor."
        )
    classes = as_factor(y)
    if (classes.codes < 0).any():
        raise InputError("y has missing values; drop those rows first.")
    counts = np.bincount(classes.codes, minlength=len(classes.categories))
    if len(counts) < 2:
        raise InputError("y needs at least two classes.")
    if not counts.all():
        empty = classes.categories[counts.argmin()]
        raise InputError(f"y has no rows of class {empty!r}; drop unused levels with factor(y).")
    return classes


def mtry_of(mtry: float | None, columns: int) -> int:
    """As in R, a value outside 1 to `columns` is moved to the nearer end."""
    if mtry is None:
        return math.isqrt(columns)
    return max(1, min(columns, round(_number("mtry", mtry))))


def cutoff_of(cutoff: Any, levels: Sequence[str]) -> np.ndarray:
    if cutoff is None:
        return np.full(len(levels), 1 / len(levels))
    values = _by_level("cutoff", cutoff, levels)
    if extended_sum(_numbers("cutoff", cutoff)) > 1:
        raise InputError("cutoff must not add up to more than 1.")
    return values


def resolve_options(
    y: pd.Categorical,
    *,
    ntree: int = 500,
    replace: bool = True,
    classwt: Any = None,
    cutoff: Any = None,
    strata: Any = None,
    sampsize: Any = None,
    nodesize: float = 1,
    maxnodes: int | None = None,
    importance: bool = False,
) -> Options:
    """The options of a forest on the classes `y`, which `classes_of` has checked."""
    sampling = _sampling(y, bool(replace), strata, sampsize)
    most_nodes = 2 * int(sampling.sizes.sum()) + 1
    if maxnodes is not None:  # R never ends if a tree may not split
        most_nodes = min(most_nodes, 2 * _whole("maxnodes", maxnodes, 2) - 1)
    return Options(
        ntree=_whole("ntree", ntree, 1),
        sampling=sampling,
        class_weights=_class_weights(y, classwt),
        cutoff=cutoff_of(cutoff, list(y.categories)),
        nodesize=int(np.clip(_number("nodesize", nodesize), 0, len(y))),
        most_nodes=most_nodes,
        importance=bool(importance),
    )


def _number(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be one finite number, not {value!r}.")
    return float(value)


def _whole(name: str, value: Any, least: int) -> int:
    if _number(name, value) < least:
        raise InputError(f"{name} must be at least {least}, not {value!r}.")
    if value != int(value):
        raise UnsupportedError(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def _numbers(name: str, given: Any) -> np.ndarray:
    values = np.atleast_1d(list(given.values()) if isinstance(given, Mapping) else given)
    if values.ndim > 1 or values.dtype.kind not in "iuf" or not np.all(np.isfinite(values)):
        raise InputError(f"{name} must be a vector of finite numbers.")
    return values.astype(np.float64)


def _by_level(name: str, given: Any, levels: Sequence[str]) -> np.ndarray:
    """A positive number for each level. A dict, or a Series indexed by text, is matched by name."""
    values = _numbers(name, given)
    if len(values) != len(levels) or not np.all(values > 0):
        raise InputError(f"{name} must have a positive number for each of {list(levels)}.")
    is_series = isinstance(given, pd.Series)
    if not (
        isinstance(given, Mapping) or (is_series and not isinstance(given.index, pd.RangeIndex))
    ):
        return values
    order = pd.Index(levels).get_indexer(list(map(str, given.keys())))
    if sorted(order) != list(range(len(levels))):
        raise InputError(f"The names of {name} must be {list(levels)}.")
    return values[np.argsort(order)]


def _class_weights(y: pd.Categorical, classwt: Any) -> np.ndarray:
    """With no `classwt` these are 1 on paper, but randomForest's rounding decides ties."""
    counts = np.bincount(y.codes)
    if classwt is None:
        return counts / len(y) * len(y) / counts
    given = _by_level("classwt", classwt, list(y.categories))
    with np.errstate(over="ignore"):
        weights = given / np.cumsum(given)[-1] * len(y) / counts
    if not weights.all():
        raise InputError("classwt is too large or too uneven: a class would have no weight.")
    return weights


def _sampling(y: pd.Categorical, replace: bool, strata: Any, sampsize: Any) -> Sampling:
    """As in R, `strata` counts only if `sampsize` has more than one number."""
    n = len(y)
    if sampsize is None:
        sampsize = n if replace else math.ceil(0.632 * n)
    sizes, codes = _numbers("sampsize", sampsize), np.zeros(n, np.int64)
    if len(sizes) != 1:
        if strata is not None and (
            np.ndim(strata) != 1 or len(strata) != n or pd.isna(strata).any()
        ):
            raise InputError(f"strata must give a stratum for each of the {n} rows.")
        groups = y if strata is None else as_factor(strata)
        sizes, codes = _by_level("sampsize", sampsize, list(groups.categories)), groups.codes
        if not np.array_equal(sizes, np.floor(sizes)):
            raise UnsupportedError("sampsize must have whole numbers if it has more than one.")
    counts = np.bincount(codes, minlength=len(sizes))
    if np.any((sizes < 1) | (sizes > counts)):
        raise InputError(f"sampsize must be from 1 to the number of rows: {counts.tolist()}.")
    rows = np.argsort(codes, kind="stable").astype(np.uint32)
    starts = np.concatenate([[0], np.cumsum(counts)])
    return Sampling(rows, starts, sizes.astype(np.int64), replace, rows.copy())
