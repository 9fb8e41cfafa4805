"""A method, with the sampling and pre-processing that come before each of its fits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parity.port.base.random import RandomStream
from parity.port.caret.grids import subgrid
from parity.port.caret.methods.method import Grid, Holdout, Method, rows_at, size_of
from parity.port.caret.preprocess import PreProcess, Recipe
from parity.port.caret.sampling import SAMPLERS
from parity.port.errors import InputError


@dataclass(frozen=True)
class Learner:
    """Everything that is done to a set of training rows. As in R, sampling comes first."""

    method: Method
    recipe: Recipe | None
    sampling: str | None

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

    def holdout(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> tuple[Holdout, InputError | None]:
        """Each candidate's predictions, which are missing where a fit failed; and why one did."""
        shape, classes = (size_of(grid), len(test)), len(self.method.levels)
        whole = Holdout(
            np.full(shape, -1, np.int32) if classes else np.full(shape, np.nan),
            np.full((*shape, classes), np.nan) if probabilities else None,
        )
        groups, failure = [(np.arange(shape[0]), streams)], None
        if self.sampling:  # each fit draws its own rows
            fits = zip(self.method.fits(grid), streams, strict=True)
            groups = [(positions, [stream]) for positions, stream in fits]
        for positions, own in groups:
            work = (train, test, subgrid(grid, positions), own)
            part = self._attempt(*work, probabilities)
            if isinstance(part, InputError):
                # R goes on after a fit that fails, but not after one that gives no probabilities.
                if probabilities and isinstance(self._attempt(*work, False), Holdout):
                    raise part
                failure = part
                continue
            whole.predictions[positions] = part.predictions
            if whole.probabilities is not None:
                whole.probabilities[positions] = part.probabilities
        return whole, failure

    def _attempt(
        self,
        train: np.ndarray,
        test: np.ndarray,
        grid: Grid,
        streams: Sequence[RandomStream],
        probabilities: bool,
    ) -> Holdout | InputError:
        method = self.method
        try:
            if self.sampling:
                train = self._sampled(train, streams[0])
            if self.recipe:
                rows = np.append(train, test)
                learnt = self.recipe.fit(rows_at(method.x, train))
                method = method.on(learnt.predict(rows_at(method.x, rows)), method.y[rows])
                train, test = np.split(np.arange(len(rows)), [len(train)])
            return method.holdout(train, test, grid, streams, probabilities)
        except InputError as error:
            return error

    def _sampled(self, rows: np.ndarray, stream: RandomStream) -> np.ndarray:
        kept = SAMPLERS[str(self.sampling)](self.method.y[rows], stream)
        if not len(kept):
            raise InputError("A class has no training rows, so sampling leaves none at all.")
        return rows[kept]
