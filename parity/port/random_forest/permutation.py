"""Permutation importance: how much worse a tree does on its out-of-bag rows, a column shuffled."""

from typing import NamedTuple

import numpy as np

from parity.port.base import mersenne
from parity.port.jit import bare_kernel, inner_kernel
from parity.port.random_forest.nodes import LEAF, Trees
from parity.port.random_forest.table import Table, goes_left, read_rows, value_at


class _Rows(NamedTuple):
    """The out-of-bag rows, and by their place in that list, the leaf and truth of each.

    Those that pass through a node are ``listed[start:start + size]``. The rest is room to work.
    """

    rows: np.ndarray
    leaf: np.ndarray
    truth: np.ndarray
    listed: np.ndarray
    start: np.ndarray
    size: np.ndarray
    node: np.ndarray
    strays: np.ndarray
    walking: np.ndarray
    own: np.ndarray
    shuffled: np.ndarray
    zeros: np.ndarray


def permutation_losses(
    table: Table,
    tree: Trees,
    outcome: np.ndarray,
    rows: np.ndarray,
    leaf: np.ndarray,
    truth: np.ndarray,
    classes: int,
    state: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The columns that the tree uses, and what shuffling each among `rows` costs.

    `outcome` is what each node predicts. The cost is the net number of rows lost in each class, or
    with no `classes`, the whole sum of squared errors.
    """
    splits = np.argsort(tree.variable, kind="stable")[len(tree.variable) // 2 + 1 :]
    columns = np.unique(tree.variable[splits])
    listed, node, strays, walking = np.zeros((4, len(rows) + 1), np.uint32)
    start, size = np.zeros((2, len(tree.cut)), np.int64)
    (own, shuffled), zeros = np.zeros((2, len(rows))), np.zeros(table.height * table.is_sparse)
    known = rows, leaf[rows], truth[rows].astype(np.float64)
    work = _Rows(*known, listed, start, size, node, strays, walking, own, shuffled, zeros)
    losses = np.zeros((len(columns), max(classes, 1)))
    _count_losses(table, tree, outcome.astype(np.float64), splits, work, losses, state)
    return columns, losses


@inner_kernel
def _group_by_node(tree: Trees, work: _Rows) -> None:
    start, size = work.start, work.size
    for i in range(len(work.rows)):
        size[work.leaf[i]] += 1
    for node in range(len(size) - 1, -1, -1):
        if tree.variable[node] != LEAF:
            size[node] = size[tree.target[node]] + size[tree.target[node] + 1]
    for node in range(len(size)):
        if tree.variable[node] != LEAF:
            left = tree.target[node]
            start[left], start[left + 1] = start[node], start[node] + size[left]
    for i in range(len(work.rows)):  # a leaf's own start is not needed afterwards
        work.listed[start[work.leaf[i]]], work.node[i] = i, work.leaf[i]
        start[work.leaf[i]] += 1


@inner_kernel
def _shuffle(table: Table, column: int, work: _Rows, state: np.ndarray) -> None:
    values, uniforms = work.shuffled, work.own
    read_rows(table, column, work.rows, work.zeros, values)
    mersenne.fill(state, uniforms)
    for i in range(len(values)):
        last, other = np.uint64(len(values) - 1 - i), np.uint64(uniforms[i] * (len(values) - i))
        values[last], values[other] = values[other], values[last]
    read_rows(table, column, work.rows, work.zeros, work.own)


@inner_kernel
def _find_strays(tree: Trees, splits: np.ndarray, is_factor: bool, work: _Rows) -> int:
    """List the rows that one of these `splits` now sends the other way, each at the first."""
    count = 0
    for node in splits:
        cut, passing = tree.cut[node], work.listed[work.start[node] :]
        for place in range(work.size[node]):
            i = passing[place]
            is_left = goes_left(work.shuffled[i], cut, is_factor)
            strays = (is_left != goes_left(work.own[i], cut, is_factor)) & (
                work.node[i] == work.leaf[i]
            )
            work.node[i] += strays * (node - work.node[i])
            work.strays[count], count = i, count + strays
    return count


@inner_kernel
def _walk_on(table: Table, tree: Trees, column: int, work: _Rows, count: int) -> None:
    """Take the strays to their leaves, all a step at a time, so that their reads overlap."""
    for place in range(count):
        work.walking[place] = work.strays[place]
    while count:
        kept = 0
        for place in range(count):
            i = work.walking[place]
            node = work.node[i]
            variable = np.int64(tree.variable[node])
            value = value_at(table, variable, work.rows[i])
            value = work.shuffled[i] if variable == column else value
            is_left = goes_left(value, tree.cut[node], table.ncat[variable] > 1)
            work.node[i], work.walking[kept] = tree.target[node] + 1 - is_left, i
            kept += tree.variable[work.node[i]] != LEAF
        count = kept


@bare_kernel
def _count_losses(
    table: Table,
    tree: Trees,
    outcome: np.ndarray,
    splits: np.ndarray,
    work: _Rows,
    losses: np.ndarray,
    state: np.ndarray,
) -> None:
    """`splits` lists the split nodes by column, then by number."""
    _group_by_node(tree, work)
    for used in range(len(losses)):
        column, size = np.int64(tree.variable[splits[0]]), 1
        while size < len(splits) and tree.variable[splits[size]] == column:
            size += 1
        _shuffle(table, column, work, state)
        count = _find_strays(tree, splits[:size], table.ncat[column] > 1, work)
        _walk_on(table, tree, column, work, count)
        is_regression, squares, splits = losses.shape[1] == 1, 0.0, splits[size:]
        for i in range(len(work.rows) if is_regression else 0):
            squares += (outcome[work.node[i]] - work.truth[i]) ** 2
        losses[used, 0] = squares
        for i in work.strays[:count]:
            if not is_regression:
                was_right = np.int64(outcome[work.leaf[i]] == work.truth[i])
                losses[used, int(work.truth[i])] += was_right - (
                    outcome[work.node[i]] == work.truth[i]
                )
            work.node[i] = work.leaf[i]
