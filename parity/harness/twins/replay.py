"""Make one of R's calls again in Python, and compare."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from parity.harness.bridge.robject import RObject, strings
from parity.harness.bridge.trace import TracedCall
from parity.harness.compare import Outcome, compare
from parity.harness.compare.outcome import Finding, Verdict
from parity.harness.twins.twin import DOTS, Arguments, Twin
from parity.port.base import RandomStream

_NOT_USED = re.compile(r"(.+) arguments? (?:is|are) not used\.?\s*")  # quanteda's warning


def argument_names(twin: Twin, call: TracedCall) -> list[str]:
    """The twin's name for each of the call's arguments."""
    if DOTS in twin.arguments:
        return [name if name in twin.arguments else DOTS for name, _ in call.arguments]
    unclaimed = (name for name in twin.dots if name not in dict(call.arguments))
    return [name or next(unclaimed, "") for name, _ in call.arguments]


def ignored(twin: Twin, call: TracedCall) -> list[str]:
    """The arguments that R took no notice of."""
    found = (_NOT_USED.fullmatch(warning) for warning in call.warnings)
    unused = {name for match in found if match for name in match[1].split(", ")}
    return [
        name
        for name in argument_names(twin, call)
        if name in unused or (name not in twin.arguments and twin.ignored(name))
    ]


def heeded(twin: Twin, call: TracedCall) -> Arguments:
    """The call's arguments, less those that have no bearing on R's result."""
    left_out = {*ignored(twin, call), *(["verbose"] if twin.r.startswith("quanteda::") else [])}
    named = list(zip(argument_names(twin, call), call.arguments, strict=True))
    given = {name: value for name, (_, value) in named if name not in left_out}
    if dots := [tagged for name, tagged in named if name == DOTS]:
        tags, values = zip(*dots, strict=True)
        given[DOTS] = RObject("list", list(values), {"names": strings(*tags)})
    return given


def run_port(twin: Twin, call: TracedCall, arguments: Arguments, stream: RandomStream) -> Any:
    """Call the port, with `stream` where R's was."""
    before = call.seed_before
    # Left alone if it is there already, so that R's hidden state carries on from the last call.
    if not before.is_null and not np.array_equal(before.array, stream.random_seed):
        stream.random_seed = before.array
    keywords: Arguments = arguments | ({"random_state": stream} if twin.draws else {})
    return twin.python(*keywords.pop(DOTS, ()), **keywords)


def judge_call(twin: Twin, call: TracedCall, result: Any, stream: RandomStream) -> Outcome:
    outcome = compare(twin.result(call.result, heeded(twin, call)), result)
    stream_findings = [] if call.seed_after.is_null else [judge_stream(call.seed_after, stream)]
    return replace(outcome, findings=(*map(_if_lost, outcome.findings), *stream_findings))


def _if_lost(finding: Finding) -> Finding:
    """A user's port may never have had docvars, but a replayed call was given R's."""
    if finding.unchecked not in ("docvars", "docid"):
        return finding
    return Finding(Verdict.DIFFERENT, finding.path, f"Python loses R's {finding.unchecked}")


def judge_stream(seed: RObject, stream: RandomStream) -> Finding:
    if np.array_equal(seed.array, stream.random_seed):
        return Finding(Verdict.IDENTICAL, ".Random.seed")
    return Finding(Verdict.DIFFERENT, ".Random.seed", "the random stream is left in another state")
