"""The cut on one column that best imitates a node's primary split."""

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.rpart.layout import HIGH_GOES_LEFT, LOW_GOES_LEFT, Cases, Orders

FEWEST_ASIDE = 2  # cases on each side of a surrogate's cut


@inner_kernel
def set_agreement(split: np.record, agreeing: float, left: float, right: float) -> None:
    """Score a surrogate by the weight that it sends the primary's way, out of these two sides."""
    majority = max(left, right) / (left + right)
    split.improve = agreeing / (left + right)
    split.adj = (split.improve - majority) / (1.0 - majority)


@inner_kernel
def best_surrogate(
    cases: Cases,
    orders: Orders,
    node: np.record,
    sides: np.ndarray,
    style: int,
    split: np.record,
) -> None:
    """Score the column that was just gathered.

    The primary split has moved the node's cases to its children, except those that lack it.
    """
    members, values, number = orders.node_cases, orders.node_values, node.number
    low_left = low_right = high_left = high_right = 0.0
    below, above, previous = 0, 0, np.nan
    for i in range(node.n - 1, -1, -1):
        case = members[i]
        if values[i] != values[i]:
            continue
        previous = values[i]
        if cases.where[case] != number:
            above += cases.weights[case] > 0
            high_left += cases.weights[case] if cases.where[case] == 2 * number else 0.0
            high_right += 0.0 if cases.where[case] == 2 * number else cases.weights[case]
    left, right = (high_left, high_right) if style == 1 else (sides[0], sides[1])
    best = unsplit = max(high_left, high_right)
    for i in range(node.n):
        case, value = members[i], values[i]
        if value != value:
            continue
        if value != previous and below >= FEWEST_ASIDE and above >= FEWEST_ASIDE:
            same, opposite = low_left + high_right, low_right + high_left
            if same > best or opposite > best:
                split.direction = LOW_GOES_LEFT if same > best else HIGH_GOES_LEFT
                best, split.cut = same if same > best else opposite, (value + previous) / 2
        previous, weight = value, cases.weights[case]
        if cases.where[case] != number:
            below, above = below + (weight > 0), above - (weight > 0)
            if cases.where[case] == 2 * number:
                low_left, high_left = low_left + weight, high_left - weight
            else:
                low_right, high_right = low_right + weight, high_right - weight
    split.count, split.improve, split.adj = 0, 0.0, 0.0
    if best > unsplit:
        set_agreement(split, best, left, right)
