"""R's ``method = "anova"``: what a node predicts, and the best cut on one column."""

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.rpart.layout import HIGH_GOES_LEFT, LOW_GOES_LEFT, Cases, Orders
from parity.port.rpart.ordering import keep_usable


@inner_kernel
def _mean_and_weight(
    cases: Cases, responses: np.ndarray, members: np.ndarray
) -> tuple[float, float]:
    total = weight = 0.0
    for case in members:
        total += responses[case] * cases.weights[case]
        weight += cases.weights[case]
    return total / weight, weight


@inner_kernel
def weigh_responses(
    cases: Cases, responses: np.ndarray, members: np.ndarray, node: np.record
) -> None:
    """Add up the node's cases in the order given. Its risk is the sum of squared residuals."""
    mean, weight = _mean_and_weight(cases, responses, members)
    risk = 0.0
    for case in members:
        residual = responses[case] - mean
        risk += residual * residual * cases.weights[case]
    node.n, node.weight, node.average, node.risk = len(members), weight, mean, risk


@inner_kernel
def squares_saved(excess: float, left_weight: float, right_weight: float) -> float:
    """What a split takes off the risk, if the residuals on one side add up to `excess`."""
    return excess * excess / left_weight + excess * excess / right_weight


@inner_kernel
def best_mean_cut(
    cases: Cases,
    responses: np.ndarray,
    orders: Orders,
    node: np.record,
    minbucket: int,
    split: np.record,
) -> None:
    """Score the column that was just gathered. The lowest of equal cuts wins."""
    members, values = orders.node_cases, orders.node_values
    count = keep_usable(cases.weights, members, values, node.n)
    mean, right_weight = _mean_and_weight(cases, responses, members[:count])
    best = excess = left_weight = 0.0
    for i in range(count - minbucket):
        weight = cases.weights[members[i]]
        left_weight, right_weight = left_weight + weight, right_weight - weight
        excess += (responses[members[i]] - mean) * weight
        if values[i + 1] == values[i] or i + 1 < minbucket:
            continue
        saved = squares_saved(excess, left_weight, right_weight)
        if saved > best:
            best, split.cut = saved, (values[i] + values[i + 1]) / 2
            split.direction = LOW_GOES_LEFT if excess < 0 else HIGH_GOES_LEFT
    split.count, split.improve, split.adj = count, best / node.risk, 0.0
