"""The views of R's objects. Each module here lists its own in ``VIEWS``."""

from functools import cache
from typing import Any

from parity.harness.bridge.from_r import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View
from parity.harness.registry import collect


@cache
def all_views() -> tuple[View, ...]:
    return collect(__name__, "VIEWS")


def view_of(value: RObject) -> View | None:
    if not value.attrs:
        return None
    return next((view for view in all_views() if view.matches(value)), None)


def rebuild(value: RObject) -> Any:
    """R's value as the port would hold it."""
    view = view_of(value)
    return from_r(value) if view is None else view.rebuild(value)
