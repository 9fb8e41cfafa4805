"""Grow trees of classes breadth first, as randomForest does. Each votes on the rows it left out."""

from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, fused_kernel, inline, inner_kernel
from parity.port.random_forest.bag import Bag, fill_bag
from parity.port.random_forest.descent import Descent
from parity.port.random_forest.draws import running_best
from parity.port.random_forest.histograms import MOST_REPEATS, hand_down, release
from parity.port.random_forest.lanes import either
from parity.port.random_forest.nodes import LEAF, Node, Nodes, Trees, node_at, nodes_between
from parity.port.random_forest.nonzeros import Nonzeros, line_up_nonzeros
from parity.port.random_forest.ordering import (
    count_up_to,
    no_ranks,
    order_by_position,
)
from parity.port.random_forest.sampling import Sampling
from parity.port.random_forest.scoring import score_after
from parity.port.random_forest.screen import Screen, is_small
from parity.port.random_forest.search import (
    NONZEROS,
    PLAIN,
    SCREENED,
    Search,
    Split,
    best_split,
    line_up_rows,
)
from parity.port.random_forest.subsets import Subsets, line_up_subset
from parity.port.random_forest.table import Table, value_at
from parity.port.random_forest.voting import Ballot, add_votes, count_errors, decide

ONE_CLASS, NO_SPLIT = -1, -2  # why a tree could not be grown
RESTARTS = 100_000


class Growth(NamedTuple):
    """How to grow. `gini` gathers each column's decrease in impurity, unless it is empty.

    If `keeps_members` is off, a sparse node with whole weights does not list its children's rows.
    """

    sampling: Sampling
    nodes: Nodes
    nodesize: int
    way: int
    keeps_members: bool
    gini: np.ndarray


@fused_kernel
def _add_up(rows: np.ndarray, bag: Bag, totals: np.ndarray) -> bool:
    """Sum the weights of each class in this order, and say whether more than one class counts."""
    if len(totals) == 2:
        first = second = 0.0
        for i in range(len(rows)):
            weight, is_first = bag.weight[rows[i]], bag.label[rows[i]] == 0
            first += either(is_first, weight, 0.0)
            second += either(is_first, 0.0, weight)
        totals[0], totals[1] = first, second
    else:
        for label in range(len(totals)):
            totals[label] = 0.0
        for i in range(len(rows)):
            totals[bag.label[rows[i]]] += bag.weight[rows[i]]
    weight = heaviest = 0.0
    for label in range(len(totals)):
        weight, heaviest = weight + totals[label], max(heaviest, totals[label])
    return heaviest != weight


@fused_kernel
def _make_children(
    bag: Bag,
    nodes: Nodes,
    node: Node,
    rows: np.ndarray,
    middle: int,
    heir: int,
    left: int,
    nodesize: int,
) -> None:
    """Divide `rows` at `middle`. The side `heir` keeps the node's tag, and may hold lumps."""
    left_size = middle if heir else node.size - (len(rows) - middle)
    for side in range(2):
        child, own = left + side, rows[middle:] if side else rows[:middle]
        nodes.start[child] = node.start + side * left_size
        nodes.size[child] = node.size - left_size if side else left_size
        is_mixed = _add_up(own, bag, nodes.totals[child])
        nodes.is_open[child] = is_mixed and nodes.size[child] > nodesize
        nodes.tag[child] = node.tag if side == heir else child
        for i in range(0 if side == heir else len(own)):
            bag.owner[own[i]] = child


@inline
def _divide(
    search: Search,
    screen: Screen | None,
    nonzeros: Nonzeros | None,
    subsets: Subsets | None,
    growth: Growth,
    node: Node,
    way: int,
    split: Split,
    left: int,
) -> None:
    """Make the children `left` and ``left + 1``."""
    table, bag, line, column = search.table, search.bag, search.line, split.column
    members = bag.members[node.start : node.start + node.size]
    heir: Any = -1
    length, score = node.size, split.score
    if subsets is not None and table.ncat[column] > 1:
        middle = line_up_subset(table, column, split.place, members, line)
    else:
        ranks = no_ranks(search.orders)
        if nonzeros is not None and way == NONZEROS and node.is_whole and not growth.keeps_members:
            length = line_up_nonzeros(node, bag, nonzeros, column, line)
            heir = np.int64(nonzeros.zero_ranks[column] > split.place)
        elif screen is not None and way == SCREENED and is_small(node, bag.class_weights):
            order_by_position(members, screen.positions[:, column], line)
        else:
            line_up_rows(search, node, column, table.height)
        middle = count_up_to(line, length, split.place)
        ends = growth.nodes.ends[node.number]
        ends[0], ends[1] = line.rows[middle - 1], line.rows[middle]
        if len(growth.gini) and split.error:
            score = score_after(line, middle, ranks, bag, node, search.contenders)
    if len(growth.gini):
        growth.gini[column] += max(score - node.squares / node.weight, 0.0)
    if heir < 0:
        heir = np.int64(2 * middle <= length)
        for i in range(length):
            members[i] = line.rows[i]
    _make_children(bag, growth.nodes, node, line.rows[:length], middle, heir, left, growth.nodesize)


@inner_kernel
def _pass_counts_on(screen: Screen, bag: Bag, nodes: Nodes, parent: int, left: int) -> None:
    heir, weights = np.int64(nodes.tag[left] != nodes.tag[parent]), bag.class_weights
    larger, smaller = node_at(nodes, left + heir, weights), node_at(nodes, left + 1 - heir, weights)
    if nodes.is_open[larger.number] and not is_small(larger, weights):
        for_both = nodes.is_open[smaller.number] and not is_small(smaller, weights)
        hand_down(screen.histograms, bag, parent, larger.number, smaller, for_both)


@inner_kernel
def _finish(table: Table, tree: Trees, nodes: Nodes, count: int, state: np.ndarray) -> None:
    """Work out the cuts, all together so that their reads overlap. Give each leaf its class."""
    for number in range(count):
        column, ends = np.int64(tree.variable[number]), nodes.ends[number]
        if column != LEAF and table.ncat[column] == 1:  # a lump is 0
            both = value_at(table, column, ends[0]) + value_at(table, column, ends[1])
            tree.cut[number] = 0.5 * both
    for number in range(count):
        if tree.variable[number] == LEAF:
            totals = nodes.totals[number]
            tree.target[number] = running_best(totals, len(totals), 0.0, state, np.bool_(True))


@inner_kernel
def _most(repeats: np.ndarray) -> int:
    most = np.uint32(0)
    for row in range(len(repeats)):
        most = max(most, repeats[row])
    return most  # type: ignore[return-value]


@inline
def _split_nodes(
    search: Search,
    screen: Screen | None,
    nonzeros: Nonzeros | None,
    subsets: Subsets | None,
    growth: Growth,
    tree: Trees,
    state: np.ndarray,
) -> Any:
    """Split open nodes until none is left or the tree is full. Return the number of nodes."""
    bag, nodes, count, number = search.bag, growth.nodes, np.int64(1), np.int64(0)
    way = PLAIN if growth.way == SCREENED and _most(bag.repeats) > MOST_REPEATS else growth.way
    nodes.is_open[0] = True
    while number < count:
        tree.variable[number], tree.cut[number] = LEAF, 0.0
        if nodes.is_open[number] and count < len(nodes.size):
            node = node_at(nodes, number, bag.class_weights)
            split = best_split(search, screen, nonzeros, subsets, node, way, state)
            if split.column != LEAF:
                tree.variable[number], tree.target[number] = split.column, count
                tree.cut[number] = split.place
                _divide(search, screen, nonzeros, subsets, growth, node, way, split, count)
                if screen is not None and screen.histograms.shelf_of[number] >= 0:
                    _pass_counts_on(screen, bag, nodes, number, count)
                count += 2
        if screen is not None:
            release(screen.histograms, number)
        number += 1
    return count


@bare_kernel
def grow_trees(
    search: Search,
    screen: Screen | None,
    nonzeros: Nonzeros | None,
    subsets: Subsets | None,
    growth: Growth,
    descent: Descent,
    ballot: Ballot,
    out: Trees,
    starts: np.ndarray,
    errors: np.ndarray,
    state: np.ndarray,
) -> int:
    """Grow trees end to end into `out`, and fill in their `starts`. Return 0, or why one failed.

    Each votes on `ballot`, and `errors` gets the counts of `count_errors`, unless they are empty.
    """
    bag, nodes, grown, restarts = search.bag, growth.nodes, 0, 0
    while grown < len(starts) - 1:
        nodes.size[0] = fill_bag(bag, growth.sampling, nodes.totals[0], state)
        if nodes.size[0] == 0:
            return ONE_CLASS
        tree = nodes_between(out, starts[grown], len(out.cut))
        count = _split_nodes(search, screen, nonzeros, subsets, growth, tree, state)
        _finish(search.table, tree, nodes, count, state)
        restarts = restarts + 1 if count == 1 else 0  # a bare root is grown again
        if restarts == RESTARTS:
            return NO_SPLIT
        if restarts:
            continue
        starts[grown + 1] = starts[grown] + count
        if len(ballot.voters):
            others = bag.others[: len(bag.others) - nodes.size[0]]
            add_votes(
                search.table, out, starts[grown : grown + 2], others, descent, ballot, np.int64(0)
            )
            decide(ballot, state)
            if len(errors):
                count_errors(ballot, bag.label, errors[grown])
        grown += 1
    return 0
