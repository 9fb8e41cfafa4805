"""R's ``postResample``, ``defaultSummary`` and ``twoClassSummary``."""

from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor, as_vector, factor
from parity.port.caret import metrics
from parity.port.errors import InputError, UnsupportedError


def post_resample(pred: Any, obs: Any) -> pd.Series:
    """R's ``postResample``: Accuracy and Kappa of factors, or RMSE, Rsquared and MAE of numbers.

    A missing prediction is left out, and so is one that is not a level of `obs`.
    """
    pred, obs = as_vector(pred, "pred"), as_vector(obs, "obs")
    if len(pred) != len(obs):
        raise InputError(f"pred has {len(pred)} values, but obs has {len(obs)}.")
    if isinstance(obs, pd.Categorical):
        obs = as_factor(obs)
        codes = factor(pred, obs.categories).codes
        scores = metrics.class_scores(codes, obs.codes, len(obs.categories))
        return pd.Series(scores, metrics.AGREEMENT)
    if any(values.dtype.kind not in "iuf" and values.notna().any() for values in (pred, obs)):
        raise UnsupportedError("obs must be a factor, or else pred and obs must both be numbers.")
    numbers = (values.to_numpy(np.float64, na_value=np.nan) for values in (pred, obs))
    return pd.Series(metrics.regression_scores(*numbers), metrics.REGRESSION)


def default_summary(data: Any, lev: Any = None) -> pd.Series:
    """R's ``defaultSummary``: `post_resample` of the columns "pred" and "obs".

    `lev` has the levels of an "obs" that is text.
    """
    obs = as_vector(_column(data, "obs"))
    if pd.api.types.infer_dtype(obs) == "string":
        obs = factor(obs, lev)
    return post_resample(_column(data, "pred"), obs)


def two_class_summary(data: Any, lev: Any) -> pd.Series:
    """R's ``twoClassSummary``: ROC, Sens and Spec, for the first of the two levels `lev`.

    `data` has the factors "pred" and "obs", and the first level's probability under its name.
    """
    levels = list(as_vector(lev, "lev"))
    if len(levels) != 2:
        raise InputError(f"two_class_summary is for two classes, not {len(levels)}.")
    pred, obs = (as_vector(_column(data, name)) for name in ("pred", "obs"))
    if any(list(getattr(values, "categories", ())) != levels for values in (pred, obs)):
        raise InputError(f"pred and obs must be factors with the levels {levels}, in that order.")
    first = pd.Series(_column(data, levels[0])).to_numpy(np.float64, na_value=np.nan)
    return pd.Series(metrics.two_class_scores(pred.codes, obs.codes, first), metrics.TWO_CLASS)


def _column(data: Any, name: str) -> Any:
    if not isinstance(data, pd.DataFrame) or name not in data:
        raise InputError(f"data must be a table with a column {name!r}.")
    return data[name]
