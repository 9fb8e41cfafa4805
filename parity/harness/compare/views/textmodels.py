"""The view of a naive Bayes model."""

from typing import Any

import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View, Within, has_class
from parity.port.base import as_factor
from parity.port.base.matrix import NamedMatrix, as_matrix, dense
from parity.port.textmodels import TextmodelNb


def _documents(fit: RObject) -> NamedMatrix:
    documents, features = from_r.axis_names(fit["x"])
    return NamedMatrix(from_r.cells(fit["x"]), documents, features)


def _param(fit: RObject) -> pd.DataFrame:
    return pd.DataFrame(dense(from_r.cells(fit["param"])), *from_r.axis_names(fit["param"]))


def _priors(fit: RObject) -> pd.Series:
    return pd.Series(fit["priors"].array, from_r.axis_names(fit["priors"])[0])


def _labels(fit: RObject) -> pd.Categorical:
    return as_factor(from_r.vector(fit["y"]))


def _r_fields(fit: RObject) -> dict[str, Any]:
    return {
        "x": _documents(fit),
        "y": _labels(fit),
        "distribution": fit["distribution"].scalar,
        "smooth": float(fit["smooth"].scalar),
        "priors": Within("rounding", _priors(fit)),
        "param": Within("rounding", as_matrix(_param(fit))),
    }


def _python_fields(fit: TextmodelNb) -> dict[str, Any]:
    names = ("x", "y", "distribution", "smooth", "priors", "param")
    return {name: getattr(fit, name) for name in names}


def _rebuild(fit: RObject) -> TextmodelNb:
    settings = fit["distribution"].scalar, float(fit["smooth"].scalar)
    return TextmodelNb(_param(fit), _priors(fit), *settings, _documents(fit), _labels(fit))


VIEWS = (
    View(
        "naive_bayes", has_class("textmodel_nb"), TextmodelNb, _rebuild, _r_fields, _python_fields
    ),
)
