"""R's ``randomForest``."""

from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.matrix import as_matrix
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.random_forest.fit import RandomForestFit, shares_of
from parity.port.random_forest.options import classes_of, mtry_of, resolve_options
from parity.port.random_forest.training import Grown, Training


@checks_flags
def random_forest(
    x: Any,
    y: Any = None,
    xtest: None = None,
    ytest: None = None,
    ntree: int = 500,
    mtry: float | None = None,
    *,
    weights: None = None,
    replace: bool = True,
    classwt: Any = None,
    cutoff: Any = None,
    strata: Any = None,
    sampsize: Any = None,
    nodesize: float = 1,
    maxnodes: int | None = None,
    importance: bool = False,
    local_imp: bool = False,
    n_perm: int = 1,
    proximity: bool = False,
    oob_prox: bool = False,
    norm_votes: bool = True,
    do_trace: bool = False,
    keep_forest: bool = True,
    corr_bias: bool = False,
    keep_inbag: bool = False,
    random_state: RandomState = None,
) -> RandomForestFit:
    """Grow R's classification forest, tree for tree.

    `y` is a Categorical or text. `classwt`, `cutoff` and a stratified `sampsize` have a number for
    each class or stratum: in the order of the levels, or by name in a dict or Series.
    ``importance=True`` takes draws of its own, so as in R it changes every tree but the first.
    """
    for name, value in {"xtest": xtest, "ytest": ytest, "weights": weights}.items():
        if value is not None:
            raise UnsupportedError(f"{name} is not supported.")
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
    matrix = as_matrix(x)
    y = classes_of(y, matrix.shape[0])
    options = resolve_options(
        y,
        ntree=ntree,
        replace=replace,
        classwt=classwt,
        cutoff=cutoff,
        strata=strata,
        sampsize=sampsize,
        nodesize=nodesize,
        maxnodes=maxnodes,
        importance=importance,
    )
    mtry = mtry_of(mtry, matrix.shape[1])
    grown = Training(matrix.values, y, options).grow(mtry, get_stream(random_state).state())
    classes = list(y.categories)
    names = (
        [str(i + 1) for i in range(matrix.shape[1])] if matrix.columns is None else matrix.columns
    )
    votes = pd.DataFrame(grown.ballot.votes.astype(np.int64), matrix.rows, classes)
    means, errors = _importance(grown, pd.Index(names), classes)
    return RandomForestFit(
        type="classification",
        predicted=pd.Categorical.from_codes(grown.ballot.choice, classes),
        err_rate=_error_rates(grown.errors, classes),
        confusion=_confusion(y.codes, grown.ballot.choice, classes),
        votes=shares_of(votes) if norm_votes else votes,
        oob_times=grown.ballot.voters.astype(np.int64),
        classes=classes,
        importance=means,
        importance_sd=errors,
        ntree=options.ntree,
        mtry=mtry,
        forest=grown.forest if keep_forest else None,
        y=y,
    )


def _error_rates(errors: np.ndarray, classes: list[str]) -> pd.DataFrame:
    counts = np.concatenate([errors.sum(axis=2, keepdims=True), errors], axis=2)
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(counts[:, 0] / counts[:, 1], columns=["OOB", *classes])


def _confusion(truth: np.ndarray, choice: np.ndarray, classes: list[str]) -> pd.DataFrame:
    counts = np.zeros((len(classes), len(classes)))
    np.add.at(counts, (truth[choice >= 0], choice[choice >= 0]), 1)
    with np.errstate(invalid="ignore"):
        errors = 1 - counts.diagonal() / counts.sum(axis=1)
    return pd.DataFrame(np.column_stack([counts, errors]), classes, [*classes, "class.error"])


def _importance(
    grown: Grown, names: pd.Index, classes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    ntree = len(grown.errors)
    gini = pd.DataFrame({"MeanDecreaseGini": grown.gini / ntree}, names)
    if not grown.losses.size:
        return gini, None
    means, squares = grown.losses / ntree
    with np.errstate(invalid="ignore"):  # as in R, equal losses can round to a negative variance
        errors = np.sqrt((squares - means * means) / ntree)
    columns = [*classes, "MeanDecreaseAccuracy"]
    table = pd.DataFrame(np.column_stack([means, gini]), names, [*columns, *gini.columns])
    return table, pd.DataFrame(errors, names, columns)
