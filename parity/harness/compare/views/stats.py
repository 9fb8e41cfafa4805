"""The view of a logistic regression."""

from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions, View, Within, has_class
from parity.harness.compare.views.design import design_of
from parity.port.stats import Design, GlmFit

_ROUNDED = (
    *("coefficients", "fitted.values", "linear.predictors", "residuals", "weights"),
    *("deviance", "null.deviance", "aic"),
)
_EXACT = ("prior.weights", "y", "rank", "df.residual", "df.null", "iter", "converged", "control")


def _design(fit: RObject) -> Design:
    family, link = fit["family"]["family"].scalar, fit["family"]["link"].scalar
    if (family, link) != ("binomial", "logit"):
        raise UnsupportedError(f"glm's family {family} with link {link} is not supported")
    first, *columns = fit["coefficients"].names or [""]
    if first != "(Intercept)" or not fit["offset"].is_null or fit["y"].is_null:
        raise UnsupportedError("a glm with an offset, no intercept or y = FALSE is not supported")
    return design_of(columns, fit)


def _triangle(fit: RObject) -> np.ndarray:
    rank = fit["rank"].scalar
    return from_r.shaped(fit["R"])[:rank, :rank].copy()


def _r_fields(fit: RObject) -> dict[str, Any]:
    _design(fit)
    return {
        **{name: Within("least-squares", fit[name]) for name in _ROUNDED},
        **{name: fit[name] for name in _EXACT},
        "R": Within("least-squares", _triangle(fit)),
        "na.action": Positions(fit["na.action"].array),
    }


def _python_fields(fit: GlmFit) -> dict[str, Any]:
    fields = {name: getattr(fit, name.replace(".", "_")) for name in (*_ROUNDED, *_EXACT)}
    return fields | {"R": fit.r, "na.action": fit.omitted}


def _rebuild(fit: RObject) -> GlmFit:
    design = _design(fit)
    fields = {name.replace(".", "_"): from_r.from_r(fit[name]) for name in (*_ROUNDED, *_EXACT)}
    for name, value in fields.items():
        if isinstance(value, pd.Series):
            fields[name] = value.astype(np.float64)
    omitted = fit["na.action"].array.astype(np.int64) - 1
    return GlmFit(**fields, r=_triangle(fit), design=design, omitted=omitted)


VIEWS = (View("glm", has_class("glm"), GlmFit, _rebuild, _r_fields, _python_fields),)
