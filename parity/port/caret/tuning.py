"""R's ``train``."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from parity.port.base.extended import NA_REAL
from parity.port.base.factor import as_factor, as_vector
from parity.port.base.matrix import NamedMatrix, as_matrix
from parity.port.base.random import RandomState, RandomStream, get_stream
from parity.port.caret.arguments import count
from parity.port.caret.control import (
    TrainControl,
    rows_of,
    train_control,
    with_resamples,
    with_seeds,
)
from parity.port.caret.fit import TrainFit
from parity.port.caret.methods import METHODS, Grid, Method
from parity.port.caret.methods.method import size_of
from parity.port.caret.metrics import METRICS, holdout_scores, summarise
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags


@checks_flags
def train(
    x: Any,
    y: Any,
    method: str = "rf",
    *,
    metric: str = "Accuracy",
    maximize: bool = True,
    tr_control: TrainControl | None = None,
    tune_grid: pd.DataFrame | Mapping[str, Any] | None = None,
    tune_length: int = 3,
    n_jobs: int = -1,
    random_state: RandomState = None,
    **options: Any,
) -> TrainFit:
    """R's ``train``: score each candidate over resamples, then fit the best to all the rows.

    `method` is "rpart", which tunes cp, or "rf", which tunes mtry. The candidates are the rows
    of `tune_grid`, or else `tune_length` of the method's choosing. `options`, such as ``ntree``,
    go to the model. Resamples run on `n_jobs` threads, by default one for each core.

    As in R, the random stream is seeded anew for the final model, and is left where that ends.
    """
    require_choice("method", method, METHODS)
    require_choice("metric", metric, METRICS)
    control = train_control() if tr_control is None else tr_control
    if not isinstance(control, TrainControl):
        raise InputError("tr_control must come from train_control().")
    model, stream = METHODS[method](*_data(x, y), options), get_stream(random_state)
    grid = None if tune_grid is None else _given_grid(tune_grid, model)

    control = with_resamples(control, model.y, stream)
    grid = _distinct(grid or model.grid(count("tune_length", tune_length), stream))
    control = with_seeds(control, len(model.fits(grid)), stream)
    scores = _resampled_scores(model, grid, control, stream.sample_kind, n_jobs)
    table: dict[str, Any] = {**grid, **summarise(scores)}
    best = _best(
        np.array(table[metric]),
        np.lexsort([*model.complexity(grid), *grid.values()][::-1]),
        maximize,
        metric,
    )

    assert control.seeds is not None
    stream.set_seed(int(control.seeds[-1][0]))
    best_tune = {name: values.tolist()[best] for name, values in grid.items()}
    ascending = np.lexsort(list(grid.values())[::-1])
    winner = dict(zip(METRICS, scores[:, best].T, strict=True))
    return TrainFit(
        method=method,
        results=pd.DataFrame({name: np.take(values, ascending) for name, values in table.items()}),
        best_tune=pd.DataFrame([best_tune], index=np.flatnonzero(ascending == best)),
        metric=metric,
        maximize=bool(maximize),
        control=control,
        final_model=model.final_model(best_tune, stream),
        resample=pd.DataFrame({**winner, "Resample": list(control.index or ())}),
        levels=list(model.y.categories),
        shape=model.x.shape,
        training_data=model.x,
    )


def _data(x: Any, y: Any) -> tuple[NamedMatrix, pd.Categorical]:
    matrix, vector = as_matrix(x), as_vector(y, "y")
    kind = pd.api.types.infer_dtype(vector)
    if kind == "boolean":
        raise InputError("y must be a factor or text, not logical; use factor(y).")
    if kind not in ("categorical", "string"):
        raise UnsupportedError(
            "With numbers for y, R fits a regression; to classify, use factor(y)."
        )
    classes = as_factor(vector)
    if len(classes) != matrix.shape[0]:
        raise InputError(f"x has {matrix.shape[0]} rows, but y has {len(classes)} values.")
    if np.any(classes.codes < 0):
        raise UnsupportedError("y has missing values; leave those rows out.")
    sizes = np.bincount(classes.codes, minlength=len(classes.categories))
    if not sizes.all():
        empty = classes.categories[sizes.argmin()]
        raise InputError(f"Level {empty!r} of y has no rows; factor(y) drops unused levels.")
    if len(sizes) < 2 or matrix.shape[1] == 0:
        raise InputError("There must be at least two classes in y and one column in x.")
    if matrix.columns is None:  # R insists on names; these are as.data.frame's
        matrix = replace(matrix, columns=[f"V{j + 1}" for j in range(matrix.shape[1])])
    return matrix, classes


def _given_grid(tune_grid: Any, model: Method) -> Grid:
    given = tune_grid.items() if isinstance(tune_grid, pd.DataFrame | Mapping) else ()
    # Old scripts write .cp for cp.
    columns = {str(name).removeprefix("."): np.atleast_1d(values) for name, values in given}
    if sorted(columns) != sorted(model.parameters):
        raise InputError(f"tune_grid must be a table with columns {', '.join(model.parameters)}.")
    for name, values in columns.items():
        numeric = values.ndim == 1 and values.dtype.kind in "iuf"
        if not (numeric and len(values) and np.isfinite(values).all()):
            raise InputError(f"Column {name} of tune_grid must hold finite numbers.")
    return {name: columns[name].astype(float) for name in model.parameters}


def _distinct(grid: Grid) -> Grid:
    first = ~pd.DataFrame(grid).duplicated().to_numpy()
    return {name: values[first] for name, values in grid.items()}


def _resampled_scores(
    model: Method, grid: Grid, control: TrainControl, sample_kind: str, n_jobs: int
) -> np.ndarray:
    """The scores by resample, candidate and metric. As in R, a fit that fails leaves a gap."""
    fits = len(model.fits(grid))
    jobs = zip(
        rows_of(control.index), rows_of(control.index_out), control.seeds or (), strict=False
    )
    outcomes = Parallel(n_jobs, prefer="threads")(
        delayed(_score)(model, grid, rows, held_out, seeds[:fits], sample_kind)
        for rows, held_out, seeds in jobs
    )
    failures = [outcome for outcome in outcomes if isinstance(outcome, InputError)]
    if len(failures) == len(outcomes):
        raise failures[0]
    if failures:
        message = f"{len(failures)} of {len(outcomes)} resamples are left out: {failures[0]}"
        warnings.warn(message, stacklevel=4)
    gap = np.full((size_of(grid), len(METRICS)), NA_REAL)
    return np.array([gap if isinstance(outcome, InputError) else outcome for outcome in outcomes])


def _score(
    model: Method,
    grid: Grid,
    rows: np.ndarray,
    held_out: np.ndarray,
    seeds: np.ndarray,
    sample_kind: str,
) -> np.ndarray | InputError:
    streams = [RandomStream(seed, sample_kind) for seed in seeds.tolist()]
    try:
        predictions = model.holdout(rows, held_out, grid, streams, False).predictions
    except InputError as error:
        return error
    return holdout_scores(predictions, model.y.codes[held_out], len(model.y.categories))


def _best(means: np.ndarray, simplest_first: np.ndarray, maximize: bool, metric: str) -> int:
    if np.isnan(means).all():
        raise InputError(
            f"No resample gives a value of {metric}; hold out rows of several classes."
        )
    return int(simplest_first[np.nanargmax((means if maximize else -means)[simplest_first])])
