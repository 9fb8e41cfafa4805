"""Test Python against R: `assert_parity`, the `r` fixture and, in `strategies`, inputs for both.

pytest imports this package in every project, so each name is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parity.harness.settings import Tolerance
    from parity.testing.assertion import assert_parity
    from parity.testing.oracle.caller import R
    from parity.testing.oracle.values import RValue

__all__ = ["R", "RValue", "Tolerance", "assert_parity"]

_HOMES = {
    "R": "parity.testing.oracle.caller",
    "RValue": "parity.testing.oracle.values",
    "Tolerance": "parity.harness.settings",
    "assert_parity": "parity.testing.assertion",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
