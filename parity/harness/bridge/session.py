"""A live R, hosted by rpy2 in a child process."""

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from parity.errors import RError, RUnavailableError, WorkerError
from parity.harness.bridge import codec
from parity.harness.bridge.child import Child
from parity.harness.bridge.provision import provision
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.to_r import Call, to_r

_HERE = Path(__file__).parent


class RSession:
    """Starts R from the environment at `prefix` (by default the pinned one, installed if need be).

    `arguments` are what ``commandArgs(trailingOnly = TRUE)`` returns, and R's output goes to `log`.
    """

    def __init__(
        self,
        prefix: Path | None = None,
        *,
        arguments: Sequence[str] = (),
        cwd: Path | None = None,
        log: Path | None = None,
    ) -> None:
        prefix = prefix or provision()
        host = [prefix / "bin" / "python", "-I", _HERE / "rpy2_host.py", _HERE / "r" / "main.R"]
        self._child = Child("R", [*host, *arguments], env=_variables(prefix), cwd=cwd, log=log)
        try:
            codec.read(self._child.replies)
        except WorkerError as error:
            self.close()
            raise RUnavailableError(
                f"{error}, while starting. Delete {prefix} to have it installed again."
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

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def _variables(prefix: Path) -> dict[str, str]:
    """The user's environment, less whatever would make R differ from one user to the next."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("R_", "LC_"))
    }
    return inherited | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "R_HOME": str(prefix / "lib" / "R"),
        "R_ENVIRON_USER": os.devnull,
        "R_PROFILE_USER": os.devnull,
        "R_LIBS_USER": "NULL",
        "LANG": "C.UTF-8",
        "LANGUAGE": "en",
        "OPENBLAS_NUM_THREADS": "1",  # irlba's bits change with the number of threads
        "PARITY_R_CODE": str(_HERE / "r"),
    }
