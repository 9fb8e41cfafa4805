"""The resamples and seeds that ``train`` draws before it fits anything."""

from dataclasses import replace

import numpy as np

from parity.port.base.random import RandomStream
from parity.port.caret.arguments import numbered
from parity.port.caret.control import Splits, TrainControl, rows_of
from parity.port.caret.methods.method import Outcome
from parity.port.caret.splits import (
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
)
from parity.port.errors import InputError, UnsupportedError

_MOST_LEFT_OUT = 10_000  # each of LOOCV's resamples lists all the other rows
_REHEARSED_ROWS = 10


def with_resamples(control: TrainControl, y: Outcome, stream: RandomStream) -> TrainControl:
    """Fill in `index`, with names, and `index_out`."""
    # R takes this draw even when it is given the resamples.
    side = RandomStream(int(stream.positions(2**31 - 1, 1)[0]) + 1, stream.sample_kind)
    if control.method == "oob":
        return control
    index = _drawn(control, y, side) if control.index is None else control.index
    for rows in (*rows_of(index), *rows_of(control.index_out)):
        if len(rows) and not 0 <= rows.min() <= rows.max() < len(y):
            raise InputError(f"index and index_out must hold positions from 0 to {len(y) - 1}.")
    index_out = control.index_out
    if index_out is None:
        index_out = numbered("Resample", [_others(rows, len(y)) for rows in rows_of(index)])
        if control.method == "LOOCV" and any(len(rows) != 1 for rows in rows_of(index_out)):
            raise UnsupportedError(
                "With LOOCV, each entry of index must leave out one row, as R assumes that it "
                "does. Use method='cv'."
            )
    elif control.method == "LOOCV":
        raise UnsupportedError(
            "index_out is not supported with LOOCV, where R pairs its predictions with the "
            "outcomes of other rows. Use method='cv'."
        )
    elif len(index_out) != len(index):
        raise InputError(f"index_out must have one entry for each of the {len(index)} resamples.")
    named = index if isinstance(index, dict) else numbered("Resample", index)
    return replace(control, index=named, index_out=index_out)


def with_seeds(control: TrainControl, models: int, stream: RandomStream) -> TrainControl:
    """Fill in `seeds`, for so many `models` in each resample."""
    resamples = 1 if control.method == "oob" else len(rows_of(control.index))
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


def rehearse(rows: int, classes: int, probabilities: bool, stream: RandomStream) -> None:
    """Take the draws with which ``train`` makes up data to try its summary function on."""
    size = min(_REHEARSED_ROWS, rows)
    for _ in ("pred", "obs"):
        stream.positions(size if classes else rows, size)
    if probabilities:
        stream.uniforms(size * classes)
    stream.positions(rows, size)


def _drawn(control: TrainControl, y: Outcome, stream: RandomStream) -> Splits:
    match control.method:
        case "boot":
            return create_resample(y, control.number, random_state=stream)
        case "cv":
            return create_folds(y, control.number, return_train=True, random_state=stream)
        case "repeatedcv":
            return create_multi_folds(y, control.number, control.repeats or 1, random_state=stream)
        case "LGOCV":
            return create_data_partition(y, control.number, control.p, random_state=stream)
        case "LOOCV" if len(y) > _MOST_LEFT_OUT:
            raise UnsupportedError(f"LOOCV is limited to {_MOST_LEFT_OUT:,} rows; use 'cv'.")
        case "LOOCV":
            return create_folds(y, len(y), return_train=True, random_state=stream)
    return [np.arange(len(y))]


def _others(rows: np.ndarray, size: int) -> np.ndarray:
    unused = np.ones(size, bool)
    unused[rows] = False
    return np.flatnonzero(unused)
