"""Pre-processing, sampling, grids and tables, in the forms that only Python has."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.port import caret
from parity.port.base import factor, x87
from parity.port.base.matrix import as_matrix
from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda import dfm, tokens
from parity.testing.twins import assert_twins_agree

GENERATOR = np.random.default_rng(0)
X = GENERATOR.poisson(0.4, (60, 4)) / 3
Y = factor(GENERATOR.random(60) < 0.3, labels=["ham", "spam"])
TABLE = pd.DataFrame(X, columns=["V1", "V2", "V3", "V4"])


def dense(x):
    values = as_matrix(x).values
    return values.toarray() if sparse.issparse(values) else values


@pytest.mark.parametrize("method", ["scale", "center", ["center", "scale"]])
def test_every_form_of_x_is_pre_processed_as_in_r(r, method):
    expected = r.eval("as.matrix(predict(caret::preProcess(x, method), x))", x=TABLE, method=method)
    for x in (X, TABLE, sparse.csr_array(X), TABLE.astype(pd.SparseDtype(float, 0.0))):
        result = caret.pre_process(x, method).predict(x)
        assert compare(expected, dense(result)).verdict is Verdict.IDENTICAL
        stays_sparse = method == "scale" and sparse.issparse(as_matrix(x).values)
        assert sparse.issparse(as_matrix(result).values) == stays_sparse


def test_the_mean_of_integers_is_rs_where_that_of_doubles_differs(r):
    x = pd.DataFrame(np.random.default_rng(0).poisson(0.3, (3001, 200))).add_prefix("w")
    x = x.apply(np.sort)  # so that the residuals add up to much before they cancel
    assert not caret.pre_process(x).mean.equals(caret.pre_process(x.astype(float)).mean)
    assert assert_twins_agree(r, Call("caret::preProcess", x))


def test_the_compiled_moments_are_those_of_numpys_long_doubles(monkeypatch):
    x = np.random.default_rng(1).normal(1e3, 1, (50, 300)) ** np.linspace(-100, 102, 300)
    x[:2, :3], x[1:, 3], x[:, 4] = [[np.inf, np.inf, np.nan], [1, -np.inf, 1]], np.nan, np.nan
    compiled = caret.pre_process(x)
    monkeypatch.setattr(x87, "IS_NATIVE", False)
    with np.errstate(over="ignore"):
        plain = caret.pre_process(x)
    assert compiled.mean.equals(plain.mean)
    assert compiled.std.equals(plain.std)


def test_a_dfm_keeps_its_names_and_stays_sparse():
    counts = dfm(tokens(["a b", "b c c", "a", "d"]))
    scaled = caret.pre_process(counts, "scale").predict(counts)
    sampled = caret.up_sample(counts, factor(list("xxxy")), list=True)["x"]
    for result in (scaled, sampled):
        assert list(result.columns) == ["a", "b", "c", "d"]
        assert sparse.issparse(result.values)
    assert dense(sampled)[:, 3].tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("sample", [caret.up_sample, caret.down_sample])
def test_sparse_rows_are_sampled_as_dense_ones(sample):
    forms = (X, sparse.coo_array(X))
    expected, ours = (sample(x, Y, list=True, random_state=1) for x in forms)
    np.testing.assert_array_equal(ours["x"].toarray(), expected["x"])
    assert ours["y"].equals(expected["y"])


def test_a_lone_missing_prediction_has_missing_scores(r):
    assert assert_twins_agree(r, Call("caret::postResample", np.nan, np.nan))


def test_expand_grid_is_rs(r):
    columns = {"a": [2, 1], "b": 0.5, "c": ["y", "x", "z"]}
    expected = r.eval("expand.grid(columns, stringsAsFactors = FALSE)", columns=columns)
    assert compare(expected, caret.expand_grid(**columns)).verdict is Verdict.IDENTICAL


def test_a_crosstab_is_rs_table(r):
    guess, truth = X[:, 0] > 0, X[:, 0] + X[:, 1] > 0.5
    expected = r.eval("caret::confusionMatrix(table(a, b), 'TRUE')", a=guess, b=truth)
    assert compare(
        expected, caret.confusion_matrix(pd.crosstab(guess, truth), "TRUE")
    ).verdict.passes


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: caret.pre_process(X, "range"), UnsupportedError, "'range'"),
        (lambda: caret.pre_process(X, []), UnsupportedError, "once each"),
        (lambda: caret.pre_process(TABLE[["V1", "V1"]]), UnsupportedError, "distinct"),
        (lambda: caret.pre_process(sparse.eye_array(20_000)), UnsupportedError, "'scale' alone"),
        (lambda: caret.pre_process(sparse.eye_array(10**5), "scale"), UnsupportedError, "limit"),
        (lambda: caret.pre_process(X).predict(X[:, :3]), InputError, "no column 'V4'"),
        (lambda: caret.pre_process(X).predict(TABLE.assign(V1=Y)), InputError, "a factor"),
        (lambda: caret.up_sample(X, list(Y)), UnsupportedError, "must be a factor"),
        (lambda: caret.up_sample(X, Y[1:]), InputError, "y has 59"),
        (lambda: caret.up_sample(X, factor(Y, ["ham"])), UnsupportedError, "missing"),
        (lambda: caret.down_sample(sparse.csr_array(X), Y), UnsupportedError, "list=True"),
        (lambda: caret.confusion_matrix(np.ones((2, 3))), InputError, "same two or more"),
        (lambda: caret.confusion_matrix(np.eye(2) / 2), UnsupportedError, "whole counts"),
        (lambda: caret.confusion_matrix(np.eye(2), dnn="ab"), InputError, "no dnn"),
        (lambda: caret.confusion_matrix(np.eye(3), prevalence=0.1), InputError, "prevalence"),
        (lambda: caret.confusion_matrix(Y), InputError, "must be factors"),
        (lambda: caret.post_resample(Y[1:], Y), InputError, "59 values"),
        (lambda: caret.post_resample(list(Y), list(Y)), UnsupportedError, "must be a factor"),
        (lambda: caret.two_class_summary(TABLE, ["a", "b"]), InputError, "column 'pred'"),
        (lambda: caret.two_class_summary(TABLE, list("abc")), InputError, "two classes"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("options", [{}, {"dnn": ["said", "was"]}])
def test_the_sides_of_a_confusion_matrix_have_r_s_titles(r, options):
    """No comparison looks at the titles of a table's sides."""
    call = "do.call(caret::confusionMatrix, c(list(y, y), lapply(more, unlist)))"
    code = f"names(dimnames({call}$table))"
    table = caret.confusion_matrix(Y, Y, **options).table
    assert [table.index.name, table.columns.name] == r.eval(code, y=Y, more=options).data


def test_a_fit_with_another_first_level_is_not_the_same(r):
    table = pd.DataFrame({"f": factor(list("abc") * 20), "V1": X[:, 0]})
    code = """
        set.seed(1)
        caret::train(y ~ ., cbind(x, y), "rpart", trControl = caret::trainControl("cv", 2))
    """
    theirs, control = r.eval(code, x=table, y=Y), caret.train_control("cv", 2)

    def verdict(x, formula=True):
        ours = caret.train(x, Y, "rpart", tr_control=control, formula=formula, random_state=1)
        return compare(theirs, ours).verdict

    by_hand = pd.get_dummies(table, prefix_sep="", drop_first=True, dtype=float)[["fb", "fc", "V1"]]
    assert verdict(table) == verdict(by_hand, formula=False) == Verdict.IDENTICAL
    renamed = table.assign(f=table["f"].cat.rename_categories({"a": "other"}))
    assert verdict(renamed) == Verdict.DIFFERENT


def test_a_column_that_r_would_sample_by_is_refused(r):
    table = TABLE.rename(columns={"V1": "y"})
    assert "y" not in r.call(Call("caret::upSample", table, Y)).names
    with pytest.raises(UnsupportedError, match="column named 'y'"):
        caret.up_sample(table, Y)
    with pytest.raises(UnsupportedError, match="column named 'y'"):
        caret.train(table, Y, "rpart", tr_control=caret.train_control(sampling="down"))
