"""The twins of logistic regression."""

from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.compare.view import Within
from parity.harness.twins.formula import variables, with_formula_omitting
from parity.harness.twins.twin import Arguments, Twin
from parity.port.stats import GlmFit, glm, glm_control
from parity.port.stats.family import Family

_BLAS = "identical where R's BLAS adds as SciPy's does"


def family(value: RObject) -> Any:
    """A family's name, its function or what that returns."""
    if "family" in value.classes:
        return Family(value["family"].scalar, value["link"].scalar)
    return value.scalar if from_r.is_code(value) else from_r.from_r(value)


def _newdata(value: RObject) -> Any:
    if not value.is_null and "data.frame" not in value.classes:
        raise UnsupportedError("newdata must be a data.frame.")
    return None if value.is_null else variables(value)


def _unpadded(given: Arguments) -> Arguments:
    if given.get("newdata", NULL).is_null and "exclude" in given["object"]["na.action"].classes:
        raise UnsupportedError("R pads the fitted values under na.exclude, which is not supported.")
    return given


def _rounded(result: RObject, _: Arguments) -> Within:
    return Within("least-squares", result)


TWINS = (
    Twin(
        "stats::glm",
        glm,
        ("formula", "family", "data", "weights", "control", "epsilon", "maxit"),
        "stats.glm_calls",
        convert={"family": family},
        prepare=with_formula_omitting,
        equivalent=_BLAS,
        examples=80,
    ),
    Twin(
        "stats::glm.control",
        glm_control,
        ("epsilon", "maxit", "trace"),
        "stats.control_calls",
        examples=10,
    ),
    Twin(
        "stats::predict",
        GlmFit.predict,
        ("object", "newdata", "type"),
        "stats.predict_calls",
        on="glm",
        rename={"object": "self"},
        convert={"newdata": _newdata},
        prepare=_unpadded,
        result=_rounded,
        equivalent=_BLAS,
        examples=30,
    ),
    Twin(
        "stats::coef",
        GlmFit.coef,
        ("object",),
        "stats.coef_calls",
        on="glm",
        rename={"object": "self"},
        equivalent=_BLAS,
        examples=5,
    ),
    Twin(
        "base::summary",
        GlmFit.coef_table,
        ("object",),
        "stats.summary_calls",
        on="glm",
        rename={"object": "self"},
        result=lambda result, given: _rounded(result["coefficients"], given),
        equivalent="its table of coefficients",
        examples=20,
    ),
)
