"""Calls to glmnet."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy import sparse

from parity.harness.bridge.to_r import Call
from parity.port.base import factor
from parity.testing.calls import calls
from parity.testing.strategies import labels, matrices

_generators = st.integers(0, 2**32).map(np.random.default_rng)
_CLASS_COUNTS = ((2, 2), (2, 2), (2, 2), (3, 4), (2, 6), (9, 9))  # the least and the most
_TYPES = ("link", "response", "class", "coefficients", "nonzero", "coef", "resp")
_LAMBDAS = st.sampled_from([0.0, 1e-4, 0.003, 0.01, 0.05, 0.0123456789, 0.2, 3.0, 100.0])


@st.composite
def labelled_matrices(draw: st.DrawFn, least: int = 2) -> tuple[np.ndarray, pd.Categorical]:
    """Predictors, with equal columns as in text, and classes of at least `least` rows."""
    generator = draw(_generators)
    names = draw(labels(9, *draw(st.sampled_from(_CLASS_COUNTS)))).categories
    extra = generator.choice(names, draw(st.integers(20, 90) | st.integers(0, 20)))
    y = factor([*names.repeat(least), *extra]).sort_values()
    x = draw(matrices(len(y), draw(st.integers(2, 12) | st.integers(30, 70))))
    if draw(st.booleans()):
        x = x[:, generator.integers(x.shape[1], size=x.shape[1])]
    noise = generator.normal(0, draw(st.sampled_from([0.1, 1, 5])), len(y))
    signal = x @ generator.normal(size=x.shape[1]) ** 3 + noise
    return x, y[signal.argsort().argsort()]


def _forms(x: np.ndarray) -> st.SearchStrategy[Any]:
    rows, columns = (
        [f"{prefix}{i}" for i in range(n)] for prefix, n in zip("ré", x.shape, strict=True)
    )
    named = Call("base::structure", x, dimnames=[rows, columns])
    return st.sampled_from([sparse.csc_array(x), x, sparse.csc_array(x), named])


@st.composite
def _model_options(draw: st.DrawFn, columns: int) -> dict[str, Any]:
    """What `glmnet` takes, apart from the data, the family, alpha and lambda."""
    factors = draw(_generators).choice([1, 1, 1, 0.5, 3.3, np.inf], columns)
    factors[:1] = draw(st.sampled_from([0, -1, 1]))
    thresh = st.sampled_from([1e-3, 1e-5, 1e-10])
    control: dict[str, st.SearchStrategy[Any]] = {
        "thresh": thresh,
        "maxit": st.sampled_from([300, 3000]),
        "fdev": st.sampled_from([0, 0.01]),
        "devmax": st.sampled_from([0.5, 1]),
        "mnlam": st.integers(2, 8),
    }
    optional: dict[str, st.SearchStrategy[Any]] = {
        "nlambda": st.integers(3, 30) | st.integers(1, 30),
        "lambda.min.ratio": st.sampled_from([0.3, 0.05, 1e-3, 0]),
        "standardize": st.booleans(),
        "intercept": st.sampled_from([True, True, False]),
        "thresh": thresh,
        "penalty.factor": st.just(factors),
        "maxit": st.sampled_from([300, 1000]),
        "control": st.fixed_dictionaries({}, optional=control),
    }
    return draw(st.fixed_dictionaries({}, optional=optional))


@st.composite
def _fit_calls(
    draw: st.DrawFn, function: str, x: np.ndarray, y: pd.Categorical, **given: Any
) -> Call:
    generator = draw(_generators)
    weights = [generator.integers(1, 4, len(y)), generator.random(len(y)) + 0.1]
    weights.append(weights[0] * (generator.random(len(y)) < 0.9))
    optional: dict[str, st.SearchStrategy[Any]] = {
        "weights": st.sampled_from(weights),
        "alpha": st.sampled_from([1, 0.5, 0, 0.1, 0.95, 2]),
    }
    if draw(st.integers(0, 3)) == 3:
        given["lambda"] = np.array(draw(st.lists(_LAMBDAS, min_size=1, max_size=6)))
    is_pair = len(y.categories) == 2
    given["family"] = draw(st.sampled_from(["binomial"] * 3 * is_pair + ["multinomial"]))
    given |= draw(_model_options(x.shape[1])) | draw(st.fixed_dictionaries({}, optional=optional))
    classes = draw(st.sampled_from([y, y, np.asarray(y), y.codes]))
    return Call(function, draw(_forms(x)), classes, **given)


@st.composite
def glmnet_calls(draw: st.DrawFn, data: tuple[np.ndarray, pd.Categorical] | None = None) -> Call:
    return draw(_fit_calls("glmnet::glmnet", *(data or draw(labelled_matrices()))))


@st.composite
def cv_calls(draw: st.DrawFn, data: tuple[np.ndarray, pd.Categorical] | None = None) -> Call:
    x, y = data or draw(labelled_matrices(least=5))
    optional: dict[str, st.SearchStrategy[Any]] = {
        "type.measure": st.sampled_from(["auc", "class", "deviance", "mse", "mae", "auc"]),
        "foldid": st.just(draw(_generators).permutation(len(y)) % draw(st.integers(3, 4)) + 1),
        "grouped": st.booleans(),
        "keep": st.booleans(),
        "parallel": st.booleans(),
    }
    folds = (
        {"nfolds": st.integers(3, 5) | st.integers(2, 14)} if draw(st.integers(0, 7)) < 7 else {}
    )
    options = draw(st.fixed_dictionaries(folds, optional=optional))
    return draw(_fit_calls("glmnet::cv.glmnet", x, y, **options))


@st.composite
def caret_options(draw: st.DrawFn, x: pd.DataFrame, y: pd.Categorical) -> dict[str, Any]:
    """The arguments of caret's ``train`` that are for glmnet."""
    numbers = x.select_dtypes("number")
    options = draw(_model_options(numbers.shape[1]))
    if numbers.shape != x.shape:  # factors become more columns
        options.pop("penalty.factor", None)
    rows = st.lists(st.tuples(st.sampled_from([1, 0.5, 0]), _LAMBDAS), min_size=1, max_size=5)
    optional: dict[str, st.SearchStrategy[Any]] = {
        "tuneGrid": rows.map(lambda grid: pd.DataFrame(grid, columns=["alpha", "lambda"])),
        "family": st.just("binomial" if len(y.categories) == 2 else "multinomial"),
    }
    return options | draw(st.fixed_dictionaries({}, optional=optional))


def _penalties(searched: bool) -> st.SearchStrategy[Any]:
    numbers = st.lists(_LAMBDAS, min_size=1, max_size=3, unique=True).map(np.array)
    named = numbers.map(lambda s: pd.Series(s, list("abc")[: len(s)]))
    return (st.sampled_from(["lambda.min", "lambda.1se"]) if searched else named) | numbers


@st.composite
def predict_calls(draw: st.DrawFn, searched: bool = False) -> Call:
    x, y = draw(labelled_matrices(least=5))
    fit = (cv_calls if searched else glmnet_calls)((x, y))
    newx = (st.just(x) | matrices(columns=x.shape[1])).flatmap(_forms)
    types = st.sampled_from(_TYPES)
    return draw(calls("stats::predict", fit, newx, s=_penalties(searched), type=types))


def cv_predict_calls() -> st.SearchStrategy[Call]:
    return predict_calls(searched=True)


def coef_calls() -> st.SearchStrategy[Call]:
    return calls("stats::coef", glmnet_calls(), s=_penalties(False))


def cv_coef_calls() -> st.SearchStrategy[Call]:
    return calls("stats::coef", cv_calls(), s=_penalties(True))
