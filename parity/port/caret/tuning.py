"""R's ``train``."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.random import RandomState, RandomStream, get_stream
from parity.port.caret import grids, inputs
from parity.port.caret.arguments import count
from parity.port.caret.control import TrainControl, rows_of
from parity.port.caret.evaluation import Evaluation
from parity.port.caret.fit import TrainFit
from parity.port.caret.learner import Learner
from parity.port.caret.methods.estimator import EstimatorMethod
from parity.port.caret.methods.method import Grid, candidates, size_of
from parity.port.caret.preprocess import Recipe
from parity.port.caret.schedule import rehearse, with_resamples, with_seeds
from parity.port.caret.workers import runner
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags


@checks_flags
def train(
    x: Any,
    y: Any,
    method: Any = "rf",
    pre_process: Any = None,
    *,
    metric: str | None = None,
    maximize: bool | None = None,
    tr_control: TrainControl | None = None,
    tune_grid: pd.DataFrame | Mapping[str, Any] | None = None,
    tune_length: int | None = None,
    formula: bool = False,
    n_jobs: int = -1,
    scheduler: str | None = None,
    random_state: RandomState = None,
    **options: Any,
) -> TrainFit:
    """R's ``train``: score each candidate over resamples, then fit the best to all the rows.

    As in R, the random stream is seeded anew for the final model, and is left where that ends.

    Parameters
    ----------
    y : a factor or text to classify, or numbers for a regression.
    method : one of caret's names, such as "rpart" or "rf", or a scikit-learn classifier. That is
        cloned for each fit, and given the fit's seed wherever its `random_state` is None.
    pre_process : "center", "scale" or both, learnt anew from the rows of each fit.
    metric : what chooses the winner; by default the first that is scored. It is maximized unless
        it is an error.
    tune_grid : a row for each candidate; see `expand_grid`. Of a classifier's equally good
        candidates, the first wins.
    tune_length : without a grid, how many values the method chooses for each parameter: 3 by
        default, or 1 without resampling.
    formula : treat `x` as R's ``train(y ~ ., data)`` does. Factors, text and logicals become
        columns of 0 and 1, here and in `predict`, and missing values are refused.
    n_jobs : how many threads run the resamples; by default one for each core.
    scheduler : the address of a Dask scheduler, whose workers run them instead.
    options : go to the model, such as ``ntree``.
    """
    inputs.refuse_r_spellings(options, inspect.signature(train).parameters)
    x, design = inputs.model_matrix(x, method) if formula else (x, None)
    model, stream = inputs.set_up(method, x, y, options), get_stream(random_state)
    control = inputs.settled_control(tr_control, model.levels)
    model = model.with_probabilities() if control.class_probs else model
    metrics = inputs.metric_names(control, model.levels)
    if maximize is None:
        maximize = (metric or metrics[0]) not in ("RMSE", "MAE")
    metric = inputs.settled_metric(metric, metrics, control)
    recipe = None if pre_process is None else Recipe.of(pre_process, x)
    learner = Learner(model, recipe, control.sampling)

    with runner(control, n_jobs, scheduler) as run:
        control = with_resamples(control, model.y, stream)
        grid = _candidates(learner, tune_grid, tune_length, control, stream)
        inputs.refuse_taken_levels(model.levels, grid, control)
        if control.method != "none":
            control = with_seeds(control, len(model.fits(grid)), stream)
        rehearse(len(model.y), len(model.levels), control.class_probs, stream)
        scores = Evaluation(learner, grid, control, metrics, stream.sample_kind).scored(run)

    best, listed = 0, grids.ascending(grid)
    if control.method != "none":
        order, resamples = grids.simplest_first(grid, model), len(rows_of(control.index))
        if control.method == "oob":  # caret sorts a forest's results by their first column
            order = np.argsort(scores.results.iloc[:, 0].to_numpy(), kind="stable")
        ranked, rule = scores.results.iloc[order], control.selection_function
        best = int(order[grids.choose(ranked, metric, bool(maximize), rule, resamples)])
    if control.seeds:
        stream.set_seed(int(control.seeds[-1][0]))
    final, learnt = learner.on_all_rows(stream, warn=True)
    best_tune = grids.grid_table(grid).iloc[[best]]
    return TrainFit(
        method=model.name,
        results=scores.results.iloc[listed[: len(scores.results)]].reset_index(drop=True),
        best_tune=best_tune.set_axis(np.flatnonzero(listed == best)),
        metric=metric,
        maximize=bool(maximize),
        control=control,
        final_model=final.final_model(candidates(grid)[best], stream),
        resample=scores.resample(best),
        levels=model.levels,
        shape=(len(model.y), len(design.variables) if design else model.x.shape[1]),
        training_data=model.x if control.return_data else None,
        pred=scores.pred(best),
        pre_process=learnt,
        columns=model.x.columns or (),
        design=design,
        ordered=bool(model.levels and model.y.ordered),
    )


def _candidates(
    learner: Learner, given: Any, length: int | None, control: TrainControl, stream: RandomStream
) -> Grid:
    model, is_single = learner.method, control.method == "none"
    if isinstance(model, EstimatorMethod) and given is not None:
        grid = model.checked_grid(grids.grid_columns(given))
    elif given is not None:
        grid = grids.given_grid(grids.grid_columns(given), model)
    elif isinstance(model, EstimatorMethod) and (length or control.search == "random"):
        raise UnsupportedError("tune_length and search cannot tune a classifier; give a tune_grid.")
    else:
        length = count("tune_length", (1 if is_single else 3) if length is None else length)
        # R looks for a single parameter's values in the data as they were given.
        if learner.recipe and len(model.parameters) > 1:
            model = model.on(learner.recipe.fit(model.x).predict(model.x), model.y)
        grid = (model.grid if control.search == "grid" else model.random_grid)(length, stream)
    grid = grids.distinct(grid)
    if is_single and size_of(grid) > 1:
        raise InputError("With method='none' there must be one candidate; shorten the grid.")
    alone = {len(scored) == 1 for scored in model.fits(grid)}
    if control.method == "LOOCV" and control.class_probs and len(alone) > 1:
        raise InputError(
            "With LOOCV and class_probs, R fails on a tune_grid in which one alpha has a single "
            "lambda and another has several; give each alpha two or more."
        )
    return grid
