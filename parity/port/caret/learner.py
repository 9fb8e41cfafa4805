"""A method, with the sampling and pre-processing that come before each of its fits."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.port.base.random import RandomStream
from parity.port.caret.grids import subgrid
from parity.port.caret.methods.method import (
    Grid,
    Holdout,
    Method,
    PredictionError,
    rows_at,
    size_of,
)
from parity.port.caret.preprocess import PreProcess, Recipe
from parity.port.caret.sampling import SAMPLERS, require_samplable
from parity.port.errors import InputError


class Task(NamedTuple):
    """One resample's work: the arguments of `Method.holdout`."""

    train: np.ndarray
    test: np.ndarray
    grid: Grid
    streams: Sequence[RandomStream]
    probabilities: bool


@dataclass(frozen=True)
class Learner:
    """Everything that is done to a set of training rows. As in R, sampling comes first."""

    method: Method
    recipe: Recipe | None
    sampling: str | None

    def __post_init__(self) -> None:
        if self.sampling:
            require_samplable(self.method.x)

    def on_all_rows(
        self, stream: RandomStream, *, warn: bool = False
    ) -> tuple[Method, PreProcess | None]:
        """The method on the data of a final model, and the pre-processing that was learnt."""
        x, y = self.method.x, self.method.y
        if self.sampling:
            rows = self._sampled(np.arange(len(y)), stream)
            x, y = rows_at(x, rows), y[rows]
        learnt = self.recipe.fit(x, warn=warn) if self.recipe else None
        x = learnt.predict(x) if learnt else x
        return self.method if x is self.method.x else self.method.on(x, y), learnt

    def holdout(self, task: Task) -> tuple[Holdout, InputError | None]:
        """Each candidate's predictions, which are missing where a fit failed; and why one did."""
        shape, classes = (size_of(task.grid), len(task.test)), len(self.method.levels)
        whole = Holdout(
            np.full(shape, -1, np.int32) if classes else np.full(shape, np.nan),
            np.full((*shape, classes), np.nan) if task.probabilities else None,
        )
        failure = None
        for positions, part in self._parts(task):
            if isinstance(part, InputError):
                failure = part
                continue
            whole.predictions[positions] = part.predictions
            if whole.probabilities is not None:
                whole.probabilities[positions] = part.probabilities
        return whole, failure

    def _parts(self, task: Task) -> Iterator[tuple[np.ndarray, Holdout | InputError]]:
        """All the fits together, unless each samples its own rows or one of them fails."""
        if not self.sampling and isinstance(together := self._attempt(task), Holdout):
            yield np.arange(size_of(task.grid)), together
            return
        for positions, stream in zip(self.method.fits(task.grid), task.streams, strict=True):
            single = task._replace(grid=subgrid(task.grid, positions), streams=[stream])
            part = self._attempt(single)
            # R goes on after a fit that fails, but not after one that gives no probabilities.
            if isinstance(part, InputError) and task.probabilities and self._can_fit(single):
                raise part
            yield positions, part

    def _can_fit(self, task: Task) -> bool:
        attempt = self._attempt(task._replace(probabilities=False))
        return isinstance(attempt, Holdout | PredictionError)

    def _attempt(self, task: Task) -> Holdout | InputError:
        method, train, test, streams = self.method, task.train, task.test, deepcopy(task.streams)
        try:
            if self.sampling:
                train = self._sampled(train, streams[0])
            if self.recipe:
                rows = np.append(train, test)
                learnt = self.recipe.fit(rows_at(method.x, train))
                method = method.on(learnt.predict(rows_at(method.x, rows)), method.y[rows])
                train, test = np.split(np.arange(len(rows)), [len(train)])
            return method.holdout(train, test, task.grid, streams, task.probabilities)
        except InputError as error:
            return error

    def _sampled(self, rows: np.ndarray, stream: RandomStream) -> np.ndarray:
        kept = SAMPLERS[str(self.sampling)](self.method.y[rows], stream)
        if not len(kept):
            raise InputError("A class has no training rows, so sampling leaves none at all.")
        return rows[kept]
