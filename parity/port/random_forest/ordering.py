"""Put a node's rows in the order of one variable.

randomForest sorts each column once over all rows, and a node sees that order. A row's *position*
is its place there, and its *rank* is the last position that holds the same value.
"""

from typing import NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, fused_kernel, inner_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.lanes import (
    WIDTH,
    aligned_empty,
    load,
    prefetch,
    store,
    trailing_zeros,
    where_at_most,
    zeros_like,
)
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.quicksort import STACK_SIZE, quicksort
from parity.port.random_forest.table import Table, read_column

SPARSE_CELLS = 2**24  # how much of a sparse table may be held sorted, zeros and all
FEW = 4 * WIDTH  # up to this many rows are sorted by counting, for each, those that follow it
_LARGE_SHARE = 4


class Line(NamedTuple):
    """Rows or lumps in ascending order, with their ranks, and room to sort them."""

    rows: np.ndarray
    ranks: np.ndarray
    bits: np.ndarray
    few: np.ndarray


class Orders(NamedTuple):
    """Sorted columns, by slot: the row and the rank at each position, and each row's position."""

    row: np.ndarray
    position: np.ndarray
    rank: np.ndarray


class Slots(NamedTuple):
    """Which columns are sorted. A sparse one is sorted when needed, and displaces the oldest."""

    slot_of: np.ndarray
    column_in: np.ndarray
    filled: np.ndarray
    keys: np.ndarray
    stack: np.ndarray


def new_line(orders: Orders, lumps: int) -> Line:
    rows = orders.row.shape[1]
    items, ranks = np.zeros((2, rows + lumps), np.uint32)
    return Line(
        items, ranks, np.zeros(rows // 64 + 1, np.uint64), aligned_empty((3, FEW), orders.row.dtype)
    )


def presort(table: Table) -> tuple[Orders, Slots]:
    """Sort every column of a dense table, or make room for those of a sparse one."""
    n, p = table.height, table.width
    count = min(p, max(1, SPARSE_CELLS // n)) if table.is_sparse else p
    orders = Orders(*np.empty((3, count, n), np.uint16 if n < 2**16 else np.uint32))
    filled, stack = np.zeros(1, np.int64), np.zeros(STACK_SIZE, np.int64)
    slots = Slots(np.full(p, -1), np.full(count, -1), filled, np.empty(n), stack)
    if not table.is_sparse:
        _sort_columns(table, orders, slots)
    return orders, slots


@bare_kernel
def _sort_columns(table: Table, orders: Orders, slots: Slots) -> None:
    for column in range(table.width):
        sort_column(table, orders, slots, column)


@inner_kernel
def sort_column(table: Table, orders: Orders, slots: Slots, column: int) -> None:
    slot = slots.filled[0] % len(slots.column_in)
    slots.filled[0] += 1
    if slots.column_in[slot] >= 0:
        slots.slot_of[slots.column_in[slot]] = -1
    slots.column_in[slot], slots.slot_of[column] = column, slot
    keys, rows = slots.keys, orders.row[slot]
    read_column(table, column, keys)
    for row in range(len(rows)):
        rows[row] = row
    quicksort(keys, rows, slots.stack)
    rank = len(rows) - 1
    for position in range(len(rows) - 1, -1, -1):
        rank = rank if keys[position] == keys[rank] else position
        orders.position[slot, rows[position]] = position
        orders.rank[slot, position] = rank


@fused_kernel
def append_owned(
    rows: np.ndarray, ranks: np.ndarray, owner: np.ndarray, tag: int, line: Line, length: int
) -> int:
    """Append those of `rows` that carry `tag` to a line of this `length`; return its new one."""
    end = np.uint64(length)
    for i in range(len(rows)):
        row = rows[i]
        line.rows[end], line.ranks[end] = row, ranks[i]
        end += np.uint64(owner[row] == tag)
    return np.int64(end)  # type: ignore[return-value]


@fused_kernel
def order_few(rows: np.ndarray, line: Line) -> None:
    """Line up at most `FEW` rows, whose positions and ranks are the first two rows of `few`."""
    for start in range(0, len(rows), WIDTH):
        positions, later = load(line.few, (0, start)), zeros_like(line.few)
        for i in range(len(rows)):
            later = later + where_at_most(positions, line.few[0, i], 1)
        store(line.few, (2, start), later)
    for i in range(len(rows)):
        at = np.uint64(len(rows) - line.few[2, i])
        line.rows[at], line.ranks[at] = rows[i], line.few[1, i]


@inner_kernel
def _order_by_bits(members: np.ndarray, orders: Orders, slot: int, line: Line) -> None:
    """Set a bit at each row's position, and read them back."""
    rows, ranks, position = orders.row[slot], orders.rank[slot], orders.position[slot]
    for i in range(len(members)):
        at = line.ranks[i] = position[members[i]]
        prefetch(rows, (at,))
        prefetch(ranks, (at,))
    one, end = np.uint64(1), np.uint64(0)
    for i in range(len(members)):
        at = np.uint64(line.ranks[i])
        line.bits[at >> np.uint64(6)] |= one << (at & np.uint64(63))
    for word in range(len(line.bits)):
        bits, line.bits[word] = line.bits[word], 0
        while bits:
            at = np.uint64(64 * word) + trailing_zeros(bits)
            line.rows[end], line.ranks[end] = rows[at], ranks[at]
            bits, end = bits & (bits - one), end + one


@fused_kernel
def line_up(node: Node, bag: Bag, orders: Orders, slot: int, line: Line) -> None:
    """Fill `line` with all the node's rows, by whichever way is quickest for their number."""
    members = bag.members[node.start : node.start + node.size]
    if node.size * _LARGE_SHARE > len(bag.owner):
        append_owned(orders.row[slot], orders.rank[slot], bag.owner, node.tag, line, np.int64(0))
    elif node.size > FEW:
        _order_by_bits(members, orders, slot, line)
    else:
        for i in range(len(members)):
            position = line.few[0, i] = orders.position[slot, members[i]]
            line.few[1, i] = orders.rank[slot, position]
        order_few(members, line)
