"""What one pytest run knows of R. Nothing heavy is imported until R is asked something."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parity.harness.bridge.robject import RObject
    from parity.testing.oracle.answers import Answers
    from parity.testing.oracle.live import LiveR

MODES = ("live", "record", "replay")


@dataclass(eq=False)
class Asker:
    """A test, or a fixture that tests share. Each has its own answers and its own random stream."""

    file: Path
    name: str
    stream: "RObject | None" = None  # R's `.Random.seed`; None before the first call


@dataclass(eq=False)
class Run:
    mode: str = "live"
    root: Path = field(default_factory=Path.cwd)
    r: str | None = None
    r_packages: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # R files, from `root`
    asker: Asker | None = None
    unanswered: list[str] = field(default_factory=list)  # errors that a test may not swallow

    @cached_property
    def live(self) -> "LiveR":
        from parity.testing.oracle.live import LiveR

        return LiveR(self)

    @cached_property
    def answers(self) -> "Answers":
        from parity.testing.oracle.answers import Answers

        return Answers(self)

    @property
    def has_answers(self) -> bool:
        return "answers" in vars(self)

    @contextmanager
    def asking(self, asker: Asker) -> Iterator[None]:
        previous, self.asker = self.asker, asker
        try:
            yield
        finally:
            self.asker = previous

    def close(self) -> None:
        if "live" in vars(self):
            self.live.close()


runs: list[Run] = []  # the last is the current one: pytest can be run from within a test


def current_run() -> Run:
    """Outside pytest, a live one whose R lasts as long as the process."""
    if not runs:
        runs.append(Run())
    return runs[-1]
