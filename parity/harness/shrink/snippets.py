"""One call, as a script in each language. Each leaves its value in `result` and prints it."""

from collections.abc import Sequence

from parity.harness.bridge.robject import RObject
from parity.harness.bridge.to_r import Call
from parity.harness.shrink.python_code import PythonCode
from parity.harness.shrink.r_code import r_arguments, r_code, r_function
from parity.harness.twins.twin import Arguments, Twin
from parity.port.base import get_stream, runif, set_seed

Seed = tuple[int, str]  # and its sample kind
Start = Seed | RObject | None  # a seed, a whole `.Random.seed`, or nothing if no one draws

_WIDTH = 88
_NEXT_DRAW = "  # shows where the call left the random stream"


def _statement(function: str, arguments: Sequence[str], assign: str, indent: str) -> str:
    opening = f"result {assign} {function}("
    if len(line := f"{opening}{', '.join(arguments)})") <= _WIDTH:
        return line
    return opening + ",".join(f"\n{indent}{argument}" for argument in arguments) + "\n)"


def r_snippet(call: Call, start: Start) -> str:
    lines = [_statement(r_function(call.name), r_arguments(call), "<-", "  "), "print(result)"]
    if start is None:
        return "\n".join(lines)
    if isinstance(start, RObject):
        seeding = f".Random.seed <- {r_code(start)}"
    else:
        kind = "" if start[1] == "Rejection" else f", sample.kind = {r_code(start[1])}"
        seeding = f"set.seed({start[0]}{kind})"
    return "\n".join([seeding, *lines, f"print(runif(1)){_NEXT_DRAW}"])


def python_snippet(twin: Twin, arguments: Arguments, start: Start) -> str:
    code = PythonCode()
    written = [f"{name}={code.write(value)}" for name, value in arguments.items()]
    lines = [_statement(code.name(twin.python), written, "=", "    "), "print(result)"]
    if isinstance(start, RObject):
        lines.insert(0, f"{code.name(get_stream)}().random_seed = {start.array.tolist()}")
    elif start:
        kind = "" if start[1] == "Rejection" else f", sample_kind={start[1]!r}"
        lines.insert(0, f"{code.name(set_seed)}({start[0]}{kind})")
    if start is not None:
        lines.append(f"print({code.name(runif)}(1)){_NEXT_DRAW}")
    imports = sorted(code.imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*imports, *lines])
