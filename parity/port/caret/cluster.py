"""Resamples on a Dask cluster. This is the only module that imports Dask."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm import CommClosedError
from joblib import Parallel, delayed, parallel_config
from joblib._dask import DaskDistributedBackend

from parity.port.errors import InputError, ParityError

CONNECT_SECONDS = 5
WORKER_SECONDS = 30


class _Held(WorkerPlugin):
    """The work and its data, which the scheduler hands once to each worker, late ones too.

    Scattered data would not do: Dask drops the spare copies, and loses the last with its worker.
    """

    def __init__(self, work: Callable[[int], Any]) -> None:
        self.work = work


class _Backend(DaskDistributedBackend):
    def effective_n_jobs(self, n_jobs: int | None) -> int:
        """Told of a single thread, joblib would do the work here and not on the cluster."""
        return max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Any, callback: Any = None) -> Future[Any]:
        """joblib's own would wait for ever for a task that Dask has given up on."""
        future = super().submit(func, callback)
        future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
        return future


def connect(address: str) -> Client:
    """A client of the scheduler at `address`, such as "tcp://host:8786"."""
    if not isinstance(address, str) or not address:  # given nothing, Dask starts a cluster
        raise InputError(
            f"scheduler must be an address such as 'tcp://host:8786', not {address!r}."
        )
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ParityError(
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} seconds. "
            "Check the address, and that the scheduler is running."
        ) from error
    except ValueError as error:
        raise InputError(f"{address!r} is not the address of a scheduler: {error}") from error


def run(client: Client, verbose: int, work: Callable[[int], Any], count: int) -> list[Any]:
    """``work(i)`` for each i below `count`. Dask does again whatever a lost worker had in hand."""
    try:
        client.wait_for_workers(1, WORKER_SECONDS)
    except TimeoutError as error:
        raise ParityError(
            f"The Dask scheduler has had no worker for {WORKER_SECONDS} seconds; start one."
        ) from error
    name = f"parity-{uuid4().hex}"
    try:
        client.register_plugin(_Held(work), name)
        backend = _Backend(client=client)
        parallel = Parallel(-1, backend, verbose=verbose, batch_size=1, pre_dispatch="all")
        return parallel(delayed(_do)(name, i) for i in range(count))
    except (KilledWorker, CancelledError, CommClosedError) as error:
        raise ParityError(f"The Dask cluster could not finish the resamples: {error}") from error
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError):  # the scheduler, or the plugin, is not there
                client.unregister_worker_plugin(name)


def _do(name: str, i: int) -> Any:
    held: Any = get_worker().plugins[name]
    with parallel_config("sequential"):  # or a model's own jobs would be sent round the cluster
        return held.work(i)
