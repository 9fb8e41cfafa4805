"""Line up a node by a sparse column in the time of its non-zeros: the zeros become lumps."""

from typing import Any, NamedTuple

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
def list_nonzeros(
    nonzeros: Nonzeros, column: int, owner: np.ndarray, tag: int, line: Line
) -> tuple[Any, int]:
    """Fill `line` with the non-zeros that carry `tag`. Count them, and those below zero."""
    end, negatives = np.uint64(0), 0
    for entry in range(np.uint64(nonzeros.starts[column]), np.uint64(nonzeros.starts[column + 1])):
        row = nonzeros.rows[entry]
        line.rows[end], line.places[end] = row, nonzeros.ranks[entry]
        end += np.uint64(owner[row] == tag)
    length = np.int64(end)
    while negatives < length and line.places[negatives] <= nonzeros.zero_ranks[column]:
        negatives += 1
    return length, negatives


@fused_kernel
def insert_lumps(line: Line, length: int, at: int, first: int, lumps: int, rank: int) -> int:
    """Insert the lumps numbered from `first`, all of one `rank`. Return the line's new length."""
    for i in range(length - 1, at - 1, -1):
        line.rows[i + lumps], line.places[i + lumps] = line.rows[i], line.places[i]
    rows, places = line.rows[at:], line.places[at:]
    for lump in range(lumps):
        rows[lump], places[lump] = first + lump, rank
    return length + lumps


@fused_kernel
def line_up_nonzeros(node: Node, bag: Bag, nonzeros: Nonzeros, column: int, line: Line) -> int:
    """Fill `line` with the node's non-zeros and a lump of zeros for each class; count them."""
    length, negatives = list_nonzeros(nonzeros, column, bag.owner, node.tag, line)
    first_lump, lumps = len(bag.owner), np.uint64(0)
    zeros, labels = bag.weight[first_lump:], bag.label[first_lump:]
    for label in range(len(node.totals)):
        zeros[label] = node.totals[label]
    for i in range(length):
        zeros[bag.label[line.rows[i]]] -= bag.weight[line.rows[i]]
    for label in range(len(node.totals)):
        weight = zeros[lumps] = zeros[label]
        labels[lumps] = label
        lumps += np.uint64(weight > 0.5 * bag.class_weights[label])  # less is only rounding
    rank = nonzeros.zero_ranks[column]
    return insert_lumps(line, length, negatives, first_lump, np.int64(lumps), rank)


class Presence(NamedTuple):
    """The columns of each row's non-zeros, and a mark for each column, then the latest mark."""

    starts: np.ndarray
    columns: np.ndarray
    marks: np.ndarray


def new_presence(table: Table) -> Presence:
    columns = np.repeat(np.arange(len(table.starts) - 1, dtype=np.uint32), np.diff(table.starts))
    starts = np.concatenate([[0], np.cumsum(np.bincount(table.rows, minlength=table.height))])
    return Presence(starts, columns[np.argsort(table.rows)], np.zeros(table.width + 1))


@fused_kernel
def mark_columns(presence: Presence, rows: np.ndarray) -> float:
    """Give the columns in which `rows` have a non-zero a higher mark than any, and return it."""
    mark = presence.marks[-1] = presence.marks[-1] + 1
    for row in rows:
        for column in presence.columns[presence.starts[row] : presence.starts[row + 1]]:
            presence.marks[column] = mark
    return mark
