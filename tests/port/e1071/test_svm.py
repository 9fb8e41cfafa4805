import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.data import read_messages
from parity.errors import InputError, UnsupportedError
from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.port.base import factor
from parity.port.e1071 import kernel, solver, svm
from parity.port.quanteda import dfm, dfm_tfidf, dfm_trim, tokens
from parity.testing.calls.stats import FORMULA
from parity.testing.twins import assert_twins_agree

GENERATOR = np.random.default_rng(0)
COUNTS = GENERATOR.poisson(0.2, (150, 40)).astype(float)
WEIGHTED = COUNTS * GENERATOR.lognormal(size=40)
Y = factor(np.array(["c", "a", "b"])[(COUNTS[:, :8].sum(axis=1) % 3).astype(int)])
each_kernel = pytest.mark.parametrize("name", ["linear", "radial"])


def numbers(fit):
    parts = fit.index, fit.coefs, fit.rho, fit.decision_values.to_numpy(), fit.prob_a
    return [np.asarray(part).tobytes() for part in parts if part is not None]


def assert_identical(theirs, ours):
    outcome = compare(theirs, ours)
    assert outcome.verdict == Verdict.IDENTICAL, outcome


@each_kernel
@pytest.mark.parametrize(("file", "rows"), [("spam.csv", 1200), ("banking77.csv", 900)])
def test_a_dfm_gives_the_machine_of_r(r, shared, name, file, rows):
    """Unscaled, R solves a dense matrix as it does a sparse one, which needs another package."""
    messages = read_messages(shared / "data" / file)
    x = dfm_tfidf(dfm_trim(dfm(tokens(list(messages.texts[:rows]))), min_docfreq=3))
    y = factor(messages.labels[:rows])
    code = "e1071::svm(as.matrix(x), y, scale = FALSE, kernel = name)"
    theirs = r.eval(f"colnames(x) <- words; {code}", x=x.matrix, words=x.features, y=y, name=name)
    ours = svm(x, y, kernel=name)
    assert sparse.issparse(ours.sv)
    for field in ("coefs", "rho", "decision.values"):
        assert_identical(theirs[field].array, np.ravel(getattr(ours, field.replace(".", "_")), "F"))
    assert_identical(theirs["fitted"], ours.fitted)


@each_kernel
@pytest.mark.parametrize("x", [COUNTS, WEIGHTED], ids=["counts", "weighted"])
@pytest.mark.parametrize("probability", [False, True])
def test_no_shortcut_changes_a_bit(monkeypatch, name, x, probability):
    options = {"kernel": name, "probability": probability, "random_state": 1}
    monkeypatch.setattr(kernel, "_WORK_FOR_A_THREAD", 1)
    fast = [svm(sparse.csr_array(x), y, n_jobs=3, **options) for y in (Y, factor(Y == "a"))]
    monkeypatch.setattr(solver, "_MOST_ROWS_PRECOMPUTED", 0)
    monkeypatch.setattr(kernel, "_EXACT_BELOW", 0)
    plain = [svm(x, y, scale=False, n_jobs=1, **options) for y in (Y, factor(Y == "a"))]
    assert list(map(numbers, fast)) == list(map(numbers, plain))


def test_a_table_of_sparse_columns_is_scaled_as_any_table_is():
    table = pd.DataFrame(WEIGHTED)
    assert numbers(svm(table.astype(pd.SparseDtype(float, 0)), Y)) == numbers(svm(table, Y))


def test_a_constant_column_stops_all_scaling_with_a_warning():
    x = np.column_stack([WEIGHTED, np.ones(len(Y))])
    with pytest.warns(UserWarning, match="'V41' is constant"):
        assert numbers(svm(x, Y)) == numbers(svm(x, Y, scale=False))


def test_columns_in_another_order_are_matched_by_name_with_a_warning():
    table = pd.DataFrame(WEIGHTED).add_prefix("w")
    fit = pickle.loads(pickle.dumps(svm(table, Y)))
    with pytest.warns(UserWarning, match="by position"):
        assert list(fit.predict(table.iloc[:, ::-1])) == list(fit.fitted)


def test_numpys_own_random_stream_is_left_alone():
    before = np.random.get_state()[1:3]
    svm(COUNTS, Y)
    np.testing.assert_equal(np.random.get_state()[1:3], before)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"kernel": "polynomial"}, UnsupportedError, "kernel='polynomial'"),
        ({"type": "nu-classification"}, UnsupportedError, "type='nu-classification'"),
        ({"y": Y.codes}, UnsupportedError, "eps-regression"),
        ({"y": Y.codes / 2, "type": "C"}, InputError, "whole numbers"),
        ({"y": ["a"] * len(Y)}, InputError, "two classes"),
        ({"y": Y[:9]}, InputError, "9 values"),
        ({"cost": 0}, InputError, "cost"),
        ({"tolerance": 3}, InputError, "empty"),
        ({"class_weights": {"z": 2}}, InputError, "'z'"),
        ({"class_weights": {"a": 0}}, InputError, "class_weights"),
        ({"scale": [True, False]}, UnsupportedError, "scale"),
        ({"x": np.where(COUNTS > 1, np.inf, COUNTS)}, InputError, "infinite"),
        ({"x": COUNTS * 1e30, "scale": False}, UnsupportedError, "overflow"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        svm(**({"x": COUNTS, "y": Y} | arguments))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"newdata": COUNTS[:, 1:]}, InputError, "40 columns"),
        ({"newdata": COUNTS * np.nan}, UnsupportedError, "missing"),
        ({"newdata": COUNTS, "probability": True}, InputError, "probability=True"),
    ],
)
def test_refusals_to_predict(arguments, error, message):
    with pytest.raises(error, match=message):
        svm(COUNTS, Y).predict(**arguments)


def test_scaling_no_variable_of_a_formula_is_scaling_no_column(r):
    table = pd.DataFrame({"a": WEIGHTED[:, 0], "kind": Y[::-1], "y": Y})
    assert assert_twins_agree(r, Call("e1071::svm", FORMULA, table, scale=[False, False]))


def test_a_sparse_machine_of_r_is_read(r):
    """SparseM's matrix stands in as a class with its slots. R loses the names of a dfm."""
    code = """
        fit <- e1071::svm(as.matrix(x), y, scale = FALSE)
        rows <- as(fit$SV, "RsparseMatrix")
        slots <- c(ra = "numeric", ja = "integer", ia = "integer", dimension = "integer")
        stand_in <- setClass("matrix.csr", slots = slots, where = environment())
        fit$SV <- stand_in(ra = rows@x, ja = rows@j + 1L, ia = rows@p + 1L, dimension = dim(rows))
        replace(fit, "sparse", TRUE)
    """
    x = dfm(tokens([" ".join(f"w{j}" for j in np.flatnonzero(row)) for row in COUNTS]))
    theirs, ours = r.eval(code, x=x.matrix, y=Y), svm(x, Y)
    assert compare(theirs, ours).verdict.passes
    assert list(rebuild(theirs).predict(x)) == list(ours.fitted)
