"""Share work among threads, and keep BLAS to one."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

from parity.port.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_lock = threading.Lock()
_limits: list[Any] = []  # one for each running block of `one_thread`


def thread_count(n_jobs: int) -> int:
    """`n_jobs` as joblib reads it: -1 is one for each core."""
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    if n_jobs > 0:
        return int(n_jobs)
    from joblib import cpu_count

    return max(cpu_count() + 1 + int(n_jobs), 1)


def threaded_map(work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """The results in order. Unlike joblib's pools, this one costs well under a millisecond."""
    if threads == 1 or len(items) == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


@cache
def _controller() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Hold BLAS to one thread, because the bits of its sums change with the number of threads.

    The limit is the whole process's, so it lasts until the last thread has left its block.
    """
    with _lock:
        _limits.append(_controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()
