"""Line up a node of numbers by one column, and score the cuts along the line.

randomForest sorts each node afresh, with a row once for each time that it was drawn, and the order
decides how its sums round. A *rough* line has each row once, in an order that is known beforehand,
or lumps of rows. Its gains are within a bound of randomForest's.
"""

from typing import NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.random_forest.nonzeros import Nonzeros, insert_lumps, list_nonzeros
from parity.port.random_forest.ordering import Line, Ranks, are_unequal
from parity.port.random_forest.quicksort import STACK_SIZE, quicksort
from parity.port.random_forest.scoring import ALMOST, Contenders
from parity.port.random_forest.table import MOST_LEVELS, Table, level_at, read_rows


class Sample(NamedTuple):
    """The node that is being split.

    By draw, in the node's order, it has `rows`, `y`, `ones` and the `keys` of one column. By row,
    `owner` is the last node that had it, in which it came `counts` times with these `sums` of y.
    Those two go on past the last row, for lumps. `members` lists the distinct rows.
    """

    rows: np.ndarray
    y: np.ndarray
    ones: np.ndarray
    keys: np.ndarray
    order: np.ndarray
    owner: np.ndarray
    counts: np.ndarray
    sums: np.ndarray
    members: np.ndarray
    means: np.ndarray  # of y, by level of a factor
    zeros: np.ndarray
    stack: np.ndarray


class Totals(NamedTuple):
    """A node's number, draws and distinct rows, and its sum of y: as R has it, and as added up.

    No order of sums can move a gain by more than `slack`.
    """

    number: int
    size: int
    distinct: int
    total: float
    added: float
    slack: float


def new_sample(n: int, position_type: np.dtype) -> Sample:
    room = n + MOST_LEVELS
    return Sample(
        rows=np.zeros(n, np.uint32),
        y=np.zeros(n),
        ones=np.ones(n),
        keys=np.zeros(room),
        order=np.zeros(room, position_type),
        owner=np.zeros(n, np.int32),
        counts=np.zeros(room),
        sums=np.zeros(room),
        members=np.zeros(n + 1, np.uint32),
        means=np.zeros(MOST_LEVELS),
        zeros=np.zeros(n),
        stack=np.zeros(STACK_SIZE, np.int64),
    )


@inner_kernel
def take_up(
    sample: Sample, number: int, draws: np.ndarray, drawn: np.ndarray, y: np.ndarray, mean: float
) -> Totals:
    """Make `sample` the node with these `draws`."""
    distinct, added, spread, largest = 0, 0.0, 0.0, 0.0
    for i in range(len(draws)):
        row = sample.rows[i] = sample.members[distinct] = drawn[draws[i]]
        is_old = sample.owner[row] == number
        sample.y[i], sample.owner[row], distinct = y[row], number, distinct + 1 - is_old
        sample.counts[row] = sample.counts[row] * is_old + 1
        sample.sums[row] = sample.counts[row] * y[row]
        added, spread, largest = added + y[row], spread + abs(y[row]), max(largest, abs(y[row]))
    # Two ways of summing the two sides differ by at most 10 * size * 2**-53 * spread in all, and a
    # gain moves by twice a side's mean for each unit of its sum. The last term covers underflow.
    slack = 32 * (len(draws) + 4) * 2.0**-53 * spread * largest + 1e-300
    return Totals(number, len(draws), distinct, len(draws) * mean, added, slack)


@inner_kernel
def _average_levels(table: Table, column: int, sample: Sample, size: int) -> None:
    """Make a lump of each level, and set its mean, which is 0 if the node lacks it."""
    counts, sums = sample.counts[table.height :], sample.sums[table.height :]
    for level in range(table.ncat[column]):
        counts[level] = sums[level] = 0.0
    for i in range(size):
        level = level_at(table, column, sample.rows[i])
        counts[level], sums[level] = counts[level] + 1, sums[level] + sample.y[i]
    for level in range(table.ncat[column]):
        sample.means[level] = sums[level] / counts[level] if counts[level] else 0.0


@inner_kernel
def read_keys(table: Table, column: int, sample: Sample, size: int) -> None:
    """Set `keys` to the column's values, or for a factor to the mean of each row's level."""
    read_rows(table, column, sample.rows[:size], sample.zeros, sample.keys)
    if table.ncat[column] > 1:
        _average_levels(table, column, sample, size)
        for i in range(size):
            sample.keys[i] = sample.means[int(sample.keys[i]) - 1]


@inner_kernel
def _line_up_keys(sample: Sample, length: int, first: int, line: Line) -> None:
    """Sort `keys` and `order`, and fill the line with the items, numbered from `first`."""
    quicksort(sample.keys[:length], sample.order[:length], sample.stack)
    place = 0
    for i in range(length):
        place += i > 0 and sample.keys[i - 1] < sample.keys[i]
        line.rows[i], line.places[i] = first + sample.order[i], place


@inner_kernel
def line_up_draws(table: Table, column: int, sample: Sample, size: int, line: Line) -> None:
    """Fill the line with the node's draws in randomForest's order, and sort `keys`."""
    read_keys(table, column, sample, size)
    for i in range(size):
        sample.order[i] = i
    _line_up_keys(sample, size, np.int64(0), line)


@inner_kernel
def line_up_levels(table: Table, column: int, sample: Sample, size: int, line: Line) -> int:
    """Fill the line with a lump for each level in the node, and `keys` with their means."""
    _average_levels(table, column, sample, size)
    length = np.int64(0)
    for level in range(table.ncat[column]):
        sample.keys[length], sample.order[length] = sample.means[level], level
        length += sample.counts[table.height + level] > 0
    _line_up_keys(sample, length, table.height, line)
    return length  # type: ignore[return-value]


@fused_kernel
def line_up_nonzeros(
    nonzeros: Nonzeros, column: int, sample: Sample, node: Totals, line: Line
) -> int:
    """Fill the line with the node's non-zeros and a lump of its zeros; count them."""
    length, negatives = list_nonzeros(nonzeros, column, sample.owner, node.number, line)
    lump, count, total = len(sample.owner), float(node.size), node.added
    for i in range(length):
        count, total = count - sample.counts[line.rows[i]], total - sample.sums[line.rows[i]]
    sample.counts[lump], sample.sums[lump] = count, total
    rank = nonzeros.zero_ranks[column]
    return insert_lumps(line, length, negatives, lump, np.int64(count > 0), rank)


@fused_kernel
def score_cuts(
    line: Line,
    length: int,
    ranks: Ranks,
    counts: np.ndarray,
    sums: np.ndarray,
    node: Totals,
    slack: float,
    out: Contenders,
) -> int:
    """List the cuts that may gain at least 0 and all the cuts before them; count them.

    For its place, each has the index in the line of the item to its left.
    """
    left, left_size, right, right_size = 0.0, 0.0, node.total, float(node.size)
    uncut = node.total * node.total / node.size
    count, floor, nearly = 0, 0.0, (uncut - slack) * ALMOST - 1e-300
    for i in range(length - 1):
        item = line.rows[i]
        left, left_size = left + sums[item], left_size + counts[item]
        right, right_size = right - sums[item], right_size - counts[item]
        undivided = left * left * right_size + right * right * left_size
        place, later = line.places[i], line.places[i + 1]
        is_near = undivided >= nearly * left_size * right_size
        if is_near & (place < later) and are_unequal(place, later, ranks):
            gain = left * left / left_size + right * right / right_size - uncut
            if gain + slack >= floor:
                out.scores[count], out.errors[count], out.places[count] = gain, slack, i
                count, floor = count + 1, max(floor, gain - slack)
                nearly = (floor + uncut - slack) * ALMOST - 1e-300
    return count
