"""randomForest's Gini score of the cuts along a line of rows."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.ordering import Line

_LIGHTEST_SIDE = 1e-5
_ALMOST = 1 - 1e-12


class Contenders(NamedTuple):
    """Cuts that may reach the running best: each one's score, its error and the rank to its left.

    `left` and `right` are room for the class totals on either side.
    """

    scores: np.ndarray
    errors: np.ndarray
    ranks: np.ndarray
    left: np.ndarray
    right: np.ndarray


def new_contenders(size: int, classes: int) -> Contenders:
    (scores, errors), (left, right) = np.zeros((2, size)), np.zeros((2, classes))
    return Contenders(scores, errors, np.zeros(size, np.uint32), left, right)


@inner_kernel
def squares_and_sum(totals: np.ndarray) -> tuple[float, float]:
    squares = weight = 0.0
    for label in range(len(totals)):
        squares += totals[label] * totals[label]
        weight += totals[label]
    return squares, weight


@inner_kernel
def rounding_slack(totals: np.ndarray, class_weights: np.ndarray) -> float:
    """Over the weight right of a cut, a bound on what the order of sums can do to its score."""
    steps, weight = len(totals) + 8.0, 0.0
    for label in range(len(totals)):
        steps += totals[label] / class_weights[label]
        weight += totals[label]
    return 16 * 1.2e-16 * steps * weight * weight


@fused_kernel
def score_cuts(
    line: Line,
    length: int,
    bag: Bag,
    totals: np.ndarray,
    floor: float,
    slack: float,
    out: Contenders,
) -> int:
    """List the cuts that may score at least `floor` and all the cuts before them; count them.

    The sums are randomForest's running ones, to the last bit when the line holds no lumps or all
    weights are whole. Otherwise `slack` must be that of `rounding_slack`.
    """
    for label in range(len(totals)):
        out.left[label], out.right[label] = 0.0, totals[label]
    right_squares, right_weight = squares_and_sum(totals)
    left_squares = left_weight = 0.0
    held = bag.label[line.rows[0]]  # the class whose totals are in `left` and `right`
    left, right = 0.0, totals[held]
    count = 0
    for i in range(length - 1):
        row = line.rows[i]
        weight = bag.weight[row]
        if bag.label[row] != held:
            out.left[held], out.right[held] = left, right
            held = bag.label[row]
            left, right = out.left[held], out.right[held]
        left_squares += weight * (2 * left + weight)
        right_squares += weight * (-2 * right + weight)
        left, left_weight = left + weight, left_weight + weight
        right, right_weight = right - weight, right_weight - weight
        undivided = left_squares * right_weight + (right_squares + slack) * left_weight
        is_near = undivided >= floor * _ALMOST * left_weight * right_weight
        is_cut = line.ranks[i] < line.ranks[i + 1]
        if is_near & is_cut and min(left_weight, right_weight) > _LIGHTEST_SIDE:
            score = left_squares / left_weight + right_squares / right_weight
            error = slack / right_weight
            if score + error >= floor:
                out.scores[count], out.errors[count], out.ranks[count] = score, error, line.ranks[i]
                floor = max(floor, score - error)
                count += 1
    return count


@fused_kernel
def rise_clearly(contenders: Contenders, count: int, ceiling: float) -> bool:
    """Whether each contender is sure to beat the one before, and the first to beat `ceiling`."""
    for i in range(count):
        if contenders.scores[i] - contenders.errors[i] <= ceiling:
            return False
        ceiling = contenders.scores[i] + contenders.errors[i]
    return True
