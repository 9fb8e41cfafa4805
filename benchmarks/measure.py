"""Time one piece of work in R, in its peers and in the port, side by side.

A benchmark is a module with ``cases(corpora)``, which yields a `Case` for each piece of work.
"""

import contextlib
import ctypes
import gc
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from threadpoolctl import threadpool_limits

from parity.harness.bridge.session import RSession
from parity.harness.compare import Verdict, compare

CORES = len(os.sched_getaffinity(0))
_REPEATS, _PATIENCE = 3, 1.5  # work that takes fewer seconds than the second is repeated


@dataclass(frozen=True)
class InR:
    """R code, and the variables that it reads. `setup` runs first, and is not timed.

    Code that mentions ``cores`` is run on one and on all; other code has one thread to use.
    """

    code: str
    values: Mapping[str, Any] = field(default_factory=dict)
    setup: str = "NULL"


InPython = Callable[[int], Any]  # is told how many cores it may use


@dataclass(frozen=True)
class Case:
    """The same work, done by each side.

    `r` is None where R cannot finish. `interfaces` are the port's other ways in, such as an
    estimator. `judge` compares R's result with the port's, on one core and on all.
    """

    work: str
    port: InPython
    r: InR | None
    peers: Mapping[str, InPython | InR] = field(default_factory=dict)
    interfaces: Mapping[str, InPython] = field(default_factory=dict)
    judge: Callable[[Any, Any], Verdict] = lambda theirs, ours: compare(theirs, ours).verdict


@dataclass(frozen=True)
class Timing:
    """Seconds on the clock, and the most memory that the work added to its process."""

    seconds: float
    memory: int
    result: Any = None


@dataclass(frozen=True)
class Row:
    """Each side's timings on one core and on all."""

    work: str
    port: list[Timing]
    r: list[Timing] | None
    peers: dict[str, list[Timing]]
    interfaces: dict[str, list[Timing]]
    verdict: Verdict | None


def measure(case: Case, r: RSession) -> Row:
    def both(side: InPython | InR, at_least: int = 1) -> list[Timing]:
        if not isinstance(side, InR):
            return [_time_python(side, 1, at_least), _time_python(side, CORES, 1)]
        one = _time_r(r, side, 1)
        return [one, _time_r(r, side, CORES) if "cores" in side.setup + side.code else one]

    theirs = case.r and both(case.r)
    ours = both(case.port, at_least=2)  # the first run may compile
    verdicts = [case.judge(theirs[0].result, timing.result) for timing in ours] if theirs else []
    return Row(
        case.work,
        ours,
        theirs,
        {name: both(side) for name, side in case.peers.items()},
        {name: both(side) for name, side in case.interfaces.items()},
        max(verdicts, key=list(Verdict).index, default=None),
    )


def _time_python(work: InPython, cores: int, at_least: int) -> Timing:
    timings: list[tuple[float, int]] = []
    with threadpool_limits(cores):
        while len(timings) < at_least or (len(timings) < _REPEATS and min(timings)[0] < _PATIENCE):
            result = None
            gc.collect()
            ctypes.CDLL(None).malloc_trim(0)
            with _watching(os.getpid()) as added:
                started = time.perf_counter()
                result = work(cores)
                timings.append((time.perf_counter() - started, added()))
    return Timing(*min(timings), result)


def _time_r(r: RSession, side: InR, cores: int) -> Timing:
    """The moving of values is left out of both the time and the memory."""
    keep = f"{{ {side.setup} }}; assign('.case', environment(), globalenv()); gc(); Sys.getpid()"
    with _watching(r.eval(keep, cores=cores, **side.values).scalar) as added:
        timed = f"evalq(system.time(.result <- {{ {side.code} }}, FALSE)[[3]], .case)"
        seconds, memory = r.eval(timed).scalar, added()
    return Timing(seconds, memory, r.eval("local({ on.exit(.case <<- NULL); .case$.result })"))


def _peak(pid: int) -> int:
    """The most memory that a process has held; 0 once it has ended. Linux only."""
    found = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return 1024 * sum(map(int, found))


@contextlib.contextmanager
def _watching(pid: int) -> Iterator[Callable[[], int]]:
    """Gives a function that tells how far the process's peak memory has risen."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    before = _peak(pid)
    yield lambda: _peak(pid) - before


def time_command(*arguments: Any) -> Timing:
    """A `parity` command from its start, and the sum of its own and its children's peaks."""
    command = [sys.executable, "-m", "parity", *map(str, arguments)]
    started, peaks = time.perf_counter(), {}
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess, psutil.TimeoutExpired, OSError):
            for member in (process, *process.children(recursive=True)):
                peaks[member.pid] = max(peaks.get(member.pid, 0), _peak(member.pid))
            # Looking takes time from a command that uses every core, so it is done ever less.
            process.wait(max(0.02, (time.perf_counter() - started) / 100))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Timing(time.perf_counter() - started, sum(peaks.values()))
