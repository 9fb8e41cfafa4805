"""Where resamples run: on threads, on the user's own joblib backend, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from parity.port.caret.control import TrainControl
from parity.port.caret.evaluation import Runner
from parity.port.errors import InputError, missing_extra


@contextmanager
def runner(control: TrainControl, n_jobs: int, scheduler: str | None) -> Iterator[Runner]:
    """Gives a function of `work` and `count`, which returns ``work(i)`` for each i below that."""
    verbose = 10 if control.verbose_iter else 0
    if not control.allow_parallel:
        if scheduler is not None:
            raise InputError("A scheduler cannot be used with allow_parallel=False.")
        yield partial(_run, Parallel(1, "sequential", verbose=verbose))
    elif scheduler is not None:
        with _cluster().connect(scheduler) as client:
            yield partial(_cluster().run, client, verbose)
    elif client := getattr(get_active_backend()[0], "client", None):  # joblib's "dask" backend
        yield partial(_cluster().run, client, verbose)
    else:
        yield partial(_run, Parallel(n_jobs, prefer="threads", verbose=verbose))


def _run(parallel: Parallel, work: Callable[[int], Any], count: int) -> list[Any]:
    try:
        return parallel(delayed(work)(i) for i in range(count))
    except AttributeError as error:
        # On one thread, joblib's report of progress fails after a task has, and hides its error.
        if error.obj is parallel and error.__context__:
            raise error.__context__ from None
        raise


def _cluster() -> Any:
    try:
        from parity.port.caret import cluster
    except ImportError as error:
        raise missing_extra("A scheduler", "Dask", "dask") from error
    return cluster
