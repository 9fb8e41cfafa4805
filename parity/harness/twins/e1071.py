"""The twins of e1071."""

from dataclasses import replace
from typing import Any

import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Within
from parity.harness.compare.views.design import unquoted
from parity.harness.twins.formula import variables, with_formula_omitting
from parity.harness.twins.storage import densely
from parity.harness.twins.twin import Arguments, Twin, argument
from parity.port.base.matrix import as_predictors
from parity.port.e1071 import SvmFit, svm

_OPTIONS = (
    *("scale", "type", "kernel", "gamma", "cost", "class.weights", "tolerance", "shrinking"),
    *("probability", "fitted"),
)
_REFUSED = ("", "degree", "coef0", "nu", "cachesize", "epsilon", "cross", "subset", "na.action")


def _is_unknown(name: str) -> bool:
    """After a formula, R completes a name only once it has passed it on."""
    return not any(known.startswith(name) for known in (*_OPTIONS, *_REFUSED, "x", "y"))


def _with_newdata(arguments: Arguments) -> Arguments:
    """Without a formula, a logical is a number."""
    if "newdata" not in arguments or "data.frame" not in arguments["newdata"].classes:
        return arguments
    table = variables(arguments["newdata"])
    if isinstance(table, pd.DataFrame) and "svm.formula" not in arguments["object"].classes:
        table = as_predictors(table, "newdata")
    return arguments | {"newdata": table}


def _x(value: RObject) -> Any:
    if "data.frame" in value.classes:
        return densely(as_predictors(variables(value, value.names)))
    if not from_r.is_matrix(value):
        raise UnsupportedError("x must be a matrix, a dfm or a data.frame.")
    return argument(value) if "@p" in value.attrs else densely(as_predictors(argument(value)))


def _from_x_and_y(arguments: Arguments) -> Arguments:
    if "y" not in arguments or arguments["y"].is_null:
        raise UnsupportedError(
            "Without y, R fits type='one-classification', which is not supported."
        )
    if pd.isna(from_r.vector(arguments["y"])).any():
        raise UnsupportedError("y has missing values, for which R gives fitted values too.")
    return arguments


def _hyperplane(result: RObject, arguments: Arguments) -> Within:
    """R puts a formula's names in backticks, and numbers the columns that have none."""
    names = list(result.names or ())
    if "svm.formula" in arguments["object"].classes:
        names = list(map(unquoted, names))
    are_numbers = names[1:] == list(map(str, range(1, len(names)))) or not all(names)
    return Within("rounding", pd.Series(result.array, None if are_numbers else names))


def _from_formula(arguments: Arguments) -> Arguments:
    given = with_formula_omitting(arguments)
    return given | {"x": densely(given["x"])}


_SVM = Twin(
    "e1071::svm",
    svm,
    ("x", "y", *_OPTIONS),
    "e1071.svm_calls",
    convert={"x": _x},
    prepare=_from_x_and_y,
    ignored=_is_unknown,
    equivalent="rarely, the sign of a zero",
    examples=60,
)

TWINS = (
    _SVM,
    replace(
        _SVM,
        arguments=("formula", "data", *_OPTIONS),
        strategy="e1071.formula_calls",
        on="formula",
        prepare=_from_formula,
        examples=40,
    ),
    Twin(
        "stats::predict",
        SvmFit.predict,
        ("object", "newdata", "decision.values", "probability"),
        "e1071.predict_calls",
        on="svm",
        rename={"object": "self"},
        prepare=_with_newdata,
        ignored=lambda name: name == "type",
    ),
    Twin(
        "stats::coef",
        SvmFit.coef,
        ("object",),
        "e1071.coef_calls",
        on="svm",
        rename={"object": "self"},
        result=_hyperplane,
        equivalent="a matrix product",
        examples=10,
    ),
)
