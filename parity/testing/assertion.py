"""`assert_parity`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from parity.errors import FlakyRError, InputError
from parity.harness.compare import compare
from parity.harness.recording.model import SUPPLIED_SEED
from parity.harness.result import check_of
from parity.harness.settings import Settings, Tolerance
from parity.harness.twins.replay import judge_stream
from parity.harness.twins.twin import snake_case
from parity.port.base import get_stream
from parity.printable import printable
from parity.report.text import details, words
from parity.testing.oracle.caller import ask
from parity.testing.oracle.question import question, r_name, seeded
from parity.testing.oracle.run import current_run


def assert_parity(
    r_function: str,
    python_function: Callable[..., Any],
    /,
    *args: Any,
    seed: int = SUPPLIED_SEED,
    sample_kind: str = "Rejection",
    positions: bool = False,
    tolerance: Tolerance | None = None,
    **kwargs: Any,
) -> None:
    """Call both functions with the same arguments, and fail unless their results agree.

    Parameters
    ----------
    r_function : such as "base::rev", or a definition: "function(x) x + 1".
    args, kwargs : keywords are R's, with two underscores for a dot. Python gets each in
        snake_case, unless its function has a parameter of R's very name.
    seed, sample_kind : where R's random stream and the port's shared one start. If Python uses
        the port's, the two must end in the same state.
    positions : whether the result holds positions, which start at 1 in R and at 0 in Python.
    tolerance : how far numbers may differ, and why.

    Raises
    ------
    AssertionError : the results differ, or cannot be compared.
    RError : R refused the call.
    FlakyRError : the results differ, and so does R's own when it is asked again.
    """
    __tracebackhide__ = True
    if not callable(python_function):
        raise InputError(f"The second argument must be a Python function: {python_function!r}.")
    if not isinstance(tolerance, Tolerance | None):
        raise InputError("A tolerance needs a reason: Tolerance(absolute=1e-12, reason='...').")
    run, stream = current_run(), get_stream()
    stream.set_seed(seed, sample_kind)
    stream.used = False
    asked = question(r_function, args, kwargs, seeded(seed, sample_kind))
    answer, _ = ask(run, asked)
    result = python_function(*args, **_python_keywords(python_function, kwargs))
    rule = Settings(tolerances={"result": tolerance} if tolerance else {}).rule("result")
    outcome = compare(answer.value, result, rule=rule, positions=positions)
    if stream.used:
        findings = (*outcome.findings, judge_stream(answer.stream, stream))
        outcome = replace(outcome, findings=findings)
    if outcome.verdict.passes:
        return
    if run.mode != "replay" and not answer.agrees_with(run.live.ask(asked)[0]):
        raise FlakyRError(
            f"R disagrees with itself: {r_function} gave another result on the same arguments "
            "and seed. That is no fault of the Python function."
        )
    name = getattr(python_function, "__name__", "Python")
    heading = f"{r_function} and {name}: {words(outcome.verdict)}"
    raise AssertionError(printable("\n".join([heading, *details(check_of("result", outcome))])))


def _python_keywords(function: Callable[..., Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    try:
        known = set(inspect.signature(function).parameters)
    except ValueError:  # some built-in functions do not say
        known = set()
    return {
        name if name in known else snake_case(r_name(name)): value for name, value in kwargs.items()
    }
