"""A fitted tree: its predictions, its variables' importance, and pruning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix, column_names
from parity.port.errors import InputError, require_choice
from parity.port.rpart import frames
from parity.port.rpart.control import RpartControl
from parity.port.rpart.parms import RpartParms
from parity.port.rpart.printing import format_tree
from parity.port.rpart.routes import Routes
from parity.port.rpart.variables import find_columns, match_levels, new_variables


@dataclass(frozen=True, eq=False, repr=False)
class RpartFit:
    """R's ``rpart`` object. Classes and positions count from 0; nodes keep R's numbers.

    `frame` has a row for each node, and `splits` has each inner node's primary split, competitors
    and surrogates. `where` is the position in `frame` of each row that was used, and `y` is its
    class or response. `omitted` holds the positions of the rows that had no `y` or no predictor.

    `xlevels` has the levels of each factor, and `ordered` names the ordered ones. A split on a
    factor has a row of `csplit` for its `index`, with 1 for each level that goes left, 3 for
    right and 2 for neither. A regression has no `levels` and no `parms`.
    """

    frame: pd.DataFrame
    where: np.ndarray
    splits: pd.DataFrame
    cptable: pd.DataFrame
    variable_importance: pd.Series
    method: str
    parms: RpartParms | None
    control: RpartControl
    y: np.ndarray
    omitted: np.ndarray
    levels: Sequence[str]
    columns: Sequence[str]
    csplit: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.int8))
    xlevels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ordered: Sequence[str] = ()

    def predict(self, newdata: Any = None, type: str | None = None) -> Any:
        """R's ``predict.rpart``, for `newdata` or else for the rows that were fitted.

        For classes, `type` is "prob" (the default: a table with a column for each class), "class"
        (a Categorical), "vector" (positions in `levels`) or "matrix" (the nodes' `yval2`).
        A regression gives an array of means, as "vector" or "matrix".
        """
        if type is None:
            type = "vector" if self.parms is None else "prob"
        require_choice("type", type, ("prob", "class", "vector", "matrix"))
        if self.parms is None and type in ("prob", "class"):
            raise InputError(f"A regression tree has no predictions of type {type!r}.")
        x = None if newdata is None else new_variables(newdata, self.columns)
        stops = self.where if x is None else self._stops(x)
        if type == "vector" or self.parms is None:
            return self.frame["yval"].to_numpy()[stops]
        if type == "class":
            return pd.Categorical.from_codes(self.frame["yval"].to_numpy()[stops], self.levels)
        if type == "matrix":
            if len(stops) == 1:
                raise InputError("As in R, type='matrix' needs more than one row; repeat it.")
            return frames.yval2(self.frame).take(stops, axis=0)
        require_last_level(self.parms, self.levels)
        shares = frames.class_probabilities(self.frame).take(stops, axis=0)
        return pd.DataFrame(shares, None if x is None else x.rows, self.levels, copy=False)

    def routes(self, columns: Sequence[str] | None = None) -> Routes:
        """All that decides where a row stops, for a matrix of these columns or the tree's own."""
        frame, splits = self.frame, self.splits
        positions = find_columns(
            self.columns if columns is None else columns, splits.index.tolist()
        )
        return Routes(
            numbers=frame.index.to_numpy(),
            is_leaf=~frames.are_inner(frame),
            n=frame["n"].to_numpy(),
            ncompete=frame["ncompete"].to_numpy(),
            nsurrogate=frame["nsurrogate"].to_numpy(),
            columns=positions,
            ncat=splits["ncat"].to_numpy(np.int64),
            index=splits["index"].to_numpy(),
            csplit=self.csplit,
            usesurrogate=int(self.control.usesurrogate),
        )

    def _stops(self, x: NamedMatrix) -> np.ndarray:
        places = match_levels(x, self.columns, self.xlevels, self.ordered)
        routes = self.routes(column_names(x))
        return (routes.for_levels(places) if places else routes).stops(x.values)

    def __repr__(self) -> str:
        return format_tree(self)


def require_last_level(parms: RpartParms, levels: Sequence[str]) -> None:
    """R has probabilities only for the classes up to the last that occurs, and then fails."""
    if len(parms.prior) < len(levels):
        raise InputError(
            f"The last level, {levels[-1]!r}, has no rows, so R gives no probabilities. "
            "Remove unused levels before fitting."
        )


def variable_importance(frame: pd.DataFrame, splits: pd.DataFrame, method: str) -> pd.Series:
    """Each variable's improvements as a primary split, plus its share of them as a surrogate."""
    inner, primaries = frames.are_inner(frame), frames.primaries(frame)
    gains = splits["improve"].to_numpy()[primaries]
    if method == "anova":  # where an improvement is a share of the node's risk
        gains = gains * frame["dev"].to_numpy()[inner]
    counts, surrogates = frame["nsurrogate"].to_numpy()[inner], frames.are_surrogates(frame)
    credits = np.append(gains, gains.repeat(counts) * splits["adj"].to_numpy()[surrogates])
    totals = frames.sums_by_name(
        splits.index[np.append(primaries, np.flatnonzero(surrogates))], credits
    )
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
    subsets, index = frames.on_factors(splits), splits["index"].to_numpy(copy=True)
    csplit = tree.csplit[index[subsets].astype(np.int64)] if subsets.any() else tree.csplit[:0, :0]
    index[subsets] = np.arange(len(csplit))
    steps = np.maximum(tree.cptable["CP"], cp)
    cptable = tree.cptable.assign(CP=steps)[~steps.duplicated()]
    return replace(
        tree,
        frame=frame,
        where=frames.positions_of(old.index.to_numpy(), frame)[tree.where],
        splits=splits.assign(index=index),
        csplit=csplit,
        cptable=cptable.reset_index(drop=True),
        variable_importance=variable_importance(frame, splits, tree.method),
    )
