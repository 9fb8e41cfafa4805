"""The workflows' command-line parameters."""

import sys
from collections.abc import Iterable
from typing import Any

from parity.errors import InputError

_LEAST = {"folds": 2, "vectors": 2, "features": 0, "dense": 0, "seed": -(2**31) + 1}  # or else 1
_KINDS = {int: "a whole number", float: "a number"}


def read_params(**defaults: Any) -> dict[str, Any]:
    """The defaults, with each NAME=VALUE argument in place of its own, and of the same type."""
    return with_arguments(defaults, sys.argv[1:])


def with_arguments(defaults: dict[str, Any], arguments: Iterable[str]) -> dict[str, Any]:
    params = dict(defaults)
    for argument in arguments:
        name, _, text = argument.partition("=")
        if name not in params:
            raise InputError(f"There is no parameter {name}; choose from {', '.join(params)}.")
        kind = type(params[name])
        try:
            params[name] = kind(text)
        except ValueError:
            raise InputError(f"The parameter {name} must be {_KINDS[kind]}.") from None
        if kind is int and not (least := _LEAST.get(name, 1)) <= params[name] < 2**31:
            raise InputError(f"The parameter {name} must be from {least} to {2**31 - 1}.")
    return params
