"""Each node's non-zero values, kept sorted for the screen.

A column has two runs: its negative values going up, and its positive values going down. Every cut
has the start of one run on one side of it, so the zeros between the runs are never visited.
The column's missing values, which have rank 0, come first in each run that has any others.
"""

import numpy as np

from parity.port.jit import bare_kernel, fused_kernel, inner_kernel
from parity.port.rpart.layout import Screen

RANK_SHIFT = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)


def presort(starts: np.ndarray, rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, ...]:
    """The runs of a whole matrix: where each starts, and entries that hold rows for cases."""
    count = 2 * (len(starts) - 1)
    runs = np.repeat(np.arange(0, count, 2, np.min_scalar_type(count)), np.diff(starts))
    runs, keys, known = runs + (values > 0), -np.abs(values), np.isfinite(values)
    if not known.all():
        gaps = np.flatnonzero(~known).repeat(2)
        gap_runs = (runs[gaps] // 2 * 2 + np.arange(len(gaps)) % 2).astype(runs.dtype)
        wanted = np.bincount(runs[known], minlength=count)[gap_runs] > 0
        runs = np.append(runs[known], gap_runs[wanted])
        rows = np.append(rows[known], rows[gaps[wanted]])
        keys = np.append(keys[known], np.full(wanted.sum(), -np.inf))
    order = np.argsort(keys)
    keys = keys[order]
    ranks = np.cumsum(np.append(keys[:1] > -np.inf, keys[1:] != keys[:-1]), dtype=np.uint64)
    entries = (ranks << RANK_SHIFT | rows[order])[np.argsort(runs[order], stable=True)]
    return np.insert(np.cumsum(np.bincount(runs, minlength=count)), 0, 0), entries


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


@fused_kernel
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
