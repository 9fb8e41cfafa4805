"""What passes between the harness and the process that runs a port."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parity.harness.result import Check
from parity.harness.settings import Settings


@dataclass(frozen=True)
class Job:
    port: Path
    scratch: Path  # the root of the scratch copy
    arguments: list[str]
    recording: Path | None  # None to run the port alone
    settings: Settings
    checkpoints: bool = True  # False for the all-Python pass, which only reports scores


@dataclass(frozen=True)
class Started:
    line: int


@dataclass(frozen=True)
class Compiling:
    text: str


@dataclass(frozen=True)
class Ran:
    """A top-level statement of the port."""

    line: int
    seconds: float


@dataclass(frozen=True)
class Judged:
    assignment: int | None  # in the recording
    check: Check | None  # None where the settings ask only for information


@dataclass(frozen=True)
class Finished:
    environment: dict[str, Any]
