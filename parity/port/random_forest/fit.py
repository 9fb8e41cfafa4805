"""A fitted forest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sums
from parity.port.base.formatting import format_number, format_numbers, table_lines
from parity.port.base.matrix import NamedMatrix, as_matrix
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.random_forest.forest import Forest
from parity.port.random_forest.options import cutoff_of
from parity.port.random_forest.voting import decide


@dataclass(frozen=True, eq=False, repr=False)
class RandomForestFit:
    """R's ``randomForest`` object.

    Attributes
    ----------
    predicted : each row's class by the trees that left it out; missing if none did.
    err_rate : the out-of-bag error after each tree, overall (`OOB`) and for each class.
    confusion : true classes by predicted ones, and `class.error`.
    votes : the out-of-bag votes of each row: shares, or counts without `norm_votes`.
    oob_times : how many trees left each row out.
    importance : by variable, `MeanDecreaseGini`. With ``importance=True``, the mean decrease in
        accuracy for each class and overall comes first, and `importance_sd` has its errors.
        Unnamed variables are "1", "2" and so on, as in R.
    forest : the trees, unless `keep_forest` was off.
    """

    type: str
    predicted: pd.Categorical
    err_rate: pd.DataFrame
    confusion: pd.DataFrame
    votes: pd.DataFrame
    oob_times: np.ndarray
    classes: list[str]
    importance: pd.DataFrame
    importance_sd: pd.DataFrame | None
    ntree: int
    mtry: int
    forest: Forest | None
    y: pd.Categorical

    @checks_flags
    def predict(
        self,
        x: Any = None,
        type: str = "response",
        norm_votes: bool = True,
        *,
        predict_all: bool = False,
        proximity: bool = False,
        nodes: bool = False,
        cutoff: Any = None,
        random_state: RandomState = None,
    ) -> Any:
        """R's ``predict``: classes ("response"), or a table of shares ("prob") or votes ("vote").

        Named columns are matched by name. With no `x`, the out-of-bag results are returned.
        As in R, ties are drawn from a hidden copy of the stream: the next ordinary draw is not
        affected, but a second prediction may break them differently.
        """
        for name, value in {
            "predict_all": predict_all,
            "proximity": proximity,
            "nodes": nodes,
        }.items():
            require_choice(name, value, (False,))
        kind, forest = _prediction_type(type), self.kept_forest()
        as_shares = norm_votes or kind == "prob"
        if x is None:
            if kind == "response":
                return self.predicted.copy()
            return shares_of(self.votes) if as_shares else self.votes.copy()
        matrix = self._predictors(x)
        ballot = forest.ballot(
            matrix.values, None if cutoff is None else cutoff_of(cutoff, self.classes)
        )
        decide(ballot, get_stream(random_state).hidden_state())
        if kind == "response":
            return pd.Categorical.from_codes(ballot.choice, self.classes)
        votes = pd.DataFrame(ballot.votes.astype(np.float64), matrix.rows, self.classes)
        return shares_of(votes) if as_shares else votes

    def kept_forest(self) -> Forest:
        """The trees, or an error if they were not kept."""
        if self.forest is None:
            raise InputError("This fit has no trees; grow it with keep_forest=True.")
        return self.forest

    def _predictors(self, x: Any) -> NamedMatrix:
        """The columns of `x` in the order of training."""
        names = list(self.importance.index)
        if isinstance(x, pd.DataFrame) and not isinstance(x.columns, pd.RangeIndex):
            x = x.iloc[:, _positions(names, list(map(str, x.columns)))]
        elif isinstance(x, np.ndarray | list | tuple) and np.ndim(x) == 1:
            x = [x]
        matrix = as_matrix(x, "newdata")
        if matrix.shape[0] == 0:
            raise InputError("newdata has no rows.")
        if matrix.columns is not None and list(matrix.columns) != names:
            return NamedMatrix(matrix.values[:, _positions(names, matrix.columns)], matrix.rows)
        if matrix.shape[1] != len(names):
            raise InputError(f"newdata has {matrix.shape[1]} columns, not {len(names)}.")
        return matrix

    def __repr__(self) -> str:
        error = format_number(np.round(100 * self.err_rate.iloc[-1, 0], 2))
        columns = ([name, *format_numbers(values)] for name, values in self.confusion.items())
        lines = [
            f"               Type of random forest: {self.type}",
            f"                     Number of trees: {self.ntree}",
            f"No. of variables tried at each split: {self.mtry}",
            "",
            f"        OOB estimate of  error rate: {error}%",
            "Confusion matrix:",
            *table_lines(["", *self.classes], columns),
        ]
        return "\n".join(lines)


def shares_of(votes: pd.DataFrame) -> pd.DataFrame:
    """Each row over its sum."""
    with np.errstate(invalid="ignore"):
        shares = votes.to_numpy() / extended_sums(votes.to_numpy(), 1)[:, None]
    return pd.DataFrame(shares, votes.index, votes.columns)


def _prediction_type(given: str) -> str:
    """R takes any start of a name, in either case."""
    kinds = {"response": "response", "prob": "prob", "vote": "vote", "class": "response"}
    matches = [kind for name, kind in kinds.items() if name.startswith(str(given).lower())]
    if len(matches) != 1:
        raise InputError(f"type must be 'response', 'prob' or 'vote', not {given!r}.")
    return matches[0]


def _positions(wanted: Sequence[str], present: Sequence[str]) -> list[int]:
    if len(set(wanted)) < len(wanted):
        raise UnsupportedError(
            "The forest's variables have repeated names; pass an unnamed matrix."
        )
    first = {name: position for position, name in reversed(list(enumerate(present)))}
    if missing := [name for name in wanted if name not in first]:
        raise InputError(f"newdata lacks {len(missing)} of the variables, such as {missing[0]!r}.")
    return [first[name] for name in wanted]
