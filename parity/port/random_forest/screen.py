"""Bound the gain of every dense column at once, for two classes.

A cut that scores below the running best takes no draw, so it can be skipped without a trace. The
gain is convex in the counts of the two classes left of a cut. Over a stretch of rows it therefore
cannot exceed its value at two corners, where only the stretch's rows of one class have moved left.
A large node keeps cumulative counts in bins of each column, which are such stretches. In a small
node they are the rows of its rarer class: the best cut lies next to one of them.
"""

from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.lanes import (
    WIDTH,
    load,
    maximum,
    store,
    where_at_most,
    widen_like,
    zeros_like,
)
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Line, Orders, append_owned

BINS = 32
MOST_REPEATS = 63  # the counts of four rows must fit in a byte
MOST_ROWS = 2**24  # counts must be exact in single precision
KEPT_HISTOGRAMS = 64
_TAPER = 2.5  # bins narrow towards both ends of a column, where most good cuts are
_SMALL_ROWS, _SMALL_PAIRS = 100, 1000
_NONE = -1


class Screen(NamedTuple):
    """Columns are in blocks of `WIDTH`, which is the last axis wherever there is a `block`."""

    edges: np.ndarray  # [column, bin]: the bin's first position; equal values share a bin
    bins: np.ndarray  # [block, row]
    positions: np.ndarray  # [block, row]
    histograms: np.ndarray  # [shelf, block, class, bin]: the count up to the end of the bin
    shelf_of: np.ndarray  # [node]: where its histogram is, if it has one
    is_taken: np.ndarray  # [shelf]
    by_class: np.ndarray  # [class, i]: rows
    bounds: np.ndarray  # [block, bin]: on the gain in the current node
    reach: np.ndarray  # [block]: the largest of a column's bounds


class _Mix(NamedTuple):
    """A node's class counts, the weights of one row, and the constants of its gains."""

    first: float
    second: float
    first_weight: float
    second_weight: float
    scale: float
    least_product: float
    rounding: float


def new_screen(orders: Orders, columns: int, nodes: int) -> Screen:
    """A screen of the first `columns` of `orders`: all, or none if it will not be used."""
    n, blocks, dtype = orders.row.shape[1], -(-columns // WIDTH), orders.row.dtype
    half = np.linspace(0, 1, BINS // 2 + 1) ** _TAPER / 2
    last = np.ceil(n * np.concatenate([half[1:], 1 - half[-2::-1]])).astype(np.int64) - 1
    edges = np.zeros((columns, BINS + 1), np.int64)
    edges[:, 1:] = np.take_along_axis(orders.rank[:columns], orders.row[:columns, last], 1) + 1
    bins = np.zeros((blocks * WIDTH, n), np.uint8)
    positions = np.zeros((blocks * WIDTH, n), dtype)
    positions[:columns] = orders.position[:columns]
    for column in range(columns):
        bins[column, orders.row[column]] = np.repeat(np.arange(BINS), np.diff(edges[column]))
    return Screen(
        edges=edges,
        bins=_aligned(bins.reshape(blocks, WIDTH, n).swapaxes(1, 2)),
        positions=_aligned(positions.reshape(blocks, WIDTH, n).swapaxes(1, 2)),
        histograms=_room((KEPT_HISTOGRAMS + 1, blocks, 2, BINS, WIDTH), dtype),
        shelf_of=np.full(nodes, _NONE),
        is_taken=np.zeros(KEPT_HISTOGRAMS, np.bool_),
        by_class=np.zeros((2, n), np.uint32),
        bounds=_room((blocks, BINS, WIDTH), np.float32),
        reach=_room((blocks, WIDTH), np.float32),
    )


def _room(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


def _aligned(values: np.ndarray) -> np.ndarray:
    copy = _room(values.shape, values.dtype)
    copy[...] = values
    return copy


@inner_kernel
def _mix_of(totals: np.ndarray, weights: np.ndarray) -> _Mix:
    first, second = np.rint(totals[0] / weights[0]), np.rint(totals[1] / weights[1])
    weight, lightest = totals[0] + totals[1], min(weights[0], weights[1])
    product = weights[0] * weights[1]
    scale, least_product = 2 * product * product / weight, lightest * weight / 2
    return _Mix(first, second, weights[0], weights[1], scale, least_product, 3e-7 * first * second)


@inner_kernel
def _gain(mix: _Mix, first: int, second: int) -> float:
    """The score of a cut with these counts to its left, less the score of not cutting."""
    left = first * mix.first_weight + second * mix.second_weight
    right = (mix.first - first) * mix.first_weight + (mix.second - second) * mix.second_weight
    lead = first * mix.second - second * mix.first
    return mix.scale * lead * lead / max(left * right, mix.least_product)


@inner_kernel
def _corner(mix: _Mix, first: Any, second: Any, lead: Any) -> Any:
    """`_gain` in single precision, unscaled, and not rounded down by much if `lead` is positive."""
    left = first * mix.first_weight + second * mix.second_weight
    right = (first - mix.first) * -mix.first_weight + (second - mix.second) * -mix.second_weight
    lead = lead + mix.rounding
    return lead * lead / maximum(left * right, mix.least_product)


@inner_kernel
def _bound(mix: _Mix, first: Any, second: Any, first_after: Any, second_after: Any) -> Any:
    """On the gain over a stretch, given the counts before it and after it."""
    one = _corner(mix, first_after, second, first_after * mix.second - second * mix.first)
    other = _corner(mix, first, second_after, second_after * mix.first - first * mix.second)
    return maximum(one, other) * (mix.scale * 1.00001)


@inner_kernel
def _group(rows: np.ndarray, label: np.ndarray, by_class: np.ndarray) -> tuple[int, int]:
    seconds = 0
    for i in range(len(rows)):
        by_class[0, i - seconds] = by_class[1, seconds] = rows[i]
        seconds += label[rows[i]]
    return len(rows) - seconds, seconds


@inner_kernel
def _count(screen: Screen, bag: Bag, rows: np.ndarray, shelf: int) -> None:
    """Make the histogram of `rows`, four at a time."""
    histograms, bins = screen.histograms, screen.bins
    sizes = _group(rows, bag.label, screen.by_class)
    for block in range(len(bins)):
        for label in range(2):
            for b in range(BINS):
                store(histograms, (shelf, block, label, b), zeros_like(histograms))
            group, last = screen.by_class[label], sizes[label] - 1
            for i in range(0, last + 1, 4):
                p, q = group[i], group[min(i + 1, last)]
                r, s = group[min(i + 2, last)], group[min(i + 3, last)]
                p_bins, p_count = load(bins, (block, p)), bag.count[p]
                q_bins, q_count = load(bins, (block, q)), bag.count[q] * (i + 1 <= last)
                r_bins, r_count = load(bins, (block, r)), bag.count[r] * (i + 2 <= last)
                s_bins, s_count = load(bins, (block, s)), bag.count[s] * (i + 3 <= last)
                for b in range(BINS):
                    pair = where_at_most(p_bins, b, p_count) + where_at_most(q_bins, b, q_count)
                    more = where_at_most(r_bins, b, r_count) + where_at_most(s_bins, b, s_count)
                    at = shelf, block, label, b
                    store(
                        histograms, at, load(histograms, at) + widen_like(pair + more, histograms)
                    )


@inner_kernel
def _bound_bins(screen: Screen, mix: _Mix, shelf: int) -> None:
    for block in range(len(screen.bins)):
        first = second = reach = zeros_like(screen.reach)
        for b in range(BINS):
            first_after = widen_like(load(screen.histograms, (shelf, block, 0, b)), screen.reach)
            second_after = widen_like(load(screen.histograms, (shelf, block, 1, b)), screen.reach)
            bound = _bound(mix, first, second, first_after, second_after)
            store(screen.bounds, (block, b), bound)
            first, second, reach = first_after, second_after, maximum(reach, bound)
        store(screen.reach, (block,), reach)


@inner_kernel
def _count_up_to(
    positions: np.ndarray, block: int, limit: Any, rows: np.ndarray, count: np.ndarray
) -> Any:
    total = zeros_like(positions)
    for i in range(len(rows)):
        total = total + where_at_most(load(positions, (block, rows[i])), limit, count[rows[i]])
    return total


@inner_kernel
def _bound_rare_rows(screen: Screen, bag: Bag, mix: _Mix, rows: np.ndarray) -> None:
    sizes, positions = _group(rows, bag.label, screen.by_class), screen.positions
    firsts, seconds = screen.by_class[0, : sizes[0]], screen.by_class[1, : sizes[1]]
    rare = 0 if sizes[0] < sizes[1] else 1
    for block in range(len(positions)):
        reach = zeros_like(screen.reach)
        for i in range(sizes[rare]):
            row = screen.by_class[rare, i]
            limit, own = load(positions, (block, row)), bag.count[row]
            first = widen_like(
                _count_up_to(positions, block, limit, firsts, bag.count), screen.reach
            )
            second = widen_like(
                _count_up_to(positions, block, limit, seconds, bag.count), screen.reach
            )
            bound = _bound(mix, first - own * (1 - rare), second - own * rare, first, second)
            reach = maximum(reach, bound)
        store(screen.reach, (block,), reach)


@inner_kernel
def _is_small(size: int, mix: _Mix) -> bool:
    return size <= _SMALL_ROWS and size * min(mix.first, mix.second) <= _SMALL_PAIRS


@inner_kernel
def _take_shelf(screen: Screen, number: int) -> int:
    """If all are taken, the node borrows the spare one and cannot hand it down."""
    for shelf in range(len(screen.is_taken)):
        if not screen.is_taken[shelf]:
            screen.is_taken[shelf], screen.shelf_of[number] = True, shelf
            return shelf
    return len(screen.is_taken)


@inner_kernel
def release(screen: Screen, number: int) -> None:
    """Forget the histogram of a node, if it has one."""
    if screen.shelf_of[number] != _NONE:
        screen.is_taken[screen.shelf_of[number]] = False
        screen.shelf_of[number] = _NONE


@inner_kernel
def survey(screen: Screen, bag: Bag, node: Node) -> int:
    """Set the `reach` of every column. Return the shelf of the histogram used, or -1."""
    mix = _mix_of(node.totals, bag.class_weights)
    rows = bag.members[node.start : node.start + node.size]
    if _is_small(node.size, mix):
        _bound_rare_rows(screen, bag, mix, rows)
        return _NONE
    shelf = screen.shelf_of[node.number]
    if shelf == _NONE:
        shelf = _take_shelf(screen, node.number)
        _count(screen, bag, rows, shelf)
    _bound_bins(screen, mix, shelf)
    return shelf


@inner_kernel
def hand_down(screen: Screen, bag: Bag, parent: int, larger: Node, smaller: Node) -> None:
    """Give the larger child, which is open, its parent's histogram less that of its sibling."""
    shelf, histograms = screen.shelf_of[parent], screen.histograms
    if shelf == _NONE or _is_small(larger.size, _mix_of(larger.totals, bag.class_weights)):
        return
    other = _take_shelf(screen, smaller.number)
    _count(screen, bag, bag.members[smaller.start : smaller.start + smaller.size], other)
    for block in range(len(screen.bins)):
        for label in range(2):
            for b in range(BINS):
                at = shelf, block, label, b
                rest = load(histograms, at) - load(histograms, (other, block, label, b))
                store(histograms, at, rest)
    screen.shelf_of[larger.number], screen.shelf_of[parent] = shelf, _NONE


@inner_kernel
def line_up_bins(
    node: Node,
    bag: Bag,
    screen: Screen,
    orders: Orders,
    shelf: int,
    column: int,
    needed: float,
    margin: float,
    line: Line,
) -> int:
    """Fill `line` with the rows of the bins that may gain what is `needed`, and lumps for the rest.

    `margin` bounds the rounding in any score. Returns the length of the line.
    """
    block, lane, edges = column // WIDTH, column % WIDTH, screen.edges[column]
    counts, mix = screen.histograms[shelf, block], _mix_of(node.totals, bag.class_weights)
    length, lump, done = 0, len(bag.owner), -1
    for b in range(BINS + 1):
        if b < BINS and screen.bounds[block, b, lane] < needed:
            continue
        for label in range(2 if b > done + 1 else 0):
            skipped = counts[label, b - 1, lane] - (counts[label, done, lane] if done >= 0 else 0)
            if skipped > 0:
                bag.label[lump], bag.weight[lump] = label, skipped * bag.class_weights[label]
                line.rows[length], line.ranks[length] = lump, edges[b] - 1
                length, lump = length + 1, lump + 1
        if b < BINS:
            start, rows = length, orders.row[column, edges[b] : edges[b + 1]]
            length = append_owned(rows, bag.owner, node.tag, line.rows, start)
            for i in range(np.uint64(start), np.uint64(length)):
                line.ranks[i] = orders.rank[column, line.rows[i]]
            gain = _gain(mix, counts[0, b, lane], counts[1, b, lane])
            needed, done = max(needed, gain - 2 * margin), b
    return length
