"""Send rows down a tree, all of them a node at a time. A row goes left if it is at most the cut."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import bare_kernel, inner_kernel
from parity.port.random_forest.lanes import prefetch
from parity.port.random_forest.nodes import LEAF, Trees
from parity.port.random_forest.table import Table


class Descent(NamedTuple):
    """The `leaf` of each row, and room to work: two lists of rows and two numbers for each node."""

    leaf: np.ndarray
    rows: np.ndarray
    marks: np.ndarray


def new_descent(rows: int, nodes: int) -> Descent:
    lists = np.zeros((2, rows), np.uint32)
    return Descent(np.zeros(rows, np.uint32), lists, np.zeros((2, nodes), np.int64))


@inner_kernel
def _partition(rows: np.ndarray, values: np.ndarray, cut: float, spare: np.ndarray) -> int:
    for i in range(len(rows)):
        prefetch(values, (rows[i],))
    left = right = np.uint64(0)
    for i in range(len(rows)):
        row = rows[left] = spare[right] = rows[i]
        goes_left = np.uint64(values[row] <= cut)
        left, right = left + goes_left, right + (goes_left ^ np.uint64(1))
    for i in range(right):
        rows[left + i] = spare[i]
    return np.int64(left)  # type: ignore[return-value]


@inner_kernel
def _descend_dense(table: Table, tree: Trees, rows: np.ndarray, descent: Descent) -> None:
    """Each node's rows are a stretch of one list."""
    listed, spare, starts, stops = (
        descent.rows[0],
        descent.rows[1],
        descent.marks[0],
        descent.marks[1],
    )
    for i in range(len(rows)):
        listed[i] = rows[i]
    starts[0], stops[0] = 0, len(rows)
    for node in range(len(tree.cut)):
        start, stop, left = starts[node], stops[node], tree.target[node]
        here = listed[start:stop]
        if tree.variable[node] == LEAF:
            for i in range(len(here)):
                descent.leaf[here[i]] = node
        else:
            middle = start + _partition(
                here, table.dense[tree.variable[node]], tree.cut[node], spare
            )
            starts[left], stops[left], starts[left + 1], stops[left + 1] = (
                start,
                middle,
                middle,
                stop,
            )


@inner_kernel
def _descend_sparse(table: Table, tree: Trees, descent: Descent) -> None:
    """Rows carry their node's tag. The child that zeros go to inherits it, so they never move."""
    tags, tag_of, node_of = descent.leaf, descent.marks[0], descent.marks[1]
    for row in range(table.height):
        tags[row] = 0
    tag_of[0] = 0
    for node in range(len(tree.cut)):
        column, cut, tag = tree.variable[node], tree.cut[node], tag_of[node]
        node_of[tag] = node
        if column != LEAF:
            zeros_go_left = cut >= 0
            heir = tree.target[node] + (0 if zeros_go_left else 1)
            other = tree.target[node] + (1 if zeros_go_left else 0)
            tag_of[heir], tag_of[other] = tag, other
            for entry in range(table.starts[column], table.starts[column + 1]):
                row = table.rows[entry]
                if tags[row] == tag and (table.values[entry] <= cut) != zeros_go_left:
                    tags[row] = other
    for row in range(table.height):
        tags[row] = node_of[tags[row]]


@inner_kernel
def find_leaves(table: Table, tree: Trees, rows: np.ndarray, descent: Descent) -> None:
    """Set `descent.leaf`, at least for these rows."""
    if table.is_sparse:
        _descend_sparse(table, tree, descent)
    else:
        _descend_dense(table, tree, rows, descent)


@bare_kernel
def add_votes(
    table: Table,
    trees: Trees,
    starts: np.ndarray,
    rows: np.ndarray,
    descent: Descent,
    votes: np.ndarray,
) -> None:
    """Add the vote of every tree on each of `rows`."""
    for number in range(len(starts) - 1):
        start, stop = starts[number], starts[number + 1]
        tree = Trees(trees.variable[start:stop], trees.cut[start:stop], trees.target[start:stop])
        find_leaves(table, tree, rows, descent)
        for row in rows:
            votes[row, tree.target[descent.leaf[row]]] += 1
