"""Between the kernels' arrays and R's tables `frame` and `splits`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sum, extended_sums
from parity.port.base.factor import collate
from parity.port.rpart.layout import HIGH_GOES_LEFT, LEFT, NOWHERE, RIGHT, UNDECIDED, Tree
from parity.port.rpart.predictors import Predictors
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
    nodes, columns = tree.nodes, tree.splits["column"]
    links = zip(nodes["left"].tolist(), nodes["first_split"].tolist(), strict=True)
    table = {
        "var": [LEAF if left == NOWHERE else names[columns[first]] for left, first in links],
        "n": nodes["n"],
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": training.predictions(nodes),
        "complexity": nodes["complexity"] * (1 / nodes["risk"][0]),
        "ncompete": nodes["ncompete"],
        "nsurrogate": nodes["nsurrogate"],
    }
    if training.classes:
        reach = nodes["prior_weight"] / extended_sum(training.cases.weights)
        shares = node_probabilities(tree, training)
        matrix = np.column_stack([nodes["prediction"], tree.class_weights, shares, reach])
        table |= zip(yval2_names(matrix.shape[1]), matrix.T, strict=True)
    return pd.DataFrame(table, index=nodes["number"].copy())


def node_probabilities(tree: Tree, training: Training) -> np.ndarray:
    """The probability of each class, up to the last that occurs, in each node."""
    assert training.parms
    scaled = tree.class_weights * (training.parms.prior / np.maximum(1, training.totals))
    return scaled / extended_sums(scaled, axis=1)[:, None]


def yval2_names(count: int) -> list[str]:
    """The class, each class's weight, each class's probability, and the node's probability."""
    return [*(f"yval2.V{i}" for i in range(1, count)), "yval2.nodeprob"]


def yval2(frame: pd.DataFrame) -> np.ndarray:
    return frame.filter(like="yval2.").to_numpy()


def class_probabilities(frame: pd.DataFrame) -> np.ndarray:
    matrix = yval2(frame)
    return matrix[:, matrix.shape[1] // 2 : -1]


def split_tables(
    tree: Tree, x: Predictors, names: Sequence[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """R's `splits` and `csplit`. The rows of the ordered factors come last in `csplit`."""
    splits = tree.splits.copy()
    sizes = x.level_counts[splits["column"]]
    subsets = np.flatnonzero(splits["direction"] > HIGH_GOES_LEFT)
    cuts = np.flatnonzero(x.ordered[splits["column"]])
    width = x.level_counts.max() if len(cuts) else tree.sides.shape[1] * (len(subsets) > 0)
    csplit, rows = np.empty((len(subsets) + len(cuts), width), np.int8), np.append(subsets, cuts)
    if len(subsets):
        csplit[: len(subsets), : tree.sides.shape[1]] = tree.sides[subsets]
    low = np.arange(1, width + 1) < cut_between_levels(splits["cut"][cuts, None])
    high_left = splits["direction"][cuts, None] == HIGH_GOES_LEFT
    csplit[len(subsets) :] = np.where(low == high_left, RIGHT, LEFT)
    csplit[np.arange(width) >= sizes[rows, None]] = UNDECIDED
    splits["cut"][rows], splits["direction"][rows] = np.arange(len(rows)), sizes[rows]
    table = {name: splits[field].astype(np.float64) for name, field in _SPLIT_FIELDS.items()}
    index = pd.Index([names[i] for i in splits["column"].tolist()], dtype=str)
    return pd.DataFrame(table, index=index), csplit


def cut_between_levels(cuts: np.ndarray) -> np.ndarray:
    """In a finished tree, an ordered factor's level that lies on a cut counts as below it."""
    return np.floor(cuts) + 0.5


def on_factors(splits: pd.DataFrame) -> np.ndarray:
    """Which splits have a row of `csplit`."""
    return splits["ncat"].to_numpy() > HIGH_GOES_LEFT


def are_inner(frame: pd.DataFrame) -> np.ndarray:
    return frame["var"].to_numpy() != LEAF


def split_counts(frame: pd.DataFrame) -> np.ndarray:
    """How many rows of `splits` belong to each node."""
    return are_inner(frame) + frame["ncompete"].to_numpy() + frame["nsurrogate"].to_numpy()


def primaries(frame: pd.DataFrame) -> np.ndarray:
    """The row of `splits` that holds each inner node's primary split."""
    counts = split_counts(frame)
    return (np.cumsum(counts) - counts)[are_inner(frame)]


def are_surrogates(frame: pd.DataFrame) -> np.ndarray:
    """Which rows of `splits` are neither a primary split nor a competitor."""
    surrogates = frame["nsurrogate"].to_numpy()
    runs = np.column_stack([split_counts(frame) - surrogates, surrogates]).ravel()
    return np.tile([False, True], len(frame)).repeat(runs)


def sums_by_name(names: pd.Index, values: np.ndarray) -> dict[str, float]:
    """R's ``tapply(values, names, sum)``."""
    codes, distinct = names.factorize()
    parts = np.split(values[np.argsort(codes, stable=True)], np.bincount(codes).cumsum())
    by_name = dict(zip(distinct.tolist(), parts[:-1], strict=True))
    return {name: extended_sum(by_name[name]) for name in collate(by_name)}


def positions_of(numbers: np.ndarray, frame: pd.DataFrame) -> np.ndarray:
    """The position of each node, or of its nearest ancestor that is still in `frame`."""
    codes, distinct = pd.factorize(numbers.astype(np.int64))
    while np.any(gone := ((positions := frame.index.get_indexer(distinct)) < 0) & (distinct > 1)):
        distinct = distinct >> gone
    return positions[codes]
