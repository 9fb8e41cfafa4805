"""Refuse a switch that is not a truth value: the text "FALSE" would count as true."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from parity.port.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")


def flags_of(function: Callable[..., object]) -> dict[str, int]:
    """The position of each parameter that is annotated as a bool."""
    parameters = enumerate(inspect.signature(function).parameters.values())
    return {p.name: i for i, p in parameters if p.annotation in (bool, bool | None)}


def checks_flags(function: Callable[P, T]) -> Callable[P, T]:
    flags = flags_of(function)

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        for name, position in flags.items():
            value = args[position] if position < len(args) else kwargs.get(name)
            is_number = isinstance(value, int | float | np.number | np.bool_) and value == value
            if value is not None and not is_number:
                raise InputError(f"{name} must be True or False, not {value!r}.")
        return function(*args, **kwargs)

    return checked
