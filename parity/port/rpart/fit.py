"""A fitted tree: its predictions, its variables' importance, and pruning."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sum
from parity.port.base.factor import collate
from parity.port.base.matrix import NamedMatrix, as_predictors
from parity.port.errors import InputError, require_choice
from parity.port.rpart import frames
from parity.port.rpart.control import RpartControl
from parity.port.rpart.descent import predicted_nodes
from parity.port.rpart.parms import RpartParms
from parity.port.rpart.printing import format_tree
from parity.port.rpart.training import compress


@dataclass(frozen=True, eq=False, repr=False)
class RpartFit:
    """R's ``rpart`` object. Classes and positions count from 0; nodes keep R's numbers.

    `frame` has a row for each node, and `splits` has each inner node's primary split, competitors
    and surrogates. `where` is the position in `frame` of each row that was used, and `y` is its
    class. `omitted` holds the positions of the rows that had no class or no predictor.
    """

    frame: pd.DataFrame
    where: np.ndarray
    splits: pd.DataFrame
    cptable: pd.DataFrame
    variable_importance: pd.Series
    method: str
    parms: RpartParms
    control: RpartControl
    y: np.ndarray
    omitted: np.ndarray
    levels: Sequence[str]
    columns: Sequence[str]

    def predict(self, newdata: Any = None, type: str = "prob") -> Any:
        """R's ``predict.rpart``, for `newdata` or else for the rows that were fitted.

        `type` is "prob" (a table with a column for each class), "class" (a Categorical),
        "vector" (positions in `levels`) or "matrix" (the nodes' `yval2`).
        """
        require_choice("type", type, ("prob", "class", "vector", "matrix"))
        x = None if newdata is None else as_predictors(newdata, "newdata")
        stops = self.where if x is None else self._stops(x)
        if type in ("class", "vector"):
            codes = self.frame["yval"].to_numpy()[stops]
            return codes if type == "vector" else pd.Categorical.from_codes(codes, self.levels)
        if type == "matrix":
            return frames.yval2(self.frame)[stops]
        if len(self.parms.prior) < len(self.levels):
            raise InputError(
                f"The last level, {self.levels[-1]!r}, has no rows, so R gives no probabilities. "
                "Remove unused levels before fitting."
            )
        rows = None if x is None else x.rows
        return pd.DataFrame(frames.class_probabilities(self.frame)[stops], rows, self.levels)

    def _stops(self, x: NamedMatrix) -> np.ndarray:
        offered = pd.Index(column_names(x))
        if len(absent := pd.Index(self.columns).difference(offered, sort=False)):
            raise InputError(f"newdata has no column {absent[0]!r}, which the tree was grown on.")
        splits, used = frames.split_records(self.splits, self.frame)
        firsts = np.flatnonzero(~offered.duplicated())
        columns = compress(x.values[:, firsts[offered[firsts].get_indexer(used)]])
        nodes, rows = frames.node_records(self.frame), np.arange(x.shape[0])
        return predicted_nodes(columns, rows, nodes, splits, int(self.control.usesurrogate))

    def __repr__(self) -> str:
        return format_tree(self.frame, self.splits, self.levels, len(self.omitted))


def column_names(x: NamedMatrix) -> Sequence[str]:
    """The matrix's own names, or V1, V2, ... as R's ``as.data.frame`` gives."""
    return [f"V{i + 1}" for i in range(x.shape[1])] if x.columns is None else x.columns


def variable_importance(frame: pd.DataFrame, splits: pd.DataFrame) -> pd.Series:
    """Each variable's improvements as a primary split, plus its share of them as a surrogate."""
    nodes = frames.node_records(frame)[frames.are_inner(frame)]
    names, improve, adj = list(splits.index), splits["improve"].to_numpy(), splits["adj"].to_numpy()
    credits = defaultdict(list)
    for primary in nodes["first_split"]:
        credits[names[primary]].append(improve[primary])
    for primary, ncompete, nsurrogate in nodes[["first_split", "ncompete", "nsurrogate"]].tolist():
        for surrogate in range(primary + 1 + ncompete, primary + 1 + ncompete + nsurrogate):
            credits[names[surrogate]].append(improve[primary] * adj[surrogate])
    totals = {name: extended_sum(np.array(credits[name])) for name in collate(credits)}
    return pd.Series(totals, dtype=np.float64).sort_values(ascending=False, kind="stable")


def prune(tree: RpartFit, cp: float) -> RpartFit:
    """R's ``prune``: make a leaf of every node whose complexity is at most `cp`."""
    if not isinstance(tree, RpartFit):
        raise InputError("tree must be a result of rpart().")
    if not isinstance(cp, Real) or np.isnan(float(cp)):
        raise InputError(f"cp must be one number, not {cp!r}.")
    old = tree.frame
    snipped = (old["complexity"].to_numpy() <= cp) & frames.are_inner(old)
    if not snipped.any():
        return tree
    kept = ~(old.index // 2).isin(old.index[snipped])
    frame = old.copy()
    frame.loc[snipped, ["var", "ncompete", "nsurrogate"]] = frames.LEAF, 0, 0
    frame = frame[kept]
    splits = tree.splits[np.repeat(~snipped, frames.split_counts(old))]
    steps = np.maximum(tree.cptable["CP"], cp)
    cptable = tree.cptable.assign(CP=steps)[~steps.duplicated()]
    return replace(
        tree,
        frame=frame,
        where=frames.positions_of(old.index.to_numpy(), frame)[tree.where],
        splits=splits,
        cptable=cptable.reset_index(drop=True),
        variable_importance=variable_importance(frame, splits),
    )
