"""Make one of R's calls again in Python, and compare."""

import inspect
import re
from dataclasses import replace
from typing import Any

import numpy as np

from parity.harness.bridge.robject import RObject
from parity.harness.bridge.trace import TracedCall
from parity.harness.compare import Outcome, compare
from parity.harness.compare.outcome import Finding, Verdict
from parity.harness.twins.twin import Arguments, Twin
from parity.port.base import RandomStream

_NOT_USED = re.compile(r"(.+) arguments? (?:is|are) not used\.?\s*")  # quanteda's warning


def heeded(twin: Twin, call: TracedCall) -> Arguments:
    """The call's arguments, less those that R took no notice of."""
    unclaimed = (name for name in twin.dots if name not in dict(call.arguments))
    named = [(name or next(unclaimed, ""), value) for name, value in call.arguments]
    found = (_NOT_USED.fullmatch(warning) for warning in call.warnings)
    unused = {name for match in found if match for name in match[1].split(", ")}
    return {
        name: value
        for name, value in named
        if name not in unused and (name in twin.arguments or not twin.ignored(name))
    }


def run_port(twin: Twin, call: TracedCall, arguments: Arguments, stream: RandomStream) -> Any:
    """Call the port, with `stream` where R's was."""
    before = call.seed_before
    # Left alone if it is there already, so that R's hidden state carries on from the last call.
    if not before.is_null and not np.array_equal(before.array, stream.random_seed):
        stream.random_seed = before.array
    draws = "random_state" in inspect.signature(twin.python).parameters
    return twin.python(**arguments, **({"random_state": stream} if draws else {}))


def judge_call(twin: Twin, call: TracedCall, result: Any, stream: RandomStream) -> Outcome:
    outcome = compare(twin.result(call.result, heeded(twin, call)), result)
    if call.seed_after.is_null:
        return outcome
    return replace(outcome, findings=(*outcome.findings, judge_stream(call.seed_after, stream)))


def judge_stream(seed: RObject, stream: RandomStream) -> Finding:
    if np.array_equal(seed.array, stream.random_seed):
        return Finding(Verdict.IDENTICAL, ".Random.seed")
    return Finding(Verdict.DIFFERENT, ".Random.seed", "the random stream is left in another state")
