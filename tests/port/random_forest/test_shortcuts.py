"""Every way of searching must give the bits of the plain one, which scans each column in full."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.harness.compare.views.random_forest import VIEWS
from parity.port.base import RandomStream, factor
from parity.port.base.matrix import NamedMatrix, as_predictors
from parity.port.random_forest import batches, histograms, ordering, random_forest, table
from parity.port.random_forest.regression import training as regression
from parity.port.random_forest.resampling import holdout
from parity.port.random_forest.search import NONZEROS, PLAIN, SCREENED
from parity.port.random_forest.training import Training
from parity.port.random_forest.voting import TIED, decide


def everything(x, y, **options):
    stream = RandomStream(3)
    fit = random_forest(x, y, random_state=stream, **{"ntree": 6} | options)
    fields = VIEWS[0].python_fields(fit) | {
        "new": fit.predict(x, "prob" if fit.classes else "response", random_state=stream)
    }
    del fields["forest"]["xlevels"]
    arrays = [*fields.pop("forest").values(), stream.random_seed, stream.hidden_state()]
    arrays += [fields[name] for name in ("votes", "err.rate", "mse", "importance", "new")]
    return [np.asarray(array).tobytes() for array in arrays if array is not None]


def dense(x):
    matrix = as_predictors(x)
    return replace(matrix, values=matrix.values.toarray()) if sparse.issparse(matrix.values) else x


def assert_same_as_plain(monkeypatch, way, x, y, **options):
    chosen, choose = [], Training.way
    monkeypatch.setattr(Training, "way", lambda *given: chosen.append(choose(*given)) or chosen[0])
    quick = everything(x, y, **options)
    assert chosen == [way]
    monkeypatch.setattr(Training, "way", lambda *_: PLAIN)
    monkeypatch.setattr(table, "_SPARSE_BELOW", 0)
    assert quick == everything(dense(x), y, **options)


def class_weights(y, kind):
    counts = np.bincount(y.codes)
    nearly = counts * (1 + 2e-16 * np.arange(1, len(counts) + 1) ** 2)
    return {"own": None, "nearly 1": nearly, "uneven": 1 / (1 + 2.3 * np.arange(len(counts)))}[kind]


weightings = pytest.mark.parametrize("weights", ["own", "nearly 1", "uneven"])


@weightings
@pytest.mark.parametrize(("classes", "mtry"), [(2, 9), (2, 70), (3, 70), (7, 50)])
def test_screens_change_nothing(monkeypatch, make_data, classes, mtry, weights):
    x, y = make_data(2048, 70, classes)
    options = {"mtry": mtry, "classwt": class_weights(y, weights)}
    assert_same_as_plain(monkeypatch, SCREENED, x, y, **options)


@weightings
@pytest.mark.parametrize("classes", [2, 20])
def test_sparse_with_negative_values_equals_dense(monkeypatch, make_data, classes, weights):
    x, y = make_data(1024, 60, classes, filled=0.04)
    x[:, 0] = np.arange(len(x)) - 700.5
    options = {"classwt": class_weights(y, weights), "importance": True}
    assert_same_as_plain(monkeypatch, NONZEROS, sparse.csr_array(x), y, **options)


def with_factors(x):
    levels = {"few": np.arange(len(x)) % 5, "many": np.arange(len(x)) // 3 % 14}
    table = pd.DataFrame(x).add_prefix("x").assign(**{k: factor(v) for k, v in levels.items()})
    matrix = as_predictors(table)
    return replace(matrix, values=sparse.csc_array(matrix.values))


@weightings
def test_sparse_with_factors_equals_dense(monkeypatch, make_data, weights):
    x, y = make_data(512, 30, 3, filled=0.04)
    options = {"classwt": class_weights(y, weights), "importance": True}
    assert_same_as_plain(monkeypatch, NONZEROS, with_factors(x), y, **options)


@pytest.mark.parametrize("noise", [1, 0], ids=["distinct", "tied"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array, with_factors])
def test_rough_lines_change_no_regression(monkeypatch, make_data, form, noise):
    x, y = make_data(1000, 30, 7, filled=1 if form is np.asarray else 0.06)
    numbers = y.codes / 10 + noise * np.random.default_rng(0).normal(size=len(y))
    quick = everything(form(x), numbers, importance=True)
    monkeypatch.setattr(regression, "IS_ROUGH", False)
    monkeypatch.setattr(table, "_SPARSE_BELOW", 0)
    assert quick == everything(dense(form(x)), numbers, importance=True)


def test_stored_zeros_are_zeros(monkeypatch, make_data):
    x, y = make_data(200, 8, filled=0.3)
    stored = sparse.csc_array(x)
    stored.data[::3] = 0
    assert_same_as_plain(monkeypatch, NONZEROS, stored, y)


def test_running_out_of_shelves_changes_nothing(monkeypatch, make_data):
    monkeypatch.setattr(histograms, "SHELVES", 2)
    assert_same_as_plain(monkeypatch, SCREENED, *make_data(2000, 20), mtry=10)


def test_sorting_sparse_columns_again_changes_nothing(monkeypatch, make_data):
    monkeypatch.setattr(ordering, "SPARSE_CELLS", 1)
    x, y = make_data(300, 30, filled=0.05)
    assert_same_as_plain(monkeypatch, NONZEROS, x, y, classwt=[0.3, 0.7])


def test_foreseeing_the_draws_of_a_vote_changes_nothing(make_data):
    x, y = make_data(300, 5, 7)
    forest, found = random_forest(x, y, ntree=4, random_state=1).forest, []
    for foresees in (True, False):
        ballot, state = forest.ballot(x + 0.3), RandomStream(1).state()
        assert 0 < np.sum(ballot.draws == TIED) < len(x)
        if not foresees:
            ballot.draws[:], ballot.choice[:] = TIED, -1
        decide(ballot, state)
        found.append((ballot.choice.tolist(), state.tolist()))
    assert found[0] == found[1]


def test_size_of_batches_changes_nothing(monkeypatch, make_data):
    x, y = make_data(100, 5)
    together = everything(x, y, ntree=70)
    monkeypatch.setattr(batches, "_BATCH_NODES", 1)
    assert everything(x, y, ntree=70) == together


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("options", [{}, {"importance": True, "classwt": [1, 2, 3]}])
def test_holdout_classes_are_those_of_whole_fits(make_data, form, options):
    x, y = make_data(400, 12, 3, filled=0.5)
    train, test = np.random.default_rng(0).integers(0, 300, 300), np.arange(300, 400)
    mtrys, streams = [1, 6, 12], [RandomStream(seed) for seed in range(3)]
    codes, shares = holdout(
        NamedMatrix(form(x)), y, train, test, mtrys, streams, ntree=4, **options
    )
    for seed, mtry in enumerate(mtrys):
        stream = RandomStream(seed)
        fit = random_forest(x[train], y[train], ntree=4, mtry=mtry, random_state=stream, **options)
        assert codes[seed].tolist() == fit.predict(x[test], random_state=stream).codes.tolist()
        assert np.array_equal(shares[seed], fit.predict(x[test], "prob", random_state=stream))
        assert np.array_equal(streams[seed].random_seed, stream.random_seed)
