"""R's calls, as noted by `r/trace.R`."""

from collections.abc import Collection
from dataclasses import dataclass

from parity.errors import RError
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call


@dataclass(frozen=True)
class TracedCall:
    name: str  # such as "quanteda::tokens"
    classes: list[str]  # of the argument that R dispatches on
    arguments: list[tuple[str, RObject]]  # under the names R matched them to; "" if it has none
    result: RObject
    error: str | None
    warnings: list[str]
    seed_before: RObject
    seed_after: RObject
    seconds: float
    line: int
    file: RObject  # the bytes of the file that it read, or NULL
    written: dict[str, str]  # for each argument, "" if a constant, its variable's name, or "?"
    obstacle: str | None  # why the call cannot be replayed
    code: RObject = NULL  # for each argument, its code as nested lists; see `r/spelling.R`

    @classmethod
    def from_message(cls, message: RObject) -> "TracedCall":
        return cls(
            name=message["name"].scalar,
            classes=list(message["classes"].data),
            arguments=list(message["arguments"].items()),
            result=message["result"],
            error=None if message["error"].is_null else message["error"].scalar,
            warnings=list(message["warnings"].data),
            seed_before=message["seed_before"],
            seed_after=message["seed_after"],
            seconds=message["seconds"].scalar,
            line=message["line"].scalar,
            file=message["file"],
            written=dict(zip(message["written"].names or (), message["written"].data, strict=True)),
            obstacle=None if message["obstacle"].is_null else message["obstacle"].scalar,
            code=message["code"],
        )


def trace(
    r: RSession, call: Call, names: Collection[str], timeout: float = 600
) -> list[TracedCall]:
    """Make a call, and return the calls in it to functions in `names`, innermost first.

    If one of those fails, it is the last in the list; any other error is raised.
    """
    calls: list[TracedCall] = []
    try:
        for message in r.events("call", timeout, call=call, traced=list(names)):
            if message["event"].scalar == "call":
                calls.append(TracedCall.from_message(message))
    except RError:
        if not calls or calls[-1].error is None:
            raise
    return calls
