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

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.random_forest.bag import Bag, group_by_class
from parity.port.random_forest.histograms import BINS
from parity.port.random_forest.lanes import (
    WIDTH,
    aligned_empty,
    in_blocks,
    load,
    maximum,
    prefetch,
    store,
    where_at_most,
    widen_like,
    zeros_like,
)
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import FEW, Line, Orders, append_owned, order_few
from parity.port.random_forest.scoring import squares_and_sum

_SMALL_WORK = 1500  # the most pairs of a rare row and any row that are worth comparing
_EPSILON = 2.0**-23  # of single precision, in which bounds are worked out


class Screen(NamedTuple):
    """Columns are in blocks of `WIDTH`, which is the last axis wherever there is a `block`."""

    positions: np.ndarray  # [row, block]
    ranks: np.ndarray  # [row, block]
    bounds: np.ndarray  # [block, bin]: on the gain in the current node
    reach: np.ndarray  # [block]: on the gain of the whole column


class Bins(NamedTuple):
    """One column's part of `Histograms.edges`, `Histograms.counts` and `Screen.bounds`."""

    edges: np.ndarray
    counts: np.ndarray
    bounds: np.ndarray


def new_screen(orders: Orders, columns: int) -> Screen:
    """A screen of the first `columns` of `orders`: all, or none if it will not be used."""
    position = orders.position[:columns]
    positions = in_blocks(position)
    ranks = in_blocks(np.take_along_axis(orders.rank[:columns], position, 1))
    bounds = aligned_empty((positions.shape[1], BINS, WIDTH), np.float32)
    return Screen(positions, ranks, bounds, aligned_empty((len(bounds), WIDTH), np.float32))


@inner_kernel
def _term(lead: Any, left: Any, weight: float, error: float, lightest: float) -> Any:
    """``lead**2 / (left * right)``, with the weights of both sides taken `error` too low."""
    right = maximum(left * -1.0 + (weight - error), lightest)
    return lead * lead / (maximum(left - error, lightest) * right)


@inner_kernel
def bound_bins(screen: Screen, counts: np.ndarray, totals: np.ndarray, weights: np.ndarray) -> None:
    """Set `bounds` and `reach` from a node's histogram."""
    classes, weight, lightest = len(totals), squares_and_sum(totals)[1], lightest_of(weights)
    error, zeros = (classes + 6) * _EPSILON * weight, zeros_like(screen.reach)
    first, stop, scale = 0, classes, (1 + 64 * _EPSILON) / weight
    if classes == 2:  # the terms are equal, and that of the lighter class rounds less
        first = 0 if totals[0] < totals[1] else 1
        stop, scale = first + 1, 2 * scale
    for block in range(len(screen.reach)):
        before = reach = zeros
        for b in range(BINS):
            after = bound = zeros
            for label in range(classes):
                if totals[label] > 0:
                    count = widen_like(load(counts, (block, label, b + 1)), screen.reach)
                    after = after + count * weights[label]
            for label in range(first, stop):
                if totals[label] > 0:
                    total, slop = totals[label], 2 * error * totals[label]
                    own = widen_like(load(counts, (block, label, b)), screen.reach) * weights[label]
                    count = widen_like(load(counts, (block, label, b + 1)), screen.reach)
                    own_after = count * weights[label]
                    one, other = before + (own_after - own), after - (own_after - own)
                    bound = bound + maximum(
                        _term(
                            own_after * weight - one * total + slop, one, weight, error, lightest
                        ),
                        _term(other * total - own * weight + slop, other, weight, error, lightest),
                    )
            store(screen.bounds, (block, b), bound * scale)
            before, reach = after, maximum(reach, bound * scale)
        store(screen.reach, (block,), reach)


@inner_kernel
def lightest_of(weights: np.ndarray) -> float:
    lightest = weights[0]
    for weight in weights:
        lightest = min(lightest, weight)
    return lightest


@inner_kernel
def _score_beside(screen: Screen, bag: Bag, block: int, row: int, totals: np.ndarray) -> Any:
    """The better score of the cuts just before and just after `row`, in a block of columns."""
    limit, zeros = load(screen.positions, (row, block)), zeros_like(screen.reach)
    left = right = left_squares = right_squares = own_left = own_right = zeros
    for label in range(len(totals)):
        if totals[label] == 0:
            continue
        count, whole = zeros_like(screen.positions), 0
        for i in range(np.uint64(bag.group_starts[label]), np.uint64(bag.group_starts[label + 1])):
            other = bag.grouped[i]
            keys = load(screen.positions, (other, block))
            count, whole = (
                count + where_at_most(keys, limit, bag.repeats[other]),
                whole + bag.repeats[other],
            )
        below = widen_like(count, screen.reach)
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
        score = (left_squares + a * a) / maximum(left + a, _EPSILON)
        best = maximum(best, score + (right_squares + b * b) / maximum(right + b, _EPSILON))
    return best


@fused_kernel
def is_small(node: Node, weights: np.ndarray) -> bool:
    """Whether `bound_rare_rows` is quicker than a histogram."""
    drawn = commonest = 0.0
    for label in range(len(weights)):
        count = node.totals[label] / weights[label]
        drawn, commonest = drawn + count, max(commonest, count)
    return node.size <= WIDTH or (
        node.size <= FEW and node.size * (drawn - commonest) <= _SMALL_WORK
    )


@inner_kernel
def bound_rare_rows(screen: Screen, bag: Bag, node: Node) -> None:
    """Set `reach` for a small node."""
    group_by_class(bag, node)
    starts, commonest = bag.group_starts, 0
    for label in range(len(node.totals)):
        if starts[label + 1] - starts[label] > starts[commonest + 1] - starts[commonest]:
            commonest = label
    squares, weight = squares_and_sum(node.totals)
    uncut = squares / weight - (2 * len(node.totals) + 8) * _EPSILON * weight
    is_pure = node.size == starts[commonest + 1] - starts[commonest]  # a stratified root can be
    for block in range(len(screen.reach)):
        best = zeros_like(screen.reach) + weight * is_pure
        for i in range(node.size):
            if bag.label[bag.grouped[i]] != commonest:
                best = maximum(best, _score_beside(screen, bag, block, bag.grouped[i], node.totals))
        store(screen.reach, (block,), best - uncut)


@fused_kernel
def line_up_small(node: Node, members: np.ndarray, screen: Screen, column: int, line: Line) -> None:
    """Like `line_up`, from the tables by row, which `bound_rare_rows` has just had in the cache."""
    block, lane = np.uint64(column // WIDTH), np.uint64(column % WIDTH)
    rows = members[node.start : node.start + node.size]
    for i in range(len(rows)):
        line.few[0, i] = screen.positions[rows[i], block, lane]
        line.few[1, i] = screen.ranks[rows[i], block, lane]
    order_few(rows, line)


@fused_kernel
def _gain(counts: np.ndarray, totals: np.ndarray, weights: np.ndarray) -> float:
    """That of the cut with these `counts` to its left, if there is such a cut."""
    squares, weight = squares_and_sum(totals)
    left = left_squares = right_squares = 0.0
    for label in range(len(totals)):
        own = counts[label] * weights[label]
        left, left_squares = left + own, left_squares + own * own
        right_squares += (totals[label] - own) * (totals[label] - own)
    if min(left, weight - left) < lightest_of(weights) / 2:
        return -np.inf
    return left_squares / left + right_squares / (weight - left) - squares / weight


@fused_kernel
def _is_one_value(orders: Orders, column: int, start: int, stop: int) -> bool:
    """Whether a long bin holds only equal values, so that it has no cut but at its end."""
    return stop > start + WIDTH and orders.rank[column, start] == stop - 1


@fused_kernel
def _append_lumps(
    bins: Bins, first: int, stop: int, bag: Bag, line: Line, length: int, lump: int
) -> tuple[int, int]:
    """Append these bins as a lump for each class. Return the line's length and the next lump."""
    for label in range(len(bins.counts) if stop > first else 0):
        count = bins.counts[label, stop] - bins.counts[label, first]
        if count:
            bag.label[lump], bag.weight[lump] = label, count * bag.class_weights[label]
            line.rows[length], line.ranks[length] = lump, bins.edges[stop] - 1
            length, lump = length + 1, lump + 1
    return length, lump


@fused_kernel
def line_up_bins(
    node: Node,
    bag: Bag,
    orders: Orders,
    column: int,
    bins: Bins,
    needed: float,
    margin: float,
    line: Line,
) -> int:
    """Fill `line` with the rows of the bins that may gain what is `needed`, and lumps for the rest.

    `margin` bounds the rounding in any score. Returns the length of the line.
    """
    edges, counts, bounds = bins.edges, bins.counts, bins.bounds
    for b in range(BINS):
        if bounds[b] >= needed and not _is_one_value(orders, column, edges[b], edges[b + 1]):
            for position in range(edges[b], edges[b + 1], 32):
                prefetch(orders.row, (column, position))
                prefetch(orders.rank, (column, position))
    none: Any = np.int64(0)  # a literal 0 would have each callee compiled twice
    length, lump, done = none, len(bag.owner), none
    for b in range(BINS):
        if bounds[b] < needed:
            continue
        length, lump = _append_lumps(bins, done, b, bag, line, length, lump)
        if _is_one_value(orders, column, edges[b], edges[b + 1]):
            length, lump = _append_lumps(bins, b, b + 1, bag, line, length, lump)
        else:
            rows, ranks = (
                orders.row[column, edges[b] : edges[b + 1]],
                orders.rank[column, edges[b] :],
            )
            length = append_owned(rows, ranks, bag.owner, node.tag, line, length)
        gain = _gain(counts[:, b + 1], node.totals, bag.class_weights)
        needed, done = max(needed, gain - 2 * margin), b + 1
    return _append_lumps(bins, done, np.int64(BINS), bag, line, length, lump)[0]
