"""Fit a model at each of a falling sequence of lambdas, starting each from the last."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from parity.port.base import libm
from parity.port.base.extended import column_mean
from parity.port.errors import InputError
from parity.port.glmnet.arithmetic import lane_sum
from parity.port.glmnet.binomial import Binomial
from parity.port.glmnet.coefficients import Coefficients
from parity.port.glmnet.columns import standardised
from parity.port.glmnet.descent import ACTIVE, EXHAUSTED, HUGE, PASSES, SATURATED, Goal, Search
from parity.port.glmnet.family import Family
from parity.port.glmnet.multinomial import Multinomial
from parity.port.glmnet.options import Data, Options

_LEAST_RATIO = 1e-6  # glmnet.control's eps
_LEAST_ALPHA = 1e-3  # a ridge starts where this much lasso would

_DIVERGED = -0.01  # a share of the deviance that rounding cannot account for
_BREAKDOWN = (
    "As in R, the fit diverged where dev_ratio is negative or NaN. Those models are meaningless; "
    "stop the path at a larger lambda."
)


@dataclass(frozen=True, eq=False)
class Path:
    coefficients: Coefficients
    dev_ratio: np.ndarray
    nulldev: float
    npasses: int
    jerr: int


def fit_path(data: Data, options: Options, screened: bool = True) -> Path:
    """Without `screened`, every gradient is computed in full; the result is the same."""
    family, weight = _null_model(data, options)
    lambdas: list[float] = []
    steps, explained, jerr = [], [], 0
    rate = _rate(data, options)
    for step in range(options.nlambda):
        goal, lambda_ = _goal(family, options, step, lambdas[-1] if step else 0.0, rate, screened)
        outcome, loss = family.solve(goal)
        if outcome == EXHAUSTED:
            jerr = _out_of_passes(step, options)
            break
        lambdas.append(lambda_)
        steps.append(_unscaled(family, options))
        explained.append((family.null_loss - loss) / family.null_loss)
        if _is_enough(explained, outcome == SATURATED, options):
            break
    if options.lambdas is None and len(lambdas) > 2:
        second, third = libm.log(lambdas[1:3]).tolist()
        lambdas[0] = float(libm.exp(2 * second - third))
    if not all(share > _DIVERGED for share in explained):
        warnings.warn(_BREAKDOWN, stacklevel=5)
    if not lambdas:  # R's empty model
        family.coefficients[:] = 0
        steps, lambdas, explained = [_unscaled(family, options)], [math.inf], [0.0]
    return Path(
        _gathered(steps, lambdas, family, spare=jerr == -1 and options.nlambda > 1),
        np.array(explained),
        2 * weight * family.null_loss,
        int(family.search.counts[PASSES]),
        jerr,
    )


def _null_model(data: Data, options: Options) -> tuple[Family, float]:
    """The model with no predictors, and the rows' total weight."""
    sizes = np.bincount(data.codes, minlength=len(data.classes))
    if len(sizes) < 2:
        raise InputError("y must have at least two classes.")
    if sizes.min() < 2:
        raise InputError(
            f"Class {data.classes[sizes.argmin()]!r} has fewer than two rows to fit; "
            "add rows, or drop the class."
        )
    if options.family == "binomial" and len(sizes) > 2:
        raise InputError("y has more than two classes; use family='multinomial'.")
    if not data.weights.all():
        data = data.take(np.flatnonzero(data.weights))
        if len(np.unique(data.codes)) < len(sizes):
            raise InputError("A class of y has no weight; give it some, or drop the class.")
    total = lane_sum(data.weights)
    weights = data.weights / total
    x = standardised(data.x.tocsc(), data.dense, weights, options.intercept, options.standardize)
    kind = Binomial if options.family == "binomial" else Multinomial
    return kind(x, _search(x.varies, options), data.codes, weights, options.intercept), total


def _search(varies: np.ndarray, options: Options) -> Search:
    count = len(varies)
    given = np.ones(count) if options.penalty_factor is None else options.penalty_factor
    if len(given) != count:
        raise InputError(f"penalty_factor must have a number for each of the {count} columns.")
    usable = varies & (given < np.inf)
    factor = np.where(given < np.inf, given.clip(0), 1.0)
    if not factor.any():
        raise InputError("At least one penalty_factor must be above 0.")
    if not usable.any():
        raise InputError("Every column of x is constant or left out, so there is nothing to fit.")
    return Search(
        factor * (count / lane_sum(factor)),
        is_waiting=usable,
        gradient=np.zeros(count),
        is_strong=np.zeros(count, bool),
        strong=np.zeros(count, np.uint32),
        is_active=np.zeros(count, bool),
        active=np.zeros(count, np.uint32),
        counts=np.zeros(3, np.int64),
    )


def _rate(data: Data, options: Options) -> float:
    """The ratio of each lambda to the one before, when glmnet chooses them."""
    rows, columns = data.x.shape
    ratio = options.lambda_min_ratio
    if ratio is None or options.lambdas is not None:
        ratio = 0.01 if rows < columns else 1e-4
    return math.pow(max(ratio, _LEAST_RATIO), 1 / max(options.nlambda - 1, 1))


def _goal(
    family: Family, options: Options, step: int, last: float, rate: float, screened: bool
) -> tuple[Goal, float]:
    alpha, search = options.alpha, family.search
    if options.lambdas is not None:
        lambda_, following = options.lambdas[step], options.lambdas[step : step + 2][-1]
    elif step == 0:
        lambda_, following = HUGE, 0.0  # nothing that is penalised enters
    else:
        if step == 1:
            penalised = search.factor > 0
            steepest = (search.gradient[penalised] / search.factor[penalised]).max()
            last = steepest / max(alpha, _LEAST_ALPHA)
        lambda_ = last * rate
        following = lambda_ * rate
    goal = Goal(
        alpha,
        lasso=float(lambda_ * alpha),
        ridge=float(lambda_ * (1 - alpha)),
        cut=float(alpha * (2 * lambda_ - last)),
        floor=float(alpha * (2 * following - lambda_)) if screened else 0.0,
        tolerance=float(options.control["thresh"] * family.null_loss),
        max_passes=int(options.control["maxit"]),
        intercept=options.intercept,
        screened=screened,
    )
    return goal, float(lambda_)


def _is_enough(explained: list[float], saturated: bool, options: Options) -> bool:
    """Whether to stop early: nearly all the deviance is explained, or the last step won little."""
    control = options.control
    if options.lambdas is not None or len(explained) < int(control["mnlam"]):
        return False
    gain = explained[-1] - (explained[-2] if len(explained) > 1 else 0)
    return saturated or explained[-1] > control["devmax"] or gain < control["fdev"]


def _out_of_passes(step: int, options: Options) -> int:
    """R's error code."""
    problem = f"glmnet did not converge at lambda number {step + 1} within maxit passes"
    if step == 0 and options.family == "multinomial":
        raise InputError(f"{problem}; raise maxit, or start from a larger lambda.")
    warnings.warn(f"As in R, the path ends early: {problem}.", stacklevel=5)
    return -(step + 1)


def _unscaled(family: Family, options: Options) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The class, term and value of each nonzero coefficient, in the units of x."""
    active = family.search.active[: family.search.counts[ACTIVE]]
    slopes = family.coefficients[:, active] / family.x.scale[active]
    terms = np.hstack([family.coefficients[:, -1:], -slopes * family.x.centre[active]])
    intercepts = terms.cumsum(axis=1)[:, -1] if options.intercept else np.zeros(len(terms))
    if options.family == "multinomial":
        intercepts = intercepts - column_mean(intercepts)
    table = np.column_stack([intercepts, slopes])
    classes, places = table.nonzero()
    return classes, np.append(0, active + 1)[places], table[classes, places]


def _gathered(
    steps: list[tuple[np.ndarray, np.ndarray, np.ndarray]],
    lambdas: list[float],
    family: Family,
    spare: bool,
) -> Coefficients:
    classes, terms, values = map(np.concatenate, zip(*steps, strict=True))
    step_of = np.repeat(np.arange(len(steps)), [len(step[0]) for step in steps])
    count, width = family.coefficients.shape
    places = terms, classes * len(steps) + step_of
    table = sparse.csc_array((values, places), shape=(width, count * len(steps)))
    return Coefficients(table, np.array(lambdas), spare)
