"""e1071's ``svm``, for classification."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base import as_factor, get_stream
from parity.port.base.factor import as_vector
from parity.port.base.formatting import as_text
from parity.port.base.random import RandomState, RandomStream
from parity.port.e1071.kernel import LINEAR, Points
from parity.port.e1071.model import SvmFit
from parity.port.e1071.probability import sigmoid_of
from parity.port.e1071.scaling import columns_to_scale, scaling_of
from parity.port.e1071.solver import Problem, Settings, Solution, suits_one_call
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.stats.design import Design, complete_rows, model_frame, require_finite
from parity.port.threads import thread_count, threaded_map

_FIRST_GAP = 2  # how far libsvm starts from the conditions for an optimum


@checks_flags
def svm(
    x: Any,
    y: Any,
    scale: Any = True,
    type: str | None = None,
    kernel: str = "radial",
    *,
    gamma: float | None = None,
    cost: float = 1,
    class_weights: Mapping[str, float] | pd.Series | str | None = None,
    tolerance: float = 0.001,
    shrinking: bool = True,
    probability: bool = False,
    fitted: bool = True,
    random_state: RandomState = None,
    n_jobs: int = -1,
) -> SvmFit:
    """Fit a C-classification machine, with a "linear" or "radial" kernel, to each pair of classes.

    As in R, an array or a table is standardised where `scale` says, but a dfm or a sparse matrix
    never is. A table's factors become columns as in R's formula interface. Rows with a missing
    value are left out. Only `probability` takes random numbers.
    """
    kernel = _completed("kernel", kernel, ("linear", "radial"))
    cost, tolerance = _positive("cost", cost), _positive("tolerance", tolerance)
    if tolerance > _FIRST_GAP:
        raise InputError("With a tolerance above 2 the model would be empty; lower it.")
    frame, classes = model_frame(x), _classes(y, type)
    (frame, kept), given = complete_rows(frame, classes.isna()), len(classes)
    is_shorter = len(kept) < given and isinstance(x, pd.DataFrame)  # text may then lose a level
    design = Design.of(model_frame(x.iloc[kept]) if is_shorter else frame, intercept=False)
    matrix, classes = design.matrix(frame, "x"), classes[kept]
    if len(kept) < given and not isinstance(as_vector(y, "y").dtype, pd.CategoricalDtype):
        classes = classes.remove_unused_categories()  # R makes the factor of the rows that are left
    require_finite(matrix, "x")
    numbers, labels = pd.factorize(classes.codes.astype(np.int64))
    if len(labels) < 2:
        raise InputError("y must hold at least two classes, in rows without a missing value.")
    gamma = 1 / matrix.shape[1] if gamma is None else _positive("gamma", gamma, or_zero=True)
    is_sparse = sparse.issparse(matrix.values) and not isinstance(x, pd.DataFrame)
    x_scale = scaling_of(matrix.values, columns_to_scale(scale, design) & (not is_sparse), design)
    values, threads = x_scale(matrix.values), thread_count(n_jobs)

    points, costs = Points(values), cost * _weights(class_weights, classes)[labels]
    kind = LINEAR if kernel == "linear" else gamma
    settings = Settings(points, kind, tolerance, bool(shrinking), threads)
    stream = get_stream(random_state) if probability else None
    (index, coefs, rho), sigmoids = _solved(settings, numbers, costs, stream)
    fit = SvmFit(
        kernel=kernel,
        cost=cost,
        gamma=gamma,
        design=design,
        x_scale=x_scale,
        levels=list(classes.categories),
        labels=labels,
        n_sv=np.bincount(numbers[index], minlength=len(labels)),
        sv=points.matrix[index].tocsc() if sparse.issparse(values) else values[index],
        index=index,
        coefs=coefs,
        rho=rho,
        omitted=np.delete(np.arange(given), kept),
        prob_a=sigmoids[:, 0] if probability else None,
        prob_b=sigmoids[:, 1] if probability else None,
    )
    if not fitted:
        return fit
    own = fit.classify(points, matrix.rows, True, False, threads)
    return replace(fit, fitted=pd.Categorical(own), decision_values=own.decision_values)


def _solved(
    settings: Settings, numbers: np.ndarray, costs: np.ndarray, stream: RandomStream | None
) -> tuple[Solution, np.ndarray]:
    """The solution and, given a stream, each pair's sigmoid. All draws come before the work."""
    members = [np.flatnonzero(numbers == number) for number in range(len(costs))]
    if stream is None and suits_one_call(members):
        return Problem(settings, members, costs).solve(), np.empty((0, 2))
    jobs = [
        (i, j, stream.uniforms(len(members[i]) + len(members[j])) if stream else None)
        for i, j in combinations(range(len(costs)), 2)
    ]
    own = settings if len(jobs) == 1 else replace(settings, threads=1)

    def solve(job: tuple[int, int, np.ndarray | None]) -> tuple[Solution, tuple[float, ...]]:
        i, j, uniforms = job
        pair = Problem(own, [members[i], members[j]], costs[[i, j]])
        return pair.solve(), () if uniforms is None else sigmoid_of(pair, uniforms)

    solutions, sigmoids = zip(*threaded_map(solve, jobs, settings.threads), strict=True)
    return _gathered(solutions, numbers), np.array(sigmoids)


def _gathered(pairs: Sequence[Solution], numbers: np.ndarray) -> Solution:
    """The solution of all the classes, from those of the pairs."""
    count = numbers.max() + 1
    # libsvm negates the weights of a pair's second class, even those that are 0.
    coefs = np.where(np.arange(count - 1) < numbers[:, None], -0.0, 0.0)
    for (i, j), pair in zip(combinations(range(count), 2), pairs, strict=True):
        coefs[pair.rows, np.where(numbers[pair.rows] == i, j - 1, i)] = pair.coefs[:, 0]
    order = np.argsort(numbers, kind="stable")
    index = order[coefs[order].any(axis=1)]
    return Solution(index, coefs[index], np.concatenate([pair.rho for pair in pairs]))


def _completed(name: str, value: Any, choices: tuple[str, ...]) -> str:
    """R takes the start of a choice for the whole."""
    starts = isinstance(value, str) and value
    value = next((choice for choice in choices if starts and choice.startswith(value)), value)
    require_choice(name, value, choices)
    return value


def _positive(name: str, value: Any, or_zero: bool = False) -> float:
    if isinstance(value, Real) and (0 < float(value) < math.inf or (or_zero and value == 0)):
        return float(value)
    raise InputError(f"{name} must be one number above 0, not {value!r}.")


def _classes(y: Any, type: str | None) -> pd.Categorical:
    if type is not None:
        _completed("type", type, ("C-classification",))
    values = as_vector(y, "y")
    if pd.api.types.infer_dtype(values) not in ("categorical", "string"):
        if type is None:
            raise UnsupportedError(
                "Where y is not a factor, R fits type='eps-regression', which is not supported. "
                "To classify, make y a factor or pass type='C-classification'."
            )
        if (values.dropna().astype(float) % 1 != 0).any():
            raise InputError("To classify, y must be a factor or whole numbers.")
    return as_factor(values)


def _weights(given: Any, classes: pd.Categorical) -> np.ndarray:
    """The weight of each level."""
    levels = classes.categories
    if isinstance(given, str) and given == "inverse":
        sizes = np.bincount(classes.codes, minlength=len(levels))
        if not sizes.all():
            raise InputError("class_weights='inverse' needs rows of every level of y.")
        return 1 / sizes
    if given is not None and not isinstance(given, Mapping | pd.Series):
        raise InputError("class_weights must be a dict from levels to weights, or 'inverse'.")
    weights = np.ones(len(levels))
    for level, weight in () if given is None else given.items():
        if as_text(level) not in levels:
            raise InputError(f"class_weights names {level!r}, which is not a level of y.")
        weights[levels.get_loc(as_text(level))] *= _positive("Each of class_weights", weight)
    return weights
