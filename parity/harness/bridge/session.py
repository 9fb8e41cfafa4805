"""A live R, in a child process."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from parity.errors import RError, RUnavailableError, WorkerError
from parity.harness.bridge import codec
from parity.harness.bridge.child import Child
from parity.harness.bridge.installation import Installation, provisioned
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.to_r import Call, to_r

_START_SECONDS = 300


class RSession:
    """Starts R; by default the pinned one, which is installed if need be.

    `arguments` are what ``commandArgs(trailingOnly = TRUE)`` returns, and R's output goes to `log`.
    """

    def __init__(
        self,
        installation: Installation | None = None,
        *,
        arguments: Sequence[str] = (),
        cwd: Path | None = None,
        log: Path | None = None,
    ) -> None:
        installation = installation or provisioned()
        command = [*installation.command, *arguments]
        self._child = Child("R", command, env=installation.variables, cwd=cwd, log=log)
        self._child.deadline = time.monotonic() + _START_SECONDS
        try:
            codec.read(self._child.replies)
        except WorkerError as error:
            self.close()
            remedy = f"Delete {installation.prefix} to have it installed again."
            raise RUnavailableError(
                f"{error} while starting. {remedy if installation.prefix else 'Check --r.'}"
            ) from error

    @property
    def running(self) -> bool:
        return self._child.running

    def call(self, call: Call, *, timeout: float | None = None) -> RObject:
        """Make a call in R and return its value."""
        return self._answer("call", timeout, call=call)

    def eval(self, code: str, /, **values: Any) -> RObject:
        """Evaluate R code with `values` bound to their names. Never put data in `code`."""
        return self._answer("eval", None, code=code, values=values)

    def _answer(self, operation: str, timeout: float | None, **arguments: Any) -> RObject:
        *_, last = self.events(operation, timeout, **arguments)
        return last["value"]

    def events(self, operation: str, timeout: float | None, **arguments: Any) -> Iterator[RObject]:
        """Start one of the operations in `r/serve.R`; yield its messages, its value last."""
        request = codec.write(to_r({"operation": operation, "arguments": arguments}))
        self._child.deadline = None if timeout is None else time.monotonic() + timeout
        try:
            self._child.requests.write(request)
            self._child.requests.flush()
        except BrokenPipeError:
            raise self._child.ended() from None
        while True:
            message = codec.read(self._child.replies)
            event = message["event"].scalar
            if event == "error":
                raise RError(message["message"].scalar)
            yield message
            if event == "value":
                return

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
