"""Everything that is kept of one run of an R script."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any

from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.trace import TracedCall
from parity.harness.recording.script import Script

SUPPLIED_SEED = 1  # both sides start from here, so a script that sets no seed can be compared


@dataclass(frozen=True)
class Step:
    """A top-level statement that ran to its end."""

    line: int
    last_line: int
    seconds: float
    resumed: bool
    drew: bool  # whether it moved the random stream
    seed: RObject = NULL  # `.Random.seed` before it, if it drew
    wrote: tuple[int, ...] = ()  # the assignments that it wrote out as a table or as text


@dataclass(frozen=True)
class Assignment:
    name: str
    step: int
    value: RObject
    sources: tuple[int, ...]  # the assignments that it was computed from
    exempt: str | None  # why it holds no result, such as "function"; the value is then NULL
    counted: bool  # False if a loop assigned it more often than is recorded


@dataclass(frozen=True)
class Note:
    kind: str  # "accommodation", "ignored_argument", "files", or "untwinned" with a function's name
    line: int | None
    text: str


@dataclass(frozen=True)
class Failure:
    """Why a script stopped early, and the variables that it had yet to assign."""

    line: int | None
    message: str
    unfinished: tuple[str, ...]


@dataclass(frozen=True)
class Recording:
    script: Script
    params: dict[str, str]
    inputs: dict[str, str]  # the hash of each file that was read, by path from the script's folder
    folder: str  # where it ran, from the script's folder
    until: int | None
    environment: dict[str, Any]
    steps: list[Step]
    assignments: list[Assignment]
    calls: list[TracedCall]
    notes: list[Note]
    seed: RObject  # the last `.Random.seed`
    failure: Failure | None

    def last_assignments(self) -> dict[str, int]:
        """The position of each variable's last assignment."""
        return {assignment.name: i for i, assignment in enumerate(self.assignments)}

    def overwritten_results(self) -> Iterator[tuple[int, int]]:
        """The position of each value that was used and then replaced, and the line of that."""
        latest: dict[str, int] = {}
        for position, assignment in enumerate(self.assignments):
            if (earlier := latest.get(assignment.name)) is not None:
                between = self.steps[self.assignments[earlier].step + 1 : assignment.step]
                code = "\n".join(self.script.code(step.line, step.last_line) for step in between)
                if re.search(rf"(?<![\w.$@]){re.escape(assignment.name)}(?![\w.])", code):
                    yield earlier, self.steps[assignment.step].line
            latest[assignment.name] = position

    def code_of(self, assignment: Assignment) -> str:
        step = self.steps[assignment.step]
        return self.script.code(step.line, step.last_line)

    def upstream(self, positions: list[int], not_past: Set[int] = frozenset()) -> set[int]:
        """All the assignments that these were computed from, directly or not."""
        found: set[int] = set()
        pending = list(positions)
        while pending:
            new = set(self.assignments[pending.pop()].sources) - found
            found |= new
            pending += new - not_past
        return found
