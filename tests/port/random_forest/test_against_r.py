"""What the twins' properties cannot reach: large and real data, printouts and the hidden stream."""

from dataclasses import replace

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
from parity.port.random_forest import importance, random_forest
from parity.port.random_forest.ordering import presort
from parity.port.random_forest.table import table_of


def fit_both(r, x, y, **options):
    r.eval("set.seed(5, sample.kind = 'Rejection')")
    dense = x.toarray() if sparse.issparse(x) else x
    expected = r.call(Call("randomForest::randomForest", dense, y, **options))
    stream = RandomStream(5)
    keywords = {name.replace(".", "_"): value for name, value in options.items()}
    fit = random_forest(x, y, random_state=stream, **keywords)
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
    for size in (1, 2, 3, 11, 12, 13, *range(48, 108), 1023, 1024, 5000):
        x = generator.integers(0, [1, 2, 5, 50], (size, 4)).astype(float)
        x[:, 3] = (x[:, 3] - 25) * (generator.random(size) < 0.02)  # long runs of zeros
        code = "apply(x, 2, function(v) sort.int(v, method = 'quick', index.return = TRUE)$ix)"
        assert (presort(table_of(x, np.ones(4, np.uint8)))[0].row.ravel() + 1).tolist() == r.eval(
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


@pytest.mark.parametrize("is_regression", [False, True])
@pytest.mark.parametrize("given", [(), ("xtest",), ("xtest", "ytest")])
def test_printout_with_test_rows(r, make_data, is_regression, given):
    x, y = make_data(90, 4)
    y = x[:, 1] * 1000 + y.codes if is_regression else y
    test = {name: {"xtest": x[:30], "ytest": y[:30]}[name] for name in given}
    expected, fit, _ = fit_both(r, x[30:], y[30:], ntree=9, **test)
    lines = r.eval("fit$call <- NULL; capture.output(print(fit))", fit=expected).data
    assert str(fit).split("\n") == list(lines[3:])


def test_regression_on_spam_counts_and_their_svd(r, spam):
    counts, y = spam
    lengths = counts.sum(axis=1)
    fit_both(r, counts[:500], lengths[:500], ntree=2, importance=True)
    vectors = irlba(counts.T, 20, random_state=1).v
    for numbers in (
        np.log1p(lengths),
        y.codes + np.arange(len(y)) % 400 // 397 * np.arange(len(y)),
    ):
        fit_both(r, vectors, numbers, ntree=3)


def test_a_leaf_with_no_rows_and_no_class(r):
    """Shares that are equal on paper can differ by one bit, and have no number between them."""
    generator = np.random.default_rng(3)
    x = pd.DataFrame({name: factor(generator.integers(0, 12, 2100)) for name in "fg"})
    y, weights = factor(generator.integers(0, 2, 2100)), np.array([0.3, 0.7])
    options = {"xtest": x[300:], "ytest": y[300:], "importance": True, "keep.forest": True}
    expected, fit, stream = fit_both(r, x[:300], y[:300], ntree=100, classwt=weights, **options)
    assert fit.forest.target.min() == -1
    votes = r.eval("predict(fit, x, 'vote', norm.votes = FALSE)", fit=expected, x=x)
    assert len(set(votes.array.reshape(2, -1).sum(axis=0))) > 1
    ours = rebuild(expected).predict(x, "vote", False, random_state=stream)
    assert np.array_equal(votes.array.reshape(2, -1).T, ours)


@pytest.mark.parametrize("is_regression", [False, True])
def test_a_changed_level_or_test_row_is_noticed(r, make_data, is_regression):
    x, y = make_data(100, 3)
    table = pd.DataFrame(x).add_prefix("x").assign(kind=factor(np.arange(100) % 3))
    options = {"xtest": table[:5], "ntree": 3, "keep.forest": True}
    expected, fit, _ = fit_both(r, table, x[:, 1] if is_regression else y, **options)
    assert compare(expected, rebuild(expected)).verdict == Verdict.IDENTICAL
    for changed in (
        replace(fit, factors={3: pd.CategoricalDtype(["2", "1", "0"])}),
        replace(fit, test=replace(fit.test, predicted=fit.test.predicted[:4])),
        replace(fit, test=None),
    ):
        assert compare(expected, changed).verdict == Verdict.DIFFERENT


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
        "randomForest::randomForest(x, x[, 2], ntree = 2, corr.bias = TRUE)",
        "randomForest::randomForest(x, ntree = 2)",
    ],
)
def test_what_the_port_lacks_is_not_compared(r, make_data, code):
    x, y = make_data(50, 3)
    outcome = compare(r.eval(code, x=x, y=y), random_forest(x, y, ntree=2, random_state=1))
    assert outcome.verdict == Verdict.NOT_COMPARED


def test_a_class_picks_a_regressions_only_importance(r):
    code = "randomForest::randomForest(matrix(runif(60), 30), runif(30), ntree = 3)"
    fit, expected = r.eval(f"f <- {code}; list(f, randomForest::importance(f, 1, 'a'))").data
    assert compare(expected, importance(rebuild(fit), 1, "a")).verdict == Verdict.IDENTICAL
