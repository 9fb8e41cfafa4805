"""The class counts of large nodes, in bins of every dense column."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inner_kernel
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
MOST_REPEATS = 63  # the counts of four rows must fit in a byte
SHELVES = 64
_TAPER = 2.0  # bins narrow towards both ends of a column, where most good cuts are
_NONE = -1


class Histograms(NamedTuple):
    """Columns are in blocks of `WIDTH`, which is the last axis wherever there is a `block`."""

    edges: np.ndarray  # [column, edge]: a bin's first position; equal values share a bin
    bins: np.ndarray  # [row, block]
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
    counts = aligned_empty((SHELVES + 1, bins.shape[1], classes, BINS + 1, WIDTH), orders.row.dtype)
    return Histograms(edges, bins, counts, np.full(nodes, _NONE), np.zeros(SHELVES, np.bool_))


@inner_kernel
def _add_rows(
    counts: np.ndarray, label: int, bins: np.ndarray, rows: np.ndarray, repeats: np.ndarray
) -> None:
    """Count `rows`, which are of one class, four at a time."""
    last = len(rows) - 1
    for i in range(0, len(rows), 4):
        p, q, r, s = rows[i], rows[min(i + 1, last)], rows[min(i + 2, last)], rows[min(i + 3, last)]
        p_count, q_count = repeats[p], repeats[q] * (i + 1 <= last)
        r_count, s_count = repeats[r] * (i + 2 <= last), repeats[s] * (i + 3 <= last)
        for block in range(len(counts)):
            for ahead in range(4, 8):
                prefetch(bins, (rows[min(i + ahead, last)], block))
            p_bins, q_bins = load(bins, (p, block)), load(bins, (q, block))
            r_bins, s_bins = load(bins, (r, block)), load(bins, (s, block))
            for b in range(BINS):
                some = where_at_most(p_bins, b, p_count) + where_at_most(q_bins, b, q_count)
                more = where_at_most(r_bins, b, r_count) + where_at_most(s_bins, b, s_count)
                at = block, label, b + 1
                store(counts, at, load(counts, at) + widen_like(some + more, counts))


@inner_kernel
def _count(counts: np.ndarray, bins: np.ndarray, bag: Bag, node: Node) -> None:
    group_by_class(bag, node)
    for label in range(len(node.totals)):
        for block in range(len(counts)):
            for edge in range(BINS + 1):
                store(counts, (block, label, edge), zeros_like(counts))
        rows = bag.grouped[bag.group_starts[label] : bag.group_starts[label + 1]]
        _add_rows(counts, label, bins, rows, bag.repeats)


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
        _count(histograms.counts[shelf], histograms.bins, bag, node)
    return shelf


@inner_kernel
def release(histograms: Histograms, number: int) -> None:
    """Forget the counts of a node, if it has any."""
    if histograms.shelf_of[number] != _NONE:
        histograms.is_taken[histograms.shelf_of[number]] = False
        histograms.shelf_of[number] = _NONE


@inner_kernel
def hand_down(histograms: Histograms, bag: Bag, parent: int, larger: int, smaller: Node) -> None:
    """Give the larger child its parent's counts, less those of the smaller."""
    shelf = histograms.shelf_of[parent]
    if shelf == _NONE:
        return
    counts, less = histograms.counts[shelf], histograms.counts[shelf_for(histograms, bag, smaller)]
    for block in range(len(counts)):
        for label in range(len(smaller.totals)):
            for edge in range(BINS + 1 if smaller.totals[label] else 0):
                at = block, label, edge
                store(counts, at, load(counts, at) - load(less, at))
    histograms.shelf_of[larger], histograms.shelf_of[parent] = shelf, _NONE
