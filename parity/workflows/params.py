"""The workflows' command-line parameters."""

import sys
from typing import Any


def read_params(**defaults: Any) -> dict[str, Any]:
    """The defaults, with each NAME=VALUE argument in place of its own, and of the same type."""
    for argument in sys.argv[1:]:
        name, _, value = argument.partition("=")
        if name not in defaults:
            raise ValueError(f"unknown parameter: {name}")
        defaults[name] = type(defaults[name])(value)
    return defaults
