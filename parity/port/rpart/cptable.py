"""The table of nested subtrees, and their cross-validated errors."""

import numpy as np
import pandas as pd

from parity.port.errors import UnsupportedError
from parity.port.jit import bare_kernel
from parity.port.rpart.descent import descend
from parity.port.rpart.layout import NOWHERE, Tree
from parity.port.rpart.parms import running_sum
from parity.port.rpart.training import Training


def cp_table(
    training: Training, nodes: np.ndarray, alpha: float, groups: np.ndarray | None
) -> pd.DataFrame:
    """R's `cptable`. With each case's group, counted from 0, it has `xerror` and `xstd`."""
    complexity, inner = nodes["complexity"], nodes["left"] != NOWHERE
    steps = np.unique(np.maximum(complexity, alpha))[::-1] if inner[0] else complexity
    starts, stops = _spans_as_leaves(nodes, steps)
    splits = np.bincount(stops[inner], minlength=len(steps) + 1).cumsum()[:-1].astype(np.float64)
    risks = np.zeros(len(steps))
    _add_over_spans(risks, starts, stops, nodes["risk"].copy())
    scale = 1 / nodes["risk"][0]  # rpart multiplies by this; dividing gives other last bits
    table = {"CP": steps * scale, "nsplit": splits, "rel error": risks * scale}
    if groups is not None:
        errors = _cross_validate(training, steps, alpha, groups) if inner[0] else np.zeros((2, 1))
        table["xerror"], table["xstd"] = errors * scale
    return pd.DataFrame(table)


def _spans_as_leaves(nodes: np.ndarray, limits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stretch of these falling limits on complexity under which each node is a leaf."""
    first_below = np.searchsorted(np.fmax(-limits, -np.inf), -nodes["complexity"], "right")
    stops = np.where(nodes["left"] == NOWHERE, len(limits), first_below)
    return np.append(0, stops[nodes["parent"][1:]]), stops


@bare_kernel
def _add_over_spans(
    sums: np.ndarray, starts: np.ndarray, stops: np.ndarray, terms: np.ndarray
) -> None:
    """Add each term to a stretch of the running sums."""
    for i in range(len(terms)):
        span, term = sums[starts[i] : stops[i]], terms[i]
        for j in range(len(span)):
            span[j] += term


def _cross_validate(
    training: Training, steps: np.ndarray, alpha: float, groups: np.ndarray
) -> np.ndarray:
    """The held-out risk of each subtree, and its standard error."""
    weights = training.cases.weights
    limits = np.append(10 * steps[0], np.sqrt(steps[:-1] * steps[1:]))
    limits = np.fmin.accumulate(limits)  # a row never climbs back, whatever a negative cp gives
    total = kept_before = running_sum(weights)
    sums, squares = np.zeros((2, len(steps)))
    for group in range(groups.max() + 1):
        members, held_out = np.flatnonzero(groups != group), np.flatnonzero(groups == group)
        kept = running_sum(weights[members])
        share = np.divide(kept, kept_before)  # as in R, no number once a group has all the weight
        limits, alpha, kept_before = limits * share, alpha * share, kept
        tree = training.grow(alpha, members, lean=True)
        cases, visited = _visits(tree.nodes, held_out, _leaves(training, tree, held_out))
        errors = _errors(training, training.predictions(tree.nodes)[visited], training.y[cases])
        starts, stops = (ends[visited] for ends in _spans_as_leaves(tree.nodes, limits))
        _add_over_spans(sums, starts, stops, errors * weights[cases])
        _add_over_spans(squares, starts, stops, errors * errors * weights[cases])
    return np.array([sums, np.sqrt(squares - sums * sums / total)])


def _leaves(training: Training, tree: Tree, held_out: np.ndarray) -> np.ndarray:
    nodes, use = tree.nodes, training.limits.usesurrogate
    last_resorts = np.where(nodes["heavier_left"] > 0, nodes["left"], nodes["right"])
    if use < 2:
        last_resorts[:] = NOWHERE
    stops = descend(training.x.values, training.cases.rows[held_out], tree, last_resorts, use, True)
    if np.any(nodes["left"][stops] != NOWHERE):
        raise UnsupportedError(
            f"xval with usesurrogate={use} is not supported when a missing value or a rare level "
            "strands a held-out row. Use xval=0 or usesurrogate=2."
        )
    return stops


def _visits(nodes: np.ndarray, cases: np.ndarray, leaves: np.ndarray) -> tuple[np.ndarray, ...]:
    """Case by case, each case paired with its leaf and with every node above that."""
    parents, path = np.append(nodes["parent"], NOWHERE), [leaves]
    while np.any(path[-1] > 0):
        path.append(parents[path[-1]])
    paths = np.column_stack(path)
    return cases.repeat((paths != NOWHERE).sum(axis=1)), paths[paths != NOWHERE]


def _errors(training: Training, predicted: np.ndarray, true: np.ndarray) -> np.ndarray:
    if training.classes is None:
        return (true - predicted) * (true - predicted)
    # rpart reads the loss matrix transposed here.
    return training.classes.risk_factors[true] * training.classes.loss[predicted, true]
