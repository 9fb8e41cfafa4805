"""Between the kernels' arrays and R's tables `frame` and `splits`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sum, extended_sums
from parity.port.errors import InputError
from parity.port.rpart import layout
from parity.port.rpart.layout import NOWHERE, Tree
from parity.port.rpart.training import Training

LEAF = "<leaf>"
_SPLIT_FIELDS = {
    "count": "count",
    "ncat": "direction",
    "improve": "improve",
    "index": "cut",
    "adj": "adj",
}


def node_table(tree: Tree, training: Training, names: Sequence[str]) -> pd.DataFrame:
    """R's `frame`, with the columns of its matrix `yval2` named as R prints them."""
    nodes, weights = tree.nodes, tree.class_weights
    columns = tree.splits["column"]
    table = {
        "var": [
            LEAF if node["left"] == NOWHERE else names[columns[node["first_split"]]]
            for node in nodes
        ],
        "n": nodes["n"],
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": nodes["prediction"],
        "complexity": nodes["complexity"] * (1 / nodes["risk"][0]),
        "ncompete": nodes["ncompete"],
        "nsurrogate": nodes["nsurrogate"],
    }
    scaled = weights * (training.parms.prior / np.maximum(1, training.totals))
    shares = scaled / extended_sums(scaled, axis=1)[:, None]
    reach = nodes["prior_weight"] / extended_sum(training.cases.weights)
    matrix = np.column_stack([nodes["prediction"], weights, shares, reach])
    table |= zip(yval2_names(matrix.shape[1]), matrix.T, strict=True)
    return pd.DataFrame(table, index=nodes["number"].copy())


def yval2_names(count: int) -> list[str]:
    """The class, each class's weight, each class's probability, and the node's probability."""
    return [*(f"yval2.V{i}" for i in range(1, count)), "yval2.nodeprob"]


def yval2(frame: pd.DataFrame) -> np.ndarray:
    return frame.filter(like="yval2.").to_numpy()


def class_probabilities(frame: pd.DataFrame) -> np.ndarray:
    matrix = yval2(frame)
    return matrix[:, matrix.shape[1] // 2 : -1]


def split_table(splits: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    """R's `splits`."""
    table = {name: splits[field].astype(np.float64) for name, field in _SPLIT_FIELDS.items()}
    return pd.DataFrame(table, index=pd.Index([names[i] for i in splits["column"]], dtype=str))


def node_records(frame: pd.DataFrame) -> np.ndarray:
    """The shape of the tree in `frame`, for sending rows down it."""
    nodes = np.zeros(len(frame), layout.NODE)
    numbers, inner = frame.index, are_inner(frame)
    nodes["parent"] = numbers.get_indexer(numbers // 2)
    nodes["left"] = np.where(inner, numbers.get_indexer(2 * numbers), NOWHERE)
    nodes["right"] = np.where(inner, numbers.get_indexer(2 * numbers + 1), NOWHERE)
    for name in ("n", "ncompete", "nsurrogate"):
        nodes[name] = frame[name]
    counts = split_counts(frame)
    nodes["first_split"] = np.cumsum(counts) - counts
    return nodes


def are_inner(frame: pd.DataFrame) -> np.ndarray:
    return frame["var"].to_numpy() != LEAF


def split_counts(frame: pd.DataFrame) -> np.ndarray:
    """How many rows of `splits` belong to each node."""
    return are_inner(frame) + frame["ncompete"].to_numpy() + frame["nsurrogate"].to_numpy()


def split_records(splits: pd.DataFrame, frame: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """The splits, with columns counted among those that they name; and those names."""
    if split_counts(frame).sum() != len(splits):
        raise InputError("The tree's frame and splits do not belong together.")
    records = np.zeros(len(splits), layout.SPLIT)
    records["column"], names = splits.index.factorize()
    for name, field in _SPLIT_FIELDS.items():
        records[field] = splits[name]
    return records, names


def positions_of(numbers: np.ndarray, frame: pd.DataFrame) -> np.ndarray:
    """The position of each node, or of its nearest ancestor that is still in `frame`."""
    known = {number: position for position, number in enumerate(frame.index.tolist())}
    codes, distinct = pd.factorize(numbers)
    positions = []
    for number in distinct.tolist():
        while number > 1 and number not in known:
            number //= 2
        positions.append(known[number])
    return np.array(positions, np.int64)[codes]
