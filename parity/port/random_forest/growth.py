"""Grow trees breadth first, as randomForest does, and let each vote on the rows it left out."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, fused_kernel, inline, inner_kernel
from parity.port.random_forest.bag import Bag, Sampling, fill_bag
from parity.port.random_forest.descent import Descent, find_leaves
from parity.port.random_forest.draws import running_best
from parity.port.random_forest.histograms import MOST_REPEATS, hand_down, release
from parity.port.random_forest.lanes import prefetch
from parity.port.random_forest.nodes import LEAF, Node, Nodes, Trees
from parity.port.random_forest.nonzeros import line_up_nonzeros
from parity.port.random_forest.scoring import squares_and_sum
from parity.port.random_forest.screen import is_small
from parity.port.random_forest.search import (
    NONZEROS,
    PLAIN,
    SCREENED,
    Search,
    Split,
    best_split,
    line_up_rows,
    settled,
)
from parity.port.random_forest.table import value_at
from parity.port.random_forest.voting import Ballot, count_errors, decide

ONE_CLASS, NO_SPLIT = -1, -2  # why a tree could not be grown
RESTARTS = 100_000


class Growth(NamedTuple):
    """How to grow. `gini` gathers each column's decrease in impurity, unless it is empty."""

    sampling: Sampling
    nodes: Nodes
    nodesize: int
    way: int
    gini: np.ndarray


@inner_kernel
def _node(nodes: Nodes, number: int) -> Node:
    start, size, tag = nodes.start[number], nodes.size[number], nodes.tag[number]
    return Node(number, start, size, tag, nodes.totals[number])


@fused_kernel
def _add_up(rows: np.ndarray, bag: Bag, totals: np.ndarray) -> bool:
    """Sum the weights of each class in this order, and say whether more than one class counts."""
    for label in range(len(totals)):
        totals[label] = 0.0
    held, total = bag.label[rows[0]], 0.0
    for i in range(len(rows)):
        if bag.label[rows[i]] != held:
            totals[held], held = total, bag.label[rows[i]]
            total = totals[held]
        total += bag.weight[rows[i]]
    totals[held] = total
    weight, is_mixed = squares_and_sum(totals)[1], True
    for label in range(len(totals)):
        is_mixed &= totals[label] != weight
    return is_mixed


@fused_kernel
def _divide(search: Search, growth: Growth, node: Node, split: Split, left: int) -> float:
    """Make the children `left` and ``left + 1``, and return the cut between them."""
    bag, line, nodes = search.bag, search.line, growth.nodes
    has_lumps = growth.way == NONZEROS and search.is_whole
    length = node.size
    if has_lumps:
        length = line_up_nonzeros(node, bag, search.nonzeros, split.column, line)
    else:
        line_up_rows(search, node, split.column)
        members = bag.members[node.start :]
        for i in range(length):
            members[i] = line.rows[i]
    middle = 0
    for i in range(length):
        middle += line.ranks[i] <= split.rank
    below, above = line.rows[middle - 1], line.rows[middle]
    if not search.table.is_sparse:
        prefetch(search.table.dense, (split.column, below))
        prefetch(search.table.dense, (split.column, above))
    left_keeps_tag = 2 * middle > length
    if has_lumps:
        left_keeps_tag = search.nonzeros.zero_ranks[split.column] <= split.rank
    left_size = node.size - (length - middle) if left_keeps_tag else middle
    for side in range(2):
        child, rows = left + side, line.rows[middle:length] if side else line.rows[:middle]
        nodes.start[child] = node.start + side * left_size
        nodes.size[child] = node.size - left_size if side else left_size
        is_mixed = _add_up(rows, bag, nodes.totals[child])
        nodes.is_open[child] = is_mixed and nodes.size[child] > growth.nodesize
        nodes.tag[child] = node.tag
        if side == left_keeps_tag:
            nodes.tag[child] = child
            for i in range(len(rows)):
                bag.owner[rows[i]] = child
    table, column = search.table, split.column
    return 0.5 * (value_at(table, column, below) + value_at(table, column, above))  # a lump is 0


@inline
def _split_nodes(search: Search, growth: Growth, way: int, tree: Trees, state: np.ndarray) -> int:
    """Split open nodes until none is left or the tree is full. Return the number of nodes."""
    nodes, count, number = growth.nodes, 1, 0
    while number < count:
        tree.variable[number], tree.cut[number] = LEAF, 0.0
        if nodes.is_open[number] and count < len(nodes.size):
            node = _node(nodes, number)
            split = best_split(search, node, way, state)
            if split.column != LEAF:
                if len(growth.gini):
                    squares, weight = squares_and_sum(node.totals)
                    gain = settled(search, node, split).score - squares / weight
                    growth.gini[split.column] += max(gain, 0.0)
                tree.variable[number], tree.target[number] = split.column, count
                tree.cut[number] = _divide(search, growth, node, split, count)
                larger, smaller = (
                    (count, count + 1) if nodes.tag[count] == node.tag else (count + 1, count)
                )
                if (
                    way == SCREENED
                    and nodes.is_open[larger]
                    and not is_small(_node(nodes, larger), search.bag.class_weights)
                ):
                    hand_down(search.histograms, search.bag, number, larger, _node(nodes, smaller))
                count += 2
        release(search.histograms, number)
        number += 1
    return count


@inline
def _grow_tree(search: Search, growth: Growth, tree: Trees, state: np.ndarray) -> int:
    """Return the number of nodes, or why there is no tree. A bare root is grown again."""
    bag, nodes = search.bag, growth.nodes
    for _ in range(RESTARTS):
        nodes.size[0] = fill_bag(bag, growth.sampling, nodes.totals[0], state)
        if nodes.size[0] == 0:
            return ONE_CLASS
        nodes.is_open[0] = True
        repeats = np.uint32(0)
        for row in range(len(bag.repeats)):
            repeats = max(repeats, bag.repeats[row])
        way = PLAIN if growth.way == SCREENED and repeats > MOST_REPEATS else growth.way
        count = _split_nodes(search, growth, way, tree, state)
        for number in range(count):
            if tree.variable[number] == LEAF:
                totals = nodes.totals[number]
                tree.target[number] = running_best(totals, len(totals), 0.0, state, np.bool_(True))
        if count > 1:
            return count
    return NO_SPLIT


@bare_kernel
def grow_trees(
    search: Search,
    growth: Growth,
    descent: Descent,
    ballot: Ballot,
    out: Trees,
    sizes: np.ndarray,
    errors: np.ndarray,
    state: np.ndarray,
) -> int:
    """Grow a tree into `out` for each of `sizes`. Return the nodes made, or why a tree failed.

    After each tree, `errors` gets the counts of `count_errors`, unless it is empty.
    """
    bag, used = search.bag, 0
    for number in range(len(sizes)):
        room = Trees(out.variable[used:], out.cut[used:], out.target[used:])
        size = sizes[number] = _grow_tree(search, growth, room, state)
        if size < 0:
            return size
        tree = Trees(room.variable[:size], room.cut[:size], room.target[:size])
        others = bag.others[: len(bag.others) - growth.nodes.size[0]]
        find_leaves(search.table, tree, others, descent)
        for row in others:
            ballot.votes[row, tree.target[descent.leaf[row]]] += 1
            ballot.voters[row] += 1
        decide(ballot, state)
        if len(errors):
            count_errors(ballot.choice, bag.label, errors[number])
        used += size
    return used
