"""Splits on an unordered factor, which send a subset of its levels to the left.

With two classes, or a number to predict, the levels are sorted by their means and moved across
one by one. With more classes every subset is tried, in the order of the Gray code. Either way the
two sides are running sums, whose rounding settles ties.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.rpart.classification import mean_class, split_score, unsplit_score
from parity.port.rpart.layout import (
    LEFT,
    RIGHT,
    UNDECIDED,
    Cases,
    Classes,
    Factors,
    Orders,
    Search,
    Tree,
)
from parity.port.rpart.regression import squares_saved
from parity.port.rpart.screen import cannot_beat
from parity.port.rpart.sorting import insertion_sort, rpart_sort
from parity.port.rpart.surrogates import FEWEST_ASIDE, set_agreement

_FEW_LEVELS = 50  # are sorted by insertion
_trailing_zeros: Any = numbers.trailing_zeros


@inner_kernel
def gather_levels(factors: Factors, orders: Orders, column: int, node: np.record) -> None:
    """`ordering.gather` for a factor, which rpart leaves in the order of the cases."""
    codes = factors.codes[factors.slots[column]]
    for i in range(node.n):
        case = orders.node_cases[i] = factors.members[node.start + i]
        orders.node_values[i] = codes[case] if codes[case] else np.nan


@inner_kernel
def keep_sides(factors: Factors, tree: Tree, first: int, count: int) -> None:
    """Copy the divisions of these splits to the tree, before another search overwrites them."""
    for row in range(first, first + count):
        split = tree.splits[row]
        factor = factors.slots[split.column]
        if factor >= 0:
            split.cut, split.direction = row, factors.sizes[factor]
            for level in range(factors.sizes[factor]):
                tree.sides[row, level] = factors.sides[factor, level]


@inner_kernel
def leaves_levels_out(factors: Factors, column: int) -> bool:
    """Whether this is a factor whose last division gives no side to some level of the matrix."""
    factor, placed = factors.slots[column], 0
    if factor < 0:
        return False
    for side in factors.sides[factor, : factors.sizes[factor]]:
        placed += side != UNDECIDED
    return placed < factors.occurring[factor]


@inner_kernel
def move_left_out(
    cases: Cases, factors: Factors, tree: Tree, node: np.record, destination: int
) -> int:
    """Move the cases whose level the primary split gives no side to. Returns how many.

    They have no weight. rpart does not take them for missing, so they stay at the node.
    """
    factor, count = factors.slots[tree.splits[node.first_split].column], 0
    for case in factors.members[node.start : node.start + node.n * (factor >= 0)]:
        code = np.int64(factors.codes[factor, case])
        if code and tree.sides[node.first_split, code - 1] == UNDECIDED:
            cases.where[case], count = destination, count + 1
    return count


@inner_kernel
def _clear(tallies: np.ndarray, rows: int) -> None:
    for row in range(rows):
        for column in range(tallies.shape[1]):
            tallies[row, column] = 0.0


@fused_kernel
def _add_up(
    cases: Cases,
    responses: np.ndarray | None,
    factors: Factors,
    factor: int,
    node: np.record,
    sums: np.ndarray,
) -> None:
    """Over the cases that have the factor: each class's weight or the responses, then the mass."""
    codes, mass = factors.codes[factor], 0.0
    for i in range(len(sums)):
        sums[i] = 0.0
    for case in factors.members[node.start : node.start + node.n]:
        if codes[case]:
            mass += cases.masses[case]
            if responses is not None:
                sums[0] += responses[case] * cases.weights[case]
            else:
                sums[cases.labels[case]] += cases.weights[case]
    sums[-1] = mass


@fused_kernel
def _tally(
    cases: Cases,
    responses: np.ndarray | None,
    factors: Factors,
    factor: int,
    node: np.record,
    sums: np.ndarray,
) -> int:
    """For each level: each class's weight or the residuals, then the mass and the cases.

    Lists the levels that have cases, and returns how many.
    """
    tallies, codes, found = factors.tallies, factors.codes[factor], 0
    mass, count, mean = np.uint64(len(sums) - 1), np.uint64(len(sums)), sums[0] / sums[-1]
    _clear(tallies, factors.sizes[factor] + 1)
    for case in factors.members[node.start : node.start + node.n]:
        code, weight = codes[case], cases.weights[case]
        if responses is not None:
            tallies[code, 0] += (responses[case] - mean) * weight
        else:
            tallies[code, cases.labels[case]] += weight
        tallies[code, mass] += cases.masses[case]
        tallies[code, count] += weight > 0
    for code in range(1, factors.sizes[factor] + 1):
        factors.sides[factor, code - 1] = UNDECIDED
        if tallies[code, count] > 0:
            factors.levels[found] = code
            factors.keys[found] = tallies[code, 0] / tallies[code, mass]
            found += 1
    return found


@inner_kernel
def _sort_stably(keys: np.ndarray, levels: np.ndarray, pending: np.ndarray) -> None:
    if len(keys) <= _FEW_LEVELS:
        insertion_sort(keys, levels, np.int64(0), len(keys) - 1)
        return
    rpart_sort(keys, levels, pending)
    first = 0
    for stop in range(1, len(keys) + 1):
        if stop == len(keys) or keys[stop] != keys[first]:
            for i in range(first, stop):
                keys[i] = levels[i]
            rpart_sort(keys[first:stop], levels[first:stop], pending)
            first = stop


@inner_kernel
def _has_crossed(place: int, step: int, every_subset: bool) -> bool:
    """Whether the level at this place in the list has left the side that all start on."""
    return (step ^ step >> 1) >> place & 1 == 1 if every_subset else place < step


@inner_kernel
def best_subset(
    cases: Cases,
    classes: Classes | None,
    responses: np.ndarray | None,
    factors: Factors,
    pending: np.ndarray,
    search: Search,
    node: np.record,
    split: np.record,
) -> None:
    """Score a factor, and leave its best division in `Factors.sides`. The first of equals wins."""
    factor, left, right = factors.slots[split.column], search.left, search.right
    incomplete = factors.incomplete[factor]
    sums = factors.sums[1 if incomplete else 0]
    if incomplete or factors.summed[0] != node.number:
        _add_up(cases, responses, factors, factor, node, sums)
        factors.summed[0] = factors.summed[0] if incomplete else node.number
    found = _tally(cases, responses, factors, factor, node, sums)
    levels, width, every_subset = factors.levels[:found], len(left), len(left) > 2
    count = left_count = left_mass = best = uncut = 0.0
    for code in levels:
        count += factors.tallies[code, width + 1]
    for label in range(width):
        left[label], right[label] = 0.0, sums[label]
    right_mass, steps, best_step, crossed_go_left = sums[width], found, 0, True
    if classes is not None:
        best = uncut = unsplit_score(classes, right, right_mass)
    if not every_subset:
        _sort_stably(factors.keys[:found], levels, pending)
    elif found:  # the factor's last level never moves; if it is absent, all the others do
        steps = (1 << found - (levels[-1] == factors.sizes[factor])) - 1
    for step in range(1, steps + 1):
        place = _trailing_zeros(step) if every_subset else step - 1
        tally = factors.tallies[levels[place]]
        sign = 1.0 if _has_crossed(place, step, every_subset) else -1.0
        for label in range(width):
            left[label] += sign * tally[label]
            right[label] -= sign * tally[label]
        left_mass, right_mass = left_mass + sign * tally[width], right_mass - sign * tally[width]
        left_count += sign * tally[width + 1]
        if min(left_count, count - left_count) < factors.minbucket:
            continue
        if classes is not None:
            if factors.screened and cannot_beat(classes, left, right, left_mass, right_mass, best):
                continue
            score = split_score(classes, left, right, left_mass, right_mass)
        if responses is not None:
            score = -squares_saved(left[0], left_mass, right_mass)
        if score < best:
            best, best_step, crossed_go_left = score, step, left[0] < 0
            if classes is not None:
                crossed = mean_class(classes, left, left_mass)
                crossed_go_left = crossed < mean_class(classes, right, right_mass)
    for place in range(found):
        goes_left = _has_crossed(place, best_step, every_subset) == crossed_go_left
        factors.sides[factor, levels[place] - 1] = LEFT if goes_left else RIGHT
    split.count, split.improve, split.adj = count, uncut - best if best_step else 0.0, 0.0
    if responses is not None:
        split.improve /= node.risk


@inner_kernel
def best_surrogate_subset(
    cases: Cases, factors: Factors, node: np.record, sides: np.ndarray, style: int, split: np.record
) -> None:
    """Send each level the way that the primary split sent most of its weight."""
    factor, tallies = factors.slots[split.column], factors.tallies
    codes, size = factors.codes[factor], factors.sizes[factor]
    _clear(tallies, size + 1)
    for case in factors.members[node.start : node.start + node.n]:
        if cases.where[case] != node.number:  # the weight on each side, then the cases
            side = np.uint64(cases.where[case] & 1)
            tallies[codes[case], side] += cases.weights[case]
            tallies[codes[case], side + np.uint64(2)] += cases.weights[case] > 0
    left = right = agreeing = agreeing_count = other_count = 0.0
    for code in range(1, size + 1):
        left, right = left + tallies[code, 0], right + tallies[code, 1]
    for code in range(1, size + 1):
        tally = tallies[code]
        way = int(tally[0] < tally[1] or (tally[0] == tally[1] and left <= right))
        agreeing += tally[way]
        agreeing_count, other_count = agreeing_count + tally[2 + way], other_count + tally[3 - way]
        absent = tally[2] + tally[3] == 0
        factors.sides[factor, code - 1] = UNDECIDED if absent else (RIGHT if way else LEFT)
    split.count, split.improve, split.adj = 0, 0.0, 0.0
    if min(agreeing_count, other_count) >= FEWEST_ASIDE:
        left, right = (left, right) if style == 1 else (sides[0], sides[1])
        set_agreement(split, agreeing, left, right)
