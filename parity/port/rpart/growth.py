"""Grow a tree depth first, dropping each branch as soon as it is known not to pay its way."""

import numpy as np

from parity.port.jit import bare_kernel, inline, inner_kernel
from parity.port.rpart.classification import weigh_classes
from parity.port.rpart.descent import side_of
from parity.port.rpart.layout import (
    LEFT,
    NOWHERE,
    UNDECIDED,
    Cases,
    Classes,
    Columns,
    Factors,
    Limits,
    Orders,
    Screen,
    Search,
    Tree,
)
from parity.port.rpart.ordering import gather, sorted_slot
from parity.port.rpart.regression import weigh_responses
from parity.port.rpart.runs import divide, divide_runs
from parity.port.rpart.screen import bound_agreements, bound_improvements
from parity.port.rpart.search import rank_primaries, rank_surrogates
from parity.port.rpart.subsets import gather_levels, keep_sides, leaves_levels_out, move_left_out


@bare_kernel
def weigh_node(
    cases: Cases,
    classes: Classes | None,
    responses: np.ndarray | None,
    members: np.ndarray,
    node: np.record,
    totals: np.ndarray,
) -> None:
    """Find a node's size, prediction and risk, adding up its cases in the order given."""
    if responses is not None:
        weigh_responses(cases, responses, members, node)
    if classes is not None:
        weigh_classes(cases, classes, members, node, totals)


@inner_kernel
def _send(
    cases: Cases, orders: Orders, tree: Tree, node: np.record, split: np.record, sent: np.ndarray
) -> int:
    """Move the gathered cases that a split can place to the children. Returns how many."""
    number, count, left, right = node.number, 0, 0.0, 0.0
    for i in range(node.n):
        case = orders.node_cases[i]
        side = side_of(split, tree.sides, orders.node_values[i])
        if side == UNDECIDED or cases.where[case] != number:
            continue
        count += 1
        if side == LEFT:
            cases.where[case], left = 2 * number, left + cases.weights[case]
        else:
            cases.where[case], right = 2 * number + 1, right + cases.weights[case]
    sent[0], sent[1] = left, right
    return count


@inner_kernel
def _send_the_rest(cases: Cases, node: np.record) -> None:
    for case in cases.members[node.start : node.start + node.n]:
        if cases.where[case] == node.number:
            cases.where[case] = 2 * node.number + (node.heavier_left < 0)


@inline
def _send_by(
    x: Columns,
    cases: Cases,
    factors: Factors | None,
    orders: Orders,
    screen: Screen,
    search: Search,
    tree: Tree,
    node: np.record,
    split: np.record,
) -> int:
    if factors is not None and factors.slots[split.column] >= 0:
        gather_levels(factors, orders, split.column, node)
    else:
        gather(x, cases, orders, screen, split.column, node, screen.whole_weights)
    return _send(cases, orders, tree, node, split, search.sides)


@inline
def _place_cases(
    x: Columns,
    cases: Cases,
    factors: Factors | None,
    limits: Limits,
    orders: Orders,
    screen: Screen,
    search: Search,
    tree: Tree,
    node: np.record,
) -> None:
    """Move a node's cases to its children by its primary split, and by the surrogates of that."""
    primary, first = tree.splits[node.first_split], node.first_split + 1 + node.ncompete
    lacking = node.n - _send_by(x, cases, factors, orders, screen, search, tree, node, primary)
    may_strand, left_out = screen.incomplete[primary.column], 0
    if factors is not None:
        may_strand |= leaves_levels_out(factors, primary.column)
        if lacking:  # out of the way, until the surrogates have had their turn
            left_out = move_left_out(cases, factors, tree, node, 2 * node.number)
    lacking, ranked = lacking - left_out, tree.splits[first : first + limits.surrogates]
    if limits.surrogates and (may_strand or not limits.lean):
        node.heavier_left = search.sides[0] - search.sides[1]
        listed = bound_agreements(screen, cases, search, node, primary, limits.surrogatestyle)
        node.nsurrogate = rank_surrogates(
            x, cases, factors, limits, orders, screen, search, node, listed, ranked
        )
        if factors is not None:
            keep_sides(factors, tree, first, node.nsurrogate)
    for split in ranked[: node.nsurrogate]:
        if lacking and limits.usesurrogate > 0:
            split.count = _send_by(x, cases, factors, orders, screen, search, tree, node, split)
            lacking -= split.count
    if lacking and limits.usesurrogate == 2 and node.heavier_left != 0:
        _send_the_rest(cases, node)
    if factors is not None and left_out:
        move_left_out(cases, factors, tree, node, node.number)


@inline
def _split(
    x: Columns,
    cases: Cases,
    classes: Classes | None,
    responses: np.ndarray | None,
    factors: Factors | None,
    limits: Limits,
    orders: Orders,
    screen: Screen,
    search: Search,
    tree: Tree,
    position: int,
) -> bool:
    """List a node's splits and divide its cases between its children, if it has any."""
    node, totals = tree.nodes[position], tree.class_weights[position]
    if position > 0 and not tree.nodes[node.parent].divided:  # two leaves need no runs
        divide_runs(screen, cases.where, node.number // 2)
        tree.nodes[node.parent].divided = True
    ranked = tree.splits[node.first_split : node.first_split + limits.primaries]
    listed = bound_improvements(screen, cases, classes, responses, search, node, totals, limits)
    count = rank_primaries(
        x, cases, classes, responses, factors, limits, orders, screen, search, node, listed, ranked
    )
    if count == 0:
        return False
    node.ncompete, start, stop = count - 1, node.start, node.start + node.n
    if factors is not None:
        keep_sides(factors, tree, node.first_split, count)
    _place_cases(x, cases, factors, limits, orders, screen, search, tree, node)
    sizes = divide(cases.members[start:stop], screen.spill, cases.where, node.number)
    node.n_left, node.n_right = sizes
    if factors is not None:
        divide(factors.members[start:stop], screen.spill, cases.where, node.number)
    return True


@inner_kernel
def _plant(cases: Cases, order: np.ndarray, root: np.record) -> None:
    """Below the root, rpart adds cases up in the first column's order."""
    root.number, root.parent, root.start, root.ceiling, count = 1, NOWHERE, 0, root.risk, 0
    for case in order:
        if cases.where[case]:
            cases.members[count], count = case, count + 1


@inner_kernel
def _make_leaf(node: np.record) -> None:
    node.left = node.right = NOWHERE
    node.ncompete = node.nsurrogate = node.branch_splits = 0
    node.branch_risk = node.risk


@inner_kernel
def _gain_per_split(node: np.record, one: np.record, other: np.record) -> float:
    risk = one.branch_risk + other.branch_risk
    return (node.risk - risk) / (one.branch_splits + other.branch_splits + 1)


@inner_kernel
def _settle(node: np.record, left: np.record, right: np.record) -> None:
    """Find a node's complexity. A child that would be pruned before it counts as a leaf."""
    weaker, stronger = (left, right) if right.complexity > left.complexity else (right, left)
    for child in (weaker, stronger):
        if not _gain_per_split(node, left, right) > child.complexity:  # NaN reaches the root
            break
        child.branch_risk, child.branch_splits = child.risk, 0
    node.complexity = _gain_per_split(node, left, right)
    node.branch_risk = left.branch_risk + right.branch_risk
    node.branch_splits = left.branch_splits + right.branch_splits + 1


@inner_kernel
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
    classes: Classes | None,
    responses: np.ndarray | None,
    factors: Factors | None,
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
    _plant(cases, orders.cases[sorted_slot(x, cases.rows, orders, np.int64(0))], nodes[0])
    most_splits = limits.primaries + limits.surrogates
    while position + 1 < len(nodes) and used + most_splits <= len(tree.splits):
        node = nodes[position]
        if position > 0:
            members = cases.members[node.start : node.start + node.n]
            weigh_node(cases, classes, responses, members, node, tree.class_weights[position])
        _make_leaf(node)
        node.complexity, node.first_split, node.heavier_left, node.divided = alpha, used, 0.0, 0
        if (
            node.n >= limits.minsplit
            and min(node.risk, node.ceiling) > alpha
            and node.number < 1 << limits.maxdepth
            and _split(
                x,
                cases,
                classes,
                responses,
                factors,
                limits,
                orders,
                screen,
                search,
                tree,
                position,
            )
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
