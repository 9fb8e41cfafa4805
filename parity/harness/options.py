"""How to run a script: the options that `run`, `check`, `audit` and `record` share."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Options:
    params: dict[str, str] = field(default_factory=dict)  # given to scripts as NAME=VALUE
    r: str | None = None
    r_packages: tuple[str, ...] = ()
    timeout: float | None = None  # for R and Python together; installing R does not count
    resume: bool = False
    logs: Path | None = None  # the folder for r.log and python.log
    say: Callable[[str], None] = lambda _: None  # a line that stays
    show: Callable[[str], None] = lambda _: None  # what is happening now
    _deadline: float | None = None

    @property
    def arguments(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.params.items()]

    def deadline(self) -> float | None:
        """On the monotonic clock. The time starts when this is first asked for."""
        if self.timeout is not None and self._deadline is None:
            self._deadline = time.monotonic() + self.timeout
        return self._deadline

    def seconds_left(self) -> float | None:
        deadline = self.deadline()
        return None if deadline is None else deadline - time.monotonic()

    def log(self, name: str) -> Path | None:
        return None if self.logs is None else self.logs / name
