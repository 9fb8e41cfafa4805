"""The class counts of large nodes, in bins of every dense column."""

from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.random_forest.bag import Bag, group_by_class
from parity.port.random_forest.lanes import (
    WIDTH,
    aligned_empty,
    in_blocks,
    load,
    prefetch,
    store,
    where_at_most,
    widen_like,
    zeros_like,
)
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Orders

BINS = 32
MOST_REPEATS = 255  # rows are counted in bytes
SHELVES = 64
_TAPER = 2.0  # bins narrow towards both ends of a column, where most good cuts are
_NONE = -1


class Histograms(NamedTuple):
    """Columns are in blocks of `WIDTH`, which is the last axis wherever there is a `block`."""

    edges: np.ndarray  # [column, edge]: a bin's first position; equal values share a bin
    is_flat: np.ndarray  # [column, bin]: whether it holds one value many times
    bins: np.ndarray  # [row, column]
    counts: np.ndarray  # [shelf, block, class, edge]: how many drawn rows come before the edge
    shelf_of: np.ndarray  # [node]: where its counts are, if it has any
    is_taken: np.ndarray  # [shelf]


def new_histograms(orders: Orders, columns: int, classes: int, nodes: int) -> Histograms:
    """Bins for the first `columns` of `orders`: all, or none if they will not be used."""
    n = orders.row.shape[1]
    half = np.linspace(0, 1, BINS // 2 + 1) ** _TAPER / 2
    last = np.ceil(n * np.concatenate([half[1:], 1 - half[-2::-1]])).astype(np.int64) - 1
    edges = np.zeros((columns, BINS + 1), np.uint32)
    edges[:, 1:] = orders.rank[:columns, last] + 1
    by_column = np.zeros((columns, n), np.uint8)
    for column, sizes in enumerate(np.diff(edges)):
        by_column[column, orders.row[column]] = np.repeat(np.arange(BINS), sizes)
    bins = in_blocks(by_column)
    firsts = np.take_along_axis(orders.rank[:columns], np.minimum(edges[:, :-1], n - 1), 1)
    is_flat = (firsts + 1 == edges[:, 1:]) & (np.diff(edges) > WIDTH)
    shape = (SHELVES + 1, bins.shape[1] // WIDTH, classes, BINS + 1, WIDTH)
    counts, is_taken = aligned_empty(shape, orders.row.dtype), np.zeros(SHELVES, np.bool_)
    return Histograms(edges, is_flat, bins, counts, np.full(nodes, _NONE), is_taken)


@fused_kernel
def _add_few(
    counts: np.ndarray,
    label: int,
    bins: np.ndarray,
    rows: np.ndarray,
    repeats: np.ndarray,
    sign: int,
) -> None:
    """Count rows of one class that were drawn at most `MOST_REPEATS` times in all."""
    for block in range(len(counts)):
        for b in range(0, BINS, 4):  # four sums at a time keep the processor busy
            p = q = r = s = zeros_like(bins)
            for i in range(len(rows)):
                keys, times = load(bins, (rows[i], block * WIDTH)), repeats[rows[i]]
                prefetch(bins, (rows[i], (block + 1) * WIDTH))
                p, q = p + where_at_most(keys, b, times), q + where_at_most(keys, b + 1, times)
                r, s = r + where_at_most(keys, b + 2, times), s + where_at_most(keys, b + 3, times)
            _add(counts, (block, label, b + 1), p, sign)
            _add(counts, (block, label, b + 2), q, sign)
            _add(counts, (block, label, b + 3), r, sign)
            _add(counts, (block, label, b + 4), s, sign)


@fused_kernel
def _add(counts: np.ndarray, at: tuple[int, int, int], lanes: Any, sign: int) -> None:
    store(counts, at, load(counts, at) + widen_like(lanes, counts) * sign)


@inner_kernel
def _add_node(counts: np.ndarray, bins: np.ndarray, bag: Bag, node: Node, sign: int) -> None:
    """Add the node's rows to `counts`, or take them away if `sign` is -1."""
    group_by_class(bag, node)
    for label in range(len(node.totals)):
        rows = bag.grouped[bag.group_starts[label] : bag.group_starts[label + 1]]
        while len(rows):
            size = drawn = 0
            while size < len(rows) and drawn + bag.repeats[rows[size]] <= MOST_REPEATS:
                prefetch(bins, (rows[size],))
                size, drawn = size + 1, drawn + bag.repeats[rows[size]]
            _add_few(counts, label, bins, rows[:size], bag.repeats, sign)
            rows = rows[size:]


@inner_kernel
def shelf_for(histograms: Histograms, bag: Bag, node: Node) -> int:
    """Where the node's counts are, once made.

    If every shelf is taken they go on a spare one, and cannot be handed down.
    """
    shelf = histograms.shelf_of[node.number]
    if shelf == _NONE:
        shelf = 0
        while shelf < len(histograms.is_taken) and histograms.is_taken[shelf]:
            shelf += 1
        if shelf < len(histograms.is_taken):
            histograms.is_taken[shelf], histograms.shelf_of[node.number] = True, shelf
        counts = histograms.counts[shelf]
        for block in range(len(counts)):
            for label in range(len(node.totals)):
                for edge in range(BINS + 1):
                    store(counts, (block, label, edge), zeros_like(counts))
        _add_node(counts, histograms.bins, bag, node, np.int64(1))
    return shelf


@inner_kernel
def release(histograms: Histograms, number: int) -> None:
    """Forget the counts of a node, if it has any."""
    if histograms.shelf_of[number] != _NONE:
        histograms.is_taken[histograms.shelf_of[number]] = False
        histograms.shelf_of[number] = _NONE


@inner_kernel
def hand_down(
    histograms: Histograms, bag: Bag, parent: int, larger: int, smaller: Node, for_both: bool
) -> None:
    """Give the larger child its parent's counts, less those of the smaller."""
    shelf = histograms.shelf_of[parent]
    if shelf == _NONE:
        return
    counts = histograms.counts[shelf]
    if for_both:
        less = histograms.counts[shelf_for(histograms, bag, smaller)]
        for block in range(len(counts)):
            for label in range(len(smaller.totals)):
                for edge in range(BINS + 1 if smaller.totals[label] else 0):
                    at = block, label, edge
                    store(counts, at, load(counts, at) - load(less, at))
    else:
        _add_node(counts, histograms.bins, bag, smaller, np.int64(-1))
    histograms.shelf_of[larger], histograms.shelf_of[parent] = shelf, _NONE
