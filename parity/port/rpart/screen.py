"""Upper bounds on what each column can score, from its non-zero values alone.

The bounds only decide which columns are worth scoring exactly. They use algebra that rounds
differently from rpart, so each is raised by more than both sides' rounding can come to.
"""

import numpy as np

from parity.port.jit import bare_kernel, inline
from parity.port.rpart.layout import Cases, Classes, Screen, Search
from parity.port.rpart.runs import RANK_SHIFT, case_of, list_of
from parity.port.rpart.surrogates import FEWEST_ASIDE

ROUNDING = 32 * np.finfo(np.float64).eps  # relative to a sum, for each of its terms
_LOG_SLOPE = 100  # how much a logarithm can magnify that


@inline
def _ends_a_value(entries: np.ndarray, i: int) -> bool:
    """Whether a cut can follow this entry."""
    return i + 1 == len(entries) or (entries[i] ^ entries[np.uint64(i + 1)]) >> RANK_SHIFT != 0


@inline
def _gini_gain(deviation: float, mass: float, total: float, error: float) -> float:
    """The gain, over `total`, of a side whose classes' squared excess masses sum to `deviation`."""
    return (deviation + error * mass * mass) / (mass * (total - error * total - mass))


@inline
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0


@inline
def _two_class_gain(
    entries: np.ndarray, cases: Cases, pulls: np.ndarray, cuts: range, total: float, error: float
) -> float:
    best = mass = excess = 0.0
    for i in range(cuts.stop):
        mass += cases.masses[case_of(entries[i])]
        excess += pulls[case_of(entries[i])]
        if i >= cuts.start and _ends_a_value(entries, i):
            best = max(best, _gini_gain(2 * excess * excess, mass, total, error))
    return best * total


@inline
def _many_class_gain(
    entries: np.ndarray,
    cases: Cases,
    search: Search,
    cuts: range,
    total: float,
    purity: float,
    error: float,
) -> float:
    side, shares = search.left, search.right
    best = mass = squares = overlap = 0.0
    for i in range(cuts.stop):
        label, added = cases.labels[case_of(entries[i])], cases.masses[case_of(entries[i])]
        squares += added * (2 * side[label] + added)
        overlap += added * shares[label]
        side[label] += added
        mass += added
        if i >= cuts.start and _ends_a_value(entries, i):
            deviation = squares - mass * (2 * overlap - mass * purity)
            best = max(best, _gini_gain(deviation, mass, total, error))
    return best * total


@bare_kernel
def _information_gain(
    entries: np.ndarray, cases: Cases, search: Search, cuts: range, total: float
) -> float:
    side, shares = search.left, search.right
    uncut, best, mass = _x_log_x(total), 0.0, 0.0
    for share in shares:
        uncut -= _x_log_x(share * total)
    for i in range(cuts.stop):
        side[cases.labels[case_of(entries[i])]] += cases.masses[case_of(entries[i])]
        mass += cases.masses[case_of(entries[i])]
        if i >= cuts.start and _ends_a_value(entries, i):
            score = _x_log_x(mass) + _x_log_x(total - mass)
            for label in range(len(side)):
                score -= _x_log_x(side[label]) + _x_log_x(shares[label] * total - side[label])
            best = max(best, uncut - score)
    return best + ROUNDING * len(side) * abs(_x_log_x(total))


@inline
def _enter(screen: Screen, search: Search, count: int, column: int, bound: float) -> int:
    """Put a column in the running, or raise its bound if its other run has done so."""
    bound = np.inf if screen.unscreened[column] else bound
    if count and search.found[count - 1].column == column:
        search.bounds[count - 1] = max(search.bounds[count - 1], bound)
        return count
    search.found[count].column, search.bounds[count] = column, bound
    return count + 1


@bare_kernel
def bound_improvements(
    screen: Screen,
    cases: Cases,
    classes: Classes,
    search: Search,
    node: np.record,
    totals: np.ndarray,
    minbucket: int,
) -> int:
    """List the columns that may split a node, with bounds on `improve`. Returns how many."""
    shares, total, purity = search.right, 0.0, 0.0
    for label in range(len(totals)):
        total += classes.split_factors[label] * totals[label]
    for label in range(len(totals)):
        shares[label] = classes.split_factors[label] * totals[label] / total
        purity += shares[label] * shares[label]
    two_classes = len(totals) == 2 and not classes.information
    if two_classes:
        for case in cases.members[node.start : node.start + node.n]:
            screen.pulls[case] = cases.masses[case] * (cases.labels[case] - shares[1])
    error = ROUNDING * (node.n + len(totals))
    slack = error * total * (_LOG_SLOPE if classes.information else 1)
    here, count = list_of(node.number), 0
    for run in screen.runs[here, : screen.run_counts[here]]:
        entries = screen.entries[run.start : run.stop]
        cuts = range(minbucket - 1, min(len(entries), node.n - minbucket))
        if cuts.stop <= cuts.start and not screen.unscreened[run.column]:
            continue
        if two_classes:
            gain = _two_class_gain(entries, cases, screen.pulls, cuts, total, error)
        else:
            for label in range(len(totals)):
                search.left[label] = 0.0
            if classes.information:
                gain = _information_gain(entries, cases, search, cuts, total)
            else:
                gain = _many_class_gain(entries, cases, search, cuts, total, purity, error)
        count = _enter(screen, search, count, run.column, gain + slack)
    return count


@bare_kernel
def bound_agreements(
    screen: Screen, cases: Cases, search: Search, node: np.record, primary: np.record
) -> int:
    """List the columns that may imitate the primary split, with bounds on their agreement."""
    left, right = search.sides[0], search.sides[1]
    slack = 0.0 if screen.whole_weights else ROUNDING * node.n * (left + right)
    for case in cases.members[node.start : node.start + node.n]:
        went_left = cases.where[case] == 2 * node.number
        screen.pulls[case] = cases.weights[case] if went_left else -cases.weights[case]
    here, count = list_of(node.number), 0
    for run in screen.runs[here, : screen.run_counts[here]]:
        entries = screen.entries[run.start : run.stop]
        best = lean = 0.0
        for i in range(min(len(entries), node.n - FEWEST_ASIDE)):
            lean += screen.pulls[case_of(entries[i])]
            if i + 1 >= FEWEST_ASIDE and _ends_a_value(entries, i):
                best = max(best, right + lean, left - lean)
        if primary.count < node.n or screen.unscreened[run.column]:
            best = np.inf
        if run.column != primary.column and best + slack > max(left, right):
            count = _enter(screen, search, count, run.column, (best + slack) / (left + right))
    return count
