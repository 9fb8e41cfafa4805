"""What the twins' properties cannot reach: large and real data, printouts and the hidden stream."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.data import read_messages
from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.port import quanteda
from parity.port.base import RandomStream, factor
from parity.port.irlba import irlba
from parity.port.random_forest import random_forest
from parity.port.random_forest.ordering import presort
from parity.port.random_forest.table import table_of


def fit_both(r, x, y, **options):
    r.eval("set.seed(5, sample.kind = 'Rejection')")
    dense = x.toarray() if sparse.issparse(x) else x
    expected = r.call(Call("randomForest::randomForest", dense, y, **options))
    stream = RandomStream(5)
    fit = random_forest(x, y, random_state=stream, **options)
    outcome = compare(expected, fit)
    assert outcome.verdict == Verdict.IDENTICAL, str(outcome)
    assert np.array_equal(r.eval(".Random.seed").array, stream.random_seed)
    return expected, fit, stream


@pytest.fixture(scope="module")
def spam(shared):
    messages = read_messages(shared / "data" / "spam.csv")
    counts = quanteda.dfm(quanteda.tokens(list(messages.texts[:2000]), remove_punct=True))
    return quanteda.dfm_trim(counts, min_termfreq=15).matrix, factor(messages.labels[:2000])


def rows_with_weights(y, whole):
    """How many leading rows to take for R's class weights to be exactly 1, or not."""
    for n in range(len(y), 0, -1):
        counts = np.bincount(y.codes[:n])
        if np.all(counts / n * n == counts) == whole:
            return n
    raise AssertionError("no such number of rows")


@pytest.mark.parametrize("whole", [True, False])
def test_spam_counts_and_their_svd(r, spam, whole):
    counts, y = spam
    n = rows_with_weights(y, whole)
    fit_both(r, counts[:n], y[:n], ntree=3)
    vectors = irlba(counts[:n].T, 70, random_state=1).v
    for mtry in (2, 36):
        fit = fit_both(r, vectors, y[:n], ntree=20, mtry=mtry)[1]
        assert np.all(fit.forest.class_weights == 1) == whole


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_more_rows_than_sixteen_bits_can_number(r, make_data, form):
    x, y = make_data(70_000, 4, filled=0.6)
    fit_both(
        r, form(x), y, ntree=1, mtry=4, classwt=np.array([0.6, 0.4]), maxnodes=300, nodesize=30
    )


def test_equal_values_are_left_in_the_order_of_quicksort(r):
    generator = np.random.default_rng(0)
    for size in (1, 2, 3, 11, 12, 13, 100, 5000):
        x = generator.integers(0, [1, 2, 5, 50], (size, 4)).astype(float)
        code = "apply(x, 2, function(v) sort.int(v, method = 'quick', index.return = TRUE)$ix)"
        assert (presort(table_of(x))[0].row.ravel() + 1).tolist() == r.eval(
            code, x=x
        ).array.tolist()


def test_trees_that_cannot_split_their_root_are_grown_again(r, make_data):
    x, y = make_data(60, 10)
    x[:, 1:] = 1
    fit_both(r, x, y, ntree=10, mtry=1)


def test_a_stratified_bag_may_hold_one_class(r, make_data):
    x, y = make_data(60, 5)
    strata = factor(np.arange(60) % 2)
    fit = fit_both(r, x, y, ntree=30, mtry=5, strata=strata, sampsize=np.array([1, 2]))[1]
    assert any(
        len(set(fit.forest.target[start + 1 : start + 3])) == 1 for start in fit.forest.starts[:-1]
    )


def test_a_midpoint_that_rounds_up_to_the_right_value(r):
    x = np.tile([1 + 2.0**-52, 1 + 2.0**-51], 20)[:, None]
    fit = fit_both(r, x, factor(np.tile(["a", "b"], 20)), ntree=5)[1]
    assert fit.forest.cut[0] == x.max()


def test_predictions_continue_a_hidden_stream(r, make_data):
    x, y = make_data(200, 6)
    expected, fit, stream = fit_both(r, x, y, ntree=2)
    code = "list(predict(fit, x), predict(fit, x), runif(1), predict(fit, x))"
    first, second, draw, third = r.eval(code, fit=expected, x=x).data
    assert first.array.tolist() != second.array.tolist()
    for made in (first, second):
        assert compare(made, fit.predict(x, random_state=stream)).verdict == Verdict.IDENTICAL
    assert stream.uniforms(1)[0] == draw.scalar
    assert compare(third, fit.predict(x, random_state=stream)).verdict == Verdict.IDENTICAL


@pytest.mark.parametrize(
    ("classes", "options"),
    [(2, {}), (3, {"ntree": 2}), (30, {}), (2, {"replace": False, "sampsize": 300})],
)
def test_printout(r, make_data, classes, options):
    expected, fit, _ = fit_both(r, *make_data(300, 5, classes), **{"ntree": 15} | options)
    lines = r.eval("fit$call <- NULL; capture.output(print(fit))", fit=expected).data
    assert str(fit).split("\n") == list(lines[3:])  # all but the call


def test_a_fit_from_r_is_rebuilt_whole(r, make_data):
    x, y = make_data(100, 4, 3)
    table = pd.DataFrame(x, [f"text{i}" for i in range(100)], list("abcd"))
    expected, fit, _ = fit_both(r, table, y, ntree=4, importance=True)
    assert compare(expected, rebuild(expected)).verdict == Verdict.IDENTICAL
    assert list(fit.votes.index) == list(table.index)


@pytest.mark.parametrize("field", ["variable", "cut", "target", "cutoff", "class_weights"])
def test_a_changed_tree_is_noticed(r, make_data, field):
    expected, fit, _ = fit_both(r, *make_data(100, 4), ntree=3)
    getattr(fit.forest, field)[-1] += 1
    assert compare(expected, fit).verdict == Verdict.DIFFERENT


@pytest.mark.parametrize(
    "code",
    [
        "randomForest::randomForest(x, y, ntree = 2, proximity = TRUE)",
        "randomForest::randomForest(x, y, ntree = 2, keep.inbag = TRUE)",
        "randomForest::randomForest(x, y, x, ntree = 2)",
        "randomForest::randomForest(x, x[, 2], ntree = 2)",
        "randomForest::randomForest(data.frame(x, y), y, ntree = 2)",
    ],
)
def test_what_the_port_lacks_is_not_compared(r, make_data, code):
    x, y = make_data(50, 3)
    outcome = compare(r.eval(code, x=x, y=y), random_forest(x, y, ntree=2, random_state=1))
    assert outcome.verdict == Verdict.NOT_COMPARED
