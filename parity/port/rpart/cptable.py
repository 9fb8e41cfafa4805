"""The table of nested subtrees, and their cross-validated errors."""

import numpy as np
import pandas as pd

from parity.port.errors import UnsupportedError
from parity.port.rpart.descent import after_pruning, descend
from parity.port.rpart.layout import NOWHERE
from parity.port.rpart.parms import running_sum
from parity.port.rpart.training import Training


def cp_table(
    training: Training, nodes: np.ndarray, alpha: float, groups: np.ndarray | None
) -> pd.DataFrame:
    """R's `cptable`. With each case's group, counted from 0, it has `xerror` and `xstd`."""
    complexity, inner = nodes["complexity"], nodes["left"] != NOWHERE
    steps = np.unique(np.maximum(complexity, alpha))[::-1] if inner[0] else complexity
    splits, risks = np.zeros((2, len(steps)))
    for row, step in enumerate(steps):
        splitting = inner & (complexity > step)
        splits[row] = splitting.sum()
        reached = np.append(True, splitting[nodes["parent"][1:]])
        risks[row] = running_sum(nodes["risk"][reached & ~splitting])
    scale = 1 / nodes["risk"][0]  # rpart multiplies by this; dividing gives other last bits
    table = {"CP": steps * scale, "nsplit": splits, "rel error": risks * scale}
    if groups is not None:
        errors = _cross_validate(training, steps, alpha, groups) if inner[0] else np.zeros((2, 1))
        table["xerror"], table["xstd"] = errors * scale
    return pd.DataFrame(table)


def _cross_validate(
    training: Training, steps: np.ndarray, alpha: float, groups: np.ndarray
) -> np.ndarray:
    """The held-out risk of each subtree, and its standard error."""
    weights = training.cases.weights
    limits = np.append(10 * steps[0], np.sqrt(steps[:-1] * steps[1:]))
    limits = np.fmin.accumulate(limits)  # a row never climbs back, whatever a negative cp gives
    total = kept_before = running_sum(weights)
    sums = np.zeros((2, len(steps)))
    for group in range(groups.max() + 1):
        members, held_out = np.flatnonzero(groups != group), np.flatnonzero(groups == group)
        kept = running_sum(weights[members])
        limits, alpha = limits * (kept / kept_before), alpha * (kept / kept_before)
        kept_before = kept
        errors = _held_out_errors(training, members, held_out, alpha, limits)
        terms = np.stack([errors, errors * errors]) * weights[held_out]
        sums = np.cumsum(np.dstack([sums, terms]), axis=2)[:, :, -1]
    return np.array([sums[0], np.sqrt(sums[1] - sums[0] * sums[0] / total)])


def _held_out_errors(
    training: Training, members: np.ndarray, held_out: np.ndarray, alpha: float, limits: np.ndarray
) -> np.ndarray:
    """Each held-out case's error under each limit on complexity."""
    nodes, _, splits = training.grow(alpha, members)
    cases, classes, use = training.cases, training.classes, training.limits.usesurrogate
    last_resorts = np.where(nodes["heavier_left"] > 0, nodes["left"], nodes["right"])
    if use < 2:
        last_resorts[:] = NOWHERE
    rows = cases.rows[held_out].astype(np.int64)
    stops = descend(training.x.columns, rows, nodes, splits, last_resorts, use > 0, True)
    if np.any(nodes["left"][stops] != NOWHERE):
        raise UnsupportedError(
            f"xval with usesurrogate={use} is not supported when a missing value strands a "
            "held-out row. Use xval=0 or usesurrogate=2."
        )
    standing = after_pruning(nodes, nodes["complexity"].copy(), limits)
    predicted, true = nodes["prediction"][standing[:, stops]], cases.labels[held_out]
    # rpart reads the loss matrix transposed here.
    return classes.risk_factors[true] * classes.loss[predicted, true]
