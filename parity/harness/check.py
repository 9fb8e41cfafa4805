"""`parity check`: run an R script and its port, and compare the variables of the same name."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from parity.harness.compare import Verdict, kind_of
from parity.harness.options import Options
from parity.harness.porting.job import Judged
from parity.harness.porting.run import PortRun, run_port
from parity.harness.recording import store
from parity.harness.recording.model import Recording
from parity.harness.recording.script import read_text
from parity.harness.result import STREAM, Check, Information, Result, Source
from parity.harness.scratch import temporary_folder
from parity.harness.settings import Settings, find_settings
from parity.harness.source import r_side
from parity.harness.timing import stage_names, stages_of
from parity.harness.verdict import conclude, waive

_WRITTEN = "R writes it out, and the port has no variable of this name."


def check(script: Path, port: Path, options: Options, settings: Settings | None = None) -> Result:
    """`script` may be a recording. `settings` default to those in the port's project."""
    read_text(port)  # refuse a missing port before R spends any time
    settings = settings or find_settings(port, script)
    side = r_side(script, options)
    recording = side.recording
    run = _judge_port(recording, side.folder, port, options, settings)
    paired = _waived(run.judged, settings)
    unpaired, information = _unpaired(
        recording, paired, stopped=bool(run.problems or not run.steps)
    )
    judged = [(j.assignment, j.check) for j in (*paired, *_waived(unpaired, settings)) if j.check]
    judged.sort(key=lambda item: (item[0] is None, item[0]))
    checks = list(_placed(recording, judged))
    return conclude(
        "check",
        recording,
        settings,
        checks,
        stages=stages_of(recording, checks, run.steps),
        problems=run.problems,
        information=[
            *side.information,
            *run.information,
            *information,
            *_pairings(settings, checks),
            *_unknown(recording, settings),
        ],
        python=run.environment,
    )


def _judge_port(
    recording: Recording, folder: Path, port: Path, options: Options, settings: Settings
) -> PortRun:
    left = options.seconds_left()
    if not recording.steps or (recording.failure and left is not None and left <= 0):
        return PortRun()
    folders = [Path(os.path.normpath(folder / recording.folder))]
    with temporary_folder() as scratch:
        file = scratch / "recording"
        store.save(replace(recording, calls=[]), file, file, compress=False)
        run = run_port(port, options, settings, file, folders=folders)
        replaced = any(judged.check and judged.check.replaced for judged in run.judged)
        has_scores = any(kind_of(a.value) == "confusion" for a in recording.assignments)
        if replaced and has_scores and not run.problems:
            alone = run_port(port, options, settings, file, folders=folders, checkpoints=False)
            run.information += [i for i in alone.information if i.kind in ("scores", "predictions")]
            run.information += [
                Information("scores", f"Without checkpoints: {p.text}") for p in alone.problems
            ]
    return run


def _waived(judged: list[Judged], settings: Settings) -> list[Judged]:
    return [
        replace(j, check=waive(j.check, settings.waivers.get(j.check.name))) if j.check else j
        for j in judged
    ]


def _vouches(check: Check) -> bool:
    """Whether a check would fail the run if what feeds it were wrong."""
    if check.verdict == Verdict.WAIVED:
        return check.waiver is not None and check.waiver.bound is not None
    return check.verdict != Verdict.NOT_COMPARED


def _unpaired(
    recording: Recording, paired: list[Judged], stopped: bool
) -> tuple[list[Judged], list[Information]]:
    """Every variable that holds data must be compared or feed one that is."""
    seen = {judged.assignment for judged in paired}
    feeding = recording.upstream(
        [j.assignment for j in paired if j.assignment is not None and j.check and _vouches(j.check)]
    )
    reason = (
        "The port stopped before it was compared."
        if stopped
        else "The port has no variable of this name, and it feeds none that is compared."
    )
    written = {position for step in recording.steps for position in step.wrote}
    missing, fed, exempt = [], [], []
    for name, position in recording.last_assignments().items():
        assignment = recording.assignments[position]
        if position in seen:
            continue
        if assignment.exempt or assignment.value.is_null:
            kind = assignment.exempt or "NULL"
            exempt += [f"{name} ({kind})"] * (kind != "function")
        elif position in feeding and position not in written:
            fed.append(name)
        else:
            why = _WRITTEN if position in feeding and not stopped else reason
            check = Check(name, kind_of(assignment.value), Verdict.NOT_COMPARED, reason=why)
            missing.append(Judged(position, check))
    for position, line in recording.overwritten_results():
        assignment = recording.assignments[position]
        if not (
            position in seen or position in feeding or assignment.exempt or assignment.value.is_null
        ):
            why = (
                f"R overwrites it on line {line}, and it feeds nothing that is compared. "
                "Give it a checkpoint, or a name of its own."
            )
            check = Check(
                assignment.name, kind_of(assignment.value), Verdict.NOT_COMPARED, reason=why
            )
            missing.append(Judged(position, check))
    rounds = (
        earlier.name
        for position, (earlier, later) in enumerate(pairwise(recording.assignments))
        if (earlier.name, earlier.step) == (later.name, later.step)
        and position not in seen
        and position + 1 in seen
    )
    lists = {
        "loop": ("Compared by the last value that a loop or block gave them", list(rounds)),
        "feeding": ("Checked only through the variables that they feed", fed),
        "exempt": ("Exempt, as they hold no result", exempt),
    }
    return missing, [
        Information(kind, f"{title}: {', '.join(names)}.")
        for kind, (title, names) in lists.items()
        if names
    ]


def _placed(recording: Recording, judged: list[tuple[int | None, Check]]) -> Iterator[Check]:
    """Give each check its place in the R script, and the difference that it follows from."""
    steps = {recording.assignments[i].step: c.name for i, c in reversed(judged) if i is not None}
    stages = stage_names(recording, steps)
    differing: dict[int, str] = {}
    replaced = {position for position, check in judged if position is not None and check.replaced}
    for position, check in judged:
        if position is None:
            cause = next(iter(differing.values()), None) if check.name == STREAM else None
            stage = "Random stream" if check.name == STREAM else check.name
            yield replace(check, stage=stage, downstream_of=None if check.verdict.passes else cause)
            continue
        number = recording.assignments[position].step
        step = recording.steps[number]
        source = Source(step.line, recording.script.code(step.line, step.last_line))
        check = replace(check, stage=stages[number], r=source)
        if check.verdict == Verdict.DIFFERENT:
            upstream = _upstream(recording, position, replaced)
            check = replace(
                check, downstream_of=next((n for i, n in differing.items() if i in upstream), None)
            )
            # Positions that merely count from 1 pick the same rows, so nothing follows from them.
            are_positions = recording.assignments[position].value.type in ("integer", "list")
            if not check.replaced and not (are_positions and check.causes == ("one-based",)):
                differing[position] = check.name
        yield check


def _upstream(recording: Recording, position: int, replaced: set[int]) -> set[int]:
    """What a value was computed from; one that draws also follows from all earlier draws."""
    found = recording.upstream([position], not_past=replaced)
    drew = [
        i
        for i, a in enumerate(recording.assignments[: position + 1])
        if recording.steps[a.step].drew
    ]
    latest = max((i for i in drew if i in found or i == position), default=0)
    return found | {i for i in drew if i < latest}


def _pairings(settings: Settings, checks: list[Check]) -> Iterator[Information]:
    """What the settings changed about a comparison, which its verdict does not show."""
    used = {c.name: settings.pairs[c.name] for c in checks if c.name in settings.pairs}
    if shifted := [name for name, pairing in used.items() if pairing.positions]:
        text = f"Compared as positions, so with 1 taken from R's: {', '.join(shifted)}."
        yield Information("pairing", text)
    if named := [f"{name} with {p.python}" for name, p in used.items() if p.python]:
        yield Information("pairing", f"Paired by the settings: {', '.join(named)}.")


def _unknown(recording: Recording, settings: Settings) -> Iterator[Information]:
    known = recording.last_assignments()
    for table in ("pairs", "tolerances", "unlike"):
        if names := [name for name in getattr(settings, table) if name not in known]:
            yield Information(
                "settings",
                f"[tool.parity.{table}] names what R did not assign: {', '.join(names)}.",
            )
