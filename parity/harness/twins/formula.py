"""R's formula interface, as the `x` and `y` that the port takes."""

import re

import pandas as pd

from parity.errors import InputError, UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.twins.twin import Arguments
from parity.port.base.matrix import NamedMatrix

_NAME = r"`[^`\\]+`|(?:[^\W\d]|\.(?!\d))[\w.]*"
_FORMULA = re.compile(rf"\s*({_NAME})\s*~((?:\s*[+-]?\s*(?:{_NAME}))(?:\s*[+-]\s*(?:{_NAME}))*)\s*")
_TERM = re.compile(rf"([+-]?)\s*({_NAME})")


def with_formula(arguments: Arguments, name: str = "formula") -> Arguments:
    """Replace the formula called `name`, and `data`, by `x` and `y`.

    The formula may add and remove whole columns: ``y ~ .``, ``y ~ a + b``, ``y ~ . - a``.
    Missing values are left in. Arguments without a formula are returned as they are.
    """
    if name not in arguments:
        return arguments
    rest = dict(arguments)
    formula, data = rest.pop(name), rest.pop("data", None)
    match = _FORMULA.fullmatch(formula.scalar) if "formula" in formula.classes else None
    if match is None or data is None or "data.frame" not in data.classes:
        raise UnsupportedError(f"{name} must name whole columns of the data.frame `data`.")
    columns = dict(data.items())
    if len(columns) < len(data):
        raise InputError("The columns of data must have distinct names.")
    response = match[1].strip("`")
    chosen: dict[str, None] = {}
    for sign, term in _TERM.findall(match[2]):
        names = (
            [column for column in columns if column != response]
            if term == "."
            else [term.strip("`")]
        )
        chosen = (
            {c: None for c in chosen if c not in names}
            if sign == "-"
            else chosen | dict.fromkeys(names)
        )
    if response in chosen or not {response, *chosen} <= columns.keys():
        raise UnsupportedError(f"{name} must name whole columns of the data.frame `data`.")
    return {"x": variables(data, list(chosen)), "y": columns[response], **rest}


def with_formula_omitting(arguments: Arguments) -> Arguments:
    """`with_formula`, for a model that leaves out the rows with a missing value."""
    if "formula" not in arguments:
        raise UnsupportedError("Give a formula and its data.")
    given, columns = with_formula(arguments), dict(arguments["data"].items())
    for sign, term in _TERM.findall(arguments["formula"].scalar):
        name = term.strip("`")
        if sign == "-" and name in columns and pd.isna(from_r.vector(columns[name])).any():
            raise UnsupportedError(
                f"R leaves out the rows where {name!r} is missing, though the formula removes it. "
                "Drop those rows, or that column, from data."
            )
    return given


def terms(formula: RObject) -> list[str]:
    """The names in a formula that `with_formula` takes, the response first."""
    return [term.strip("`") for _, term in _TERM.findall(formula.scalar)]


def variables(data: RObject, names: list[str] | None = None) -> NamedMatrix | pd.DataFrame:
    """Like `predictors`, but with text and logicals too, which only a table can hold."""
    columns = dict(data.items())
    chosen = names or list(columns)
    kept = {
        name
        for name in chosen
        if columns[name].type in ("character", "logical")
        and columns[name].attrs.keys() <= {"names"}
    }
    if not kept:
        return predictors(data, names)
    if rest := [name for name in chosen if name not in kept]:
        kept.update(predictors(data, names and rest).columns or ())
    table = {name: from_r.vector(columns[name]) for name in chosen if name in kept}
    return pd.DataFrame(table, from_r.row_names(data))


def predictors(data: RObject, names: list[str] | None = None) -> NamedMatrix:
    """Columns of a data.frame as a matrix; by default, all that hold numbers or factors."""
    columns = dict(data.items())

    def is_usable(column: RObject) -> bool:
        known = {"names", "levels", "class"} if "factor" in column.classes else {"names"}
        return column.type in ("double", "integer") and column.attrs.keys() <= known

    names = [name for name in columns if is_usable(columns[name])] if names is None else names
    if other := next((name for name in names if not is_usable(columns[name])), None):
        raise UnsupportedError(f"Predictor {other!r} is of a type that is not supported.")
    if not names:
        raise InputError("There are no predictors.")
    chosen = [columns[name] for name in names]
    factors = {
        j: pd.CategoricalDtype(list(column.attr("levels").data), "ordered" in column.classes)
        for j, column in enumerate(chosen)
        if "factor" in column.classes
    }
    return NamedMatrix(from_r.stacked(chosen), from_r.row_names(data), names, factors)
