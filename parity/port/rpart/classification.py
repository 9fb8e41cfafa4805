"""R's ``method = "class"``: what a node predicts, and the best cut on one column.

Cuts that tie on paper are told apart by their last bits, so no sum here may be reordered.
"""

import numpy as np

from parity.port.jit import fused_kernel, inner_kernel
from parity.port.rpart.layout import (
    HIGH_GOES_LEFT,
    LOW_GOES_LEFT,
    Cases,
    Classes,
    Orders,
    Search,
)
from parity.port.rpart.ordering import keep_usable


@inner_kernel
def weigh_classes(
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


@inner_kernel
def _impurity(share: float, information: bool) -> float:
    if information:
        return 0.0 if share == 0 else -share * np.log(share)
    return share * (1.0 - share)


@fused_kernel
def unsplit_score(classes: Classes, totals: np.ndarray, mass: float) -> float:
    score = 0.0
    for label in range(len(totals)):
        share = classes.split_factors[label] * totals[label] / mass
        score += mass * _impurity(share, classes.information)
    return score


@fused_kernel
def split_score(
    classes: Classes, left: np.ndarray, right: np.ndarray, left_mass: float, right_mass: float
) -> float:
    score = 0.0
    for label in range(len(left)):
        share = classes.split_factors[label] * left[label] / left_mass
        score += left_mass * _impurity(share, classes.information)
        share = classes.split_factors[label] * right[label] / right_mass
        score += right_mass * _impurity(share, classes.information)
    return score


@fused_kernel
def mean_class(classes: Classes, totals: np.ndarray, mass: float) -> float:
    """The side on which this is lower goes left."""
    mean = 0.0
    for label in range(len(totals)):
        mean += classes.split_factors[label] * totals[label] / mass * label
    return mean


@inner_kernel
def best_class_cut(
    cases: Cases,
    classes: Classes,
    orders: Orders,
    search: Search,
    gathered: int,
    minbucket: int,
    split: np.record,
) -> None:
    """Score the column that was just gathered. The lowest of equal cuts wins."""
    members, values = orders.node_cases, orders.node_values
    count = keep_usable(cases.weights, members, values, gathered)
    left, right = search.left, search.right
    for label in range(len(left)):
        left[label] = right[label] = 0.0
    left_mass = right_mass = 0.0
    for i in range(count):
        right[cases.labels[members[i]]] += cases.weights[members[i]]
        right_mass += cases.masses[members[i]]
    best = uncut = unsplit_score(classes, right, right_mass)
    for i in range(count - minbucket):
        case = members[i]
        left_mass, right_mass = left_mass + cases.masses[case], right_mass - cases.masses[case]
        left[cases.labels[case]] += cases.weights[case]
        right[cases.labels[case]] -= cases.weights[case]
        if values[i + 1] == values[i] or i + 1 < minbucket:
            continue
        score = split_score(classes, left, right, left_mass, right_mass)
        if score < best:
            best, split.cut = score, (values[i] + values[i + 1]) / 2
            lower = mean_class(classes, left, left_mass) < mean_class(classes, right, right_mass)
            split.direction = LOW_GOES_LEFT if lower else HIGH_GOES_LEFT
    split.count, split.improve, split.adj = count, uncut - best if best < uncut else 0.0, 0.0
