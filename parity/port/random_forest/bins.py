"""Line up a large node by a dense column: bins that cannot reach the best cut become lumps."""

from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import fused_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.histograms import BINS
from parity.port.random_forest.lanes import WIDTH, lowest_bit, prefetch
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Line, append_owned
from parity.port.random_forest.screen import Screen, lightest_of


class Bins(NamedTuple):
    """One column's part of a `Screen` and its `Histograms`."""

    edges: np.ndarray
    is_flat: np.ndarray
    counts: np.ndarray
    bounds: np.ndarray


@fused_kernel
def bins_of(screen: Screen, shelf: int, column: int) -> Bins:
    block, lane, histograms = column // WIDTH, column % WIDTH, screen.histograms
    counts, bounds = histograms.counts[shelf, block, :, :, lane], screen.bounds[block, :, lane]
    return Bins(histograms.edges[column], histograms.is_flat[column], counts, bounds)


@fused_kernel
def _gain(counts: np.ndarray, edge: int, node: Node, weights: np.ndarray) -> float:
    """That of the cut at `edge`, if there is such a cut."""
    left = left_squares = right_squares = 0.0
    for label in range(len(weights)):
        own = counts[label, edge] * weights[label]
        left, left_squares = left + own, left_squares + own * own
        right_squares += (node.totals[label] - own) * (node.totals[label] - own)
    if min(left, node.weight - left) < lightest_of(weights) / 2:
        return -np.inf
    return left_squares / left + right_squares / (node.weight - left) - node.squares / node.weight


@fused_kernel
def _append_lumps(
    bins: Bins, first: int, stop: int, bag: Bag, line: Line, length: int, lump: int
) -> tuple[int, int]:
    """Append these bins as a lump for each class. Return the line's length and the next lump."""
    for label in range(len(bins.counts) if stop > first else 0):
        count = bins.counts[label, stop] - bins.counts[label, first]
        bag.label[lump], bag.weight[lump] = label, count * bag.class_weights[label]
        line.rows[length], line.places[length] = lump, bins.edges[stop] - 1
        length, lump = length + (count > 0), lump + (count > 0)
    return length, lump


@fused_kernel
def line_up_bins(
    node: Node, bag: Bag, rows: np.ndarray, bins: Bins, needed: float, margin: float, line: Line
) -> int:
    """Fill `line` with the rows of the bins that may gain what is `needed`, and lumps for the rest.

    `rows` are all those of the column, in order, and `margin` bounds the rounding in any score.
    Returns the length of the line.
    """
    edges, wanted = bins.edges, 0
    for b in range(BINS):
        wanted |= (bins.bounds[b] >= needed) << b
    rest = wanted
    while rest:
        b, rest = lowest_bit(rest), rest & (rest - 1)
        for step in range(0, 5 * 32, 32):
            prefetch(rows, (min(edges[b] + step, edges[b + 1]),))
    none: Any = np.int64(0)  # a literal 0 would have each callee compiled twice
    length, lump, done = none, len(bag.owner), none
    while wanted:
        b, wanted = lowest_bit(wanted), wanted & (wanted - 1)
        if bins.bounds[b] < needed:
            continue
        length, lump = _append_lumps(bins, done, b, bag, line, length, lump)
        if bins.is_flat[b]:
            length, lump = _append_lumps(bins, b, b + 1, bag, line, length, lump)
        else:
            first = np.int64(edges[b])
            length = append_owned(
                rows[first : edges[b + 1]], first, bag.owner, node.tag, line, length
            )
        gain = _gain(bins.counts, b + 1, node, bag.class_weights)
        needed, done = max(needed, gain - 2 * margin), b + 1
    return _append_lumps(bins, done, np.int64(BINS), bag, line, length, lump)[0]
