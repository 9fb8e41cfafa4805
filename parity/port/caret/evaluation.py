"""Score every candidate: on held-out rows, or out of bag."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from parity.port.base.extended import column_mean, extended_sd
from parity.port.base.random import RandomStream
from parity.port.caret import metrics
from parity.port.caret.control import TrainControl, rows_of
from parity.port.caret.grids import grid_table, subgrid
from parity.port.caret.learner import Learner, Task
from parity.port.caret.methods.method import Grid, Holdout, candidates, size_of
from parity.port.errors import InputError

Runner = Callable[[Callable[[int], Any], int], list[Any]]  # see `workers.runner`


class _Trial(NamedTuple):
    scores: np.ndarray  # [candidate, metric]
    holdout: Holdout | None
    failure: InputError | None


@dataclass(frozen=True)
class Evaluation:
    """All that a worker needs to try the candidates. It is told no more than a number."""

    learner: Learner
    grid: Grid
    control: TrainControl
    metrics: tuple[str, ...]
    sample_kind: str

    def scored(self, run: Runner) -> "Scores":
        """Do all the work. As in R, a fit that fails leaves a gap."""
        if self.control.method == "none":
            return Scores(self, pd.DataFrame(columns=[*self.metrics, *self.grid], dtype=float), [])
        if self.control.method == "oob":
            scores = pd.DataFrame(run(self._out_of_bag, size_of(self.grid)))
            return Scores(self, scores.join(grid_table(self.grid)), [])
        trials = run(self._trial, len(rows_of(self.control.index)))
        _report([trial.failure for trial in trials if trial.failure], trials)
        summary = self._pooled(trials) if self.control.method == "LOOCV" else self._means(trials)
        return Scores(self, grid_table(self.grid).assign(**summary), trials)

    def _stream(self, resample: int, fit: int) -> RandomStream:
        assert self.control.seeds is not None
        return RandomStream(int(self.control.seeds[resample][fit]), self.sample_kind)

    def _out_of_bag(self, position: int) -> dict[str, float]:
        fits = self.learner.method.fits(self.grid)
        stream = self._stream(0, next(i for i, scored in enumerate(fits) if position in scored))
        method, _ = self.learner.on_all_rows(stream)
        return method.out_of_bag(candidates(self.grid)[position], stream)

    def _trial(self, resample: int) -> _Trial:
        control, fits = self.control, self.learner.method.fits(self.grid)
        train, test = rows_of(control.index)[resample], rows_of(control.index_out)[resample]
        streams = [self._stream(resample, fit) for fit in range(len(fits))]
        is_kept = control.save_predictions != "none" or control.method == "LOOCV"
        task = Task(train, test, self.grid, streams, control.class_probs)
        holdout, failure = self.learner.holdout(task)
        return _Trial(self._scores(holdout, test), holdout if is_kept else None, failure)

    def _scores(self, holdout: Holdout, rows: np.ndarray) -> np.ndarray:
        method, (predictions, shares) = self.learner.method, holdout
        if not method.levels:
            return np.array([metrics.regression_scores(row, method.y[rows]) for row in predictions])
        truth, classes = method.y.codes[rows], len(method.levels)
        if self.metrics == metrics.AGREEMENT:
            return np.array([metrics.class_scores(row, truth, classes) for row in predictions])
        firsts = np.full(predictions.shape, np.nan) if shares is None else shares[:, :, 0]
        pairs = zip(predictions, firsts, strict=True)
        return np.array([metrics.two_class_scores(row, truth, first) for row, first in pairs])

    def _pooled(self, trials: list[_Trial]) -> dict[str, Any]:
        rows, pooled = np.concatenate(rows_of(self.control.index_out)), _joined(trials)
        if pooled.probabilities is not None:
            gaps = np.isnan(pooled.probabilities)
            if np.any(gaps.any(axis=2) & ~gaps.all(axis=2)):
                raise InputError("With LOOCV and class_probs, R fails on a class of one row.")
        return dict(zip(self.metrics, self._scores(pooled, rows).T, strict=True))

    def _means(self, trials: list[_Trial]) -> dict[str, Any]:
        by_metric = np.array([trial.scores for trial in trials]).T
        present = {
            metric: [values[~np.isnan(values)] for values in scores]
            for metric, scores in zip(self.metrics, by_metric, strict=True)
        }
        means = {metric: list(map(column_mean, columns)) for metric, columns in present.items()}
        return means | {f"{m}SD": list(map(extended_sd, columns)) for m, columns in present.items()}


@dataclass(frozen=True)
class Scores:
    """`results` has a row for each candidate, in the order of the grid."""

    evaluation: Evaluation
    results: pd.DataFrame
    trials: list[_Trial]

    def resample(self, best: int) -> pd.DataFrame | None:
        """R's ``resample``: each resample's scores."""
        control = self.evaluation.control
        if not self.trials or control.method == "LOOCV" or control.return_resamp == "none":
            return None
        kept = self._kept(control.return_resamp, best)
        scores = np.concatenate([trial.scores[kept] for trial in self.trials])
        grid = subgrid(self.evaluation.grid, np.tile(kept, len(self.trials)))
        return pd.DataFrame(
            {
                **(grid if control.return_resamp == "all" else {}),
                **dict(zip(self.evaluation.metrics, scores.T, strict=True)),
                "Resample": self._names().repeat(len(kept)),
            }
        )

    def pred(self, best: int) -> pd.DataFrame | None:
        """R's ``pred``: the held-out predictions, candidate by candidate."""
        control, method = self.evaluation.control, self.evaluation.learner.method
        if not self.trials or self.trials[0].holdout is None:
            return None
        kept, splits = self._kept(control.save_predictions, best), rows_of(control.index_out)
        predictions, shares = _joined(self.trials, kept)
        rows, predicted = np.tile(np.concatenate(splits), len(kept)), predictions.ravel()
        if method.levels:
            predicted = pd.Categorical.from_codes(predicted, dtype=method.y.dtype)
        columns = {"pred": predicted, "obs": method.y[rows]}
        if shares is not None:
            by_level = zip(method.levels, shares.reshape(len(rows), -1).T, strict=True)
            # R has no column for a class that every resample lacks, unless a fit failed.
            failed = any(trial.failure for trial in self.trials) or np.isnan(shares).all()
            columns |= {level: own for level, own in by_level if failed or not np.isnan(own).all()}
        columns["rowIndex"] = rows
        columns |= subgrid(self.evaluation.grid, kept.repeat(predictions.shape[1]))
        if control.method != "LOOCV":
            owners = np.arange(len(splits)).repeat(list(map(len, splits)))
            columns["Resample"] = self._names().take(np.tile(owners, len(kept)))
        return pd.DataFrame(columns)

    def _names(self) -> pd.Index:
        return pd.Index(list(self.evaluation.control.index or ()))

    def _kept(self, which: str, best: int) -> np.ndarray:
        return np.array([best]) if which == "final" else np.arange(len(self.results))


def _joined(trials: list[_Trial], kept: Any = slice(None)) -> Holdout:
    """Some candidates' predictions for all the resamples, end to end."""
    fields = zip(*(trial.holdout for trial in trials if trial.holdout), strict=True)
    predictions, shares = (
        None if parts[0] is None else np.concatenate([part[kept] for part in parts], axis=1)
        for parts in fields
    )
    assert predictions is not None
    return Holdout(predictions, shares)


def _report(failures: list[InputError], trials: list[_Trial]) -> None:
    if len(failures) == len(trials) and all(np.isnan(trial.scores).all() for trial in trials):
        raise failures[0]
    if failures:
        share = f"{len(failures)} of {len(trials)}"
        message = f"{share} resamples are left out, for one candidate or more: {failures[0]}"
        warnings.warn(message, stacklevel=5)
