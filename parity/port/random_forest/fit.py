"""A fitted forest."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import extended_sums
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, require_choice
from parity.port.flags import checks_flags
from parity.port.random_forest.forest import Forest
from parity.port.random_forest.options import cutoff_of
from parity.port.random_forest.predictors import Factors, as_newdata
from parity.port.random_forest.printing import forest_lines
from parity.port.random_forest.voting import decide


@dataclass(frozen=True, eq=False, kw_only=True)
class Predictions:
    """What a forest says of some rows. Without their true values, the errors are None.

    Attributes
    ----------
    predicted : each row's class, or in a regression its number; missing if no tree spoke.
    votes : each row's shares of the votes, or counts without `norm_votes`.
    err_rate : the error after each tree, overall and for each class.
    confusion : true classes by predicted ones, and `class.error`.
    mse, rsq : a regression has these in place of the three before: the mean squared error after
        each tree, and 1 less its share of the variance.
    """

    predicted: Any
    votes: Any = None
    err_rate: Any = None
    confusion: Any = None
    mse: np.ndarray | None = None
    rsq: np.ndarray | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RandomForestFit(Predictions):
    """R's ``randomForest`` object. Its `Predictions` are out of bag.

    Attributes
    ----------
    type : "classification", or "regression", which has no `classes`.
    oob_times : how many trees left each row out.
    importance : by variable, `MeanDecreaseGini` or `IncNodePurity`. With ``importance=True``, the
        mean decrease in accuracy for each class and overall, or `%IncMSE`, comes first, and
        `importance_sd` has its errors. Unnamed variables are "1", "2" and so on, as in R.
    forest : the trees, unless `keep_forest` was off.
    test : the predictions for `xtest`.
    factors : the levels of the columns that were factors, by position.
    """

    type: str
    oob_times: np.ndarray
    classes: list[str]
    importance: pd.DataFrame
    importance_sd: Any
    ntree: int
    mtry: int
    forest: Forest | None
    y: Any
    test: Predictions | None = None
    factors: Factors = field(default_factory=dict)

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

        A regression gives an array of numbers. Named columns are matched by name, and so are the
        levels of unordered factors. With no `x`, the out-of-bag results are returned.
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
        if not self.classes and (kind != "response" or cutoff is not None):
            raise InputError("A regression has no votes: leave out type and cutoff.")
        as_shares = norm_votes or kind == "prob"
        if x is None:
            if kind == "response":
                return self.predicted.copy()
            return shares_of(self.votes) if as_shares else self.votes.copy()
        matrix = as_newdata(x, self.importance.index.tolist(), self.factors)
        if not self.classes:
            return forest.means(matrix.values)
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

    def __repr__(self) -> str:
        return "\n".join(forest_lines(self))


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
