"""Split a node of classes by an unordered factor. A subset of levels is the bits of an integer.

Only a strictly better subset replaces the best split so far, and doing so takes no draw.
"""

from typing import NamedTuple

import numpy as np

from parity.port.base import mersenne
from parity.port.jit import fused_kernel, inner_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.lanes import lowest_bit
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Line
from parity.port.random_forest.quicksort import STACK_SIZE, quicksort
from parity.port.random_forest.scoring import LIGHTEST_SIDE, NO_SCORE
from parity.port.random_forest.table import MOST_LEVELS, Table, level_at

NO_SUBSET = -1
_ALL_UP_TO = 10  # the most levels of which every subset is tried
_RANDOM_SUBSETS = 512
_LIGHTEST_LEFT = 1e-8


class Subsets(NamedTuple):
    """The node's `totals` by level and class, its `weights` by level, and room to work."""

    totals: np.ndarray
    weights: np.ndarray
    numbers: np.ndarray
    order: np.ndarray
    stack: np.ndarray


def new_subsets(classes: int, position_type: np.dtype) -> Subsets:
    return Subsets(
        totals=np.zeros((MOST_LEVELS, classes)),
        weights=np.zeros(MOST_LEVELS),
        numbers=np.zeros(MOST_LEVELS * _RANDOM_SUBSETS),
        order=np.zeros(MOST_LEVELS, position_type),
        stack=np.zeros(STACK_SIZE, np.int64),
    )


@fused_kernel
def _tabulate(table: Table, column: int, bag: Bag, node: Node, subsets: Subsets) -> int:
    """Fill `totals` and `weights`, and return the subset of levels that the node has."""
    totals, present = subsets.totals[: table.ncat[column]], 0
    for level in range(len(totals)):
        for label in range(len(node.totals)):
            totals[level, label] = 0.0
    for row in bag.members[node.start : node.start + node.size]:
        totals[level_at(table, column, row), bag.label[row]] += bag.weight[row]
    for level in range(len(totals)):
        weight = 0.0
        for label in range(len(node.totals)):
            weight += totals[level, label]
        subsets.weights[level], present = weight, present | (weight > 0) << level
    return present


@fused_kernel
def _score(subset: int, node: Node, subsets: Subsets) -> float:
    weight = left_squares = right_squares = 0.0
    for label in range(len(node.totals)):
        left, rest = 0.0, subset
        while rest:
            left += subsets.totals[lowest_bit(rest), label]
            rest &= rest - 1
        weight, left_squares = weight + left, left_squares + left * left
        right_squares += (node.totals[label] - left) * (node.totals[label] - left)
    if weight <= _LIGHTEST_LEFT or node.weight - weight <= LIGHTEST_SIDE:
        return NO_SCORE
    return left_squares / weight + right_squares / (node.weight - weight)


@fused_kernel
def _best_of_all(choices: int, node: Node, subsets: Subsets, best: float) -> tuple[int, float]:
    """Try the subsets of `choices` in order. One with an absent level would only tie."""
    chosen, subset = NO_SUBSET, -choices & choices
    while subset:
        score = _score(subset, node, subsets)
        if score > best:
            chosen, best = subset, score
        subset = (subset - choices) & choices
    return chosen, best


@fused_kernel
def _best_of_random(
    levels: int, present: int, node: Node, subsets: Subsets, best: float, state: np.ndarray
) -> tuple[int, float]:
    mersenne.fill(state, subsets.numbers[: levels * _RANDOM_SUBSETS])
    chosen = NO_SUBSET
    for attempt in range(_RANDOM_SUBSETS):
        uniforms, subset = subsets.numbers[attempt * levels :], 0
        for level in range(levels):
            subset |= (uniforms[level] > 0.5) << level
        score = _score(subset & present, node, subsets)
        if score > best:
            chosen, best = subset, score
    return chosen, best


@fused_kernel
def _best_by_share(levels: int, node: Node, subsets: Subsets, best: float) -> tuple[int, float]:
    """Cut the levels in the order of their share of the first of two classes."""
    totals, weights, order = subsets.totals, subsets.weights, subsets.order[:levels]
    shares, ascending = subsets.numbers[:levels], subsets.numbers[levels : 2 * levels]
    for level in range(levels):
        shares[level] = totals[level, 0] / weights[level] if weights[level] else 0.0
        ascending[level], order[level] = shares[level], level
    quicksort(ascending, order, subsets.stack)
    a, b, c, d = 0.0, 0.0, node.totals[0], node.totals[1]  # left, then right
    left, right, cut = 0.0, node.weight, -1.0
    for i in range(levels - 1):
        first, second = totals[order[i], 0], totals[order[i], 1]
        a, b, c, d = a + first, b + second, c - first, d - second
        left, right = left + weights[order[i]], right - weights[order[i]]
        if ascending[i] < ascending[i + 1] and min(left, right) > LIGHTEST_SIDE:
            score = (a * a + b * b) / left + (c * c + d * d) / right
            if score > best:
                best, cut = score, 0.5 * (ascending[i] + ascending[i + 1])
    return subset_below(shares, cut) if cut >= 0 else NO_SUBSET, best


@inner_kernel
def subset_below(by_level: np.ndarray, cut: float) -> int:
    subset = 0
    for level in range(len(by_level)):
        subset |= (by_level[level] < cut) << level
    return subset


@inner_kernel
def best_subset(
    table: Table,
    column: int,
    bag: Bag,
    node: Node,
    subsets: Subsets,
    best: float,
    state: np.ndarray,
) -> tuple[int, float]:
    """The levels to send left and their score, or `NO_SUBSET` if none is better than `best`."""
    levels, present = np.int64(table.ncat[column]), _tabulate(table, column, bag, node, subsets)
    if present & (present - 1) == 0:
        return NO_SUBSET, best
    if levels <= _ALL_UP_TO:
        return _best_of_all(present & ~(1 << (levels - 1)), node, subsets, best)
    if len(node.totals) == 2:
        return _best_by_share(levels, node, subsets, best)
    return _best_of_random(levels, present, node, subsets, best, state)


@inner_kernel
def line_up_subset(table: Table, column: int, subset: int, rows: np.ndarray, line: Line) -> int:
    """Fill `line` with the rows in `subset`, then the others. Return how many are in it."""
    left = right = 0
    for row in rows:
        line.rows[left] = line.places[right] = row
        is_left = subset >> level_at(table, column, row) & 1
        left, right = left + is_left, right + 1 - is_left
    for i in range(right):
        line.rows[left + i] = line.places[i]
    return left
