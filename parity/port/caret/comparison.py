"""R's ``resamples``: several fits' scores side by side."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pandas as pd

from parity.port.base.factor import as_vector, collate
from parity.port.base.formatting import format_column, table_lines
from parity.port.base.summary import summary
from parity.port.caret.arguments import numbered
from parity.port.caret.control import rows_of
from parity.port.caret.fit import TrainFit
from parity.port.errors import InputError, UnsupportedError


@dataclass(frozen=True, eq=False, repr=False)
class ResamplesSummary:
    """R's ``summary.resamples`` object: for each metric, a table with a row for each model."""

    values: pd.DataFrame
    statistics: Mapping[str, pd.DataFrame]
    models: Sequence[str]
    metrics: Sequence[str]
    methods: pd.Series

    def __repr__(self) -> str:
        lines = [*_heading(self.models, self.values), ""]
        for metric, table in self.statistics.items():
            columns = [[str(name), *format_column(values)] for name, values in table.items()]
            lines += [f"{metric} ", *table_lines(["", *table.index], columns), ""]
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, repr=False)
class Resamples:
    """R's ``resamples`` object, without its timings. `values` has a column for "model~metric"."""

    values: pd.DataFrame
    models: Sequence[str]
    metrics: Sequence[str]
    methods: pd.Series

    def summary(self, metric: Any = None) -> ResamplesSummary:
        """R's ``summary.resamples``: the quartiles and mean of each `metric`; by default, all."""
        metrics = list(self.metrics if metric is None else as_vector(metric, "metric"))
        if not metrics or not set(metrics) <= set(self.metrics):
            raise InputError(f"metric must be among {', '.join(self.metrics)}.")
        statistics = {name: self._statistics(name) for name in metrics}
        values = self.values.drop(columns="Resample")
        return ResamplesSummary(values, statistics, self.models, metrics, self.methods)

    def _statistics(self, metric: str) -> pd.DataFrame:
        columns = (self.values[f"{model}~{metric}"] for model in self.models)
        rows = [{**summary(scores), "NA's": float(scores.isna().sum())} for scores in columns]
        return pd.DataFrame(rows, self.models)

    def __repr__(self) -> str:
        metrics = f"Performance metrics: {', '.join(self.metrics)} "
        return "\n".join([*_heading(self.models, self.values), metrics])


def resamples(x: Mapping[str, TrainFit] | Sequence[TrainFit], model_names: Any = None) -> Resamples:
    """R's ``resamples``: the winners' scores in each resample, for a dict or list of fits.

    As in R, resamples are paired by name. Give every fit the same `index`, or the same seed.
    """
    fits = _named(x, model_names)
    if len({len(rows_of(fit.control.index)) for fit in fits.values()}) > 1:
        raise InputError("The fits have different numbers of resamples.")
    scored = [set(fit.perf_names) for fit in fits.values()]
    metrics = collate(set.intersection(*scored))
    if not metrics:
        raise UnsupportedError("The fits have no metric in common.")
    if any(len(names) > len(metrics) for names in scored):
        warnings.warn("As in R, only the metrics that all fits have are kept.", stacklevel=2)
    tables = [_winner(fit)[metrics].add_prefix(f"{name}~") for name, fit in fits.items()]
    values = reduce(lambda left, right: left.join(right, how="inner"), tables)
    if values.empty:
        raise InputError("The fits name their resamples differently; use one train_control.")
    methods = pd.Series(
        [fit.method for fit in fits.values()], list(x if isinstance(x, Mapping) else fits)
    )
    return Resamples(values.loc[collate(values.index)].reset_index(), list(fits), metrics, methods)


def _named(x: Any, model_names: Any) -> dict[str, TrainFit]:
    fits = list(x.values() if isinstance(x, Mapping) else x if isinstance(x, Sequence) else ())
    if len(fits) < 2 or not all(isinstance(fit, TrainFit) for fit in fits):
        raise InputError("x must be a dict or list of at least two results of train().")
    if model_names is None:
        model_names = list(x if isinstance(x, Mapping) else numbered("Model", fits))
    names = list(map(str, as_vector(model_names, "model_names")))
    if not len(fits) == len(names) == len(set(names)):
        raise InputError(f"model_names must be {len(fits)} distinct names.")
    return dict(zip(names, fits, strict=True))


def _winner(fit: TrainFit) -> pd.DataFrame:
    """The best candidate's scores, by the name of the resample."""
    if fit.resample is None:
        raise InputError(
            "A fit has no scores by resample: it used LOOCV, oob, none or return_resamp='none'."
        )
    table = fit.resample
    if fit.control.return_resamp == "all":
        table = table.merge(fit.best_tune)
    return table.set_index("Resample")


def _heading(models: Sequence[str], values: pd.DataFrame) -> list[str]:
    return [f"Models: {', '.join(models)} ", f"Number of resamples: {len(values)} "]
