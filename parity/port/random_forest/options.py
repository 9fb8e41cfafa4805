"""Check randomForest's arguments, and fill in its defaults."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sum
from parity.port.base.factor import as_factor
from parity.port.errors import InputError, UnsupportedError
from parity.port.random_forest.sampling import Sampling, new_sampling

Outcome: TypeAlias = Any  # a Categorical of classes, or an array of a regression's numbers
_LARGEST_Y = 1e100  # so that squares of sums cannot overflow


@dataclass(frozen=True, eq=False)
class Settings:
    """The arguments of `random_forest` that shape the trees, but `mtry`, and their defaults."""

    ntree: int = 500
    replace: bool = True
    classwt: Any = None
    cutoff: Any = None
    strata: Any = None
    sampsize: Any = None
    nodesize: float | None = None
    maxnodes: int | None = None
    importance: bool = False


@dataclass(frozen=True, eq=False)
class Options:
    """`Settings` as they apply to one `y`. No tree has more than `most_nodes`."""

    ntree: int
    sampling: Sampling
    class_weights: np.ndarray
    cutoff: np.ndarray
    nodesize: int
    most_nodes: int
    importance: bool


def outcome_of(y: Any, rows: int) -> Outcome:
    """The class of each row, or its number."""
    if y is None:
        raise UnsupportedError("y=None, R's unsupervised forest, is not supported.")
    outcome = _vector("y", y, rows)
    if not rows:
        raise InputError("x has no rows.")
    if isinstance(outcome, np.ndarray):
        if len(np.unique(outcome)) <= 5:
            warnings.warn(
                "y has five or fewer distinct numbers, and this is a regression. "
                "To classify, make y a factor.",
                stacklevel=4,
            )
        return outcome
    counts = np.bincount(outcome.codes, minlength=len(outcome.categories))
    if len(counts) < 2:
        raise InputError("y needs at least two classes.")
    if not counts.all():
        empty = outcome.categories[counts.argmin()]
        raise InputError(f"y has no rows of class {empty!r}; drop unused levels with factor(y).")
    return outcome


def ytest_of(ytest: Any, y: Outcome, rows: int) -> np.ndarray:
    """The class code or number of each row of `xtest`; zeros if there is no `ytest`."""
    if ytest is None:
        return np.zeros(rows, np.float64 if isinstance(y, np.ndarray) else np.uint32)
    outcome = _vector("ytest", ytest, rows)
    if isinstance(outcome, np.ndarray) != isinstance(y, np.ndarray):
        raise InputError("y and ytest must both be classes, or both be numbers.")
    if isinstance(outcome, np.ndarray):
        return outcome
    if list(outcome.categories) != list(y.categories):
        raise InputError("ytest must have the levels of y; use factor(ytest, levels=...).")
    return outcome.codes.astype(np.uint32)


def _vector(name: str, given: Any, rows: int) -> Outcome:
    if np.ndim(given) != 1 or len(given) != rows:
        raise InputError(f"{name} must be a vector with a value for each of the {rows} rows.")
    if np.any(pd.isna(given)):
        raise InputError(f"{name} has missing values; drop those rows first.")
    kind = pd.api.types.infer_dtype(given)
    if kind in ("categorical", "string", "empty"):
        return as_factor(given)
    if kind not in ("floating", "integer", "mixed-integer-float", "boolean"):
        raise UnsupportedError(f"{name} must be a factor, text or numbers, not {kind}.")
    numbers = np.array(given, np.float64)
    if np.isinf(numbers).any():
        raise InputError(f"{name} has infinite values; drop those rows first.")
    if np.any(np.abs(numbers) > _LARGEST_Y):
        raise UnsupportedError(f"{name} has values beyond {_LARGEST_Y}; scale it down.")
    return numbers


def mtry_of(mtry: float | None, columns: int, is_regression: bool) -> int:
    """As in R, a value outside 1 to `columns` is moved to the nearer end."""
    if not columns:
        raise InputError("No column of x varies: it has none.")
    if mtry is None:
        mtry = columns // 3 if is_regression else math.isqrt(columns)
    return max(1, min(columns, round(_number("mtry", mtry))))


def cutoff_of(cutoff: Any, levels: Sequence[str]) -> np.ndarray:
    if cutoff is None:
        return np.full(len(levels), 1 / len(levels))
    values = _by_level("cutoff", cutoff, levels)
    if extended_sum(_numbers("cutoff", cutoff)) > 1:
        raise InputError("cutoff must not add up to more than 1.")
    return values


def resolve_options(y: Outcome, given: Settings) -> Options:
    """The options of a forest on `y`, which `outcome_of` has checked."""
    is_regression = isinstance(y, np.ndarray)
    for name in ("classwt", "cutoff", "strata") if is_regression else ():
        if getattr(given, name) is not None:
            raise UnsupportedError(f"{name} is not supported in a regression, where R ignores it.")
    sampling = _sampling(y, bool(given.replace), given.strata, given.sampsize)
    most_nodes = 2 * len(sampling.drawn) + 1
    if given.maxnodes is not None:  # R never ends if a tree of classes may not split
        leaves = _whole("maxnodes", given.maxnodes, 1 if is_regression else 2)
        most_nodes = min(most_nodes, 2 * leaves - 1)
    nodesize = (5 if is_regression else 1) if given.nodesize is None else given.nodesize
    return Options(
        ntree=_whole("ntree", given.ntree, 1),
        sampling=sampling,
        class_weights=np.empty(0) if is_regression else _class_weights(y, given.classwt),
        cutoff=np.empty(0) if is_regression else cutoff_of(given.cutoff, list(y.categories)),
        nodesize=int(np.clip(_number("nodesize", nodesize), 0, len(y))),
        most_nodes=most_nodes,
        importance=bool(given.importance),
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


def _sampling(y: Outcome, replace: bool, strata: Any, sampsize: Any) -> Sampling:
    """As in R, `strata` counts only if `sampsize` has more than one number."""
    n = len(y)
    if sampsize is None:
        sampsize = n if replace else math.ceil(0.632 * n)
    sizes, codes = _numbers("sampsize", sampsize), np.zeros(n, np.int64)
    if len(sizes) != 1:
        if isinstance(y, np.ndarray):
            raise InputError("sampsize must be one number in a regression.")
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
    return new_sampling(codes, sizes.astype(np.int64), replace)
