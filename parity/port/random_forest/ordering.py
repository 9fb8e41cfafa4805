"""Put a node's rows in the order of one variable.

randomForest sorts each column once over all rows, and a node sees that order. A row's *position*
is its place there, and its *rank* is the last position that holds the same value.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, fused_kernel, inner_kernel
from parity.port.random_forest.lanes import (
    WIDTH,
    aligned_empty,
    bit_count,
    load,
    store,
    where_at_most,
    zeros_like,
)
from parity.port.random_forest.quicksort import STACK_SIZE, quicksort
from parity.port.random_forest.table import Table, read_column

SPARSE_CELLS = 2**24  # how much of a sparse table may be held sorted, zeros and all
_LARGE_SHARE = 3


class Line(NamedTuple):
    """Rows or lumps in ascending order, each with its position or its rank as its place.

    The rest is room to sort them. Up to `few` rows are quickest to sort by counting.
    """

    rows: np.ndarray
    places: np.ndarray
    unsorted: np.ndarray
    bits: np.ndarray
    few: int


class Orders(NamedTuple):
    """Sorted columns, by slot: the row and the rank at each position, and each row's position.

    Two summaries spare most reads of `rank`, which seldom stays cached: `is_tied` has a bit for
    each position that is not its own rank, and `longest` is the longest run of equal values.
    """

    row: np.ndarray
    position: np.ndarray
    rank: np.ndarray
    is_tied: np.ndarray
    longest: np.ndarray


class Ranks(NamedTuple):
    """One column's part of `Orders`. It is empty for a line whose places are ranks already."""

    rank: np.ndarray
    is_tied: np.ndarray
    longest: int


class Slots(NamedTuple):
    """Which columns are sorted. A sparse one is sorted when needed, and displaces the oldest."""

    slot_of: np.ndarray
    column_in: np.ndarray
    filled: np.ndarray
    keys: np.ndarray
    stack: np.ndarray


def new_line(orders: Orders, lumps: int) -> Line:
    rows = orders.row.shape[1]
    items, places = np.zeros((2, rows + lumps), np.uint32)
    unsorted = aligned_empty((2, (rows // WIDTH + 1) * WIDTH), orders.row.dtype)
    bits = np.zeros((2, rows // 64 + 1), np.uint64)
    return Line(items, places, unsorted, bits, WIDTH * math.isqrt(1 + rows // WIDTH**2))


def presort(table: Table, sparse_cells: int | None = None) -> tuple[Orders, Slots]:
    """Sort every column of a dense table, or make room for those of a sparse one."""
    n, p = table.height, table.width
    cells = SPARSE_CELLS if sparse_cells is None else sparse_cells
    count = min(p, max(1, cells // n)) if table.is_sparse else p
    row, position, rank = aligned_empty((3, count, n), np.uint16 if n < 2**16 else np.uint32)
    is_tied, longest = np.empty((count, n // 8 + 1), np.uint8), np.empty(count, np.int64)
    orders = Orders(row, position, rank, is_tied, longest)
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
    positions, ranks, is_tied = orders.position[slot], orders.rank[slot], orders.is_tied[slot]
    rank, last, bits, longest = len(rows) - 1, keys[-1], 0, 0
    for step in range(len(rows)):
        at: Any = np.uint32(len(rows) - 1 - step)
        rank, last = rank if keys[at] == last else at, keys[at]
        bits, longest = bits << 1 | (rank != at), max(longest, rank - at + 1)
        positions[rows[at]], ranks[at], is_tied[np.uint32(at >> 3)] = at, rank, bits
    orders.longest[slot] = longest


@fused_kernel
def ranks_of(orders: Orders, slot: int) -> Ranks:
    return Ranks(orders.rank[slot], orders.is_tied[slot], orders.longest[slot])


@fused_kernel
def no_ranks(orders: Orders) -> Ranks:
    return Ranks(orders.rank[0, :0], orders.is_tied[0, :0], 1)


@fused_kernel
def append_owned(
    rows: np.ndarray, first: int, owner: np.ndarray, tag: int, line: Line, length: int
) -> Any:
    """Of `rows`, whose positions run from `first`, append those that carry `tag`.

    Takes the length of the line, and returns its new one.
    """
    end = np.uint64(length)
    for i in range(len(rows)):
        row = rows[i]
        line.rows[end], line.places[end] = row, first + i
        end += np.uint64(owner[row] == tag)
    return np.int64(end)


@fused_kernel
def _order_by_counting(rows: np.ndarray, line: Line) -> None:
    """Count, for each row, those that follow it."""
    for start in range(0, len(rows), WIDTH):
        positions, later = load(line.unsorted, (0, start)), zeros_like(line.unsorted)
        for i in range(len(rows)):
            later = later + where_at_most(positions, line.unsorted[0, i], 1)
        store(line.unsorted, (1, start), later)
    for i in range(len(rows)):
        at = np.uint64(len(rows) - line.unsorted[1, i])
        line.rows[at], line.places[at] = rows[i], line.unsorted[0, i]


@inner_kernel
def _order_by_bits(rows: np.ndarray, line: Line) -> None:
    """Set a bit at each row's position, and count the bits that come before it."""
    positions, bits, before = line.unsorted[0], line.bits[0], line.bits[1]
    one, six, low, count = np.uint64(1), np.uint64(6), np.uint64(63), np.uint64(0)
    for word in range(len(bits)):
        bits[word] = 0
    for i in range(len(rows)):
        bits[positions[i] >> six] |= one << (positions[i] & low)
    for word in range(len(bits)):
        before[word], count = count, count + bit_count(bits[word])
    for i in range(len(rows)):
        position = positions[i]
        earlier = bits[position >> six] & ((one << (position & low)) - one)
        at = before[position >> six] + bit_count(earlier)
        line.rows[at], line.places[at] = rows[i], position


@fused_kernel
def order_by_position(rows: np.ndarray, positions: np.ndarray, line: Line) -> None:
    """Fill `line` with `rows`, given the position of every row."""
    for i in range(len(rows)):
        line.unsorted[0, i] = positions[rows[i]]
    if len(rows) <= line.few:
        _order_by_counting(rows, line)
    else:
        _order_by_bits(rows, line)


@fused_kernel
def line_up(
    rows: np.ndarray, owner: np.ndarray, tag: int, orders: Orders, slot: int, line: Line
) -> None:
    """Fill `line` with `rows`, which are all those that carry `tag`."""
    if len(rows) * _LARGE_SHARE > len(owner):
        append_owned(orders.row[slot], np.int64(0), owner, tag, line, np.int64(0))
    else:
        order_by_position(rows, orders.position[slot], line)


@fused_kernel
def are_unequal(place: int, later: int, ranks: Ranks) -> bool:
    """Whether the values at two places differ. The second must be strictly later."""
    if np.int64(later) - np.int64(place) >= ranks.longest:
        return True
    return ranks.is_tied[np.uint32(place >> 3)] >> (place & 7) & 1 == 0 or ranks.rank[place] < later


@fused_kernel
def count_up_to(line: Line, length: int, place: int) -> int:
    count = 0
    for i in range(length):
        count += line.places[i] <= place
    return count
