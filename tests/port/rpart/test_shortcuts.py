"""Whatever makes growing fast must change no bit."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.port.base import RandomStream, factor, get_stream
from parity.port.base.matrix import as_matrix
from parity.port.rpart import prune, rpart, training
from parity.port.rpart.resampling import TreeGrower


def problem(seed, classes, missing=False):
    """Sparse signed counts in which many columns tie."""
    generator = np.random.default_rng(seed)
    x = generator.integers(-2, 4, (300, 40)) * (generator.random((300, 40)) < 0.25) / 2
    x[:, 30:] = -x[:, :10]
    signal = x[:, :8].sum(axis=1) + generator.normal(size=300)
    if missing:
        x[:, ::3][generator.random((300, 14)) < 0.1] = np.nan
    return x, factor(pd.qcut(signal, classes, labels=False))


def assert_same_tree(one, other):
    for name in ("frame", "splits", "cptable"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)
    np.testing.assert_array_equal(one.where, other.where)


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"maxcompete": 0, "maxsurrogate": 1},
        {"maxcompete": 1, "maxsurrogate": 2},
        {"parms": {"split": "information"}},
        {"weights": np.arange(300) % 3 + 1},
        {"weights": 1 / (np.arange(300) % 7 + 1)},
    ],
)
def test_scoring_every_column_in_full_gives_the_same_tree(monkeypatch, classes, options):
    x, y = problem(classes, classes)
    options = {"minsplit": 4, "cp": 0, "xval": 2, "random_state": 1, **options}
    monkeypatch.setattr(training, "SMALL_NODE_RATIO", 2)
    fast = rpart(x, y, **options)
    monkeypatch.setattr(training, "SMALL_NODE_RATIO", 10**6)
    monkeypatch.setattr(training, "can_screen", lambda cases: False)
    assert len(fast.frame) > 30
    assert_same_tree(fast, rpart(x, y, **options))


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.coo_matrix, np.asfortranarray])
def test_every_form_of_matrix_gives_the_same_tree(form):
    x, y = problem(0, 3, missing=True)
    dense, other = (rpart(values, y, random_state=1) for values in (x, form(x)))
    assert_same_tree(dense, other)
    pd.testing.assert_frame_equal(dense.predict(x), other.predict(form(x)), check_exact=True)


def test_stored_zeros_are_zeros_and_stay_in_the_callers_matrix():
    x, y = problem(0, 3)
    stored = sparse.csc_array(x)
    stored.data[::3] = 0
    assert_same_tree(rpart(stored, y, xval=0), rpart(stored.toarray(), y, xval=0))
    assert stored.nnz == np.count_nonzero(x)


def test_sparse_stays_sparse():
    generator = np.random.default_rng(0)
    x = sparse.random_array((20_000, 20_000), density=3e-4, rng=generator, format="csc")
    y = factor((x @ generator.normal(size=20_000)).argsort().argsort() // 2000)
    rpart(x[:50], y[:50], xval=0).predict(x[:1], type="class")  # compiling takes memory too
    tracemalloc.start()
    fit = rpart(x, y, cp=0, xval=0)
    fit.predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(fit.frame) > 10
    assert peak < x.shape[0] * x.shape[1] * 8 / 40


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("missing", [False, True])
def test_holdout_classes_are_those_of_a_tree_grown_on_the_resample(classes, missing):
    x, y = problem(1, classes, missing)
    grower = TreeGrower(as_matrix(x), y, minsplit=6)
    cps = [0.05, 0.004, 0.9, 0.015]
    resamples = np.random.default_rng(0).integers(300, size=(4, 300))
    before = get_stream().random_seed
    with ThreadPoolExecutor(2) as threads:
        found = list(
            threads.map(lambda rows: grower.holdout_classes(rows, range(300), cps), resamples)
        )
    for rows, codes in zip(resamples, found, strict=True):
        tree = rpart(x[rows], y[rows], minsplit=6, cp=min(cps), xval=0)
        trees = [tree if cp == min(cps) else prune(tree, cp) for cp in cps]
        np.testing.assert_array_equal(codes, [t.predict(x, type="vector") for t in trees])
    assert_same_tree(grower.full_tree(), rpart(x, y, minsplit=6, cp=0, xval=0))
    assert grower.full_tree() is grower.full_tree()
    np.testing.assert_array_equal(get_stream().random_seed, before)


def test_a_pickled_tree_predicts_the_same():
    x, y = problem(0, 3)
    fit = rpart(x, y, random_state=RandomStream(1))
    assert pickle.loads(pickle.dumps(fit)).predict(x).equals(fit.predict(x))
