"""R's ``trainControl``, and the resamples and seeds that ``train`` makes from it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.port.base.random import RandomStream
from parity.port.caret.arguments import count, numbered
from parity.port.caret.splits import create_folds, create_multi_folds, create_resample
from parity.port.errors import InputError, require_choice

Resamples: TypeAlias = dict[str, np.ndarray] | list[np.ndarray]


@dataclass(frozen=True, eq=False)
class TrainControl:
    """What `train_control` returns. In a fit, `index`, `index_out` and `seeds` are filled in."""

    method: str
    number: int
    repeats: int | None
    index: Resamples | None
    index_out: Resamples | None
    seeds: list[np.ndarray] | None


def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    *,
    index: Mapping[str, Any] | Sequence[Any] | None = None,
    index_out: Mapping[str, Any] | Sequence[Any] | None = None,
    seeds: Sequence[Any] | None = None,
) -> TrainControl:
    """R's ``trainControl``, for "boot" (25 samples), "cv" (10 folds) and "repeatedcv".

    `index` holds each resample's training positions, and `index_out` those it is scored on: by
    default, all the others. `seeds` holds, for each resample, a seed for each model fitted to
    it, and lastly one for the final model.
    """
    require_choice("method", method, ("boot", "cv", "repeatedcv"))
    if number is None:
        number = 25 if method == "boot" else 10
    if method == "repeatedcv":
        repeats = count("repeats", 1 if repeats is None else repeats)
    elif repeats is not None:
        warnings.warn(f"As in R, repeats has no effect with method={method!r}.", stacklevel=2)
    return TrainControl(
        method,
        count("number", number),
        repeats,
        _resamples("index", index),
        _resamples("index_out", index_out),
        None if seeds is None else [_integers("seeds", group) for group in _listed(seeds)],
    )


def rows_of(resamples: Resamples | None) -> list[np.ndarray]:
    """The positions of each resample, named or not."""
    return list(resamples.values() if isinstance(resamples, dict) else resamples or ())


def with_resamples(control: TrainControl, y: pd.Categorical, stream: RandomStream) -> TrainControl:
    """Fill in `index`, with names, and `index_out`."""
    # R takes this draw even when it is given the resamples.
    side = RandomStream(int(stream.positions(2**31 - 1, 1)[0]) + 1, stream.sample_kind)
    index = _drawn(control, y, side) if control.index is None else control.index
    for rows in (*rows_of(index), *rows_of(control.index_out)):
        if len(rows) and not 0 <= rows.min() <= rows.max() < len(y):
            raise InputError(f"index and index_out must hold positions from 0 to {len(y) - 1}.")
    index_out = control.index_out
    if index_out is None:
        unused = [np.flatnonzero(np.bincount(r, minlength=len(y)) == 0) for r in rows_of(index)]
        index_out = numbered("Resample", unused)
    elif len(index_out) != len(index):
        raise InputError(f"index_out must have one entry for each of the {len(index)} resamples.")
    named = index if isinstance(index, dict) else numbered("Resample", index)
    return replace(control, index=named, index_out=index_out)


def with_seeds(control: TrainControl, models: int, stream: RandomStream) -> TrainControl:
    """Fill in `seeds`, for so many `models` in each resample."""
    resamples = len(rows_of(control.index))
    if control.seeds is None:
        drawn = stream.positions(1_000_000, resamples * models + 1) + 1
        return replace(control, seeds=[*drawn[:-1].reshape(resamples, models), drawn[-1:]])
    *groups, last = control.seeds or [np.empty(0)]
    if len(groups) < resamples or min(map(len, groups)) < models or len(last) == 0:
        raise InputError(
            f"seeds must hold {models} for each of the {resamples} resamples, "
            "and then one for the final model."
        )
    return control


def _drawn(control: TrainControl, y: pd.Categorical, stream: RandomStream) -> Resamples:
    if control.method == "boot":
        return create_resample(y, control.number, random_state=stream)
    if control.method == "cv":
        return create_folds(y, control.number, return_train=True, random_state=stream)
    return create_multi_folds(y, control.number, control.repeats or 1, random_state=stream)


def _resamples(name: str, given: Any) -> Resamples | None:
    if given is None:
        return None
    if isinstance(given, Mapping) and given:
        return {str(key): _integers(name, rows) for key, rows in given.items()}
    if isinstance(given, list | tuple) and given and all(np.ndim(rows) == 1 for rows in given):
        return [_integers(name, rows) for rows in given]
    raise InputError(f"{name} must be a dict or list with an array of positions for each resample.")


def _integers(name: str, given: Any) -> np.ndarray:
    values = np.atleast_1d(given)
    if values.ndim > 1 or values.dtype.kind not in "iuf" or np.any(values != values.round()):
        raise InputError(f"Each entry of {name} must be a vector of whole numbers.")
    return values.astype(np.int64)


def _listed(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]
