"""A node's cases in the order in which rpart visits a column.

The runs have them sorted already. Only where the order among equal values can change a running sum
is the whole column put through rpart's own sort.
"""

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.rpart.layout import Cases, Columns, Orders, Screen
from parity.port.rpart.runs import RANK_SHIFT, case_of, first_run, gaps_and_values, list_of
from parity.port.rpart.sorting import rpart_sort


@inner_kernel
def sorted_slot(x: Columns, rows: np.ndarray, orders: Orders, column: int) -> int:
    """The slot that holds this column's order. What is not finite is missing, and sorts as 0."""
    if orders.held[orders.slots[column]] == column:
        return orders.slots[column]
    slot = orders.slots[column] = orders.filled[0] % len(orders.held)
    orders.held[slot], orders.filled[0] = column, orders.filled[0] + 1
    cases, places, keys, by_row = (
        orders.cases[slot],
        orders.places[slot],
        orders.keys,
        orders.by_row,
    )
    for i in range(x.starts[column], x.starts[column + 1]):
        by_row[x.rows[i]] = x.values[i] if np.isfinite(x.values[i]) else 0.0
    for case in range(len(rows)):
        cases[case], keys[case] = case, by_row[rows[case]]
    for i in range(x.starts[column], x.starts[column + 1]):
        by_row[x.rows[i]] = 0.0
    rpart_sort(keys, cases, orders.pending)
    for i in range(len(rows)):
        places[cases[i]] = i
    return slot


@inner_kernel
def _flip(marks: np.ndarray, cases: np.ndarray) -> None:
    for case in cases:
        marks[case] = not marks[case]


@fused_kernel
def _read_runs(
    screen: Screen, orders: Orders, column: int, node: np.record
) -> tuple[int, int, int]:
    """Gather all but the zeros. Returns where they are to start and stop, and where the gaps do."""
    members, values, here = orders.node_cases, orders.node_values, list_of(node.number)
    runs = screen.runs[here, : screen.run_counts[here]]
    low, high, observed = 0, node.n, node.n
    for run in runs[first_run(runs, column) :]:
        if run.column != column:
            break
        gaps, entries = gaps_and_values(screen, run)
        if observed == node.n:  # the other run has the same gaps
            for entry in gaps:
                observed = high = high - 1
                members[high], values[high] = case_of(entry), np.nan
        for entry in entries:
            value = screen.values[entry >> RANK_SHIFT]
            place = np.uint64(low if value < 0 else high - 1)
            members[place], values[place] = case_of(entry), value
            low, high = low + (value < 0), high - (value > 0)
    return low, high, observed


@fused_kernel
def _fill_in_zeros(cases: Cases, orders: Orders, node: np.record, low: int, high: int) -> None:
    members, marks, place = orders.node_cases, orders.marks, np.uint64(low)
    below, above, i = members[:low], members[high : node.n], np.uint64(node.start)
    _flip(marks, below)
    _flip(marks, above)
    while place < np.uint64(high):
        case = members[place] = cases.members[i]
        orders.node_values[place] = 0.0
        place, i = place + np.uint64(not marks[case]), i + np.uint64(1)
    _flip(marks, below)
    _flip(marks, above)


@fused_kernel
def _ties_matter(orders: Orders, count: int) -> bool:
    members, values, kinds = orders.node_cases, orders.node_values, orders.kinds
    for i in range(1, count):
        if values[i] == values[i - 1] and kinds[members[i]] != kinds[members[i - 1]]:
            return True
    return False


@fused_kernel
def _reorder(cases: Cases, orders: Orders, slot: int, node: np.record, observed: int) -> None:
    """Put the gathered cases that have a value in a slot's order. Only ties change places."""
    members, gaps = orders.node_cases[:observed], orders.node_cases[observed : node.n]
    if observed < orders.small_node:
        for i in range(observed):
            orders.keys[i] = orders.places[slot, members[i]]
        rpart_sort(orders.keys[:observed], members, orders.pending)
        return
    order, number, count, at = orders.cases[slot], node.number, np.uint64(0), np.uint64(0)
    _flip(orders.marks, gaps)
    while count < np.uint64(observed):  # the cases at this node, or sent on to its children
        case = members[count] = order[at]
        here = (cases.where[case] == number) | (cases.where[case] >> 1 == number)
        count, at = count + np.uint64(here & (not orders.marks[case])), at + np.uint64(1)
    _flip(orders.marks, gaps)


@inner_kernel
def gather(
    x: Columns,
    cases: Cases,
    orders: Orders,
    screen: Screen,
    column: int,
    node: np.record,
    any_order: bool,
) -> None:
    """Put a node's cases and values in `node_cases` and `node_values`, with the missing last."""
    low, high, observed = _read_runs(screen, orders, column, node)
    if low < high:
        _fill_in_zeros(cases, orders, node, low, high)
    if not any_order and _ties_matter(orders, observed):
        _reorder(cases, orders, sorted_slot(x, cases.rows, orders, column), node, observed)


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
