"""`parity audit`: replay each of an R script's calls in Python, on R's own arguments."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from parity.errors import InputError, UnsupportedError
from parity.harness.bridge.trace import TracedCall
from parity.harness.compare import Verdict, kind_of
from parity.harness.compare.causes import explained
from parity.harness.compare.outcome import Finding
from parity.harness.options import Options
from parity.harness.pictures.choice import pictures_of
from parity.harness.porting.provenance import python_environment
from parity.harness.predictions import predictions_of
from parity.harness.recording.model import Recording
from parity.harness.result import Check, Information, Problem, Result, Source, Stage, check_of
from parity.harness.settings import Settings, find_settings
from parity.harness.shrink.example import with_example
from parity.harness.source import r_side
from parity.harness.twins import PORTED_PACKAGES, twin_of
from parity.harness.twins.expressions import Speller
from parity.harness.twins.python_call import call_text, remark
from parity.harness.twins.quanteda3 import CHANGED, made_by, modern_steps
from parity.harness.twins.replay import heeded, ignored, judge_call, run_port
from parity.harness.twins.twin import Twin
from parity.harness.verdict import conclude, waive
from parity.port.base import RandomStream

Place = tuple[int, str]  # a line, and a function that is called there


def audit(script: Path, options: Options, until: int | None = None) -> Result:
    """`script` may be a recording. Statements that start after line `until` are not run."""
    settings = find_settings(script)
    side = r_side(script, options, calls=True, until=until)
    recording = side.recording if side.live else _cut(side.recording, until)
    replay = _Replay(recording, settings, options)
    replay.run()
    checks = list(replay.checks())
    stages = [
        Stage(
            check.stage,
            check.verdict,
            *replay.seconds.get((_line(check), check.name), (None, None)),
        )
        for check in checks
    ]
    information = [*side.information, *dict.fromkeys(replay.information)]
    if until:
        information.append(
            Information("until", f"Nothing that starts after line {until} was audited.")
        )
    ignoring = {item.line for item in information if item.kind == "ignored_argument"}
    # quanteda 3's dfm() also warns of arguments that it does use.
    ignoring |= {call.line for call in recording.calls if replay.modernised(call)}
    if ignoring:
        spans = [
            s for s in recording.steps if any(s.line <= (n or 0) <= s.last_line for n in ignoring)
        ]
        repeated = {("ignored_argument", step.line) for step in spans}  # R's own warnings
        recording = replace(
            recording, notes=[n for n in recording.notes if (n.kind, n.line) not in repeated]
        )
    result = conclude(
        "audit",
        recording,
        settings,
        checks,
        stages=stages,
        problems=replay.problems,
        information=information,
        python=python_environment(),
    )
    if (first := result.first_difference) is None:
        return result
    call = replay.calls[_line(first), first.name]
    if replay.modernised(call):  # R and Python then make different calls
        return result
    return with_example(result, call, script if side.live else None, options)


def _line(check: Check) -> int:
    return (check.r and check.r.line) or 0


def _cut(recording: Recording, until: int | None) -> Recording:
    """A recording as if it had been made with --until."""
    if until is None:
        return recording
    steps = [step for step in recording.steps if step.line <= until]
    failure = (
        recording.failure if recording.failure and (recording.failure.line or 0) <= until else None
    )
    last = max([until, *(step.last_line for step in steps)])
    calls = [call for call in recording.calls if call.line <= last]
    notes = [note for note in recording.notes if (note.line or 0) <= last]
    return replace(recording, steps=steps, calls=calls, notes=notes, failure=failure)


class _Replay:
    def __init__(self, recording: Recording, settings: Settings, options: Options) -> None:
        self._recording, self._settings, self._options = recording, settings, options
        self._stream = RandomStream()
        self._is_old = recording.environment.get("packages", {}).get("quanteda", "")[:2] == "3."
        self._found: dict[Place, Check] = {}  # the worst of the calls made at each place
        self.seconds: dict[Place, list[float]] = defaultdict(lambda: [0.0, 0.0])
        self.calls: dict[Place, TracedCall] = {}  # the calls that those checks are of
        self.information: list[Information] = []
        self.problems: list[Problem] = []

    def run(self) -> None:
        for call in self._recording.calls:
            if (left := self._options.seconds_left()) is not None and left <= 0:
                self.problems.append(
                    Problem(f"Time ran out before the call on line {call.line} was replayed.")
                )
                break
            self._options.show(f"Python, replaying line {call.line}: {call.name}")
            # A call that R refused has no result; the script's failure, if any, is reported.
            if call.error is None and (check := self._check(call)):
                self._keep(call.line, check, call)
        for note in self._recording.notes:
            if note.kind == "untwinned":
                self._keep(
                    note.line or 0,
                    Check(note.text, "call", Verdict.NOT_COMPARED, reason="It has no twin."),
                )

    def _keep(self, line: int, check: Check, call: TracedCall | None = None) -> None:
        def badness(check: Check) -> tuple[int, float]:
            return list(Verdict).index(check.verdict), check.gap or 0

        place, check = (line, check.name), waive(check, self._settings.waivers.get(check.name))
        if place not in self._found or badness(check) > badness(self._found[place]):
            self._found[place] = check
            self.calls |= {place: call} if call else {}

    def checks(self) -> Iterator[Check]:
        for (line, name), check in sorted(self._found.items(), key=lambda item: item[0][0]):
            spans = (step for step in self._recording.steps if step.line == line)
            last = next((step.last_line for step in spans), line)
            source = Source(line, self._recording.script.code(line, last))
            yield replace(check, stage=f"line {line}: {name.rpartition('::')[2]}", r=source)

    def _check(self, call: TracedCall) -> Check | None:
        steps, unused = self.modernised(call) or ([call], [])
        twin = twin_of(steps[-1])
        if twin is None:
            return self._untwinned(call)
        for name in filter(None, [*unused, *ignored(twin, steps[-1])]):
            text = f"R ignored the argument {name} of {call.name}, so it was replayed without it."
            self.information.append(Information("ignored_argument", text, call.line))
        try:
            return self._replayed(twin, call, steps)
        except UnsupportedError as error:
            return Check(call.name, kind_of(call.result), Verdict.NOT_COMPARED, reason=str(error))
        except InputError as error:
            # The port's message may quote data, so it goes where a redacted report drops it.
            finding = Finding(
                Verdict.NOT_COMPARED, problem="the port refused what R accepted", detail=str(error)
            )
            return Check(
                call.name,
                kind_of(call.result),
                Verdict.NOT_COMPARED,
                reason=finding.problem,
                findings=(finding,),
            )

    def modernised(self, call: TracedCall) -> tuple[list[TracedCall], list[str]] | None:
        return modern_steps(call) if self._is_old else None

    def _untwinned(self, call: TracedCall) -> Check | None:
        """A twinned generic, called on a class that has no twin."""
        what = call.classes[0] if call.classes else "call without arguments"
        if call.name.partition("::")[0] in PORTED_PACKAGES:
            return Check(
                call.name, "call", Verdict.NOT_COMPARED, reason=f"It has no twin for a {what}."
            )
        if what in ("corpus", "tokens", "dfm"):
            text = f"{call.name}() on a {what} has no twin, and was not audited."
            if self._assigns(call.line):
                return Check(call.name, "call", Verdict.NOT_COMPARED, reason=text)
            self.information.append(Information("outside", f"{text} It is only shown.", call.line))
        if call.name == "stats::predict":
            text = f"predict() on a {what} is outside the ported packages, and was not audited."
            self.information.append(Information("outside", text, call.line))
        return None

    def _assigns(self, line: int) -> bool:
        steps = (self._recording.steps[made.step] for made in self._recording.assignments)
        return any(step.line <= line <= step.last_line for step in steps)

    def _run(self, call: TracedCall, steps: list[TracedCall]) -> tuple[Any, str]:
        """The port's result, and the code that gives it. Each step feeds the next."""
        result, speller = None, Speller(CHANGED if self._is_old else ())
        lines: list[str] = []
        for step in steps:
            twin = twin_of(step)
            assert twin is not None
            arguments = twin.python_arguments(heeded(twin, step))
            with tempfile.NamedTemporaryFile() as file:
                file.write(call.file.array.tobytes())
                file.flush()
                given = arguments if call.file.is_null else arguments | {"file": file.name}
                started = time.perf_counter()
                result = run_port(
                    twin, step, given | ({"x": result} if lines else {}), self._stream
                )
            self.seconds[call.line, call.name][1] += time.perf_counter() - started
            code = call_text(speller, twin, step, arguments)
            lines.append(code if step is steps[-1] else f"{made_by(step)} = {code}")
        self.seconds[call.line, call.name][0] += call.seconds
        return result, "\n".join([*speller.imports, *lines])

    def _replayed(self, twin: Twin, call: TracedCall, steps: list[TracedCall]) -> Check:
        if call.obstacle:
            raise UnsupportedError(call.obstacle)
        result, code = self._run(call, steps)
        outcome = judge_call(twin, call, result, self._stream)
        theirs, agrees = twin.result(call.result, heeded(twin, call)), outcome.verdict.passes
        check = check_of(
            call.name,
            outcome,
            python=Source(None, code + remark(twin, call, theirs)),
            predictions=predictions_of(call.name, "", theirs, result, agrees),
            pictures=pictures_of(theirs, result, differs=not agrees),
        )
        return explained(check, theirs, result)
