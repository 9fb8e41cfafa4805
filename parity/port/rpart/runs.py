"""Each node's non-zero values, kept sorted for the screen.

A column has two runs: its negative values going up, and its positive values going down. Every cut
has the start of one run on one side of it, so the zeros between the runs are never visited.
"""

import numpy as np

from parity.port.jit import bare_kernel, inline
from parity.port.rpart.layout import Cases, Screen

RANK_SHIFT = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)


def presort(starts: np.ndarray, rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, ...]:
    """The runs of a whole matrix: where each starts, and entries that hold rows for cases."""
    columns = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    runs = 2 * columns + (values > 0)
    order = np.argsort(-np.abs(values))
    order = order[np.argsort(runs[order].astype(np.min_scalar_type(2 * len(starts))), stable=True)]
    ranks = np.cumsum(values[order] != np.roll(values[order], 1), dtype=np.uint64)
    sizes = np.bincount(runs, minlength=2 * (len(starts) - 1))
    return np.insert(np.cumsum(sizes), 0, 0), ranks << RANK_SHIFT | rows[order]


@inline
def case_of(entry: np.uint64) -> np.uint64:
    return entry & _LOW_HALF


@inline
def list_of(number: int) -> int:
    """Which list holds the runs of the node of this number: one for each depth and side."""
    depth = 0
    while number >> depth > 1:
        depth += 1
    return 2 * depth + number % 2


@bare_kernel
def _keep(screen: Screen, which: int, column: int, start: int, stop: int) -> None:
    if stop - start >= screen.shortest or screen.unscreened[column]:
        run = screen.runs[which, screen.run_counts[which]]
        run.column, run.start, run.stop = column, start, stop
        screen.run_counts[which] += 1


@bare_kernel
def start_runs(
    screen: Screen, starts: np.ndarray, entries: np.ndarray, firsts: np.ndarray, cases: np.ndarray
) -> None:
    """Make the root's runs from the matrix's. Row r has ``cases[firsts[r]:firsts[r + 1]]``."""
    root, filled = list_of(1), np.int64(0)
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


@inline
def _divide(entries: np.ndarray, spill: np.ndarray, where: np.ndarray, number: int) -> tuple:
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


@bare_kernel
def divide_node(screen: Screen, cases: Cases, node: np.record) -> None:
    """Hand a node's members and runs on to the children that their cases have gone to."""
    number, members = node.number, cases.members[node.start : node.start + node.n]
    node.n_left, node.n_right = _divide(members, screen.spill, cases.where, number)
    here, left_list, right_list = list_of(number), list_of(2 * number), list_of(2 * number + 1)
    screen.run_counts[left_list] = screen.run_counts[right_list] = 0
    for run in screen.runs[here, : screen.run_counts[here]]:
        entries = screen.entries[run.start : run.stop]
        left, right = _divide(entries, screen.spill, cases.where, number)
        _keep(screen, left_list, run.column, run.start, run.start + left)
        _keep(screen, right_list, run.column, run.start + left, run.start + left + right)
