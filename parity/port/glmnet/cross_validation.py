"""R's ``cv.glmnet``."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from parity.port.base.extended import extended_sum
from parity.port.base.matrix import as_matrix, column_names
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.glmnet.coefficients import Coefficients
from parity.port.glmnet.fit import fitted
from parity.port.glmnet.measures import NAMES, areas_under_curve, row_scores, weighted_means
from parity.port.glmnet.model import GlmnetFit
from parity.port.glmnet.options import Arguments, Data, checked_data, checked_options, numbers
from parity.port.glmnet.path import fit_path

_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False, repr=False)
class CvGlmnetFit:
    """What `cv_glmnet` returns: the mean score `cvm` at each lambda, and its standard error.

    `index` has the positions of `lambda_min` and `lambda_1se`. With ``keep=True``, `foldid` has
    each row's fold, counted from 0, and `fit_preval` its linear predictors when it was held out.
    """

    lambda_: np.ndarray
    cvm: np.ndarray
    cvsd: np.ndarray
    cvup: np.ndarray
    cvlo: np.ndarray
    nzero: pd.Series
    name: str
    glmnet_fit: GlmnetFit
    fit_preval: np.ndarray | None
    foldid: np.ndarray | None
    lambda_min: float
    lambda_1se: float
    index: pd.Series

    def predict(self, newx: Any = None, s: Any = "lambda.1se", type: str = "link") -> Any:
        """`GlmnetFit.predict`, where `s` may also be "lambda.1se" or "lambda.min"."""
        chosen = {"lambda.1se": self.lambda_1se, "lambda.min": self.lambda_min}
        if s is None or (isinstance(s, str) and s not in chosen):
            raise InputError(f"s must be 'lambda.1se', 'lambda.min' or numbers, not {s!r}.")
        return self.glmnet_fit.predict(newx, {s: chosen[s]} if isinstance(s, str) else s, type)

    def coef(self, s: Any = "lambda.1se") -> Any:
        """`GlmnetFit.coef`, where `s` may also be "lambda.1se" or "lambda.min"."""
        return self.predict(s=s, type="coefficients")

    def __repr__(self) -> str:
        at = self.index.to_numpy()
        columns = {"Lambda": self.lambda_[at], "Index": at, "Measure": self.cvm[at]}
        columns |= {"SE": self.cvsd[at], "Nonzero": self.nzero.to_numpy()[at]}
        table = pd.DataFrame(columns, self.index.index).to_string(float_format="{:.4g}".format)
        return f"Measure: {self.name}\n\n{table}"


@checks_flags
def cv_glmnet(
    x: Any,
    y: Any,
    weights: Any = None,
    *,
    lambda_: Any = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: Any = None,
    grouped: bool = True,
    keep: bool = False,
    parallel: bool = False,
    control: Mapping[str, float] | None = None,
    family: str = "gaussian",
    alpha: float = Arguments.alpha,
    nlambda: int = Arguments.nlambda,
    lambda_min_ratio: float | None = None,
    standardize: bool = Arguments.standardize,
    intercept: bool = Arguments.intercept,
    thresh: float | None = None,
    penalty_factor: Any = None,
    maxit: int | None = None,
    n_jobs: int = -1,
    random_state: RandomState = None,
) -> CvGlmnetFit:
    """Choose the lambda of a `glmnet` by cross-validation, on R's folds.

    `type_measure` is "deviance", "class", "auc", "mse" or "mae". `foldid` numbers the folds from
    0 or from 1. The fits run on `n_jobs` threads, by default one for each core, whatever
    `parallel` is: neither changes the result.
    """
    options = checked_options(
        *(family, alpha, nlambda, lambda_min_ratio, lambda_, standardize, intercept),
        *(thresh, penalty_factor, maxit, control),
    )
    if options.lambdas is not None and len(options.lambdas) < 2:
        raise InputError("lambda_ must have at least two values to choose from.")
    matrix = as_matrix(x)
    data = checked_data(matrix, y, weights)
    folds = _drawn(len(data.codes), nfolds, random_state) if foldid is None else _given(foldid)
    if len(folds) != len(data.codes):
        raise InputError(f"foldid must have a fold for each of the {len(data.codes)} rows of x.")
    held_out = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    measure, grouped = _settled(type_measure, grouped, family, len(folds) / len(held_out))

    def without(fold: int) -> Coefficients:
        return fit_path(data.take(np.flatnonzero(folds != fold)), options).coefficients

    with Parallel(n_jobs, require="sharedmem") as run:
        whole = delayed(fitted)(data, options, column_names(matrix))
        fit, *paths = run([whole, *map(delayed(without), range(len(held_out)))])
        if len(fit.lambda_) < 2 and family == "multinomial":
            raise InputError("There must be at least two lambdas to choose from.")
        scored = run(
            delayed(_scored)(path.at(fit.lambda_), data.take(rows), measure, keep)
            for path, rows in zip(paths, held_out, strict=True)
        )
    in_order = np.argsort(np.concatenate(held_out))
    scores, links = (np.concatenate(parts)[in_order] for parts in zip(*scored, strict=True))
    cvm, cvsd = _curve(scores, data, held_out if grouped else None, measure)
    links = links[:, 0] if family == "binomial" else links
    return _chosen(fit, cvm, cvsd, measure, *((links, folds) if keep else (None, None)))


def _drawn(rows: int, nfolds: Any, random_state: RandomState) -> np.ndarray:
    if len(count := numbers("nfolds", nfolds)) != 1 or not 3 <= count[0] < 2**31 or rows < 3:
        raise InputError("nfolds must be a number of at least 3; 10 is usual.")
    if count[0] % 1:
        raise UnsupportedError(f"nfolds must be a whole number, not {nfolds!r}.")
    return get_stream(random_state).positions(rows) % int(count[0])


def _given(foldid: Any) -> np.ndarray:
    labels, folds = np.unique(numbers("foldid", foldid), return_inverse=True)
    if len(labels) < 3 or labels[0] not in (0, 1) or np.any(np.diff(labels) != 1):
        raise InputError("foldid must number at least 3 folds from 0 or 1, leaving none out.")
    return folds


def _settled(measure: str, grouped: bool, family: str, fold_size: float) -> tuple[str, bool]:
    """The measure and grouping that R really uses."""
    if measure not in ("default", *NAMES):
        raise InputError(f"type_measure must be one of {', '.join(NAMES)}, not {measure!r}.")
    if measure == "auc" and (family != "binomial" or fold_size < 10):
        message = "As in R, deviance is used: auc needs a binomial model and 10 rows a fold."
        warnings.warn(message, stacklevel=4)
        measure = "deviance"
    if grouped and fold_size < 3:
        warnings.warn("As in R, grouped=False is used below 3 rows a fold.", stacklevel=4)
    grouped = measure == "auc" or (grouped and fold_size >= 3)
    return "deviance" if measure == "default" else measure, grouped


def _scored(
    path: Coefficients, test: Data, measure: str, keep: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The scores of held-out rows and, for those who `keep` them, their linear predictors."""
    size = max(1, _CELLS_AT_ONCE // path.table.shape[1])
    scores, links = [], []
    for start in range(0, len(test.codes), size):
        link = path.link(test.x[start : start + size])
        scores.append(row_scores(measure, link, test.codes[start : start + size]))
        links.append(link if keep else np.empty((*link.shape[:2], 0)))
    return np.concatenate(scores), np.concatenate(links)


def _curve(
    scores: np.ndarray, data: Data, folds: list[np.ndarray] | None, measure: str
) -> tuple[np.ndarray, np.ndarray]:
    """The mean score at each lambda and its standard error, over the `folds` or else the rows."""
    weights = data.weights
    if folds is not None:
        by_fold = [
            areas_under_curve(scores[rows], data.codes[rows], weights[rows])
            if measure == "auc"
            else weighted_means(scores[rows], weights[rows])
            for rows in folds
        ]
        scores, weights = np.array(by_fold), np.array([extended_sum(weights[f]) for f in folds])
    mean = weighted_means(scores, weights)
    return mean, np.sqrt(weighted_means(np.square(scores - mean), weights) / (len(scores) - 1))


def _chosen(
    fit: GlmnetFit,
    cvm: np.ndarray,
    cvsd: np.ndarray,
    measure: str,
    links: np.ndarray | None,
    folds: np.ndarray | None,
) -> CvGlmnetFit:
    if np.isnan(cvsd).any():
        raise UnsupportedError(f"No fold has a {measure} at some lambda; use fewer folds.")
    loss = -cvm if measure == "auc" else cvm
    best = int(loss.argmin())
    simplest = int(np.argmax(loss <= loss[best] + cvsd[best]))
    lambdas = fit.lambda_
    nzero = fit.df if fit.dfmat is None else np.ceil(np.median(fit.dfmat, axis=0)).astype(np.int64)
    return CvGlmnetFit(
        *(lambdas, cvm, cvsd, cvm + cvsd, cvm - cvsd),
        nzero=pd.Series(nzero, fit.steps),
        name=NAMES[measure].format(fit.family.capitalize()),
        glmnet_fit=fit,
        fit_preval=links,
        foldid=folds,
        lambda_min=float(lambdas[best]),
        lambda_1se=float(lambdas[simplest]),
        index=pd.Series(
            [np.argmax(lambdas == lambdas[i]) for i in (best, simplest)], ["min", "1se"]
        ),
    )
