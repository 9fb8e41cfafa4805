"""Forests for resampling, of which only the predictions for held-out rows are wanted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomStream
from parity.port.random_forest.options import classes_of, mtry_of, resolve_options
from parity.port.random_forest.training import Training
from parity.port.random_forest.voting import decide


def holdout_classes(
    x: NamedMatrix,
    y: pd.Categorical,
    train_rows: np.ndarray,
    test_rows: np.ndarray,
    mtrys: Sequence[float],
    streams: Sequence[RandomStream],
    **forest_options: Any,
) -> np.ndarray:
    """The class codes of `test_rows`, in one row for each of `mtrys`.

    Each forest is grown on `train_rows`, which may repeat, from its own stream, and R's
    ``predict`` carries on from there. `forest_options` are those of `random_forest`; `strata`, if
    any, has an entry for each of `train_rows`.
    """
    for name in ("norm_votes", "keep_forest"):  # they only shape a fit, and none is made
        forest_options.pop(name, None)
    classes = classes_of(y[train_rows], len(train_rows))
    training = Training(x.values[train_rows], classes, resolve_options(classes, **forest_options))
    held_out = x.values[test_rows]
    codes = np.empty((len(mtrys), len(test_rows)), np.int64)
    for row, mtry, stream in zip(codes, mtrys, streams, strict=True):
        grown = training.grow(mtry_of(mtry, x.shape[1]), stream.state(), report=False)
        ballot = grown.forest.ballot(held_out)
        decide(ballot, stream.hidden_state())
        row[:] = ballot.choice
    return codes
