import numpy as np
import pandas as pd
import pytest

from parity.errors import InputError, UnsupportedError
from parity.port.glmnet import cv_glmnet, glmnet

X = np.random.default_rng(0).normal(size=(30, 3))
Y = np.where(X[:, 0] + X[::-1, 1] > 0, "spam", "ham")

SCRIPT = """\
library(quanteda); library(glmnet)
set.seed(1)
y <- factor(rep(c("ham", "spam"), 40))
words <- paste0("w", 1:300)
texts <- sapply(y, function(k) paste(sample(words[1:200 + 100 * (k == "spam")], 9), collapse = " "))
counts <- dfm(tokens(texts))
w <- rep(1:4, 20)
lasso <- cv.glmnet(x = counts, y = y, family = "binomial", type.measure = "auc", nfolds = 4,
                   thresh = 1e-3, maxit = 1e3, nlambda = 20)
predicted <- predict(lasso, counts, s = "lambda.min", type = "class")
beta <- coef(lasso, s = lasso$lambda.1se)
dense <- as.matrix(counts)
net <- glmnet(dense, y, family = "binomial", alpha = 0.5, weights = w, nlambda = 10)
shares <- predict(net, newx = dense, s = 0.05, type = "response")
"""

PORT = """\
import numpy as np
import parity
from parity.port.base import factor, set_seed
from parity.port.glmnet import cv_glmnet
x = np.sin(np.arange(1, 121)).round(3).reshape(3, 40).T
y = factor(["a", "b", "c", "a"] * 10)
set_seed(2)
search = parity.checkpoint("search", cv_glmnet(x, y, family="multinomial", nlambda=5, alpha=ALPHA))
predicted = search.predict(x, s="lambda.min", type="response")
"""
ORIGINAL = """\
x <- matrix(round(sin(1:120), 3), 40)
y <- factor(rep(c("a", "b", "c", "a"), 10))
set.seed(2)
search <- glmnet::cv.glmnet(x, y, family = "multinomial", nlambda = 5, alpha = 0.5)
predicted <- predict(search, x, s = "lambda.min", type = "response")
"""


def test_a_script_audits_as_identical(run_parity, tmp_path):
    ran = run_parity(tmp_path, "audit", "a.R", files={"a.R": SCRIPT})
    assert ran.status == 0, ran.output
    assert set(ran.verdicts.values()) == {"identical"}
    assert {check["kind"] for check in ran.checks.values()} >= {"glmnet", "cv.glmnet"}


def test_a_wrong_alpha_is_caught_and_its_checkpoint_mends_what_follows(run_parity, tmp_path):
    files = {"a.R": ORIGINAL, "a.py": PORT.replace("ALPHA", "0.5001")}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert (ran.verdicts["search"], ran.verdicts["predicted"]) == ("different", "identical")


@pytest.mark.parametrize(
    ("error", "words", "options"),
    [
        (UnsupportedError, "family='gaussian'", {"family": "gaussian"}),
        (UnsupportedError, "dfmax", {"control": {"dfmax": 2}}),
        (UnsupportedError, "weights", {"weights": -np.ones(30)}),
        (UnsupportedError, "counts", {"y": np.ones((30, 2))}),
        (UnsupportedError, "infinite", {"x": X * np.inf}),
        (UnsupportedError, "nlambda", {"nlambda": 10**9}),
        (InputError, "two columns", {"x": X[:, :1]}),
        (InputError, "missing values", {"x": X * np.nan}),
        (InputError, "each of the 30 rows", {"y": Y[1:]}),
        (InputError, "each of the 30 rows", {"weights": [1, 2]}),
        (InputError, "each of the 3 columns", {"penalty_factor": [1, 2]}),
        (InputError, "'rare' has fewer than two", {"y": [*Y[1:], "rare"]}),
        (InputError, "family='multinomial'", {"y": np.arange(30) % 3}),
        (InputError, "no weight", {"weights": Y == "ham"}),
        (InputError, "constant", {"x": X * 0}),
        (InputError, "alpha", {"alpha": [0, 1]}),
        (InputError, "standardize", {"standardize": "FALSE"}),
    ],
)
def test_refusals_name_their_cause(error, words, options):
    with pytest.raises(error, match=words):
        glmnet(**{"x": X, "y": Y, "family": "binomial"} | options)


@pytest.mark.parametrize("folds", [np.arange(30) % 2, np.arange(30) % 3 * 2, np.arange(9) % 3])
def test_folds_must_be_numbered_without_gaps_for_every_row(folds):
    with pytest.raises(InputError, match="foldid"):
        cv_glmnet(X, Y, family="binomial", foldid=folds)


def test_new_rows_are_checked():
    fit = glmnet(X, Y, "binomial", nlambda=3)
    with pytest.raises(InputError, match="3 columns, not 2"):
        fit.predict(X[:, :2])
    with pytest.raises(UnsupportedError, match="missing"):
        fit.predict(X * np.nan)


def test_columns_in_another_order_are_taken_by_position_with_a_warning():
    table = pd.DataFrame(X, columns=list("abc"))
    fit = glmnet(table, Y, "binomial", nlambda=3)
    with pytest.warns(UserWarning, match="by position"):
        assert fit.predict(table[list("cba")]).equals(fit.predict(X[:, ::-1]))


def test_the_nan_lambda_of_another_path_is_refused():
    with pytest.raises(InputError, match="NaN"):
        glmnet(X, Y, "binomial", nlambda=3).coefficients.at(np.array([np.nan]))


def test_a_path_that_stops_short_says_so():
    with pytest.warns(UserWarning, match="did not converge at lambda number"):
        assert glmnet(X, Y, "binomial", maxit=9).jerr < 0


def test_a_fit_that_diverges_says_so():
    separating = np.where(X > 1, X, 0)
    options = {"penalty_factor": [0, 0, 1], "intercept": False, "nlambda": 3}
    with pytest.warns(UserWarning, match="diverged"):
        glmnet(separating, np.arange(30) % 7, "multinomial", **options)


def test_the_printout_shows_both_choices():
    search = cv_glmnet(X, Y, family="binomial", nlambda=6, random_state=1)
    title, _, _, best, simplest = repr(search).splitlines()
    assert title == "Measure: Binomial Deviance"
    assert best.split()[:2] == ["min", f"{search.lambda_min:.4g}"]
    assert simplest.split()[:2] == ["1se", f"{search.lambda_1se:.4g}"]
    assert len(repr(search.glmnet_fit).splitlines()) == 1 + len(search.lambda_)
