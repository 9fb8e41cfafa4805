"""Find a small example of an audited call that differs, asking a live R at each step."""

import hashlib
import time
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from parity.errors import RError, UnsupportedError, WorkerError
from parity.harness.bridge import codec, installation
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call, to_r
from parity.harness.bridge.trace import TracedCall, trace
from parity.harness.compare import Outcome, Verdict
from parity.harness.options import Options
from parity.harness.recording.record import project_folder
from parity.harness.result import Example, Information, Result, check_of
from parity.harness.shrink.pieces import piece_of
from parity.harness.shrink.search import Pieces, shrink
from parity.harness.shrink.snippets import Start, python_snippet, r_snippet
from parity.harness.twins import twin_of
from parity.harness.twins.replay import heeded, judge_call, run_port
from parity.harness.twins.twin import Twin
from parity.port.base import RandomStream

MAX_ATTEMPTS = 500
MAX_SECONDS = 60
_QUICK_SECONDS = 2  # a call that took no longer is first made again whole
_SHORT_SEEDS = range(1, 11)
_MAX_REQUEST_BYTES = 20_000


def with_example(result: Result, call: TracedCall, script: Path | None, options: Options) -> Result:
    """`result`, with an example of its first difference or the reason why there is none.

    `call` is the one that differs. `script` is None if R's side is a recording.
    """
    first = result.first_difference
    try:
        example = _find(call, script, options)
    except Exception as error:  # an example is a courtesy, and must never cost the verdict
        known = isinstance(error, _NoExample | UnsupportedError)
        why = error if known else f"the search for one failed with {type(error).__name__}"
        note = Information(
            "example", f"There is no small example of {call.name}: {why}.", call.line
        )
        return replace(result, information=(*result.information, note))
    checks = (replace(c, example=example) if c is first else c for c in result.checks)
    return replace(result, checks=tuple(checks))


class _NoExample(Exception):
    """Says why."""


class _Spent(Exception):
    """The attempts or the time have run out."""


def _find(call: TracedCall, script: Path | None, options: Options) -> Example:
    if script is None:
        raise _NoExample("finding one takes a live R; audit the script instead of its recording")
    if not call.file.is_null:
        raise _NoExample("its data is a file")
    twin = twin_of(call)
    assert twin is not None
    given = heeded(twin, call)
    pieces = {name: piece_of(name, given[name]) for name in twin.arguments if name in given}
    left = options.seconds_left()
    if left is not None and left <= 0:
        raise _NoExample("time ran out")
    deadline = time.monotonic() + min(MAX_SECONDS, left or MAX_SECONDS)
    r = installation.choose(options.r, options.r_packages, options.say)
    with RSession(r, cwd=None if r.prefix else project_folder(script.resolve())) as session:
        return _Search(session, twin, call, deadline, options).run(pieces)


@dataclass(frozen=True)
class _Difference:
    asked: Call
    made: TracedCall
    outcome: Outcome
    drew: bool  # whether either side moved the random stream


class _Search:
    def __init__(
        self, session: RSession, twin: Twin, call: TracedCall, deadline: float, options: Options
    ) -> None:
        self._session, self._twin, self._call = session, twin, call
        self._deadline, self._options = deadline, options
        self._tried: dict[bytes, _Difference | None] = {}
        self._best: _Difference | None = None

    def run(self, pieces: Pieces) -> Example:
        elsewhere = _NoExample("the difference does not recur outside the script")
        try:
            if self._call.seconds <= _QUICK_SECONDS and not self._differs(pieces):
                raise elsewhere
            shrink(pieces, self._differs)
            if self._best is None and not self._differs(pieces):
                raise elsewhere
            minimal = True
        except _Spent:
            minimal = False
        if self._best is None or len(codec.write(to_r(self._best.asked))) > _MAX_REQUEST_BYTES:
            limit = "too much of the data" if minimal else "more time or attempts than there were"
            raise _NoExample(f"the difference needs {limit}")
        found, start = self._with_short_seed(self._best)
        arguments = self._twin.python_arguments(heeded(self._twin, found.made))
        return Example(
            r=r_snippet(found.asked, start),
            python=python_snippet(self._twin, arguments, start),
            findings=check_of("", found.outcome).findings,
            minimal=minimal,
        )

    def _differs(self, pieces: Pieces) -> bool:
        named = {name: piece.for_r() for name, piece in pieces.items()}
        first = self._twin.arguments[0]  # a generic knows it by another name than its method does
        asked = Call(self._call.name, *([named.pop(first)] if first in named else []), **named)
        key = hashlib.sha256(codec.write(to_r(asked), for_r=False)).digest()
        if key not in self._tried:
            if len(self._tried) >= MAX_ATTEMPTS:
                raise _Spent
            self._options.show(f"Shrinking line {self._call.line}: attempt {len(self._tried) + 1}")
            before = self._call.seed_before
            self._tried[key] = self._attempt(asked, None if before.is_null else before)
        self._best = self._tried[key] or self._best
        return self._tried[key] is not None

    def _with_short_seed(self, found: _Difference) -> tuple[_Difference, Start]:
        """The recorded state takes 626 numbers to write, so look for a seed that does as well."""
        if not found.drew:
            return found, None
        stream = RandomStream()
        stream.random_seed = found.made.seed_before.array
        try:
            for seed in _SHORT_SEEDS:
                if again := self._attempt(found.asked, (seed, stream.sample_kind)):
                    return again, (seed, stream.sample_kind)
        except _Spent:
            pass
        return found, found.made.seed_before

    def _attempt(self, asked: Call, start: Start) -> _Difference | None:
        made = self._in_r(asked, start)
        if made.error is not None or twin_of(made) is not self._twin:
            return None
        twin, stream = self._twin, RandomStream()
        try:
            with warnings.catch_warnings(action="ignore"):
                result = run_port(twin, made, twin.python_arguments(heeded(twin, made)), stream)
                outcome = judge_call(twin, made, result, stream)
        except Exception:  # a refusal or a crash is not the kind of difference that was found
            return None
        if outcome.verdict != Verdict.DIFFERENT:
            return None
        ends = (made.seed_after.array, stream.random_seed)
        drew = any(not np.array_equal(made.seed_before.array, end) for end in ends)
        return _Difference(asked, made, outcome, drew)

    def _in_r(self, asked: Call, start: Start) -> TracedCall:
        if (left := self._deadline - time.monotonic()) <= 0 or not self._session.running:
            raise _Spent
        if isinstance(start, tuple):
            seeding = Call("base::set.seed", start[0], **{"sample.kind": start[1]})
        else:
            seeding = Call("base::assign", ".Random.seed", start, pos=1)
        try:
            self._session.call(seeding if start else Call("base::set.seed", 1), timeout=left)
            return trace(self._session, asked, [asked.name], timeout=left)[-1]
        except RError as error:  # from making an argument
            return replace(self._call, error=str(error))
        except WorkerError:
            raise _Spent from None
