"""The order in which rpart visits a column.

Its sort is not stable, and the order among equal values is the order of its running sums, so the
very same permutation is needed. A column is sorted only once the screen lets it through.
"""

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.rpart.layout import Cases, Columns, Orders

_SHORT = 11
PENDING_STRETCHES = 64  # the shorter part goes first, so at most log2(n) wait


@inner_kernel
def _insertion_sort(values: np.ndarray, items: np.ndarray, first: int, last: int) -> None:
    for i in range(first + 1, last + 1):
        value, item, j = values[i], items[i], i
        while j > first and values[j - 1] > value:
            values[j], items[j] = values[j - 1], items[j - 1]
            j -= 1
        values[j], items[j] = value, item


@inner_kernel
def _divide(values: np.ndarray, items: np.ndarray, first: int, last: int) -> tuple[int, int]:
    """Divide a stretch about a pivot; return where its low part ends and its high part starts."""
    a, b = values[first], values[last]
    pivot = max(min(a, b), min(max(a, b), values[(first + last) // 2]))
    low, high = first, last
    while low < high:
        while values[np.uint64(low)] < pivot:
            low += 1
        while values[np.uint64(high)] > pivot:
            high -= 1
        if low < high:
            i, j = np.uint64(low), np.uint64(high)
            if values[i] != values[j]:
                values[i], values[j] = values[j], values[i]
                items[i], items[j] = items[j], items[i]
            low, high = low + 1, high - 1
    while low > first and values[np.uint64(low)] >= pivot:
        low -= 1
    while high < last and values[np.uint64(high)] <= pivot:
        high += 1
    return low, high


@inner_kernel
def rpart_sort(values: np.ndarray, items: np.ndarray, pending: np.ndarray) -> None:
    """Sort finite `values` in place, moving `items` with them."""
    pending[0, 0], pending[0, 1], waiting = 0, len(values) - 1, 1
    while waiting:
        waiting -= 1
        first, last = pending[waiting, 0], pending[waiting, 1]
        while last - first >= _SHORT:
            low, high = _divide(values, items, first, last)
            if low - first > last - high:
                pending[waiting, 0], pending[waiting, 1], first = first, low, high
            else:
                pending[waiting, 0], pending[waiting, 1], last = high, last, low
            waiting += 1
        _insertion_sort(values, items, first, last)


@inner_kernel
def _sort_column(x: Columns, rows: np.ndarray, orders: Orders, column: int, slot: int) -> None:
    """Fill a slot. What is not finite is missing: it sorts as 0, and is then marked NaN."""
    cases, values, by_row = orders.cases[slot], orders.values[slot], orders.by_row
    complete = True
    for i in range(x.starts[column], x.starts[column + 1]):
        by_row[x.rows[i]] = x.values[i]
        complete &= np.isfinite(x.values[i])
    for case in range(len(rows)):
        value = by_row[rows[case]]
        cases[case], values[case] = case, value if np.isfinite(value) else 0.0
    rpart_sort(values, cases, orders.pending)
    if not complete:
        for i in range(len(rows)):
            if not np.isfinite(by_row[rows[cases[i]]]):
                values[i] = np.nan
    for i in range(x.starts[column], x.starts[column + 1]):
        by_row[x.rows[i]] = 0.0
    for i in range(len(rows)):
        orders.places[slot, cases[i]] = i
    orders.held[slot] = column


@inner_kernel
def _value_at(x: Columns, row: int, column: int) -> float:
    low, high = x.starts[column], x.starts[column + 1]
    while low < high:
        middle = (low + high) >> 1
        if x.rows[middle] < row:
            low = middle + 1
        else:
            high = middle
    return x.values[low] if low < x.starts[column + 1] and x.rows[low] == row else 0.0


@inner_kernel
def gather(x: Columns, cases: Cases, orders: Orders, column: int, node: np.record) -> None:
    """Put a node's cases and values in `node_cases` and `node_values`, in this column's order."""
    members, keys = orders.node_cases[: node.n], orders.node_values[: node.n]
    small = node.n < orders.small_node
    by_value = small and orders.any_order
    for i in range(node.n * small):
        members[i] = cases.members[node.start + i]
        if by_value:
            keys[i] = _value_at(x, cases.rows[members[i]], column)
            by_value = np.isfinite(keys[i])
    if by_value:
        rpart_sort(keys, members, orders.pending)
        return
    slot = column % len(orders.held)
    if orders.held[slot] != column:
        _sort_column(x, cases.rows, orders, column, slot)
    order, values, places = orders.cases[slot], orders.values[slot], orders.places[slot]
    if small:
        for i in range(node.n):
            keys[i] = places[members[i]]
        rpart_sort(keys, members, orders.pending)
        for i in range(node.n):
            keys[i] = values[places[members[i]]]
        return
    count, number = np.uint64(0), node.number
    for i in range(len(order)):  # for the cases at this node, or sent on to its children
        orders.node_cases[count], orders.node_values[count] = order[i], values[i]
        where = cases.where[order[i]]
        count += np.uint64((where == number) | (where >> 1 == number))


@inner_kernel
def keep_usable(weights: np.ndarray, members: np.ndarray, values: np.ndarray, count: int) -> int:
    """Of the cases just gathered, keep those with a value and a weight. Returns how many."""
    kept = np.uint64(0)
    for i in range(count):
        case, value = members[i], values[i]
        if value == value and weights[case] > 0:
            members[kept], values[kept] = case, value
            kept += np.uint64(1)
    return int(np.int64(kept))
