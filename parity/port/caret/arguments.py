"""Checks and names that caret's functions share."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, TypeVar

from parity.port.errors import InputError, UnsupportedError

T = TypeVar("T")


def count(name: str, value: Any) -> int:
    """`value` as a whole number of at least 1."""
    if not isinstance(value, Real) or not 1 <= float(value) < 2**31:
        raise InputError(f"{name} must be a number of at least 1, not {value!r}.")
    if value % 1:
        raise UnsupportedError(f"{name} must be a whole number, not {value!r}.")
    return int(float(value))


def numbered(prefix: str, items: Sequence[T]) -> dict[str, T]:
    """Name the items Fold1 to Fold9, or Fold01 to Fold10, and so on."""
    width = len(str(len(items)))
    return {f"{prefix}{number:0{width}}": item for number, item in enumerate(items, 1)}


def places_of(wanted: Sequence[str], offered: Sequence[str]) -> list[int]:
    """Where newdata has each of the columns that are `wanted`."""
    place = {name: j for j, name in reversed(list(enumerate(offered)))}
    if absent := [name for name in wanted if name not in place]:
        raise InputError(f"newdata has no column {absent[0]!r}.")
    return [place[name] for name in wanted]
