import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.data import read_messages
from parity.harness.bridge.to_r import Call
from parity.port.base.matrix import as_matrix
from parity.port.glmnet import cv_glmnet, glmnet
from parity.port.glmnet.options import checked_data, checked_options
from parity.port.glmnet.path import fit_path
from parity.port.quanteda import dfm, dfm_trim, tokens
from parity.testing.twins import assert_twins_agree
from parity.workflows import BUNDLED_CORPUS

either_form = pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
SHORT = {"nlambda": 15, "lambda.min.ratio": 0.1}


def problem(classes, gap=1.0, rows=21, columns=6):
    y = np.arange(rows) % classes
    x = np.random.default_rng(0).normal(size=(rows, columns))
    x[:, 0] += gap * y
    return x, y, "binomial" if classes == 2 else "multinomial"


def fit_agrees(r, x, y, family, **options):
    return assert_twins_agree(r, Call("glmnet::glmnet", x, y, family=family, **options))


@pytest.mark.parametrize(
    ("file", "step", "options"),
    [
        ("spam.csv", 3, {"family": "binomial", "type.measure": "auc"}),
        ("sib200_11lang.csv", 8, {"family": "multinomial", "type.measure": "class", **SHORT}),
        ("banking77.csv", 5, {"family": "multinomial", "alpha": 0.1, **SHORT}),
    ],
)
def test_real_text_gives_rs_search(r, shared, file, step, options):
    messages = read_messages(shared / "data" / file)
    counts = dfm(tokens(list(messages.texts[::step]), remove_punct=True))
    x, y = dfm_trim(counts, min_docfreq=2).matrix, list(messages.labels[::step])
    assert assert_twins_agree(r, Call("glmnet::cv.glmnet", x, y, nfolds=3, **options))


@either_form
@pytest.mark.parametrize("classes", [2, 3])
def test_the_passes_run_out_where_rs_do(r, form, classes):
    x, y, family = problem(classes)
    for maxit in range(10, 30):
        assert fit_agrees(r, form(x), y, family, nlambda=8, thresh=1e-4, maxit=maxit)


@either_form
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"lambda": np.array([0.1, 1e-3, 1e-8, 1e-12, 0])},
        {"nlambda": 7, "penalty.factor": np.array([0, 0, 1, 1, 1, 1.0])},
    ],
)
def test_a_saturated_fit_ends_as_rs_does(r, form, classes, options):
    x, y, family = problem(classes, gap=8)
    assert fit_agrees(r, form(x), y, family, thresh=1e-12, maxit=2000, **options)


def test_the_intercept_settles_by_the_new_weights(r):
    x = np.random.default_rng(2).normal(size=(5, 30)).round(1)
    assert fit_agrees(r, x, [0, 0, 0, 1, 1], "binomial", alpha=0.5, thresh=1e-4, nlambda=30)


def test_many_classes_are_recentred_with_rs_rounding(r):
    assert fit_agrees(r, *problem(9, rows=40, columns=15), alpha=0.15, nlambda=30, thresh=1e-4)


def test_only_a_binomial_search_takes_a_single_lambda(r):
    for classes in (2, 3):
        x, y, family = problem(classes, rows=30)
        search = Call("glmnet::cv.glmnet", x, y, family=family, nlambda=1, nfolds=3)
        assert assert_twins_agree(r, search) == (classes == 2)


def test_a_constant_column_is_used_only_if_it_is_sparse(r):
    x, y, family = problem(2)
    x[:, 1] = 2
    options = {"standardize": False, "intercept": False, "nlambda": 4}
    used = []
    for form in (x, sparse.csc_array(x)):
        assert fit_agrees(r, form, y, family, **options)
        used.append(glmnet(form, y, family, **options).df[-1])
    assert used == [5, 6]


def test_a_fit_that_fails_at_once_is_empty_and_cannot_predict(r):
    x, y, family = problem(2)
    fit = Call("glmnet::glmnet", x, y, family=family, maxit=1, **{"lambda": np.array([0.01, 0])})
    assert assert_twins_agree(r, fit)
    assert not assert_twins_agree(r, Call("stats::predict", fit, x))


def test_a_path_without_slopes_has_no_degrees_of_freedom(r):
    assert fit_agrees(r, *problem(3), nlambda=1)


def test_a_row_whose_odds_overflow_is_left_out_of_its_fold(r):
    x, y, family = problem(3, gap=3, rows=30)
    x[0, 0] = 1e4
    assert assert_twins_agree(r, Call("glmnet::cv.glmnet", x, y, family=family, nfolds=3, **SHORT))


def test_caret_fits_the_alphas_in_the_order_given(r):
    x, y, _ = problem(2, rows=41)
    table, labels = (
        pd.DataFrame(x, columns=list("abcdef")),
        pd.Categorical.from_codes(y, ["u", "v"]),
    )
    grid = pd.DataFrame({"alpha": [1, 0.5, 0.5], "lambda": [0.01, 0.003, 0.1]})
    control = Call("caret::trainControl", "cv", 3, sampling="up", savePredictions="all")
    call = Call("caret::train", table, labels, method="glmnet", tuneGrid=grid, trControl=control)
    assert assert_twins_agree(r, call)


@either_form
@pytest.mark.parametrize("alpha", [1, 0.3])
@pytest.mark.parametrize("classes", [2, 9])
def test_skipped_gradients_change_no_bit(form, classes, alpha):
    x, y, family = problem(classes, rows=300, columns=80)
    x = np.tile(np.where(x > 1.3, x.round(), 0), 2)
    data = checked_data(as_matrix(form(x)), y)
    options = checked_options(family, alpha, nlambda=25, lambda_min_ratio=0.05)
    fast, plain = (fit_path(data, options, screened) for screened in (True, False))
    assert fast.npasses == plain.npasses
    assert fast.coefficients.table.nnz > 100
    assert (fast.coefficients.table != plain.coefficients.table).nnz == 0


def test_threads_and_the_numbering_of_folds_change_no_bit():
    x, y, family = problem(3, rows=60)
    one = cv_glmnet(x, y, family=family, nlambda=9, keep=True, n_jobs=1, random_state=1)
    for folds in (one.foldid, one.foldid + 1):
        other = cv_glmnet(x, y, family=family, nlambda=9, foldid=folds, n_jobs=3)
        assert other.cvm.tobytes() == one.cvm.tobytes()


@pytest.mark.parametrize("form", ["dfm", "matrix", "table", "formula"])
def test_train_finds_its_lambdas_in_the_form_that_x_has(r, form):
    """A large matrix that is mostly zeros leaves R as a sparse one, but is still dense there."""
    messages = read_messages(BUNDLED_CORPUS)
    counts = Call(
        "quanteda::dfm", Call("quanteda::tokens", list(messages.texts), what="fasterword")
    )
    counts = Call("quanteda::dfm_match", counts, ["to", "you", "call", "your", "the", "now"])
    matrix, y = Call("base::as.matrix", counts), pd.Categorical(messages.labels)
    data = {
        "dfm": (counts, y),
        "matrix": (matrix, y),
        "table": (Call("base::as.data.frame", matrix), y),
        "formula": (Call("stats::as.formula", "y ~ ."), Call("base::data.frame", matrix, y=y)),
    }
    control = Call("caret::trainControl", "cv", 2)
    call = Call("caret::train", *data[form], method="glmnet", trControl=control)
    assert assert_twins_agree(r, call)
