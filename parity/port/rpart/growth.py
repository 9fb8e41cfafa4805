"""Grow a tree depth first, dropping each branch as soon as it is known not to pay its way."""

import numpy as np

from parity.port.jit import bare_kernel, inline
from parity.port.rpart.classification import weigh_node
from parity.port.rpart.descent import goes_left
from parity.port.rpart.layout import (
    NOWHERE,
    Cases,
    Classes,
    Columns,
    Limits,
    Orders,
    Screen,
    Search,
    Tree,
)
from parity.port.rpart.ordering import gather, pick_out
from parity.port.rpart.runs import divide_node
from parity.port.rpart.screen import bound_agreements, bound_improvements
from parity.port.rpart.search import rank_primaries, rank_surrogates


@bare_kernel
def _send(
    x: Columns, cases: Cases, orders: Orders, node: np.record, split: np.record, sides: np.ndarray
) -> int:
    """Move a node's cases that have the split's column to its children. Returns how many."""
    gather(x, cases, orders, split.column, node)
    number, sent, left, right = node.number, 0, 0.0, 0.0
    for i in range(node.n):
        case, value = orders.node_cases[i], orders.node_values[i]
        if value != value or cases.where[case] != number:
            continue
        sent += 1
        if goes_left(split, value):
            cases.where[case], left = 2 * number, left + cases.weights[case]
        else:
            cases.where[case], right = 2 * number + 1, right + cases.weights[case]
    sides[0], sides[1] = left, right
    return sent


@bare_kernel
def _send_the_rest(cases: Cases, node: np.record) -> None:
    for case in cases.members[node.start : node.start + node.n]:
        if cases.where[case] == node.number:
            cases.where[case] = 2 * node.number + (node.heavier_left < 0)


@bare_kernel
def _split(
    x: Columns,
    cases: Cases,
    classes: Classes,
    limits: Limits,
    orders: Orders,
    screen: Screen,
    search: Search,
    node: np.record,
    totals: np.ndarray,
    splits: np.ndarray,
) -> bool:
    """List a node's splits in `splits` and move its cases to its children, if it has any."""
    ranked = splits[: limits.primaries]
    listed = bound_improvements(screen, cases, classes, search, node, totals, limits.minbucket)
    count = rank_primaries(x, cases, classes, limits, orders, search, node, listed, ranked)
    if count == 0:
        return False
    node.ncompete = count - 1
    lacking = node.n - _send(x, cases, orders, node, splits[0], search.sides)
    ranked = splits[count : count + limits.surrogates]
    if limits.surrogates:
        node.heavier_left = search.sides[0] - search.sides[1]
        listed = bound_agreements(screen, cases, search, node, splits[0])
        node.nsurrogate = rank_surrogates(x, cases, limits, orders, search, node, listed, ranked)
    for surrogate in ranked[: node.nsurrogate]:
        if lacking and limits.usesurrogate > 0:
            surrogate.count = _send(x, cases, orders, node, surrogate, search.sides)
            lacking -= surrogate.count
    if lacking and limits.usesurrogate == 2 and node.heavier_left != 0:
        _send_the_rest(cases, node)
    divide_node(screen, cases, node)
    return True


@inline
def _make_leaf(node: np.record) -> None:
    node.left = node.right = NOWHERE
    node.ncompete = node.nsurrogate = node.branch_splits = 0
    node.branch_risk = node.risk


@inline
def _gain_per_split(node: np.record, one: np.record, other: np.record) -> float:
    risk = one.branch_risk + other.branch_risk
    return (node.risk - risk) / (one.branch_splits + other.branch_splits + 1)


@bare_kernel
def _settle(node: np.record, left: np.record, right: np.record) -> None:
    """Find a node's complexity. A child that would be pruned before it counts as a leaf."""
    weaker, stronger = (left, right) if right.complexity > left.complexity else (right, left)
    for child in (weaker, stronger):
        if _gain_per_split(node, left, right) <= child.complexity:
            break
        child.branch_risk, child.branch_splits = child.risk, 0
    node.complexity = _gain_per_split(node, left, right)
    node.branch_risk = left.branch_risk + right.branch_risk
    node.branch_splits = left.branch_splits + right.branch_splits + 1


@bare_kernel
def _plant(x: Columns, cases: Cases, orders: Orders, root: np.record) -> None:
    root.number, root.parent, root.start, root.ceiling = 1, NOWHERE, 0, root.risk
    pick_out(x, cases, orders, np.int64(0), root.number)
    for i in range(root.n):
        cases.members[i] = orders.node_cases[i]


@bare_kernel
def _add_child(nodes: np.ndarray, parent: int, position: int, alpha: float) -> None:
    """Start the parent's left child or, if that is done, its right child."""
    node, child = nodes[parent], nodes[position]
    child.parent = parent
    if node.left == NOWHERE:
        node.left, child.number = position, 2 * node.number
        child.start, child.n = node.start, node.n_left
        child.ceiling = min(node.risk, node.ceiling) - alpha
    else:
        left = nodes[node.left]
        node.right, child.number = position, 2 * node.number + 1
        child.start, child.n = node.start + node.n_left, node.n_right
        with_branch = (node.risk - left.branch_risk) / (left.branch_splits + 1)
        child.ceiling = min(node.ceiling, max(with_branch, node.risk - left.risk)) - alpha


@bare_kernel
def grow(
    x: Columns,
    cases: Cases,
    classes: Classes,
    limits: Limits,
    orders: Orders,
    screen: Screen,
    search: Search,
    tree: Tree,
    alpha: float,
) -> tuple[int, int]:
    """Grow `tree` from its weighed root. A split must lower the risk by more than `alpha`.

    Returns how many nodes and splits it has, or no nodes if it outgrew its arrays.
    """
    nodes, position, used = tree.nodes, np.int64(0), 0
    _plant(x, cases, orders, nodes[0])
    while position + 1 < len(nodes):
        node, totals, splits = nodes[position], tree.class_weights[position], tree.splits[used:]
        if len(splits) < limits.primaries + limits.surrogates:
            break
        if position > 0:  # below the root, rpart adds cases up in the first column's order
            weigh_node(
                cases, classes, cases.members[node.start : node.start + node.n], node, totals
            )
        _make_leaf(node)
        node.complexity, node.first_split, node.heavier_left = alpha, used, 0.0
        if (
            node.n >= limits.minsplit
            and min(node.risk, node.ceiling) > alpha
            and node.number < 1 << limits.maxdepth
            and _split(x, cases, classes, limits, orders, screen, search, node, totals, splits)
        ):
            parent, used = position, used + 1 + node.ncompete + node.nsurrogate
        else:
            parent = node.parent
            while parent != NOWHERE and nodes[parent].right != NOWHERE:
                node = nodes[parent]
                _settle(node, nodes[node.left], nodes[node.right])
                if node.complexity <= alpha:
                    _make_leaf(node)
                    position, used = parent, node.first_split
                parent = node.parent
        position += 1
        if parent == NOWHERE:
            for node in nodes[1:position]:
                node.complexity = min(node.complexity, nodes[node.parent].complexity)
            return int(position), used
        _add_child(nodes, parent, position, alpha)
    return 0, 0
