"""Time one piece of work in R, in its peers and in the port, side by side on one thread.

A benchmark is a module with ``run(r, data, scale)``, which yields a `Row` for each piece of work.
`data` is the folder of corpora, and a `scale` below 1 shrinks the work for a quick trial.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from parity.harness.bridge.robject import RObject
from parity.harness.bridge.session import RSession
from parity.harness.compare import Verdict


@dataclass(frozen=True)
class Row:
    """Seconds for the same work; `verdict` is the port's result against R's."""

    work: str
    r: float
    peers: dict[str, float]
    port: float
    verdict: Verdict


def time_python(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The best CPU time of `repeats` runs, so without compilation, and the result."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            started = time.process_time()
            result = work()
            times.append(time.process_time() - started)
    return min(times), result


def time_r(r: RSession, code: str, **values: Any) -> tuple[float, RObject]:
    """The CPU time of one run of `code`, without the moving of values, and the result."""
    timed = f"time <- system.time(result <- {{ {code} }}); list(sum(time[1:2]), result)"
    seconds, result = r.eval(timed, **values).data
    return seconds.scalar, result
