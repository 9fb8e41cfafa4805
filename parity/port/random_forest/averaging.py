"""Turn the numbers that regression trees predict into means."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import bare_kernel
from parity.port.random_forest.descent import Descent, find_leaves
from parity.port.random_forest.nodes import Trees, nodes_between
from parity.port.random_forest.table import Table


class Averages(NamedTuple):
    """By row: its `truth`, the running mean of its predictions, and their number."""

    truth: np.ndarray
    means: np.ndarray
    voters: np.ndarray


def new_averages(truth: np.ndarray) -> Averages:
    return Averages(truth, np.zeros(len(truth)), np.zeros(len(truth), np.int32))


@bare_kernel
def add_to_averages(
    table: Table,
    tree: Trees,
    value: np.ndarray,
    rows: np.ndarray,
    descent: Descent,
    averages: Averages,
) -> float:
    """Add one tree's predictions for `rows`. Return the mean squared error of all that have any."""
    find_leaves(table, tree, rows, descent)
    means, voters = averages.means, averages.voters
    for row in rows:
        means[row] = (voters[row] * means[row] + value[descent.leaf[row]]) / (voters[row] + 1)
        voters[row] += 1
    squares, count = 0.0, 0
    for row in range(len(means)):
        if voters[row]:
            squares, count = squares + (averages.truth[row] - means[row]) ** 2, count + 1
    return squares / count


@bare_kernel
def add_values(
    table: Table,
    trees: Trees,
    starts: np.ndarray,
    value: np.ndarray,
    rows: np.ndarray,
    descent: Descent,
    sums: np.ndarray,
) -> None:
    """Add what every tree predicts for each of `rows`. Unlike training, ``predict`` sums."""
    for number in range(len(starts) - 1):
        start = starts[number]
        find_leaves(table, nodes_between(trees, start, starts[number + 1]), rows, descent)
        for row in rows:
            sums[row] += value[start + descent.leaf[row]]
