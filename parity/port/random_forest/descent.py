"""Send rows down a tree, all of them a node at a time."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.random_forest.lanes import prefetch
from parity.port.random_forest.nodes import LEAF, Trees
from parity.port.random_forest.table import Table, goes_left


class Descent(NamedTuple):
    """The `leaf` of each row, and room to work: two lists of rows and two numbers for each node."""

    leaf: np.ndarray
    rows: np.ndarray
    marks: np.ndarray


def new_descent(rows: int, nodes: int) -> Descent:
    lists = np.zeros((2, rows), np.uint32)
    return Descent(np.zeros(rows, np.uint32), lists, np.zeros((2, nodes), np.int64))


@inner_kernel
def _partition(
    rows: np.ndarray, values: np.ndarray, cut: float, is_factor: bool, spare: np.ndarray
) -> int:
    for i in range(len(rows)):
        prefetch(values, (rows[i],))
    left = right = np.uint64(0)
    for i in range(len(rows)):
        row = rows[left] = spare[right] = rows[i]
        is_left = np.uint64(goes_left(values[row], cut, is_factor))
        left, right = left + is_left, right + (is_left ^ np.uint64(1))
    for i in range(right):
        rows[left + i] = spare[i]
    return np.int64(left)  # type: ignore[return-value]


@inner_kernel
def _descend_dense(table: Table, tree: Trees, rows: np.ndarray, descent: Descent) -> None:
    """Each node's rows are a stretch of one list."""
    listed, spare = descent.rows[0], descent.rows[1]
    starts, stops = descent.marks[0], descent.marks[1]
    for i in range(len(rows)):
        listed[i] = rows[i]
    starts[0], stops[0] = 0, len(rows)
    for node in range(len(tree.cut)):
        start, stop, column = starts[node], stops[node], tree.variable[node]
        here = listed[start:stop]
        if column == LEAF:
            for i in range(len(here)):
                descent.leaf[here[i]] = node
            continue
        left, is_factor = tree.target[node], table.ncat[column] > 1
        middle = start + _partition(here, table.dense[column], tree.cut[node], is_factor, spare)
        starts[left], stops[left] = start, middle
        starts[left + 1], stops[left + 1] = middle, stop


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
            zeros_go_left, is_factor = cut >= 0, table.ncat[column] > 1
            heir = tree.target[node] + (0 if zeros_go_left else 1)
            other = tree.target[node] + (1 if zeros_go_left else 0)
            tag_of[heir], tag_of[other] = tag, other
            for entry in range(table.starts[column], table.starts[column + 1]):
                row = table.rows[entry]
                moves = goes_left(table.values[entry], cut, is_factor) != zeros_go_left
                if moves & (tags[row] == tag):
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
