"""Watching a call changes nothing that a script can see, and blames the right call."""

import pytest

SCRIPT = """\
d <- data.frame(y = factor(c(0, 1, 0, 1, 1, 0, 1, 0, 0, 1)), n = 1:10,
                a = c(1, 3, 2, 5, 1, 4, 3, 2, 2, 6), b = c(2, 1, 4, 3, 5, 7, 1, 2, 9, 3))
fit <- glm(y ~ a + b, family = binomial(), data = d[1:9, ])
stopifnot(deparse(fit$call) == "glm(formula = y ~ a + b, family = binomial(), data = d[1:9, ])")
smaller <- update(fit, . ~ . - b)
chosen <- step(fit, list(lower = ~a), k = 10, trace = 0)
shifted <- glm(y ~ a, binomial, d, offset = log(n))
abbreviated <- glm(y ~ a, binomial, d, weight = n)
tree <- rpart::rpart(y ~ ., d[1:9, ], minsplit = 2)
pruned <- update(tree, cp = 0.5)
for (i in 1:2) {
  link <- predict(fit, d)
  share <- predict(fit, d, type = "response")
  if (i > 1) classes <- predict(tree, d)
}
path <- glmnet::glmnet(as.matrix(d[3:4]), d$y, "binomial", weights = d$n / 2, nlambda = 3)
x <- quanteda::dfm(quanteda::tokens("The the", tolower = FALSE), tolower = FALSE)
d$b[2] <- NA
without <- glm(y ~ . - b, binomial, d)
machine <- e1071::svm(y ~ . - b, d)
padded <- glm(y ~ ., binomial, d, na.action = na.exclude)
own <- predict(padded)
"""


@pytest.fixture(scope="module")
def audited(run_parity, tmp_path_factory):
    return run_parity(tmp_path_factory.mktemp("audit"), "audit", "a.R", files={"a.R": SCRIPT})


@pytest.fixture(scope="module")
def agreeing(audited):
    checks = (c for c in audited.report["checks"] if c["verdict"] in ("identical", "equivalent"))
    return {(check["r"]["line"], check["name"].partition("::")[2]) for check in checks}


def test_a_model_can_be_updated_and_the_new_fit_is_audited(audited, agreeing):
    assert audited.report["problems"] == []
    assert agreeing >= {(5, "glm"), (6, "glm"), (10, "rpart")}


def test_arguments_are_evaluated_where_r_would(audited, agreeing):
    reasons = {check["r"]["line"]: check["reason"] for check in audited.report["checks"]}
    assert "offset" in reasons[7]
    assert agreeing >= {(8, "glm"), (16, "glmnet")}


def test_rows_that_only_r_drops_or_pads_are_refused_and_not_different(audited):
    reasons = {check["r"]["line"]: check["reason"] for check in audited.report["checks"]}
    assert "'b' is missing" in reasons[19]
    assert "'b' is missing" in reasons[20]
    assert "na.exclude" in reasons[22]


def test_calls_in_a_loop_keep_their_lines(agreeing):
    assert {line for line, name in agreeing if name == "predict"} == {12, 13, 14}


def test_a_warning_from_an_argument_is_not_the_outer_calls(audited, agreeing):
    (ignored,) = audited.information("ignored_argument")
    assert "quanteda::tokens" in ignored
    assert (17, "dfm") in agreeing
