"""Compare a running port's values with a recording's."""

import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.compare import Outcome, Verdict, compare, kind_of
from parity.harness.compare.causes import Past, explained
from parity.harness.compare.view import Positions
from parity.harness.pictures.choice import pictures_of
from parity.harness.porting.job import Judged
from parity.harness.porting.names import match_names, spelling
from parity.harness.porting.same_form import same_form
from parity.harness.porting.scores import changed_values
from parity.harness.porting.statements import PortScript
from parity.harness.predictions import predictions_of
from parity.harness.recording.model import Recording
from parity.harness.result import STREAM, Check, Information, Source, check_of
from parity.harness.settings import Settings
from parity.harness.twins.replay import judge_stream
from parity.port.base import get_stream

_PAIR_IT = " State it under [tool.parity.pairs] in pyproject.toml."


class Judge:
    def __init__(
        self,
        recording: Recording,
        settings: Settings,
        script: PortScript,
        report: Callable[[Judged | Information], None],
    ) -> None:
        self._recording, self._settings, self._script, self._report = (
            recording,
            settings,
            script,
            report,
        )
        last = recording.last_assignments().items()
        self._last = {name: i for name, i in last if not recording.assignments[i].exempt}
        self._counts: Counter[str] = Counter()
        self._checkpoints: dict[int, Check] = {}

    def _check(self, position: int, value: Any, source: Source | None) -> Check:
        try:
            return self._compared(position, value, source)
        except Exception as error:  # any object may arrive, and one must not cost the others
            traceback.print_exc()
            reason = f"Comparing it raised {type(error).__name__}; python.log has the traceback."
            return self._not_compared(position, reason)

    def _compared(self, position: int, value: Any, source: Source | None) -> Check:
        assignment = self._recording.assignments[position]
        name = assignment.name
        positions = self._settings.pairing(name).positions
        rule = self._settings.rule(name)
        outcome = compare(assignment.value, value, rule=rule, positions=positions)
        code, agrees = self._recording.code_of(assignment), outcome.verdict.passes
        theirs = Positions(assignment.value) if positions else assignment.value
        check = check_of(
            name,
            outcome,
            python=source,
            predictions=predictions_of(name, code, theirs, value, agrees),
            pictures=pictures_of(theirs, value, differs=not agrees, rule=rule),
        )
        past = Past.of(self._recording, position)
        return explained(check, assignment.value, value, rule=rule, positions=positions, past=past)

    def _not_compared(self, position: int, reason: str) -> Check:
        assignment = self._recording.assignments[position]
        return Check(
            assignment.name, kind_of(assignment.value), Verdict.NOT_COMPARED, reason=reason
        )

    def checkpoint(self, name: str, value: Any) -> Any:
        started = time.perf_counter()
        try:
            return self._checkpoint(name, value)
        finally:
            self._script.harness_seconds += time.perf_counter() - started

    def _checkpoint(self, name: str, value: Any) -> Any:
        position = self._counterpart(name)
        if isinstance(position, str):
            check = Check(
                name, "value", Verdict.NOT_COMPARED, reason=position, python=self._script.current
            )
            self._report(Judged(None, check))
            return value
        check, result = self._check(position, value, self._script.current), value
        if check.verdict != Verdict.IDENTICAL:
            offset = -1 if self._settings.pairing(check.name).positions else 0
            try:
                result = same_form(self._recording.assignments[position].value, value, offset)
                check = replace(check, replaced=True)
            except UnsupportedError as error:
                text = f"The checkpoint {name} carried on with Python's value: {error}."
                self._report(Information("checkpoint", text))
        self._checkpoints[position] = check
        self._report(Judged(position, check))
        return result

    def _counterpart(self, name: str) -> int | str:
        """The assignment that a checkpoint pairs with, or why there is none."""
        stated = [r for r in self._last if name in (r, self._settings.pairing(r).python)]
        names = stated or [r for r in self._last if spelling(r) == spelling(name)]
        if len(names) != 1:
            return (
                f"The checkpoint could mean {' or '.join(names)}."
                if names
                else "R has no variable of this checkpoint's name."
            )
        everything = self._recording.assignments
        positions = [i for i, a in enumerate(everything) if a.name == names[0] and not a.exempt]
        self._counts[names[0]] += 1
        count = self._counts[names[0]]
        if not all(everything[i].counted for i in positions[:count]):
            return "R assigns it in a loop too long or too deep for each value to be recorded."
        if count > len(positions):
            return f"This is checkpoint {count} of the name, but R assigns it fewer times."
        return positions[count - 1]

    def pairs(self) -> Iterator[tuple[int, str, Any]]:
        """Each of R's last assignments that has one Python variable: its name and value."""
        variables = self._script.variables()
        for name, matches in match_names(self._last, variables, self._settings).items():
            if len(matches) == 1:
                yield self._last[name], matches[0], variables[matches[0]]

    def finish(self) -> None:
        """Compare the last values, once the port has ended."""
        matches = match_names(self._last, self._script.variables(), self._settings)
        for name, position in self._last.items():
            if position in self._checkpoints:
                continue
            wanted = self._settings.pairing(name).python
            if len(matches.get(name, ())) > 1:
                reason = f"The match is ambiguous ({', '.join(matches[name])})." + _PAIR_IT
                self._report(Judged(position, self._not_compared(position, reason)))
            elif wanted and name not in matches:
                reason = f"It is paired with {wanted}, which the port does not define."
                self._report(Judged(position, self._not_compared(position, reason)))
        for position, python_name, value in self.pairs():
            if judged := self._last_value(position, python_name, value):
                self._report(judged)
        whole = not (self._script.problem or self._recording.failure)
        if whole and get_stream().used:
            outcome = Outcome("stream", (judge_stream(self._recording.seed, get_stream()),))
            self._report(Judged(None, explained(check_of(STREAM, outcome))))

    def _last_value(self, position: int, python_name: str, value: Any) -> Judged | None:
        assignment, failure = self._recording.assignments[position], self._recording.failure
        source = self._script.sources.get(python_name)
        if reason := self._settings.unlike.get(assignment.name):
            changes = changed_values(assignment.name, assignment.value, value, reason)
            pictures = pictures_of(assignment.value, value)
            self._report(replace(changes, name=assignment.name, pictures=pictures))
            return Judged(position, None)
        if position in self._checkpoints:
            # The checkpoint's verdict stands, unless the port has since spoilt the variable.
            first, check = self._checkpoints[position], self._check(position, value, source)
            is_as_before = (check.verdict, check.findings) == (first.verdict, first.findings)
            return None if check.verdict.passes or is_as_before else Judged(position, check)
        if python_name in self._script.unfinished or (
            failure and assignment.name in failure.unfinished
        ):
            reason = "One side stopped before its last assignment."
            return Judged(position, self._not_compared(position, reason))
        return Judged(position, self._check(position, value, source))
