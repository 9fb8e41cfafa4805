"""R's ``method = "class"``: what a node predicts, and the best cut on one column.

Cuts that tie on paper are told apart by their last bits, so no sum here may be reordered.
"""

import numpy as np

from parity.port.jit import bare_kernel, inline
from parity.port.rpart.layout import (
    HIGH_GOES_LEFT,
    LOW_GOES_LEFT,
    Cases,
    Classes,
    Orders,
    Search,
)


@bare_kernel
def weigh_node(
    cases: Cases, classes: Classes, members: np.ndarray, node: np.record, totals: np.ndarray
) -> None:
    """Add up the node's cases in the order given, and choose the class of least risk."""
    for label in range(len(totals)):
        totals[label] = 0.0
    weight = prior_weight = 0.0
    for case in members:
        totals[cases.labels[case]] += cases.weights[case]
        weight += cases.weights[case]
        prior_weight += cases.weights[case] * classes.risk_factors[cases.labels[case]]
    node.n, node.weight, node.prior_weight = len(members), weight, prior_weight
    for predicted in range(len(totals)):
        risk = 0.0
        for true in range(len(totals)):
            risk += totals[true] * classes.loss[true, predicted] * classes.risk_factors[true]
        if predicted == 0 or risk < node.risk:
            node.prediction, node.risk = predicted, risk


@inline
def _impurity(share: float, information: bool) -> float:
    if information:
        return 0.0 if share == 0 else -share * np.log(share)
    return share * (1.0 - share)


@inline
def _mean_class(factors: np.ndarray, totals: np.ndarray, mass: float) -> float:
    mean = 0.0
    for label in range(len(totals)):
        mean += factors[label] * totals[label] / mass * label
    return mean


@bare_kernel
def _keep_usable(cases: Cases, orders: Orders, count: int) -> int:
    kept = np.uint64(0)
    for i in range(count):
        case, value = orders.node_cases[i], orders.node_values[i]
        if value == value and cases.weights[case] > 0:
            orders.node_cases[kept], orders.node_values[kept] = case, value
            kept += np.uint64(1)
    return int(np.int64(kept))


@bare_kernel
def best_cut(
    cases: Cases,
    classes: Classes,
    orders: Orders,
    search: Search,
    gathered: int,
    minbucket: int,
    split: np.record,
) -> None:
    """Score the column that was just gathered. The lowest of equal cuts wins."""
    count = _keep_usable(cases, orders, gathered)
    members, values = orders.node_cases, orders.node_values
    left, right, factors = search.left, search.right, classes.split_factors
    for label in range(len(left)):
        left[label] = right[label] = 0.0
    left_mass = right_mass = uncut = 0.0
    for i in range(count):
        right[cases.labels[members[i]]] += cases.weights[members[i]]
        right_mass += cases.masses[members[i]]
    for label in range(len(left)):
        share = factors[label] * right[label] / right_mass
        uncut += right_mass * _impurity(share, classes.information)
    best = uncut
    for i in range(count - minbucket):
        case = members[i]
        left_mass, right_mass = left_mass + cases.masses[case], right_mass - cases.masses[case]
        left[cases.labels[case]] += cases.weights[case]
        right[cases.labels[case]] -= cases.weights[case]
        if values[i + 1] == values[i] or i + 1 < minbucket:
            continue
        score = 0.0
        for label in range(len(left)):
            share = factors[label] * left[label] / left_mass
            score += left_mass * _impurity(share, classes.information)
            share = factors[label] * right[label] / right_mass
            score += right_mass * _impurity(share, classes.information)
        if score < best:
            best, split.cut = score, (values[i] + values[i + 1]) / 2
            lower = _mean_class(factors, left, left_mass) < _mean_class(factors, right, right_mass)
            split.direction = LOW_GOES_LEFT if lower else HIGH_GOES_LEFT
    split.count, split.improve, split.adj = count, uncut - best if best < uncut else 0.0, 0.0
