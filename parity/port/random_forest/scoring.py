"""randomForest's Gini score of the cuts along a line of rows."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.lanes import either
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Line, Ranks, are_unequal

NO_SCORE = -1e25
LIGHTEST_SIDE = 1e-5
ALMOST = 1 - 1e-12


class Contenders(NamedTuple):
    """Cuts that may reach the running best: each one's score, its error and the place to its left.

    `left` and `right` are room for the class totals on either side.
    """

    scores: np.ndarray
    errors: np.ndarray
    places: np.ndarray
    left: np.ndarray
    right: np.ndarray


def new_contenders(size: int, classes: int) -> Contenders:
    (scores, errors), (left, right) = np.zeros((2, size)), np.zeros((2, classes))
    return Contenders(scores, errors, np.zeros(size, np.uint32), left, right)


@inner_kernel
def rounding_slack(node: Node, class_weights: np.ndarray) -> float:
    """Over the weight right of a cut, a bound on what the order of sums can do to its score."""
    steps = len(node.totals) + 8.0
    for label in range(len(node.totals)):
        steps += node.totals[label] / class_weights[label]
    return 16 * 1.2e-16 * steps * node.weight * node.weight


@fused_kernel
def score_cuts(
    line: Line,
    length: int,
    ranks: Ranks,
    bag: Bag,
    node: Node,
    floor: float,
    slack: float,
    out: Contenders,
) -> int:
    """List the cuts that may score at least `floor` and all the cuts before them; count them.

    The sums are randomForest's running ones, to the last bit when the line holds no lumps or all
    weights are whole. Otherwise `slack` must be that of `rounding_slack`.
    """
    is_pair = len(node.totals) == 2  # two classes' totals stay in registers, and swap places
    for label in range(0 if is_pair else len(node.totals)):
        out.left[label], out.right[label] = 0.0, node.totals[label]
    held, left, right = np.uint32(0), 0.0, node.totals[0]
    other_left, other_right = 0.0, node.totals[1]
    left_squares, left_weight, right_squares, right_weight = 0.0, 0.0, node.squares, node.weight
    count, nearly = np.uint64(0), floor * ALMOST
    for i in range(length - 1):
        weight, label = bag.weight[line.rows[i]], bag.label[line.rows[i]]
        if is_pair:
            stays = label == held
            left, other_left = either(stays, left, other_left), either(stays, other_left, left)
            right, other_right = (
                either(stays, right, other_right),
                either(stays, other_right, right),
            )
        else:
            out.left[held], out.right[held] = left, right
            left, right = out.left[label], out.right[label]
        held = label
        left_squares += weight * (2 * left + weight)
        right_squares += weight * (-2 * right + weight)
        left, left_weight = left + weight, left_weight + weight
        right, right_weight = right - weight, right_weight - weight
        undivided = left_squares * right_weight + (right_squares + slack) * left_weight
        is_near = undivided >= nearly * left_weight * right_weight
        place, later = line.places[i], line.places[i + 1]
        if is_near & (place < later) and are_unequal(place, later, ranks):
            score = left_squares / left_weight + right_squares / right_weight
            error = slack / right_weight
            if (min(left_weight, right_weight) > LIGHTEST_SIDE) & (score + error >= floor):
                out.scores[count], out.errors[count], out.places[count] = score, error, place
                floor = max(floor, score - error)
                count, nearly = count + np.uint64(1), floor * ALMOST
    return np.int64(count)  # type: ignore[return-value]


@inner_kernel
def score_after(
    line: Line, left: int, ranks: Ranks, bag: Bag, node: Node, out: Contenders
) -> float:
    """randomForest's own score of the cut after `left` rows, whose places are overwritten.

    `ranks` must be `no_ranks`.
    """
    for i in range(left):
        line.places[i] = 0  # so that no other cut is scored
    score_cuts(line, left + 1, ranks, bag, node, NO_SCORE, 0.0, out)
    return out.scores[0]


@fused_kernel
def rise_clearly(contenders: Contenders, count: int, ceiling: float) -> bool:
    """Whether each contender is sure to beat the one before, and the first to beat `ceiling`."""
    for i in range(count):
        if contenders.scores[i] - contenders.errors[i] <= ceiling:
            return False
        ceiling = contenders.scores[i] + contenders.errors[i]
    return True
