"""Partitions, folds and bootstrap samples. All are positions, counted from 0."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from parity.port.base.factor import as_vector
from parity.port.base.random import RandomState, RandomStream, get_stream
from parity.port.caret.arguments import count, numbered
from parity.port.caret.strata import fold_strata, partition_strata
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags


@checks_flags
def create_data_partition(
    y: Any,
    times: int = 1,
    p: float = 0.5,
    list: bool = True,
    groups: int | None = None,
    *,
    collation: str = "icu",
    random_state: RandomState = None,
) -> Any:
    """R's ``createDataPartition``: the share `p` of each class, rounded up.

    Numbers are first binned at `groups` quantiles. Gives ``{"Resample1": rows, ...}``, or
    without `list` the rows alone: a column for each of `times`, flat if there is only one.
    """
    size = len(as_vector(y, "y"))
    if size < 2:
        raise InputError("y must have at least 2 values.")
    if not isinstance(p, Real) or not 0 <= p <= 1:
        raise InputError(f"p must be a share from 0 to 1, not {p!r}.")
    points = min(5, size) if groups is None else count("groups", groups)
    strata, stream = partition_strata(y, points, collation), get_stream(random_state)
    samples = [
        np.sort(np.concatenate([_share(rows, p, stream) for rows in strata]))
        for _ in range(count("times", times))
    ]
    return _resamples(samples, list)


@checks_flags
def create_folds(
    y: Any,
    k: int = 10,
    list: bool = True,
    return_train: bool = False,
    *,
    collation: str = "icu",
    random_state: RandomState = None,
) -> Any:
    """R's ``createFolds``: ``{"Fold01": rows, ...}``, held out unless `return_train`.

    Without `list`, gives each row's fold, from 0; a row with no label has -1.
    """
    folds = next(_deals(y, k, collation, get_stream(random_state)))
    return _members(folds, return_train) if list else folds.astype(np.int64)


def create_multi_folds(
    y: Any, k: int = 10, times: int = 5, *, collation: str = "icu", random_state: RandomState = None
) -> dict[str, np.ndarray]:
    """R's ``createMultiFolds``: the training rows of each fold, as ``{"Fold01.Rep1": rows}``."""
    deals = _deals(y, k, collation, get_stream(random_state))
    repeats = [_members(next(deals), True) for _ in range(count("times", times))]
    return {
        f"{fold}.{repeat}": rows
        for repeat, folds in numbered("Rep", repeats).items()
        for fold, rows in folds.items()
    }


@checks_flags
def create_resample(
    y: Any, times: int = 10, list: bool = True, *, random_state: RandomState = None
) -> Any:
    """R's ``createResample``: sorted bootstrap samples, laid out as by `create_data_partition`."""
    size, stream = len(as_vector(y, "y")), get_stream(random_state)
    if size < 2:
        raise UnsupportedError("y must have at least 2 values.")
    draws = (stream.positions(size, replace=True) for _ in range(count("times", times)))
    return _resamples([np.sort(rows) for rows in draws], list)


def _share(rows: np.ndarray, p: float, stream: RandomStream) -> np.ndarray:
    return rows if len(rows) == 1 else rows[stream.positions(len(rows), math.ceil(len(rows) * p))]


def _deals(y: Any, k: int, collation: str, stream: RandomStream) -> Iterator[np.ndarray]:
    """Each row's fold, drawn again as often as it is asked for."""
    size, k = len(as_vector(y, "y")), count("k", k)
    if size == 0:
        raise InputError("y is empty.")
    strata = fold_strata(y, k, collation)
    while k >= size:
        yield np.arange(size)
    if not strata:
        raise InputError("Every value of y is missing.")
    while True:
        folds = np.full(size, -1, np.min_scalar_type(-k - 1))
        for rows in strata:
            folds[rows] = _dealt(len(rows), k, stream)
        yield folds


def _members(folds: np.ndarray, return_train: bool) -> dict[str, np.ndarray]:
    """As in R, rows with no label make a fold of their own."""
    used = (np.flatnonzero(np.bincount(folds + 1)) - 1).tolist()
    members = (folds != fold if return_train else folds == fold for fold in used)
    return numbered("Fold", [np.flatnonzero(member) for member in members])


def _dealt(size: int, k: int, stream: RandomStream) -> np.ndarray:
    """The folds of one stratum's rows."""
    rounds, spare = divmod(size, k)
    extra = stream.positions(k, spare)
    if rounds == 0:
        return extra
    return np.concatenate([np.tile(np.arange(k), rounds), extra])[stream.positions(size)]


def _resamples(samples: list[np.ndarray], as_list: bool) -> Any:
    if as_list:
        return numbered("Resample", samples)
    return samples[0] if len(samples) == 1 else np.column_stack(samples)
