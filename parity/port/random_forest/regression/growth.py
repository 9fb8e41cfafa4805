"""Grow regression trees breadth first, as randomForest does."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, inline, inner_kernel
from parity.port.random_forest.averaging import Averages, add_to_averages
from parity.port.random_forest.descent import Descent
from parity.port.random_forest.nodes import LEAF, Trees, nodes_between
from parity.port.random_forest.ordering import Line
from parity.port.random_forest.regression.cuts import Sample, line_up_draws, read_keys, take_up
from parity.port.random_forest.regression.search import Search, best_split, settled, value_of
from parity.port.random_forest.sampling import Sampling, draw_rows
from parity.port.random_forest.subsets import subset_below
from parity.port.random_forest.table import Table


class Growth(NamedTuple):
    """How to grow. `purity` gathers each column's gains, unless it is empty.

    A node is the stretch of `draws` from its `start` to its `stop`. `others` begins with the rows
    that the last tree left out.
    """

    sampling: Sampling
    nodesize: int
    draws: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    others: np.ndarray
    purity: np.ndarray


@inner_kernel
def _mean(draws: np.ndarray, drawn: np.ndarray, y: np.ndarray) -> float:
    mean = 0.0
    for i in range(len(draws)):
        mean = (i * mean + y[drawn[draws[i]]]) / (i + 1)
    return mean


@inner_kernel
def _partition(draws: np.ndarray, keys: np.ndarray, cut: float, spare: np.ndarray) -> int:
    """Move the draws whose key is at most `cut` to the front, keeping their order; count them."""
    left = right = 0
    for i in range(len(draws)):
        draws[left] = spare[right] = draws[i]
        left, right = left + (keys[i] <= cut), right + (keys[i] > cut)
    for i in range(right):
        draws[left + i] = spare[i]
    return left


@inner_kernel
def _fill_empty_left(
    table: Table, last: int, sample: Sample, line: Line, draws: np.ndarray, start: int
) -> None:
    """A cut taken over from another column can send every row right.

    randomForest then drops the node's last draw, and puts a stray on the left: the draw whose
    number is the place of the smallest value of the `last` column that it tried.
    """
    line_up_draws(table, last, sample, len(draws), line)
    for i in range(len(draws) - 1, 0, -1):
        draws[i] = draws[i - 1]
    draws[0] = start + line.rows[0]


@inner_kernel
def _plant(growth: Growth, owner: np.ndarray, state: np.ndarray) -> int:
    """Draw a bag, make it the root, and return how many rows it leaves out."""
    draw_rows(growth.sampling, state)
    growth.start[0], growth.stop[0] = 0, len(growth.draws)
    for row in range(len(owner)):
        owner[row] = 0
    for i in range(len(growth.draws)):
        growth.draws[i], owner[growth.sampling.drawn[i]] = i, -1
    count = 0
    for row in range(len(owner)):
        growth.others[count], count, owner[row] = row, count + (owner[row] == 0), -1
    return count


@inline
def _split_nodes(
    search: Search, growth: Growth, y: np.ndarray, tree: Trees, value: np.ndarray, state: np.ndarray
) -> int:
    """Split nodes until none is large enough or the tree is full. Return the number of nodes."""
    table, sample, drawn = search.table, search.sample, growth.sampling.drawn
    count, number = 1, np.int64(-1)
    while number + 1 < count:
        number += 1
        start, stop = growth.start[number], growth.stop[number]
        draws = growth.draws[start:stop]
        tree.variable[number], tree.cut[number], tree.target[number] = LEAF, 0.0, 0
        value[number] = _mean(draws, drawn, y)
        if count == len(growth.start) or (number > 0 and len(draws) <= growth.nodesize):
            continue
        node = take_up(sample, number, draws, drawn, y, value[number])
        split, last = best_split(search, node, state)
        if split.column == LEAF:
            continue
        if len(growth.purity):
            growth.purity[split.column] += settled(search, node, split).gain
        read_keys(table, split.column, sample, node.size)
        levels, limit = table.ncat[split.column], value_of(split.cut, table)
        cut = subset_below(sample.means[:levels], limit) if levels > 1 else limit
        tree.variable[number], tree.cut[number], tree.target[number] = split.column, cut, count
        left = _partition(draws, sample.keys, limit, search.line.rows)
        if left == 0:
            _fill_empty_left(table, last, sample, search.line, draws, start)
        middle = start + min(max(left, 1), node.size - 1)
        growth.start[count], growth.stop[count] = start, middle
        growth.start[count + 1], growth.stop[count + 1] = middle, stop
        count += 2
    return count


@bare_kernel
def grow_trees(
    search: Search,
    growth: Growth,
    descent: Descent,
    averages: Averages,
    out: Trees,
    value: np.ndarray,
    starts: np.ndarray,
    errors: np.ndarray,
    state: np.ndarray,
) -> int:
    """Grow trees end to end into `out` and `value`, and fill in their `starts`.

    `errors` gets the out-of-bag error after each, unless it is empty. Returns how many rows the
    last tree left out.
    """
    left_out = 0
    for number in range(len(starts) - 1):
        left_out, first = _plant(growth, search.sample.owner, state), starts[number]
        room = nodes_between(out, first, len(out.cut))
        size = _split_nodes(search, growth, averages.truth, room, value[first:], state)
        starts[number + 1] = first + size
        if len(errors):
            tree, others = nodes_between(out, first, first + size), growth.others[:left_out]
            errors[number] = add_to_averages(
                search.table, tree, value[first:], others, descent, averages
            )
    return left_out
