"""Upper bounds on what each column can score, from its non-zero values alone.

The bounds only decide which columns are worth scoring exactly. They use algebra that rounds
differently from rpart, so each is raised by more than both sides' rounding can come to. A column's
missing values are taken off the node's totals, which magnifies the rounding as the totals shrink.
"""

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.rpart.layout import Cases, Classes, Limits, Screen, Search
from parity.port.rpart.runs import RANK_SHIFT, case_of, gaps_and_values, list_of
from parity.port.rpart.surrogates import FEWEST_ASIDE

ROUNDING = 32 * np.finfo(np.float64).eps  # relative to a sum, for each of its terms
_LOG_SLOPE = 100  # how much a logarithm can magnify that
_BLOCK = 8  # entries that are bounded together
_BEHIND = 0.99  # of the last leader's bound: below that, a bound need not be close


@fused_kernel
def _ends_a_value(entries: np.ndarray, i: int) -> bool:
    """Whether a cut can follow this entry."""
    return (
        i + 1 == len(entries)
        or (entries[np.uint64(i)] ^ entries[np.uint64(i + 1)]) >> RANK_SHIFT != 0
    )


@inner_kernel
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0


@fused_kernel
def _block_sums(
    block: np.ndarray, masses: np.ndarray, screen: Screen
) -> tuple[float, float, float]:
    """The sums of these entries' masses, their pulls, and the sizes of their pulls."""
    mass, pull, swing = _BLOCK * screen.even_mass, 0.0, 0.0
    for i in range(_BLOCK):
        pull += screen.pulls[case_of(block[i])]
        swing += abs(screen.pulls[case_of(block[i])])
    if not screen.even_mass:
        for i in range(_BLOCK):
            mass += masses[case_of(block[i])]
    return mass, pull, swing


@fused_kernel
def _squares_gain(
    gaps: np.ndarray,
    entries: np.ndarray,
    masses: np.ndarray,
    screen: Screen,
    cuts: range,
    total: float,
    blur: float,
    thin: float,
    floor: float,
) -> float:
    """The most that a cut takes off a sum of squares, or `floor` if that is more.

    Rounding can add `blur` to a sum of pulls, and take `thin` from a sum of masses.
    """
    observed, drift = total, 0.0
    for entry in gaps:
        observed -= masses[case_of(entry)]
        drift += screen.pulls[case_of(entry)]
    drift, blur, best = drift / observed, blur * total / observed, floor / observed
    mass = excess = 0.0
    for first in range(0, cuts.stop, _BLOCK):
        if 0 < first <= cuts.stop - _BLOCK:
            added, pull, swing = _block_sums(entries[first:], masses, screen)
            reach = abs(excess + mass * drift + pull / 2) + swing / 2 + abs(drift) * added + blur
            smaller = min(mass, observed - mass - added)
            if reach * reach <= best * (smaller - thin) * (observed - thin - smaller):
                mass, excess = mass + added, excess + pull
                continue
        for i in range(first, min(first + _BLOCK, cuts.stop)):
            case = case_of(entries[np.uint64(i)])
            mass, excess = mass + masses[case], excess + screen.pulls[case]
            if i >= cuts.start and _ends_a_value(entries, i):
                reach = abs(excess + mass * drift) + blur
                best = max(best, reach * reach / ((mass - thin) * (observed - thin - mass)))
    return best * observed


@fused_kernel
def _set_shares(
    gaps: np.ndarray, cases: Cases, classes: Classes, totals: np.ndarray, shares: np.ndarray
) -> tuple[float, float]:
    """Find each class's share of the mass outside the gaps. Returns that mass, and its purity."""
    total = purity = 0.0
    for label in range(len(totals)):
        shares[label] = classes.split_factors[label] * totals[label]
    for entry in gaps:
        shares[cases.labels[case_of(entry)]] -= cases.masses[case_of(entry)]
    for share in shares:
        total += share
    for label in range(len(totals)):
        shares[label] /= total
        purity += shares[label] * shares[label]
    return total, purity


@fused_kernel
def _gini_gain(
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
            deviation = squares - mass * (2 * overlap - mass * purity - mass * error)
            best = max(best, deviation / (mass * (total - error * total - mass)))
    return best * total


@fused_kernel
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


@fused_kernel
def cannot_beat(
    classes: Classes,
    left: np.ndarray,
    right: np.ndarray,
    left_mass: float,
    right_mass: float,
    best: float,
) -> bool:
    """Whether Gini's index of these two sides is sure to be above `best`."""
    mass = left_squares = right_squares = 0.0
    for label in range(len(left)):
        one, other = (
            classes.split_factors[label] * left[label],
            classes.split_factors[label] * right[label],
        )
        mass += one + other
        left_squares, right_squares = left_squares + one * one, right_squares + other * other
    purity = left_squares / abs(left_mass) + right_squares / abs(right_mass)
    return bool(mass - purity - ROUNDING * len(left) * (mass + purity) > best)


@fused_kernel
def _enter(search: Search, count: int, column: int, bound: float) -> int:
    """Put a column in the running, or raise its bound if its other run has done so."""
    if count and search.found[count - 1].column == column:
        search.bounds[count - 1] = max(search.bounds[count - 1], bound)
        return count
    search.found[count].column, search.bounds[count] = column, bound
    return count + 1


@inner_kernel
def _add_leader(leaders: np.ndarray, bound: float) -> None:
    if leaders[-1] < bound < np.inf:
        for i in range(len(leaders)):
            leaders[i], bound = max(leaders[i], bound), min(leaders[i], bound)


@inner_kernel
def bound_improvements(
    screen: Screen,
    cases: Cases,
    classes: Classes | None,
    responses: np.ndarray | None,
    search: Search,
    node: np.record,
    totals: np.ndarray,
    limits: Limits,
) -> int:
    """List the columns that may split a node, with bounds on `improve`. Returns how many."""
    members, masses, pulls = cases.members[node.start :][: node.n], cases.masses, screen.pulls
    error, minbucket = ROUNDING * (node.n + len(totals)), limits.minbucket
    leaders = search.leaders[: limits.primaries]
    for i in range(len(leaders)):
        leaders[i] = 0.0
    if responses is not None:
        total, size, scale, slack, by_squares = node.weight, 0.0, 1 / node.risk, 0.0, True
        for case in members:
            pulls[case] = masses[case] * (responses[case] - node.average)
            size += masses[case] * abs(responses[case])
    if classes is not None:
        total, purity = _set_shares(screen.entries[:0], cases, classes, totals, search.right)
        observed, had_gaps, size, scale = total, False, total, 2.0
        by_squares = len(totals) == 2 and not classes.information
        slack = error * total * (_LOG_SLOPE if classes.information else 1)
        for case in members:  # with two classes, Gini's index is twice a sum of squares
            pulls[case] = masses[case] * (cases.labels[case] - search.right[-1])
    here, count = list_of(node.number), np.int64(0)
    for run in screen.runs[here, : screen.run_counts[here]]:
        gaps, entries = gaps_and_values(screen, run)
        cuts = range(minbucket - 1, min(len(entries), node.n - len(gaps) - minbucket))
        if screen.unscreened[run.column]:
            count = _enter(search, count, run.column, np.inf)
            continue
        if cuts.stop <= cuts.start:
            continue
        if count and search.found[count - 1].column != run.column:
            _add_leader(leaders, search.bounds[count - 1])
        if by_squares:
            blur, thin, floor = error * size, error * total, _BEHIND * leaders[-1] / scale
            bound = _squares_gain(gaps, entries, masses, screen, cuts, total, blur, thin, floor)
            bound = scale * bound + slack
        elif classes is not None:
            if had_gaps or len(gaps):
                observed, purity = _set_shares(gaps, cases, classes, totals, search.right)
                had_gaps = len(gaps) > 0
            for label in range(len(totals)):
                search.left[label] = 0.0
            magnified = total / observed
            if classes.information:
                bound = _information_gain(entries, cases, search, cuts, observed)
            else:
                bound = _gini_gain(
                    entries, cases, search, cuts, observed, purity, error * magnified
                )
            bound += slack * magnified
        count = _enter(search, count, run.column, bound)
    return int(count)


@inner_kernel
def bound_agreements(
    screen: Screen, cases: Cases, search: Search, node: np.record, primary: np.record, style: int
) -> int:
    """List the columns that may imitate the primary split, with bounds on their agreement."""
    pulls, sent = screen.pulls, search.sides
    slack = 0.0 if screen.whole_weights else ROUNDING * node.n * (sent[0] + sent[1])
    for case in cases.members[node.start : node.start + node.n]:
        where = cases.where[case]
        pulls[case] = cases.weights[case] * (where != node.number) * (1 - 2 * (where & 1))
    here, count = list_of(node.number), np.int64(0)
    for run in screen.runs[here, : screen.run_counts[here]]:
        if run.column == primary.column:
            continue
        gaps, entries = gaps_and_values(screen, run)
        left, right, most, least, lean = sent[0], sent[1], -np.inf, np.inf, 0.0
        for entry in gaps:
            left -= max(0.0, pulls[case_of(entry)])
            right += min(0.0, pulls[case_of(entry)])
        for i in range(min(len(entries), node.n - len(gaps) - FEWEST_ASIDE)):
            lean += pulls[case_of(entries[i])]
            if i + 1 >= FEWEST_ASIDE and _ends_a_value(entries, i):
                most, least = max(most, lean), min(least, lean)
        best = max(right + most, left - least) + slack
        if style == 0:
            left, right = sent[0], sent[1]
        if screen.unscreened[run.column]:
            count = _enter(search, count, run.column, np.inf)
        elif best > max(left, right):
            count = _enter(search, count, run.column, best / max(left + right - slack, slack))
    return int(count)
