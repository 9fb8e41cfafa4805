"""A child process that answers over a pipe, and never outlives its parent."""

import contextlib
import io
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from parity.errors import WorkerError
from parity.harness.scratch import temporary_folder

_POLL_SECONDS = 0.1
# Waits for its input to close, which happens however the parent ends, then kills the group.
_WATCHDOG = 'read _; kill -s KILL -- "-$0"'


class Child:
    """Starts `command` in a process group of its own.

    The child finds the paths of its two pipes in ``PARITY_REQUESTS`` and ``PARITY_REPLIES``;
    whatever it prints goes to `log`, and its ``TMPDIR`` ends with it. Reading `replies` raises
    `WorkerError` if the child ends first, even with status 0, or if `deadline` (on the monotonic
    clock) passes.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        *,
        env: Mapping[str, str],
        cwd: Path | None = None,
        log: Path | None = None,
    ) -> None:
        self.name = name
        self.deadline: float | None = None
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        # R refuses to start in one whose path has a space.
        parent = "/tmp" if " " in tempfile.gettempdir() else None
        self._leftovers = contextlib.ExitStack()
        ours = {
            "TMPDIR": str(self._leftovers.enter_context(temporary_folder(parent))),
            "PARITY_REQUESTS": f"/dev/fd/{their_requests}",
            "PARITY_REPLIES": f"/dev/fd/{their_replies}",
        }
        self.requests = os.fdopen(requests, "wb")
        self.replies = io.BufferedReader(_Replies(replies, self), 1 << 16)
        try:
            with open(log or os.devnull, "wb") as output:
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    cwd=cwd,
                    env={**env, **ours},
                    pass_fds=(their_requests, their_replies),
                    start_new_session=True,
                )
        finally:
            os.close(their_requests)
            os.close(their_replies)
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def ended(self) -> WorkerError:
        """Stop what is left of the child, and say how it ended."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=2)
        self._kill()
        status = self._process.returncode
        if status < 0:
            return WorkerError(f"{self.name} was killed by {signal.Signals(-status).name}")
        return WorkerError(f"{self.name} quit early, with status {status}")

    def timed_out(self) -> WorkerError:
        self._kill()
        return WorkerError(f"{self.name} ran out of time")

    def _kill(self) -> None:
        if self._watchdog.returncode is None:
            self._watchdog.communicate()
        self._process.wait()

    def close(self) -> None:
        self._kill()
        with contextlib.suppress(BrokenPipeError):
            self.requests.close()
        self.replies.close()
        self._leftovers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Replies(io.FileIO):
    """The child's pipe. Its own children may hold it open, so its end proves nothing."""

    def __init__(self, descriptor: int, child: Child) -> None:
        super().__init__(descriptor, "r")
        self._child = child
        self._poller = select.poll()
        self._poller.register(descriptor, select.POLLIN)

    def readinto(self, buffer: Any, /) -> int:
        child = self._child
        while child.deadline is None or time.monotonic() < child.deadline:
            was_running = child.running
            if self._poller.poll(_POLL_SECONDS * 1000):
                if size := super().readinto(buffer):
                    return size
                raise child.ended()
            if not was_running:
                raise child.ended()
        raise child.timed_out()
