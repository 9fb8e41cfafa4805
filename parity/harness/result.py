"""The result of a run. Every report renders one of these and computes nothing."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from parity.harness.compare.outcome import Finding, Outcome, Verdict
from parity.harness.compare.rules import Rule
from parity.harness.pictures.model import Picture
from parity.harness.settings import Waiver

FORMAT_VERSION = 1
STREAM = ".Random.seed"
UNEXPLAINED = "unexplained"
_FINDINGS_KEPT = 10


class RunVerdict(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True)
class Source:
    """A statement in a script. In an audit, Python's has no line: it is the call to write."""

    line: int | None
    code: str


@dataclass(frozen=True)
class Cause:
    """Why a check differs. Only `detail` may quote data."""

    id: str
    strength: Literal["proof", "hint"]
    evidence: str
    fix: str
    detail: str = ""


@dataclass(frozen=True)
class Example:
    """A small call that differs too, as a script in each language. All of it may quote data."""

    r: str
    python: str
    findings: tuple[Finding, ...]
    minimal: bool  # False if the search stopped at its limit of attempts or time


@dataclass(frozen=True)
class Predictions:
    """How many predicted labels changed. Both are null if they may have, but cannot be counted."""

    changed: int | None
    total: int | None


@dataclass(frozen=True)
class Check:
    name: str
    kind: str
    verdict: Verdict
    causes: tuple[str, ...] = ()  # the ids of `explanations`, then UNEXPLAINED if more differs
    reason: str = ""  # why it was not compared, or why its waiver does not hold
    stage: str = ""
    r: Source | None = None
    python: Source | None = None
    findings: tuple[Finding, ...] = ()  # the first parts that are not identical, worst first
    rules: tuple[Rule, ...] = ()
    gap: float | None = None  # the worst between numbers, or else how many labels differ
    numeric: bool = False  # whether a part that fails holds numbers
    structural: bool = False  # whether more differs than `gap` measures: a type, a size, a name
    unchecked: tuple[str, ...] = ()  # what R's value has and Python's form of it lacks
    replaced: bool = False  # whether a checkpoint gave R's value to the rest of the port
    downstream_of: str | None = None
    waiver: Waiver | None = None
    explanations: tuple[Cause, ...] = ()
    example: Example | None = None
    predictions: Predictions | None = None  # None if the value holds none
    pictures: tuple[Picture, ...] = ()


def check_of(name: str, outcome: Outcome, **facts: Any) -> Check:
    notable = [f for f in outcome.findings if f.verdict != Verdict.IDENTICAL]
    notable.sort(key=lambda finding: -list(Verdict).index(finding.verdict))
    failing = [finding for finding in notable if not finding.verdict.passes]
    unchecked = (
        f"{f.unchecked} of {f.path}" if f.path else f.unchecked
        for f in outcome.findings
        if f.unchecked
    )
    numbers = [f.gap for f in failing or notable if f.numeric and f.gap is not None]
    counts = [f.gap for f in failing if not f.numeric and f.gap is not None]
    return Check(
        name,
        outcome.kind,
        outcome.verdict,
        reason=failing[0].problem if outcome.verdict == Verdict.NOT_COMPARED and failing else "",
        findings=tuple(notable[:_FINDINGS_KEPT]),
        rules=tuple({f.rule.name: f.rule for f in notable if f.rule}.values()),
        gap=max(numbers) if numbers else sum(counts) or None,
        numeric=any(finding.numeric for finding in failing),
        structural=bool(numbers and counts) or any(finding.gap is None for finding in failing),
        unchecked=tuple(dict.fromkeys(unchecked))[:_FINDINGS_KEPT],
        **facts,
    )


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Information:
    """Something that claims no parity and changes no verdict."""

    kind: str
    text: str
    line: int | None = None  # of the R script
    table: Table | None = None
    name: str = ""  # of the variable that `pictures` show
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Stage:
    name: str
    verdict: Verdict | None  # None where it has no check
    r_seconds: float | None
    python_seconds: float | None
    resumed: bool = False  # whether R's time is that of an earlier run


@dataclass(frozen=True)
class Problem:
    """Why a run is not whole. `detail` is a script's own error message, and may quote data."""

    text: str
    detail: str = ""


@dataclass(frozen=True)
class Result:
    command: str
    verdict: RunVerdict | None  # None with --python-only, which claims nothing
    environment: dict[str, Any]
    checks: tuple[Check, ...] = ()
    information: tuple[Information, ...] = ()
    stages: tuple[Stage, ...] = ()
    problems: tuple[Problem, ...] = ()
    waivers_to_paste: str = ""
    predictions_changed: bool | None = None  # None if none were compared, or it cannot be told
    printout: str = ""  # the workflow's, with --python-only
    redacted: bool = False
    format_version: int = field(default=FORMAT_VERSION, kw_only=True)

    @property
    def first_difference(self) -> Check | None:
        return next((check for check in self.checks if check.verdict == Verdict.DIFFERENT), None)

    @property
    def exit_code(self) -> int:
        if self.verdict is None:
            return 2 if self.problems else 0
        return list(RunVerdict).index(self.verdict)
