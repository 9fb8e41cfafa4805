"""Draw both sides of a value by one function."""

from collections.abc import Callable, Iterator
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare import foreign
from parity.harness.compare.views import view_of
from parity.harness.pictures.model import Figure, Picture

Pictures = Iterator[Picture]
LABEL_WIDTH = 60


def side_by_side(
    kind: str, draw: Callable[[Any], Figure | None], r: Any, python: Any, part: str = ""
) -> Pictures:
    """Nothing, unless R's side can be drawn."""
    if (figure := draw(r)) is None:
        return
    try:
        other = draw(python)
    except Exception:  # a port may hold anything under R's name
        other = None
    yield Picture(kind, figure, other, part=clipped(part))


def readable(r: RObject, python: Any) -> Any:
    """The port's object, or what the comparison read from another library's; otherwise None."""
    view = view_of(r)
    if view is None or isinstance(python, view.python_type):
        return python
    try:
        return foreign.read(view, r, python).python
    except UnsupportedError:
        return None


def clipped(value: Any, width: int = LABEL_WIDTH) -> str:
    text = "NA" if value is None else str(value)
    return text if len(text) <= width else f"{text[: width - 1]}…"
