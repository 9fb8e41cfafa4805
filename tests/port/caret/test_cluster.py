"""`train` on a real Dask scheduler and two worker processes, all on 127.0.0.1."""

import os
import signal
import socket
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config
from pandas.testing import assert_frame_equal

import parity.port.caret
from parity.estimators import RForestClassifier
from parity.port.base import RandomStream, factor
from parity.port.base.matrix import NamedMatrix
from parity.port.caret import cluster as on_cluster
from parity.port.caret import train, train_control
from parity.port.errors import InputError, ParityError

GENERATOR = np.random.default_rng(0)
X = GENERATOR.poisson(0.6, (200, 6)).astype(float)
Y = factor(X[:, 0] + X[:, 1] + GENERATOR.normal(0, 0.6, 200) > 1.2, labels=["ham", "spam"])
CONTROL = train_control("boot", 12, class_probs=True, save_predictions=True, sampling="down")


def local_cluster(workers):
    # Even without a dashboard, each process serves its health on a port, so that is bound too.
    unseen = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs=unseen,
        memory_limit=0,
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as started:
        yield started


def worker_pids(cluster):
    return {nanny.pid for nanny in cluster.workers.values()}


def fitted(x=X, method="rf", **options):
    options |= {"ntree": 5} if method == "rf" else {}
    stream = RandomStream(7, "Rounding")  # not the kind that a new process starts with
    return train(x, Y, method, "scale", tr_control=CONTROL, random_state=stream, **options), stream


def assert_same_bits(ours, serial):
    for part in ("results", "resample", "pred", "best_tune"):
        assert_frame_equal(getattr(ours[0], part), getattr(serial[0], part), check_exact=True)
    np.testing.assert_array_equal(ours[1].random_seed, serial[1].random_seed)


def pids_in(log):
    return Counter(map(int, log.read_text().split()))


def watched_data(log):
    """The predictors, which note each process that unpickles them."""

    def arrived(*fields):
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return NamedMatrix(*fields)

    @dataclass(frozen=True, eq=False)
    class Watched(NamedMatrix):
        def __reduce__(self):
            return arrived, (self.values, self.rows, self.columns)

    return Watched(X)


def watched_forest(log, dies_at=None):
    """Notes the process of each fit. One worker kills itself once so many fits have begun."""
    client = os.getpid()

    class Watched(RForestClassifier):
        def fit(self, x, y):
            if os.getpid() != client:
                with log.open("a") as file:
                    print(os.getpid(), file=file)
                if dies_at is not None and len(log.read_text().split()) >= dies_at:
                    die_once()
            return super().fit(x, y)

    def die_once():
        try:
            log.with_suffix(".killed").touch(exist_ok=False)
        except FileExistsError:
            return
        os.kill(os.getpid(), signal.SIGKILL)

    return Watched(ntree=5)


@pytest.mark.parametrize("method", ["rpart", "rf"])
def test_a_cluster_gives_the_bits_of_a_serial_run_and_each_worker_gets_the_data_once(
    cluster, method, tmp_path
):
    serial = fitted(method=method, n_jobs=1)
    x = watched_data(tmp_path / "log")
    assert_same_bits(fitted(x, method, scheduler=cluster.scheduler_address), serial)
    assert pids_in(tmp_path / "log") == dict.fromkeys(worker_pids(cluster), 1)
    assert not [name for name in cluster.scheduler.worker_plugins if "parity" in name]


def test_the_users_own_dask_backend_is_used_in_the_same_way(cluster, tmp_path):
    x, forest = watched_data(tmp_path / "data"), watched_forest(tmp_path / "fits")
    with Client(cluster), parallel_config("dask"):
        ours = fitted(x, forest)
    assert_same_bits(ours, fitted(method=forest, n_jobs=1))
    assert pids_in(tmp_path / "data") == dict.fromkeys(worker_pids(cluster), 1)
    assert pids_in(tmp_path / "fits").total() == CONTROL.number


def test_a_worker_that_is_killed_half_way_changes_no_bit(cluster, tmp_path):
    x, forest = watched_data(tmp_path / "data"), watched_forest(tmp_path / "fits", dies_at=6)
    ours = fitted(x, forest, scheduler=cluster.scheduler_address)
    assert (tmp_path / "fits.killed").exists()
    assert pids_in(tmp_path / "fits").total() > CONTROL.number
    assert set(pids_in(tmp_path / "data").values()) == {1}
    assert_same_bits(ours, fitted(method=forest, n_jobs=1))


def test_work_that_dask_gives_up_on_is_an_error(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster.scheduler, "allowed_failures", 0)
    forest = watched_forest(tmp_path / "fits", dies_at=1)
    with pytest.raises(ParityError, match="could not finish"):
        fitted(method=forest, scheduler=cluster.scheduler_address)


def test_a_cluster_that_is_shut_down_half_way_is_an_error(tmp_path):
    log = tmp_path / "fits"

    class Slow(RForestClassifier):
        def fit(self, x, y):
            log.touch()
            time.sleep(1)
            return super().fit(x, y)

    with ThreadPoolExecutor(1) as thread, local_cluster(1) as doomed:
        outcome = thread.submit(fitted, method=Slow(ntree=1), scheduler=doomed.scheduler_address)
        while not (log.exists() or outcome.done()):
            time.sleep(0.05)
        doomed.close()
        with pytest.raises(ParityError, match="could not finish"):
            outcome.result()


def test_a_scheduler_without_workers_is_an_error(monkeypatch):
    monkeypatch.setattr(on_cluster, "WORKER_SECONDS", 0.2)
    with local_cluster(0) as empty, pytest.raises(ParityError, match="no worker"):
        fitted(scheduler=empty.scheduler_address)


def test_a_scheduler_that_does_not_answer_is_an_error(monkeypatch):
    monkeypatch.setattr(on_cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ParityError, match=f"No Dask scheduler answered at {address}"):
            fitted(scheduler=address)


@pytest.mark.parametrize("address", ["", 8786, "tcp://127.0.0.1:port"])
def test_what_is_not_an_address_is_refused(address):
    with pytest.raises(InputError, match="address"):
        fitted(scheduler=address)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, on_cluster.__name__)
    monkeypatch.delattr(parity.port.caret, "cluster")
    with pytest.raises(ParityError, match=r"\[dask\]"):
        fitted(scheduler="")
