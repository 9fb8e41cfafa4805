"""R's ``randomForest``."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import NA_REAL, extended_mean, extended_var
from parity.port.base.matrix import NamedMatrix, as_predictors
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.random_forest.averaging import Averages
from parity.port.random_forest.batches import Grown, Poll, TestSet
from parity.port.random_forest.fit import Predictions, RandomForestFit, shares_of
from parity.port.random_forest.options import (
    Outcome,
    Settings,
    mtry_of,
    outcome_of,
    resolve_options,
    ytest_of,
)
from parity.port.random_forest.predictors import as_xtest, ncat_of
from parity.port.random_forest.table import table_of
from parity.port.random_forest.training import training_on


@checks_flags
def random_forest(
    x: Any,
    y: Any = None,
    xtest: Any = None,
    ytest: Any = None,
    ntree: int = Settings.ntree,
    mtry: float | None = None,
    *,
    weights: None = None,
    replace: bool = Settings.replace,
    classwt: Any = None,
    cutoff: Any = None,
    strata: Any = None,
    sampsize: Any = None,
    nodesize: float | None = None,
    maxnodes: int | None = None,
    importance: bool = Settings.importance,
    local_imp: bool = False,
    n_perm: int = 1,
    proximity: bool = False,
    oob_prox: bool = False,
    norm_votes: bool = True,
    do_trace: bool = False,
    keep_forest: bool | None = None,
    corr_bias: bool = False,
    keep_inbag: bool = False,
    random_state: RandomState = None,
) -> RandomForestFit:
    """Grow R's forest, tree for tree: of classes if `y` is a Categorical or text, else of numbers.

    A table's Categorical columns are factors. `classwt`, `cutoff` and a stratified `sampsize` have
    a number for each class or stratum: in the order of the levels, or by name in a dict or Series.
    `nodesize` is 1 by default, and 5 in a regression.

    As in R, ``importance=True`` takes draws of its own, and so do the votes on `xtest`: either
    changes every tree but the first. With `xtest`, the trees are kept only if `keep_forest` is set.
    """
    if weights is not None:
        raise UnsupportedError("weights is not supported.")
    switches = {
        "local_imp": local_imp,
        "proximity": proximity,
        "oob_prox": oob_prox,
        "do_trace": do_trace,
        "corr_bias": corr_bias,
        "keep_inbag": keep_inbag,
    }
    for name, switch in switches.items():
        require_choice(name, switch, (False,))
    require_choice("n_perm", n_perm, (1,))
    matrix = as_predictors(x)
    y = outcome_of(y, matrix.shape[0])
    settings = ntree, replace, classwt, cutoff, strata, sampsize, nodesize, maxnodes, importance
    options = resolve_options(y, Settings(*settings))
    mtry = mtry_of(mtry, matrix.shape[1], isinstance(y, np.ndarray))
    new, test = _test_set(xtest, ytest, matrix, y)
    grown = training_on(matrix, y, options).grow(mtry, get_stream(random_state).state(), test=test)

    classes = list(y.categories) if isinstance(y, pd.Categorical) else []
    own = _predictions(grown.out_of_bag, y, matrix.rows, getattr(y, "codes", y), "OOB", norm_votes)
    tested = None
    if new and test and grown.test:
        truth = None if ytest is None else test.truth
        tested = _predictions(grown.test, y, new.rows, truth, "Test", norm_votes)
    names = matrix.columns or [str(i + 1) for i in range(matrix.shape[1])]
    means, errors = _importance(grown, pd.Index(names), classes)
    return RandomForestFit(
        **vars(own),
        type="classification" if classes else "regression",
        oob_times=_oob_times(grown.out_of_bag),
        classes=classes,
        importance=means,
        importance_sd=errors,
        ntree=options.ntree,
        mtry=mtry,
        forest=grown.forest if (test is None if keep_forest is None else keep_forest) else None,
        y=y if classes else y - extended_mean(y) + extended_mean(y),  # R rounds it on the way
        test=tested,
        factors=matrix.factors,
    )


def _test_set(
    xtest: Any, ytest: Any, x: NamedMatrix, y: Outcome
) -> tuple[NamedMatrix | None, TestSet | None]:
    if xtest is None:
        if ytest is not None:
            raise UnsupportedError("ytest is not supported without xtest; R ignores it.")
        return None, None
    new = as_xtest(xtest, x)
    return new, TestSet(table_of(new.values, ncat_of(x), "xtest"), ytest_of(ytest, y, new.shape[0]))


def _predictions(
    poll: Poll,
    y: Outcome,
    rows: Sequence[str] | None,
    truth: np.ndarray | None,
    title: str,
    norm_votes: bool,
) -> Predictions:
    if isinstance(poll.tally, Averages):
        return _numbers(poll.tally, None if truth is None else poll.errors, y)
    classes, choice = list(y.categories), poll.tally.choice
    votes = pd.DataFrame(poll.tally.votes.astype(np.int64), rows, classes)
    return Predictions(
        predicted=pd.Categorical.from_codes(choice, classes),
        votes=shares_of(votes) if norm_votes else votes,
        err_rate=None if truth is None else _error_rates(poll.errors, [title, *classes]),
        confusion=None if truth is None else _confusion(truth, choice, classes),
    )


def _oob_times(poll: Poll) -> np.ndarray:
    """randomForest adds up the votes, so one that fell on the wrong row counts there."""
    if isinstance(poll.tally, Averages):
        return poll.tally.voters.astype(np.int64)
    return poll.tally.votes.sum(axis=1, dtype=np.int64)


def _numbers(averages: Averages, mse: np.ndarray | None, y: np.ndarray) -> Predictions:
    predicted = np.where(averages.voters, averages.means + extended_mean(y), NA_REAL)
    if mse is None:
        return Predictions(predicted=predicted)
    # randomForest shrinks the variance of ytest too by the number of training rows.
    variance = extended_var(averages.truth) * (len(y) - 1) / len(y)
    with np.errstate(invalid="ignore", divide="ignore"):
        return Predictions(predicted=predicted, mse=mse, rsq=1 - mse / variance)


def _error_rates(errors: np.ndarray, columns: list[str]) -> pd.DataFrame:
    counts = np.concatenate([errors.sum(axis=2, keepdims=True), errors], axis=2)
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(counts[:, 0] / counts[:, 1], columns=columns)


def _confusion(truth: np.ndarray, choice: np.ndarray, classes: list[str]) -> pd.DataFrame:
    counts = np.zeros((len(classes), len(classes)))
    np.add.at(counts, (truth[choice >= 0], choice[choice >= 0]), 1)
    with np.errstate(invalid="ignore"):
        errors = 1 - counts.diagonal() / counts.sum(axis=1)
    return pd.DataFrame(np.column_stack([counts, errors]), classes, [*classes, "class.error"])


def _importance(grown: Grown, names: pd.Index, classes: list[str]) -> tuple[pd.DataFrame, Any]:
    """The table of measures, and the errors of those that come from shuffling."""
    ntree, title = len(grown.forest.starts) - 1, "MeanDecreaseGini" if classes else "IncNodePurity"
    if not grown.losses.size:
        return pd.DataFrame({title: grown.purity / ntree}, names), None
    means, squares = grown.losses / ntree
    with np.errstate(invalid="ignore"):  # as in R, equal losses can round to a negative variance
        errors = np.sqrt((squares - means * means) / ntree)
    columns = [*classes, "MeanDecreaseAccuracy"] if classes else ["%IncMSE"]
    table = pd.DataFrame(np.column_stack([means, grown.purity / ntree]), names, [*columns, title])
    return table, pd.DataFrame(errors, names, columns) if classes else pd.Series(
        errors[:, 0], names
    )
