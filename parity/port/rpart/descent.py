"""Send rows down a finished tree."""

import numpy as np

from parity.port.jit import inline, kernel
from parity.port.rpart.layout import LOW_GOES_LEFT, NOWHERE, Columns


@inline
def goes_left(split: np.record, value: float) -> bool:
    return (value < split.cut) == (split.direction == LOW_GOES_LEFT)


@inline
def value_at(x: Columns, row: int, column: int) -> float:
    low, high = x.starts[column], x.starts[column + 1]
    while low < high:
        middle = (low + high) >> 1
        if x.rows[middle] < row:
            low = middle + 1
        else:
            high = middle
    return x.values[low] if low < x.starts[column + 1] and x.rows[low] == row else 0.0


@kernel
def descend(
    x: Columns,
    rows: np.ndarray,
    nodes: np.ndarray,
    splits: np.ndarray,
    last_resorts: np.ndarray,
    use_surrogates: bool,
    finite_only: bool,
) -> np.ndarray:
    """The position of the node where each row stops.

    A row that no split can place goes to the node's last resort, or stops if that is NOWHERE.
    """
    stops = np.empty(len(rows), np.int64)
    for i in range(len(rows)):
        following = 0
        while following != NOWHERE:
            stops[i], node = following, nodes[following]
            if node.left == NOWHERE:
                break
            following = last_resorts[following]
            for rank in range(1 + node.nsurrogate * use_surrogates):
                split = splits[node.first_split + (node.ncompete + rank if rank else 0)]
                value = value_at(x, rows[i], split.column)
                if np.isfinite(value) or not (finite_only or np.isnan(value)):
                    following = node.left if goes_left(split, value) else node.right
                    break
    return stops


def predicted_nodes(
    x: Columns, rows: np.ndarray, nodes: np.ndarray, splits: np.ndarray, usesurrogate: int
) -> np.ndarray:
    """Where ``predict.rpart`` stops: its last resort is the child with more cases, if one has."""
    left, right = nodes["left"], nodes["right"]
    surplus = (nodes["n"][left] - nodes["n"][right]) * (usesurrogate == 2)
    last_resorts = np.where(surplus > 0, left, np.where(surplus < 0, right, NOWHERE))
    return descend(x, rows, nodes, splits, last_resorts, usesurrogate > 0, False)


@kernel
def after_pruning(nodes: np.ndarray, complexity: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """For each limit, the node that stands for each node once only greater complexities split."""
    standing = np.zeros((len(limits), len(nodes)), np.int64)
    for i in range(len(limits)):
        for position in range(1, len(nodes)):
            parent = nodes[position].parent
            kept = complexity[parent] > limits[i]
            standing[i, position] = position if kept else standing[i, parent]
    return standing
