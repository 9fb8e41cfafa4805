"""Send rows down a finished tree."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from parity.port.jit import bare_kernel, fused_kernel
from parity.port.rpart.layout import HIGH_GOES_LEFT, LEFT, NOWHERE, RIGHT, UNDECIDED, Tree

_DOUBLINGS = 5  # jumps that double this often lead from any node to the root


class _Routes(NamedTuple):
    nodes: np.ndarray
    splits: np.ndarray  # `column` is how far from the start of a row its value is stored
    sides: np.ndarray
    last_resorts: np.ndarray
    use_surrogates: bool
    finite_only: bool


@fused_kernel
def side_of(split: np.record, sides: np.ndarray, value: float) -> int:
    """Where a split sends a value. It is undecided on a level that its node never saw."""
    if split.direction > HIGH_GOES_LEFT:
        known = 1 <= value <= split.direction
        return int(np.int64(sides[int(split.cut), int(value) - 1])) if known else UNDECIDED
    if value != value:
        return UNDECIDED
    return RIGHT if (value < split.cut) == (split.direction == HIGH_GOES_LEFT) else LEFT


@fused_kernel
def _stop(routes: _Routes, cells: np.ndarray, start: int) -> int:
    position = following = 0
    while following != NOWHERE:
        position, node = following, routes.nodes[np.uint64(following)]
        if node.left == NOWHERE:
            break
        following = routes.last_resorts[np.uint64(position)]
        for rank in range(1 + node.nsurrogate * routes.use_surrogates):
            row = node.first_split + (node.ncompete + rank if rank else 0)
            split = routes.splits[np.uint64(row)]
            value = cells[np.uint64(start + split.column)]
            side = side_of(split, routes.sides, value)
            if side != UNDECIDED and not (routes.finite_only and np.isinf(value)):
                following = node.left if side == LEFT else node.right
                break
    return position


@bare_kernel
def _descend_dense(routes: _Routes, cells: np.ndarray, starts: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = _stop(routes, cells, starts[i])


@bare_kernel
def _descend_sparse(
    routes: _Routes,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    cells: np.ndarray,
    out: np.ndarray,
) -> None:
    for i in range(len(out)):
        first, stop = starts[rows[i]], starts[rows[i] + 1]
        for j in range(first, stop):
            cells[columns[j]] = values[j]
        out[i] = _stop(routes, cells, np.int64(0))
        for j in range(first, stop):
            cells[columns[j]] = 0.0


def descend(
    values: np.ndarray | sparse.csc_array,
    rows: np.ndarray,
    tree: Tree,
    last_resorts: np.ndarray,
    usesurrogate: int,
    finite_only: bool,
) -> np.ndarray:
    """The position of the node where each of these rows stops.

    A row that no split can place goes to the node's last resort, or stops if that is NOWHERE.
    """
    splits, stops = tree.splits.copy(), np.empty(len(rows), np.int64)
    routes = _Routes(tree.nodes, splits, tree.sides, last_resorts, usesurrogate > 0, finite_only)
    rows = rows.astype(np.int64)
    if isinstance(values, np.ndarray):
        height, width = values.shape
        by_column = values.flags.f_contiguous
        cells = values.ravel("F" if by_column else "C").view()
        cells.flags.writeable = False  # some are; one kind of array needs one compilation
        splits["column"] *= height if by_column else 1
        _descend_dense(routes, cells, rows if by_column else rows * width, stops)
        return stops
    used, splits["column"] = np.unique(splits["column"], return_inverse=True)
    part = values[:, used].tocsr()
    starts, columns = part.indptr.astype(np.int64), part.indices.astype(np.uint32)
    _descend_sparse(routes, starts, columns, part.data, rows, np.zeros(len(used)), stops)
    return stops


def predicted_nodes(
    values: np.ndarray | sparse.csc_array, rows: np.ndarray, tree: Tree, usesurrogate: int
) -> np.ndarray:
    """Where ``predict.rpart`` stops: its last resort is the child with more cases, if one has."""
    sizes, left, right = tree.nodes["n"], tree.nodes["left"], tree.nodes["right"]
    surplus = (sizes[left] - sizes[right]) * (usesurrogate == 2)
    last_resorts = np.where(surplus > 0, left, np.where(surplus < 0, right, NOWHERE))
    return descend(values, rows, tree, last_resorts, usesurrogate, False)


def after_pruning(nodes: np.ndarray, complexity: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """For each limit, the node that stands for each node once only greater complexities split."""
    parents = np.maximum(nodes["parent"], 0)
    standing = np.where(complexity[parents] > limits[:, None], np.arange(len(nodes)), parents)
    for _ in range(_DOUBLINGS):
        standing = np.take_along_axis(standing, standing, axis=1)
    return standing
