"""Checks on arguments that several functions share."""

import math
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from parity.port.errors import InputError, UnsupportedError


def as_strings(values: str | Iterable[str], name: str) -> list[str]:
    """One string or several, as a list."""
    if isinstance(values, pd.DataFrame):  # which would give the names of its columns
        raise InputError(f"{name} must hold strings; pass one column of the DataFrame.")
    strings = (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
    for value in strings:
        if not isinstance(value, str):
            raise InputError(f"{name} must hold strings, not {value!r}.")
    return strings


def as_r_string(value: Any, name: str) -> str:
    """One string that R could hold. The port counts on there being no NUL in a token."""
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{name} must be a string without NUL, not {value!r}.")
    return value


def as_number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """One number within inclusive bounds."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number between {low} and {high}, not {value!r}.")
    return float(value)


def as_integers(values: Any, name: str, low: int) -> list[int]:
    """One number or several, truncated as by R's as.integer()."""
    numbers = np.ravel(values).tolist()
    if not numbers:
        raise InputError(f"{name} must hold at least one number.")
    return [int(as_number(number, name, low, 2**31 - 1)) for number in numbers]


def as_window(window: Any) -> tuple[int, int]:
    """How many tokens before a match, and how many after."""
    reach = as_integers(window, "window", 0)
    if len(reach) > 2:
        raise InputError("window must be one number, or two: before and after.")
    return reach[0], reach[-1]


def require_one_of(name: str, value: str, choices: Collection[str]) -> None:
    """Refuse a value that R's match.arg() does not know either."""
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def refuse_given(**arguments: Any) -> None:
    """Refuse those of R's arguments that are not ported, unless they were left as None."""
    for name, value in arguments.items():
        if value is not None:
            raise UnsupportedError(f"{name} is not supported; leave it out.")


def require_kind(x: object, kind: type) -> None:
    """Refuse a first argument that is not the tokens or dfm that the function works on."""
    if not isinstance(x, kind):
        maker = kind.__name__.lower()
        raise InputError(f"x must be the result of {maker}(), not a {type(x).__name__}.")
