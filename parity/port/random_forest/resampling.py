"""Forests for resampling, of which only the predictions for held-out rows are wanted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomStream
from parity.port.random_forest.fit import shares_of
from parity.port.random_forest.options import (
    Outcome,
    Settings,
    mtry_of,
    outcome_of,
    resolve_options,
)
from parity.port.random_forest.training import training_on
from parity.port.random_forest.voting import decide


def holdout(
    x: NamedMatrix,
    y: Outcome,
    train_rows: np.ndarray,
    test_rows: np.ndarray,
    mtrys: Sequence[float],
    streams: Sequence[RandomStream],
    **settings: Any,
) -> tuple[np.ndarray, np.ndarray | None]:
    """For each of `mtrys`, the class codes or numbers of `test_rows`, and any shares of the votes.

    Each forest is grown on `train_rows`, which may repeat, from its own stream, and R's
    ``predict`` carries on from there. `settings` are those of `Settings`.
    """
    outcome = outcome_of(y[train_rows], len(train_rows))
    options = resolve_options(outcome, Settings(**settings))
    training = training_on(replace(x, values=x.values[train_rows]), outcome, options)
    held_out, predictions, shares = x.values[test_rows], [], []
    is_regression = isinstance(outcome, np.ndarray)
    for given, stream in zip(mtrys, streams, strict=True):
        mtry = mtry_of(given, x.shape[1], is_regression)
        forest = training.grow(mtry, stream.state(), report=False).forest
        if is_regression:
            predictions.append(forest.means(held_out))
            continue
        ballot = forest.ballot(held_out)
        decide(ballot, stream.hidden_state())
        predictions.append(ballot.choice.astype(np.int64))
        shares.append(shares_of(pd.DataFrame(ballot.votes)).to_numpy())
    return np.array(predictions), np.array(shares) if shares else None
