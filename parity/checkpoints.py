"""`parity.checkpoint`."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

handler: Callable[[str, Any], Any] | None = None  # set by the harness while it runs a port


def checkpoint(name: str, value: T) -> T:
    """Return `value`.

    Under the harness, first compare it with R's variable of that name. If it is not identical,
    return R's value in the same form instead, so that later stages are judged on R's input.
    The nth checkpoint of a name pairs with R's nth assignment to it.
    """
    return value if handler is None else handler(name, value)
