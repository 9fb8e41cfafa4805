"""The view of quanteda's dictionaries."""

from typing import Any

from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View, has_class
from parity.port.quanteda import Dictionary


def _parts(entry: RObject) -> tuple[dict[str, RObject], tuple[str, ...] | None]:
    """An entry's keys, and its own values, which R holds in an element with no name."""
    items = list(zip(entry.names or [""] * len(entry), entry.data, strict=True))
    own = [item.data for key, item in items if not key]
    values = tuple(value for part in own for value in part) if own or not items else None
    return {key: item for key, item in items if key}, values


def _listed(values: tuple[str, ...] | None) -> list[list[str]] | None:
    return None if values is None else [list(values)]


def _r_fields(entry: RObject) -> dict[str, Any]:
    children, values = _parts(entry)
    entries = {key: _r_fields(child) for key, child in children.items()}
    return {"keys": [list(children)], "entries": entries, "values": _listed(values)}


def _python_fields(entry: Dictionary) -> dict[str, Any]:
    entries = {key: _python_fields(child) for key, child in entry.entries.items()}
    return {"keys": [list(entries)], "entries": entries, "values": _listed(entry.values)}


def _rebuild(entry: RObject) -> Dictionary:
    children, values = _parts(entry)
    return Dictionary({key: _rebuild(child) for key, child in children.items()}, values)


VIEWS = (
    View("dictionary", has_class("dictionary2"), Dictionary, _rebuild, _r_fields, _python_fields),
)
