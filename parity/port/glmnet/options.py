"""The arguments of `glmnet`, checked."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.base.factor import as_factor
from parity.port.base.matrix import NamedMatrix
from parity.port.errors import InputError, UnsupportedError, require_choice

_CONTROL = {"thresh": 1e-7, "maxit": 100_000, "fdev": 1e-5, "devmax": 0.999, "mnlam": 5}
_MOST_LAMBDAS = 100_000


@dataclass(frozen=True, eq=False)
class Data:
    """The rows to fit. `dense` says which of R's two ways of computing to follow."""

    x: sparse.csr_array
    dense: bool
    codes: np.ndarray
    classes: tuple[str, ...]
    weights: np.ndarray

    def take(self, rows: np.ndarray) -> "Data":
        return replace(self, x=self.x[rows], codes=self.codes[rows], weights=self.weights[rows])


@dataclass(frozen=True, eq=False)
class Arguments:
    """What a user says about a path, with R's defaults."""

    alpha: float = 1
    nlambda: int = 100
    lambda_min_ratio: float | None = None
    lambda_: Any = None
    standardize: bool = True
    intercept: bool = True
    thresh: float | None = None
    penalty_factor: Any = None
    maxit: int | None = None
    control: Mapping[str, float] | None = None


@dataclass(frozen=True, eq=False)
class Options:
    family: str
    alpha: float
    nlambda: int
    lambda_min_ratio: float | None
    lambdas: np.ndarray | None  # in descending order
    standardize: bool
    intercept: bool
    penalty_factor: np.ndarray | None
    control: Mapping[str, float]


def checked_data(x: NamedMatrix, y: Any, weights: Any = None) -> Data:
    rows, columns = x.shape
    if columns < 2:
        raise InputError("x must have at least two columns.")
    values = sparse.csr_array(x.values)
    if np.isnan(values.data).any():
        raise InputError("x has missing values; fill them in or drop their rows.")
    if np.isinf(values.data).any():
        raise UnsupportedError("x has infinite values, which are not supported.")
    if np.ndim(y) > 1:
        raise UnsupportedError("y must be a vector of classes; counts are not supported.")
    classes = as_factor(y)
    if len(classes) != rows or classes.isna().any():
        raise InputError(f"y must have a class, not missing, for each of the {rows} rows of x.")
    weights = np.ones(rows) if weights is None else numbers("weights", weights)
    if len(weights) != rows:
        raise InputError(f"weights must have a number for each of the {rows} rows of x.")
    if not np.all((weights >= 0) & np.isfinite(weights)):
        raise UnsupportedError("weights must be finite, and not negative.")
    codes, dense = classes.codes.astype(np.int32), not sparse.issparse(x.values)
    return Data(values, dense, codes, tuple(classes.categories), weights)


def checked_options(family: str, *ordered: Any, **named: Any) -> Options:
    """Takes the `Arguments`."""
    given = Arguments(*ordered, **named)
    require_choice("family", family, ("binomial", "multinomial"))
    if not 0 <= (alpha := _number("alpha", given.alpha)) <= 1:
        alpha = min(max(alpha, 0), 1)
        warnings.warn(f"alpha is out of range; as in R, {alpha} is used.", stacklevel=4)
    lambdas = None if given.lambda_ is None else -np.sort(-numbers("lambda_", given.lambda_))
    if lambdas is not None and not (len(lambdas) and 0 <= lambdas[-1] <= lambdas[0] < np.inf):
        raise InputError("lambda_ must hold finite numbers that are not negative.")
    nlambda, ratio, factors = given.nlambda, given.lambda_min_ratio, given.penalty_factor
    if lambdas is None:
        if not 1 <= _number("nlambda", nlambda) <= _MOST_LAMBDAS or nlambda % 1:
            raise UnsupportedError(f"nlambda must be a whole number from 1 to {_MOST_LAMBDAS:,}.")
        if ratio is not None and _number("lambda_min_ratio", ratio) >= 1:
            raise InputError("lambda_min_ratio must be less than 1.")
    return Options(
        family,
        float(alpha),
        int(nlambda) if lambdas is None else len(lambdas),
        ratio,
        lambdas,
        bool(given.standardize),
        bool(given.intercept),
        None if factors is None else numbers("penalty_factor", factors),
        _control(given.control or {}, {"thresh": given.thresh, "maxit": given.maxit}),
    )


def _control(control: Any, older: Mapping[str, float | None]) -> dict[str, float]:
    """As in R, `thresh` and `maxit` given on their own win over those in `control`."""
    if not isinstance(control, Mapping):
        raise InputError("control must be a dict, such as {'thresh': 1e-9}.")
    for name in control:
        require_choice("A key of control", name, _CONTROL)
    given = {**control, **{name: value for name, value in older.items() if value is not None}}
    settings = {name: _number(name, value) for name, value in (_CONTROL | given).items()}
    if not (settings["thresh"] > 0 and 1 <= settings["maxit"] < 2**31):
        raise UnsupportedError("thresh must be above 0, and maxit from 1 to 2**31 - 1.")
    return settings


def numbers(name: str, values: Any) -> np.ndarray:
    """A number or a vector of them, none missing, as doubles."""
    vector = np.atleast_1d(values)
    if vector.ndim > 1 or vector.dtype.kind not in "biuf" or np.isnan(vector).any():
        raise InputError(f"{name} must be a number or a vector of numbers, with none missing.")
    return vector.astype(np.float64)


def _number(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"{name} must be one finite number, not {value!r}.")
    return float(value)
