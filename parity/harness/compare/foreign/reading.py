"""What a reader makes of a Python value that is not the port's."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reading:
    """The part of R's object that Python's form holds, that form, and what it lacks.

    `r` and `python` are anything that `compare` takes.
    """

    r: Any
    python: Any
    lacks: tuple[str, ...] = ()
