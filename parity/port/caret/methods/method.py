"""What `train` needs from a kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomState, RandomStream
from parity.port.errors import InputError, UnsupportedError

Grid: TypeAlias = Mapping[str, np.ndarray]  # the candidates' values of each tuning parameter
Candidate: TypeAlias = Mapping[str, Any]  # one row of a grid
Outcome: TypeAlias = pd.Categorical | np.ndarray  # classes, or doubles for a regression

NOTHING_TO_TUNE: Grid = {"parameter": np.array(["none"], object)}  # as caret writes it


class PredictionError(InputError):
    """A model was fitted, but cannot predict."""


class Holdout(NamedTuple):
    """What the candidates predict for the held-out rows."""

    predictions: np.ndarray  # [candidate, row]: class codes with -1 for missing, or doubles
    probabilities: np.ndarray | None = None  # [candidate, row, level], if they were asked for


@dataclass(frozen=True)
class Tuned:
    """A fitted model, with what caret notes beside it. A regression has no `levels`."""

    model: Any
    candidate: Candidate
    levels: Sequence[str]


class Method(ABC):
    """One of caret's methods, set up on one set of data. Threads share it.

    Pre-processing sets up another for each resample, and so does each worker process, so any
    costly preparation should wait until it is needed.
    """

    name: str  # as in train(method=...)
    label: str  # the first line of the printout
    parameters: tuple[str, ...] = tuple(NOTHING_TO_TUNE)
    model_type: ClassVar[type]
    supported_options: ClassVar[Collection[str]] = ()
    takes_factors: ClassVar[bool] = False  # whether `x` may have factors
    regresses: ClassVar[bool] = False  # whether `y` may be numbers

    def __init__(self, x: NamedMatrix, y: Outcome, options: Mapping[str, Any]) -> None:
        if refused := [name for name in options if name not in self.supported_options]:
            raise UnsupportedError(
                f"{refused[0]} is not supported by train(method={self.name!r}), which passes "
                f"only these on to the model: {', '.join(self.supported_options) or 'none'}."
            )
        self.x, self.options = x, options
        self.y: Any = y
        self.levels: list[str] = list(y.categories) if isinstance(y, pd.Categorical) else []

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.x, self.y, self.options)

    @staticmethod
    def typed(x: Any) -> Any:
        """`x`, with its columns of the types that the model takes them for."""
        return x

    def on(self, x: NamedMatrix, y: Outcome) -> Self:
        """The same method on other data."""
        return type(self)(x, y, self.options)

    def with_probabilities(self) -> Self:
        """The method as ``classProbs`` sets it up, if it must then be fitted in another way."""
        return self

    def grid(self, length: int, stream: RandomStream) -> Grid:
        """The default candidates, taking the draws that R takes to find them. They may repeat."""
        return NOTHING_TO_TUNE

    def random_grid(self, length: int, stream: RandomStream) -> Grid:
        """The candidates of ``search="random"``."""
        if self.parameters != tuple(NOTHING_TO_TUNE):
            raise UnsupportedError(f"search='random' is not supported for {self.name}.")
        return NOTHING_TO_TUNE

    def complexity(self, grid: Grid) -> Sequence[np.ndarray]:
        """Keys that sort the candidates simplest first; the first key counts most."""
        return ()

    def fits(self, grid: Grid) -> list[np.ndarray]:
        """The positions of the candidates that each of R's fits scores, in the order of seeds."""
        return list(np.arange(size_of(grid))[:, None])

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout:
        """Fit the rows `train`, in any order and with repeats, and predict the rows `test`.

        There is a stream for each of `fits`. Raise InputError where R's fit fails. This plain
        way makes a whole model for each candidate; override it to share work among them.
        """
        learner, new = self.on(rows_at(self.x, train), self.y[train]), rows_at(self.x, test)
        predictions, shares = [], []
        for candidate, stream in zip(candidates(grid), streams, strict=True):
            tuned = Tuned(learner.final_model(candidate, stream), candidate, self.levels)
            predicted = self.predict(tuned, new, False, stream)
            predictions.append(predicted.codes if self.levels else np.asarray(predicted))
            if probabilities:
                shares.append(self.predict(tuned, new, True, stream).to_numpy())
        return Holdout(np.array(predictions), np.array(shares) if probabilities else None)

    @abstractmethod
    def final_model(self, best: Candidate, stream: RandomStream) -> Any:
        """The model of all the rows."""

    @staticmethod
    @abstractmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        """Classes as a Categorical, their probabilities as a table, or a regression's numbers."""

    @staticmethod
    def importance(tuned: Tuned) -> pd.DataFrame:
        """What caret's ``varImp`` gives, unscaled. A bare model has no candidate or levels."""
        raise UnsupportedError("var_imp is not supported for this kind of model.")

    def out_of_bag(self, candidate: Candidate, stream: RandomStream) -> dict[str, float]:
        """Fit all the rows, and give the model's own estimate of each metric."""
        raise InputError(f"Method {self.name!r} has no out-of-bag estimates; use resampling.")


def size_of(grid: Grid) -> int:
    """How many candidates there are."""
    return len(next(iter(grid.values())))


def candidates(grid: Grid) -> list[Candidate]:
    """The grid's rows, as plain Python values."""
    rows = zip(*(values.tolist() for values in grid.values()), strict=True)
    return [dict(zip(grid, row, strict=True)) for row in rows]


def rows_at(x: NamedMatrix, rows: np.ndarray) -> NamedMatrix:
    """Some rows of a matrix, without their names."""
    values = x.values[rows]
    if not isinstance(values, np.ndarray):
        values.sort_indices()
    return replace(x, values=values, rows=None)
