"""R's values in Python, and the way back for those that Python's form does not hold whole."""

import contextlib
import copy
import weakref
from dataclasses import dataclass
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild, view_of


@dataclass(frozen=True)
class Origin:
    """Where a value came from."""

    data: RObject
    key: str  # names it in a recording, which holds nothing of `whole`
    whole: Call  # gives R the object again, with its code and attributes

    def item(self, position: int) -> "Origin":
        whole = Call("base::.subset2", self.whole, position + 1)
        return Origin(self.data.data[position], f"{self.key}/{position}", whole)


class RValue:
    """An R object with no Python form, such as a formula, a function or an `lm` fit.

    Pass it back to R, or read an element by name or position: ``fit["coefficients"]``.
    """

    def __init__(self, origin: Origin) -> None:
        self._origin = origin

    @property
    def classes(self) -> list[str]:
        return [name for name in self._origin.data.classes if name != "parity_opaque"]

    @property
    def names(self) -> list[str]:
        return list(self._origin.data.names or ())

    def __getitem__(self, key: str | int) -> Any:
        data = self._origin.data
        if isinstance(key, str) and key not in self.names:
            raise KeyError(f"{self!r} has no element {key!r}.")
        positions = range(len(data) if data.type == "list" else 0)
        position = self.names.index(key) if isinstance(key, str) else positions[key]
        return natural(self._origin.item(position))

    def __repr__(self) -> str:
        return f"<R {', '.join(self.classes) or 'object'}>"


_origins: dict[int, Origin] = {}  # by the id of a living Python value


def natural(origin: Origin) -> Any:
    """The value's Python form."""
    data = origin.data
    if data.type == "list" and not view_of(data):
        if not data.classes and "dim" not in data.attrs:
            items = [natural(origin.item(i)) for i in range(len(data))]
            keyed = from_r.has_keys(data)
            return dict(zip(data.names or (), items, strict=True)) if keyed else items
        if "data.frame" not in data.classes and not from_r.is_matrix(data):
            return RValue(origin)
    try:
        value = rebuild(copy.deepcopy(data))  # a copy, which the test is free to change
    except UnsupportedError:
        return RValue(origin)
    if data.attrs:
        with contextlib.suppress(TypeError):  # a scalar, which has no identity to go by
            weakref.finalize(value, _origins.pop, id(value), None)
            _origins[id(value)] = origin
    return value


def origin_of(value: Any) -> Origin | None:
    """Where in R this came from, if it did and has not been changed since."""
    if isinstance(value, RValue):
        return value._origin
    origin = _origins.get(id(value))
    if origin is None or compare(origin.data, value).verdict == Verdict.DIFFERENT:
        return None
    return origin
