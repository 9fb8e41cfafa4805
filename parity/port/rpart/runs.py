"""Each node's non-zero values, kept sorted.

A column has two runs: its negative values going up, and its positive values going down. Every cut
has the start of one run on one side of it, so the zeros between the runs are never visited.
The column's missing values, which have rank 0, come first in each run that has any others.
"""

import numpy as np

from parity.port.jit import bare_kernel, fused_kernel, inner_kernel
from parity.port.rpart.layout import Columns, Screen
from parity.port.rpart.sorting import insertion_sort

RANK_SHIFT = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)
_SHORT_COLUMN = 100  # for a longer one, NumPy's sort repays the call


def presort(x: Columns) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A matrix's runs: where each starts, entries that hold rows, and each rank's value."""
    known, rows = np.isfinite(x.values), x.rows.copy()
    by_rank = np.append(np.nan, x.values)
    values = by_rank[1:]
    values[~known] = np.inf
    for column in np.flatnonzero(np.diff(x.starts) > _SHORT_COLUMN).tolist():
        span = slice(x.starts[column], x.starts[column + 1])
        order = values[span].argsort()
        values[span], rows[span] = values[span][order], rows[span][order]
    starts = np.zeros(2 * len(x.starts) - 1, np.int64)
    entries = np.empty(2 * len(values) - np.count_nonzero(known), np.uint64)
    _lay_out(x.starts, rows, values, starts, entries)
    return starts, entries[: starts[-1]], by_rank


@bare_kernel
def _lay_out(
    columns: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    entries: np.ndarray,
) -> None:
    """Sort the short columns too, and write each column's two runs. Gaps are infinite here."""
    filled = rank = 0
    for column in range(len(columns) - 1):
        first, stop = columns[column], columns[column + 1]
        if stop - first <= _SHORT_COLUMN:
            insertion_sort(values, rows, first, stop - 1)
        positive = gaps = first
        for value in values[first:stop]:
            positive, gaps = positive + (value < 0), gaps + (value < np.inf)
        for sign in range(2):
            places = range(gaps - 1, positive - 1, -1) if sign else range(first, positive, 1)
            for i in range(gaps, stop if len(places) else gaps):
                entries[filled], filled = rows[i], filled + 1
            previous = 0.0
            for i in places:
                rank, previous = rank if values[i] == previous else i + 1, values[i]
                entries[filled], filled = np.uint64(rank) << RANK_SHIFT | rows[i], filled + 1
            starts[2 * column + sign + 1] = filled


@inner_kernel
def case_of(entry: np.uint64) -> np.uint64:
    return entry & _LOW_HALF


@inner_kernel
def list_of(number: int) -> int:
    """Which list holds the runs of the node of this number: one for each depth and side."""
    depth = 0
    while number >> depth > 1:
        depth += 1
    return 2 * depth + number % 2


@inner_kernel
def first_run(runs: np.ndarray, column: int) -> int:
    """Where a column's runs start in a list, if it has any."""
    low, high = 0, len(runs)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if runs[middle].column < column else (low, middle)
    return low


@fused_kernel
def gaps_and_values(screen: Screen, run: np.record) -> tuple[np.ndarray, np.ndarray]:
    """A run's entries for missing values, and its others."""
    start = run.start
    if screen.incomplete[run.column]:
        while start < run.stop and screen.entries[start] >> RANK_SHIFT == 0:
            start += 1
    return screen.entries[run.start : start], screen.entries[start : run.stop]


@fused_kernel
def _keep(screen: Screen, which: int, column: int, start: int, stop: int) -> None:
    if stop - start >= screen.shortest[column]:
        run = screen.runs[which, screen.run_counts[which]]
        run.column, run.start, run.stop = column, start, stop
        screen.run_counts[which] += 1


@bare_kernel
def start_runs(
    screen: Screen, starts: np.ndarray, entries: np.ndarray, firsts: np.ndarray, cases: np.ndarray
) -> None:
    """Make the root's runs from the matrix's. Row r has ``cases[firsts[r]:firsts[r + 1]]``."""
    root, filled = list_of(np.int64(1)), np.int64(0)
    screen.run_counts[root] = 0
    for run in range(len(starts) - 1):
        start = filled
        for entry in entries[starts[run] : starts[run + 1]]:
            row = case_of(entry)
            first, stop = firsts[row], firsts[row + np.uint64(1)]
            # Written even for a row that has no case, which spares an unpredictable branch.
            screen.entries[np.uint64(filled)] = entry - row + cases[first]
            for copy in range(1, np.int64(stop - first)):
                screen.entries[filled + copy] = entry - row + cases[first + copy]
            filled += np.int64(stop - first)
        _keep(screen, root, run // 2, start, filled)


@fused_kernel
def divide(entries: np.ndarray, spill: np.ndarray, where: np.ndarray, number: int) -> tuple:
    """Put the left child's entries first and the right child's next, in order. Count each."""
    left = right = np.uint64(0)
    for entry in entries:
        reached = where[case_of(entry)]
        entries[left] = spill[right] = entry
        left += np.uint64(reached == 2 * number)
        right += np.uint64(reached == 2 * number + 1)
    for i in range(right):
        entries[left + i] = spill[i]
    return np.int64(left), np.int64(right)


@inner_kernel
def divide_runs(screen: Screen, where: np.ndarray, number: int) -> None:
    """Hand a node's runs on to the children that their cases have gone to."""
    here, left_list, right_list = list_of(number), list_of(2 * number), list_of(2 * number + 1)
    screen.run_counts[left_list] = screen.run_counts[right_list] = 0
    for run in screen.runs[here, : screen.run_counts[here]]:
        left, right = divide(screen.entries[run.start : run.stop], screen.spill, where, number)
        _keep(screen, left_list, run.column, run.start, run.start + left)
        _keep(screen, right_list, run.column, run.start + left, run.start + left + right)
