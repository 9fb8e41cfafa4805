"""Bound the gain of every dense column at once, so that most need no scan.

A cut that scores below the running best takes no draw, so it can be skipped without a trace. A
cut's gain is its score less that of not cutting. It is a sum over classes, and each term is convex
in two weights left of the cut: that of the class and that of all others.

- Over a bin of a column, a term cannot exceed its value at two corners, where only the class's
  rows or only the others have moved left. So a large node needs only its counts by bin.
- Along a run of rows of one class, the gain is largest at an end. So a small node needs only the
  cuts next to the rows that are not of its commonest class.
"""

from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inline, inner_kernel
from parity.port.random_forest.bag import Bag, group_by_class
from parity.port.random_forest.histograms import BINS, Histograms, new_histograms, shelf_for
from parity.port.random_forest.lanes import (
    WIDTH,
    aligned_empty,
    in_blocks,
    load,
    maximum,
    store,
    where_at_most,
    widen_like,
    zeros_like,
)
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Orders

_SMALL_SIZE = 256  # so that counts of drawn rows fit in 16 bits
_SMALL_WORK = 1500  # the most pairs of a rare row and any row that are worth comparing
_EPSILON = 2.0**-23  # of single precision, in which bounds are worked out


class Screen(NamedTuple):
    """Columns are padded to whole blocks of `WIDTH`."""

    histograms: Histograms
    positions: np.ndarray  # [row, column]
    bounds: np.ndarray  # [block, bin, lane]: on the gain in the current node
    reach: np.ndarray  # [column]: on the gain of the whole column


def new_screen(orders: Orders, columns: int, classes: int, nodes: int) -> Screen:
    """A screen of the first `columns` of `orders`: all, or none if it will not be used."""
    positions = in_blocks(orders.position[:columns])
    bounds = aligned_empty((positions.shape[1] // WIDTH, BINS, WIDTH), np.float32)
    reach = aligned_empty(positions.shape[1:], np.float32)
    return Screen(new_histograms(orders, columns, classes, nodes), positions, bounds, reach)


@inner_kernel
def _sides(left: Any, weight: float, error: float, lightest: float) -> Any:
    """The product of the weights of both sides, each taken `error` too low."""
    return maximum(left - error, lightest) * maximum(left * -1.0 + (weight - error), lightest)


@inner_kernel
def _bound_bins(
    bounds: np.ndarray, reach: np.ndarray, counts: np.ndarray, node: Node, weights: np.ndarray
) -> None:
    """Bound a large node. A class's term is ``weight * lead**2 / (left * right)``."""
    totals, weight, lightest = node.totals, node.weight, lightest_of(weights)
    error, zeros = (len(totals) + 6) * _EPSILON * weight, zeros_like(reach)
    first, stop, scale = 0, len(totals), (1 + 64 * _EPSILON) * weight
    if len(totals) == 2:  # the terms are equal, and that of the lighter class rounds less
        first = 0 if totals[0] < totals[1] else 1
        stop, scale = first + 1, 2 * scale
    for block in range(len(bounds)):
        before = most = zeros
        for b in range(BINS):
            after = bound = zeros
            for label in range(len(totals)):
                if totals[label] > 0:
                    count = widen_like(load(counts, (block, label, b + 1)), reach)
                    after = after + count * weights[label]
            for label in range(first, stop):
                if totals[label] > 0:
                    share = totals[label] * (1 / weight)
                    own = widen_like(load(counts, (block, label, b)), reach) * weights[label]
                    count = widen_like(load(counts, (block, label, b + 1)), reach)
                    own_after = count * weights[label]
                    one, other = before + (own_after - own), after - (own_after - own)
                    lead = own_after - one * share + 2 * error * share
                    lag = other * share - own + 2 * error * share
                    under_lead = _sides(one, weight, error, lightest)
                    under_lag = _sides(other, weight, error, lightest)
                    larger = maximum(lead * lead * under_lag, lag * lag * under_lead)
                    bound = bound + larger / (under_lead * under_lag)
            store(bounds, (block, b), bound * scale)
            before, most = after, maximum(most, bound * scale)
        store(reach, (block * WIDTH,), most)


@inner_kernel
def lightest_of(weights: np.ndarray) -> float:
    lightest = weights[0]
    for weight in weights:
        lightest = min(lightest, weight)
    return lightest


@fused_kernel
def _score_beside(
    positions: np.ndarray, zeros: Any, bag: Bag, start: int, row: int, reach: np.ndarray
) -> Any:
    """The better score of the cuts just before and just after `row`, in a block of columns."""
    limit, starts = load(positions, (row, start)), bag.group_starts
    left = right = left_squares = right_squares = own_left = own_right = zeros
    for label in range(len(bag.class_weights)):
        if starts[label] == starts[label + 1]:
            continue
        count, whole = zeros_like(positions), 0
        for i in range(np.uint64(starts[label]), np.uint64(starts[label + 1])):
            keys, times = load(positions, (bag.grouped[i], start)), bag.repeats[bag.grouped[i]]
            count, whole = count + where_at_most(keys, limit, times), whole + times
        below = widen_like(count, reach)
        if label == bag.label[row]:
            own_left, own_right = below, below * -1.0 + whole
            continue
        a, b = below * bag.class_weights[label], (below - whole) * -bag.class_weights[label]
        left, left_squares = left + a, left_squares + a * a
        right, right_squares = right + b, right_squares + b * b
    best, weight = zeros, bag.class_weights[bag.label[row]]
    for moved in range(2):
        back = moved * bag.repeats[row]
        a, b = (own_left - back) * weight, (own_right + back) * weight
        on_left, on_right = maximum(left + a, _EPSILON), maximum(right + b, _EPSILON)
        undivided = (left_squares + a * a) * on_right + (right_squares + b * b) * on_left
        best = maximum(best, undivided / (on_left * on_right))
    return best


@inner_kernel
def _bound_rare_rows(positions: np.ndarray, reach: np.ndarray, bag: Bag, node: Node) -> None:
    """Bound a small node."""
    group_by_class(bag, node)
    starts, commonest, zeros = bag.group_starts, 0, zeros_like(reach)
    for label in range(len(node.totals)):
        if starts[label + 1] - starts[label] > starts[commonest + 1] - starts[commonest]:
            commonest = label
    uncut = node.squares / node.weight - (2 * len(node.totals) + 10) * _EPSILON * node.weight
    first, common = starts[commonest], starts[commonest + 1] - starts[commonest]
    for start in range(0, len(reach), WIDTH):
        best = zeros + node.weight * (node.size == common)  # a stratified root can be pure
        for i in range(node.size - common):
            row = bag.grouped[i + common * (i >= first)]
            best = maximum(best, _score_beside(positions, zeros, bag, start, row, reach))
        store(reach, (start,), best - uncut)


@fused_kernel
def is_small(node: Node, weights: np.ndarray) -> bool:
    """Whether comparing its rare rows with the others is quicker than a histogram."""
    drawn = commonest = 0.0
    for label in range(len(weights)):
        count = node.totals[label] / weights[label]
        drawn, commonest = drawn + count, max(commonest, count)
    return node.size <= WIDTH or (
        node.size <= _SMALL_SIZE and node.size * (drawn - commonest) <= _SMALL_WORK
    )


@inline
def survey(screen: Screen, bag: Bag, node: Node) -> int:
    """Bound every column's gain. Return the shelf of the node's histogram, or -1 if it is small."""
    if is_small(node, bag.class_weights):
        _bound_rare_rows(screen.positions, screen.reach, bag, node)
        return -1
    shelf = shelf_for(screen.histograms, bag, node)
    _bound_bins(
        screen.bounds, screen.reach, screen.histograms.counts[shelf], node, bag.class_weights
    )
    return shelf
