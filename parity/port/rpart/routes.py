"""What decides where a row stops in a finished tree, checked so that any arrays are safe to use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.errors import InputError
from parity.port.rpart import layout
from parity.port.rpart.control import MAX_DEPTH
from parity.port.rpart.descent import predicted_nodes
from parity.port.rpart.layout import HIGH_GOES_LEFT, LEFT, NOWHERE, RIGHT, UNDECIDED, Tree

_LARGEST = 2 ** (MAX_DEPTH + 1) - 1  # of a node's number, and so of any count


@dataclass(frozen=True, eq=False)
class Routes:
    """Plain arrays from R's `frame` (the first five) and `splits` (the next three).

    Making one raises InputError unless they form a tree, so arrays from an altered file can send
    no row out of bounds or round a loop. `columns` and a factor's `index` count from 0.
    """

    numbers: np.ndarray
    is_leaf: np.ndarray
    n: np.ndarray
    ncompete: np.ndarray
    nsurrogate: np.ndarray
    columns: np.ndarray
    ncat: np.ndarray
    index: np.ndarray
    csplit: np.ndarray
    usesurrogate: int
    _tree: Tree = field(init=False, repr=False)

    def __post_init__(self) -> None:
        _require(self.usesurrogate in (0, 1, 2), "usesurrogate")
        nodes, splits = self._nodes(), self._splits()
        counts = (nodes["left"] != NOWHERE) + nodes["ncompete"] + nodes["nsurrogate"]
        _require(counts.sum() == len(splits), "number of splits")
        nodes["first_split"] = np.cumsum(counts) - counts
        sides = np.array(self.csplit, np.int8, order="C")
        object.__setattr__(self, "_tree", Tree(nodes, np.empty(0), splits, sides))

    def stops(self, values: np.ndarray | sparse.csc_array) -> np.ndarray:
        """The position of the node where each row stops. Factors hold their levels from 1."""
        if values.ndim != 2 or np.any(self._tree.splits["column"] >= values.shape[1]):
            raise InputError("The matrix lacks some of the columns that the tree splits on.")
        values, rows = values.astype(np.float64, copy=False), np.arange(values.shape[0])
        return predicted_nodes(values, rows, self._tree, int(self.usesurrogate))

    def for_levels(self, places: Mapping[int, np.ndarray]) -> "Routes":
        """For a matrix whose factors have other levels: by column, each one's place in `csplit`."""
        width, subsets = max([2, *map(len, places.values())]), self.ncat > HIGH_GOES_LEFT
        csplit = np.full((len(self.csplit), width), UNDECIDED, np.int8)
        for column, levels in places.items():
            rows = self.index[subsets & (self.columns == column)].astype(np.int64)
            if len(rows):
                csplit[rows, : len(levels)] = self.csplit[rows][:, levels]
        return replace(self, ncat=np.where(subsets, width, self.ncat), csplit=csplit)

    def _nodes(self) -> np.ndarray:
        shape = (np.size(self.numbers),)
        _require(_is_array(self.numbers, shape, "iu", 1, _LARGEST) and shape[0], "numbers")
        _require(_is_array(self.is_leaf, shape, "b", 0, 1), "is_leaf")
        nodes = np.zeros(shape, layout.NODE)
        for name in ("n", "ncompete", "nsurrogate"):
            _require(_is_array(getattr(self, name), shape, "iu", 0, _LARGEST), name)
            nodes[name] = getattr(self, name)
        numbers = pd.Index(self.numbers.astype(np.int64))
        _require(numbers[0] == 1 and numbers.is_unique, "numbers")
        # A child's number is above its parent's, so no way down can come back to a node.
        for side, name in enumerate(("left", "right")):
            nodes[name] = numbers.get_indexer(2 * numbers.to_numpy() + side)
            _require(np.array_equal(nodes[name] == NOWHERE, self.is_leaf), "leaves")
        _require(2 * self.is_leaf.sum() == len(nodes) + 1, "numbers")
        return nodes

    def _splits(self) -> np.ndarray:
        shape, table = (np.size(self.columns),), np.shape(self.csplit)
        _require(len(table) == 2 and _is_array(self.csplit, table, "iu", LEFT, RIGHT), "csplit")
        _require(_is_array(self.columns, shape, "iu", 0, _LARGEST), "columns")
        _require(
            _is_array(self.ncat, shape, "iu", -1, max(1, table[1])) and self.ncat.all(), "ncat"
        )
        _require(_is_array(self.index, shape, "f", -np.inf, np.inf), "index")
        rows = self.index[self.ncat > HIGH_GOES_LEFT]
        _require(np.all((rows >= 0) & (rows < table[0]) & (rows == np.floor(rows))), "index")
        splits = np.zeros(shape, layout.SPLIT)
        splits["column"], splits["direction"], splits["cut"] = self.columns, self.ncat, self.index
        return splits


def _require(holds: Any, part: str) -> None:
    if not holds:
        raise InputError(f"The tree is damaged: its {part} cannot be right. Fit or save it again.")


def _is_array(values: Any, shape: tuple[int, ...], kinds: str, low: float, high: float) -> bool:
    fits = isinstance(values, np.ndarray) and values.shape == shape and values.dtype.kind in kinds
    return fits and bool(np.all((values >= low) & (values <= high)))
