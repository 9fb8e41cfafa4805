"""From checks to a run's verdict: waivers, what is missing, and what `same` needs."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

from parity.harness.compare.outcome import Verdict
from parity.harness.recording.model import SUPPLIED_SEED, Recording
from parity.harness.result import STREAM, Check, Information, Problem, Result, RunVerdict, Stage
from parity.harness.settings import Settings, Waiver

_SEEDING = re.compile(r"^[^#]*?(?<![\w.])(set\.seed\s*\((?:[^()]|\([^()]*\))*\)?)")


def waive(check: Check, waiver: Waiver | None) -> Check:
    """Apply a waiver, unless the difference is more than it accepted."""
    if waiver is None or check.verdict.passes:
        return check
    if objection := _objection(check, waiver):
        return replace(check, waiver=waiver, reason=f"{check.reason} {objection}".strip())
    return replace(check, waiver=waiver, verdict=Verdict.WAIVED)


def _objection(check: Check, waiver: Waiver) -> str | None:
    if check.verdict == Verdict.NOT_COMPARED:
        return None if waiver.bound is None else "The waiver bounds a gap, but none was measured."
    if waiver.missing:
        return "The waiver accepts only that it is not compared."
    if waiver.bound is None:
        return "Numbers differ, so the waiver needs a bound." if check.numeric else None
    if check.structural or check.gap is None:
        return "The waiver bounds a gap, but more than values differ."
    if check.gap > waiver.bound:
        return f"The gap, {check.gap!r}, is past the waiver's bound of {waiver.bound!r}."
    return None


def conclude(
    command: str,
    recording: Recording,
    settings: Settings,
    checks: Sequence[Check],
    *,
    stages: Iterable[Stage],
    problems: Iterable[Problem],
    information: Iterable[Information],
    python: dict[str, Any],
) -> Result:
    """The result of checks whose waivers have been applied."""
    problems = (*failures(recording), *problems)
    verdicts = {check.verdict for check in checks}
    missing = [] if problems else [c for c in checks if c.verdict == Verdict.NOT_COMPARED]
    if (
        not problems
        and not any(_counts(check) for check in checks)
        and Verdict.DIFFERENT not in verdicts
    ):
        problems = (Problem("Nothing was compared and found to agree."),)
    if Verdict.DIFFERENT in verdicts:
        verdict = RunVerdict.DIFFERENT
    else:
        verdict = RunVerdict.INCOMPLETE if problems or missing else RunVerdict.SAME
    notes = (Information(n.kind, n.text, n.line) for n in recording.notes if n.kind != "untwinned")
    return Result(
        command,
        verdict,
        _environment(recording, python),
        tuple(checks),
        (*notes, *information, *_unused(settings, checks, command)),
        tuple(stages),
        problems,
        _waivers_to_paste(missing),
        _predictions_changed(checks),
    )


def _predictions_changed(checks: Sequence[Check]) -> bool | None:
    counts = {check.predictions.changed for check in checks if check.predictions}
    return True if any(counts) else False if counts == {0} else None


def _counts(check: Check) -> bool:
    agrees = check.verdict in (Verdict.IDENTICAL, Verdict.EQUIVALENT)
    return agrees and check.name not in (STREAM, "base::set.seed")


def failures(recording: Recording) -> Iterator[Problem]:
    if failure := recording.failure:
        place = f" at line {failure.line} of {recording.script.name}" if failure.line else ""
        text, _, detail = failure.message.partition(": ")
        yield Problem(f"{text}{place}.", detail)
    elif not recording.steps:
        yield Problem(f"{recording.script.name} holds no R code.")


def stamp() -> dict[str, str]:
    """Which parity made a result, and when."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return {"parity": metadata.version("rparity"), "finished": now}


def _seeds(recording: Recording) -> dict[str, str]:
    last = recording.steps[-1].last_line if recording.steps else 0
    calls = enumerate(map(_SEEDING.match, recording.script.lines[:last]), 1)
    return {"start": f"set.seed({SUPPLIED_SEED})"} | {f"line {n}": c[1] for n, c in calls if c}


def _environment(recording: Recording, python: dict[str, Any]) -> dict[str, Any]:
    return stamp() | {
        "script": {recording.script.name: recording.script.sha256},
        "data": recording.inputs,
        "params": recording.params,
        "seeds": _seeds(recording),
        "r": recording.environment,
        "python": python,
    }


def _unused(settings: Settings, checks: Sequence[Check], command: str) -> Iterator[Information]:
    used = {check.name for check in checks if check.waiver}
    # An audit's checks are named after functions, and the others' after variables.
    ours = [name for name in settings.waivers if ("::" in name) == (command == "audit")]
    for name in ours:
        if name not in used:
            yield Information("settings", f"The waiver for {name} was not needed.")


def _waivers_to_paste(missing: Sequence[Check]) -> str:
    names = dict.fromkeys(check.name for check in missing if check.waiver is None)
    waiver = '{ missing = true, reason = "Not part of the migration." }'
    lines = [f"{json.dumps(name, ensure_ascii=False)} = {waiver}" for name in names]
    return "\n".join(["[tool.parity.waivers]", *lines]) if lines else ""
