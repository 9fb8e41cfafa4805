"""Whatever makes growing fast must change no bit."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.port.base import RandomStream, factor, get_stream
from parity.port.base.matrix import as_predictors
from parity.port.rpart import prune, rpart, training, workspace
from parity.port.rpart.resampling import TreeGrower


def problem(seed, classes, missing=False):
    """Sparse signed counts in which many columns tie."""
    generator = np.random.default_rng(seed)
    x = generator.integers(-2, 4, (300, 40)) * (generator.random((300, 40)) < 0.25) / 2
    x[:, 30:] = -x[:, :10]
    signal = x[:, :8].sum(axis=1) + generator.normal(size=300)
    if missing:
        x[:, ::3][generator.random((300, 14)) < generator.choice([0.1, 0.9], 14)] = np.nan
    return x, factor(pd.qcut(signal, classes, labels=False)) if classes else signal + 1e6


def with_factors(x):
    """The first columns as factors, in which some levels are rare and one is unused."""
    table = pd.DataFrame(x, columns=[f"x{j}" for j in range(x.shape[1])])
    for name in table.columns[:4]:
        levels = [-1, -0.5, 0, 0.25, 0.5, 1, 1.5]
        table[name] = pd.Categorical(table[name], levels, ordered=name < "x2")
    return table


def with_few_ties(x):
    return np.round(x + np.random.default_rng(0).normal(0, 0.2, x.shape), 3)


def grow_in_full(self, alpha, members=None, lean=False, grow=training.Training.grow):
    return grow(self, alpha, members)


def assert_same_tree(one, other):
    for name in ("frame", "splits", "cptable"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)
    np.testing.assert_array_equal(one.where, other.where)


@pytest.mark.parametrize(
    ("missing", "form"),
    [(False, np.array), (True, np.abs), (True, with_factors), (True, with_few_ties)],
)
@pytest.mark.parametrize("classes", [0, 2, 3, 7])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"maxcompete": 0, "maxsurrogate": 1},
        {"maxcompete": 1, "maxsurrogate": 2},
        {"surrogatestyle": 1, "weights": 1 / (np.arange(300) % 3 + 1)},
        {"parms": {"split": "information"}},
        {"weights": np.arange(300) % 3 + 1},
        {"weights": 1 / (np.arange(300) % 7 + 1)},
    ],
)
def test_scoring_every_column_in_full_gives_the_same_tree(
    monkeypatch, classes, missing, form, options
):
    x, y = problem(classes, classes, missing)
    x = form(x)
    options = {"minsplit": 4, "cp": 0, "xval": 2, "random_state": 1, **options}
    monkeypatch.setattr(workspace, "SMALL_NODE_RATIO", 2)
    monkeypatch.setattr(workspace, "_SORTED_CASES", 0)
    fast = rpart(x, y, **options)
    monkeypatch.setattr(workspace, "SMALL_NODE_RATIO", 10**6)
    monkeypatch.setattr(workspace, "are_whole", lambda _: False)
    monkeypatch.setattr(workspace, "can_screen", lambda *_: False)
    monkeypatch.setattr(training.Training, "grow", grow_in_full)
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


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("missing", [False, True])
@pytest.mark.parametrize("form", [pd.DataFrame, with_factors])
def test_holdout_is_that_of_a_tree_grown_on_the_resample(classes, missing, form):
    x, y = problem(1, classes, missing)
    x = form(x)
    grower = TreeGrower(as_predictors(x), y, minsplit=6)
    cps = [0.05, 0.004, 0.9, 0.015]
    resamples = np.random.default_rng(0).integers(300, size=(3, 300))
    before = get_stream().random_seed
    with ThreadPoolExecutor(2) as threads:
        found = list(
            threads.map(lambda rows: grower.holdout(rows, range(300), cps, True), resamples)
        )
    for rows, (predictions, shares) in zip(resamples, found, strict=True):
        tree = rpart(x.iloc[rows], y[rows], minsplit=6, cp=min(cps), xval=0)
        trees = [tree if cp == min(cps) else prune(tree, cp) for cp in cps]
        np.testing.assert_array_equal(predictions, [t.predict(x, type="vector") for t in trees])
        np.testing.assert_array_equal(shares, [t.predict(x) for t in trees] if classes else None)
    assert_same_tree(grower.full_tree(), rpart(x, y, minsplit=6, cp=0, xval=0))
    assert grower.full_tree() is grower.full_tree()
    np.testing.assert_array_equal(get_stream().random_seed, before)


def test_a_tree_that_outgrows_its_room_for_levels_is_the_same(monkeypatch):
    x, y = problem(0, 3, missing=True)
    roomy = rpart(with_factors(x), y, cp=0, random_state=1)
    monkeypatch.setattr(training, "_FIRST_SIDES", 1)
    cramped = rpart(with_factors(x), y, cp=0, random_state=1)
    assert_same_tree(roomy, cramped)
    np.testing.assert_array_equal(roomy.csplit, cramped.csplit)


def test_a_pickled_tree_predicts_the_same():
    x, y = problem(0, 3)
    fit = rpart(x, y, random_state=RandomStream(1))
    assert pickle.loads(pickle.dumps(fit)).predict(x).equals(fit.predict(x))
