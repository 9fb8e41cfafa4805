"""Check a call to a twinned function against live R."""

import importlib

from hypothesis import strategies as st

from parity.errors import InputError
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call
from parity.harness.bridge.trace import trace
from parity.harness.compare import Verdict
from parity.harness.twins import all_twins, twin_of
from parity.harness.twins.replay import heeded, judge_call, run_port
from parity.harness.twins.twin import Twin
from parity.port.base import RandomStream
from parity.testing.strategies import seeds

Example = tuple[Call, int, str]
"""A call, a seed and a sample kind."""
FEWEST_ANSWERED = 1 / 3
"""A property shows too little if R refuses all but this share of its calls."""
_SECONDS = 120  # R never returns from some calls


def strategy_of(twin: Twin) -> st.SearchStrategy[Call]:
    module, _, function = twin.strategy.rpartition(".")
    return getattr(importlib.import_module(f"parity.testing.calls.{module}"), function)()


def examples_of(twin: Twin) -> st.SearchStrategy[Example]:
    return st.tuples(strategy_of(twin), seeds(), st.sampled_from(["Rejection", "Rounding"]))


def assert_twins_agree(
    r: RSession, call: Call, seed: int = 1, sample_kind: str = "Rejection"
) -> bool:
    """Make `call` in R, then each twinned call within it in Python, on R's arguments.

    Results and ``.Random.seed`` must agree, and what R refuses the port must refuse too.
    Returns whether R gave a result.
    """
    r.call(Call("base::set.seed", seed, **{"sample.kind": sample_kind}))
    stream = RandomStream(seed, sample_kind)
    traced = trace(r, call, {twin.r for twin in all_twins()}, _SECONDS)
    assert traced, f"{call.name} has no twin"
    for made in traced:
        twin = twin_of(made)
        if twin is None and made is not traced[-1] and made.error is None:
            continue  # a generic that made an argument, such as as.matrix() of a table
        assert twin is not None, f"{made.name} has no twin for a {made.classes[0]}"
        try:
            result = run_port(twin, made, twin.python_arguments(heeded(twin, made)), stream)
        except InputError:
            if made.error is None:
                raise
            return False
        assert made.error is None, f"{twin.name} accepted what R refuses: {made.error}"
        outcome = judge_call(twin, made, result, stream)
        promised = (Verdict.IDENTICAL, *([Verdict.EQUIVALENT] if twin.equivalent else []))
        assert outcome.verdict in promised, f"{twin.name}: {outcome}"
    return True
