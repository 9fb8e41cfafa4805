"""Permutation importance: how many out-of-bag rows a tree gets wrong once a column is shuffled."""

import numpy as np

from parity.port.jit import inner_kernel, kernel
from parity.port.random_forest.draws import index_below
from parity.port.random_forest.nodes import LEAF, Trees
from parity.port.random_forest.table import Table, read_column, value_at


@kernel
def _group_by_node(
    tree: Trees, rows: np.ndarray, leaf: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """List `rows` so that those passing through a node are ``listed[start:start + size]``."""
    starts, sizes = np.zeros(len(tree.cut), np.int64), np.zeros(len(tree.cut), np.int64)
    for row in rows:
        sizes[leaf[row]] += 1
    for node in range(len(sizes) - 1, -1, -1):
        if tree.variable[node] != LEAF:
            sizes[node] = sizes[tree.target[node]] + sizes[tree.target[node] + 1]
    for node in range(len(sizes)):
        if tree.variable[node] != LEAF:
            left = tree.target[node]
            starts[left], starts[left + 1] = starts[node], starts[node] + sizes[left]
    listed, placed = np.zeros(len(rows), np.int64), np.zeros(len(sizes), np.int64)
    for row in rows:
        listed[starts[leaf[row]] + placed[leaf[row]]] = row
        placed[leaf[row]] += 1
    return listed, starts, sizes


@inner_kernel
def _shuffle(values: np.ndarray, rows: np.ndarray, state: np.ndarray) -> None:
    for size in range(len(rows), 0, -1):
        last, other = rows[size - 1], rows[index_below(state, size)]
        values[last], values[other] = values[other], values[last]


@inner_kernel
def _class_from(table: Table, tree: Trees, node: int, row: int, column: int, value: float) -> int:
    """The class that `row` reaches from `node`, with `value` in place of its own in `column`."""
    while tree.variable[node] != LEAF:
        variable = tree.variable[node]
        x = value if variable == column else value_at(table, variable, row)
        node = tree.target[node] + (x > tree.cut[node])
    return tree.target[node]


@kernel
def count_losses(
    table: Table,
    tree: Trees,
    splits: np.ndarray,
    rows: np.ndarray,
    leaf: np.ndarray,
    label: np.ndarray,
    losses: np.ndarray,
    state: np.ndarray,
) -> None:
    """For each column that the tree uses, add to a row of `losses` the net rows lost by class.

    `splits` lists the split nodes by column, then by number. A row is walked again only from the
    first node at which its shuffled value takes it the other way.
    """
    listed, starts, sizes = _group_by_node(tree, rows, leaf)
    own, shuffled = np.zeros(table.height), np.zeros(table.height)
    column, used = LEAF, -1
    for node in splits:
        if tree.variable[node] != column:
            column, used = tree.variable[node], used + 1
            read_column(table, column, own)
            for row in rows:
                shuffled[row] = own[row]
            _shuffle(shuffled, rows, state)
        cut = tree.cut[node]
        for row in listed[starts[node] : starts[node] + sizes[node]]:
            if (shuffled[row] <= cut) != (own[row] <= cut):
                before = tree.target[leaf[row]] == label[row]
                after = _class_from(table, tree, node, row, column, shuffled[row]) == label[row]
                losses[used, label[row]] += np.int64(before) - np.int64(after)
                shuffled[row] = own[row]  # so that no node below counts it again
