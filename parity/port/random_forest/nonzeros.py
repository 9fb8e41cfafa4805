"""Line up a node by a sparse column in the time of its non-zeros: the zeros become lumps."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import fused_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.ordering import Line
from parity.port.random_forest.table import Table


class Nonzeros(NamedTuple):
    """Each column's entries in ascending order with their ranks, and the rank of its zeros."""

    starts: np.ndarray
    rows: np.ndarray
    ranks: np.ndarray
    zero_ranks: np.ndarray


def sort_nonzeros(table: Table) -> Nonzeros:
    lengths = np.diff(table.starts)
    columns = np.repeat(np.arange(len(lengths)), lengths)
    order = np.lexsort((table.values, columns))
    values, zeros = table.values[order], table.height - lengths
    ends_run = np.ones(len(values), bool)
    ends_run[:-1] = (values[1:] != values[:-1]) | (columns[1:] != columns[:-1])
    run_end = np.flatnonzero(ends_run)[np.cumsum(ends_run) - ends_run]
    ranks = run_end - table.starts[columns] + (values > 0) * zeros[columns]
    negatives = np.bincount(columns[values < 0], minlength=len(lengths))
    return Nonzeros(table.starts, table.rows[order], ranks.astype(np.uint32), negatives + zeros - 1)


@fused_kernel
def line_up_nonzeros(node: Node, bag: Bag, nonzeros: Nonzeros, column: int, line: Line) -> int:
    """Fill `line` with the node's non-zeros and a lump of zeros for each class; count them."""
    first_lump, zero_rank = len(bag.owner), nonzeros.zero_ranks[column]
    zeros = bag.weight[first_lump:]
    for label in range(len(node.totals)):
        zeros[label] = node.totals[label]
    length = negatives = 0
    for entry in range(nonzeros.starts[column], nonzeros.starts[column + 1]):
        row = nonzeros.rows[entry]
        if bag.owner[row] == node.tag:
            line.rows[length], line.ranks[length] = row, nonzeros.ranks[entry]
            zeros[bag.label[row]] -= bag.weight[row]
            negatives += nonzeros.ranks[entry] <= zero_rank
            length += 1
    lumps = 0
    for label in range(len(node.totals)):
        if zeros[label] > 0.5 * bag.class_weights[label]:  # less is only rounding
            zeros[lumps], bag.label[first_lump + lumps] = zeros[label], label
            lumps += 1
    for i in range(length - 1, negatives - 1, -1):
        line.rows[i + lumps], line.ranks[i + lumps] = line.rows[i], line.ranks[i]
    for lump in range(lumps):
        line.rows[negatives + lump], line.ranks[negatives + lump] = first_lump + lump, zero_rank
    return length + lumps
