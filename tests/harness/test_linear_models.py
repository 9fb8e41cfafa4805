"""glm and svm under the commands, in scripts as people write them."""

import pytest

AUDITED = """\
library(e1071)
cars <- transform(mtcars, cyl = factor(cyl), am = factor(am))
w <- rep(1:2, 16)
logit <- glm(am ~ wt + cyl, data = cars, family = binomial, weights = w, maxit = 50)
summary(logit)
chances <- predict(logit, cars[1:5, ], type = "response")
machine <- svm(am ~ ., cars, kernel = "linear", cost = 10, method = "C", probability = TRUE)
called <- predict(machine, cars, probability = TRUE)
caret::confusionMatrix(called, cars$am)
words <- diag(1100)[, rep(1:50, 2)] * 2
scaled <- svm(words, factor(1:1100 %% 50 < 9), gamma = 0.5)
counts <- glm(carb ~ wt, poisson, cars)
plain <- glm(mpg ~ wt, data = cars)
probit <- glm(am ~ wt, binomial("probit"), cars)
predict(probit, cars)
crossed <- glm(am ~ wt:hp, binomial, cars)
predict(crossed, cars)
svm(mpg ~ ., cars)
svm(am ~ ., cars, cross = 2)
"""
CHECKED = """\
flowers <- read.csv("flowers.csv", stringsAsFactors = TRUE)
logit <- glm(Species ~ Sepal.Length, binomial, flowers)
machine <- e1071::svm(flowers[1:4], flowers$Species, cost = 2)
margins <- predict(machine, flowers[1:4], decision.values = TRUE)
other_logit <- logit
other_machine <- machine
"""
PORT = """\
import parity
from parity.port.base import read_csv
from parity.port.e1071 import svm
from parity.port.stats import glm
flowers = read_csv("flowers.csv", strings_as_factors=True)
x, y = flowers.iloc[:, :4], flowers["Species"]
logit = glm(x[["Sepal.Length"]], y, "binomial")
machine = parity.checkpoint("machine", svm(x, y, cost=1))
margins = machine.predict(x, decision_values=True)
other_logit = glm(x[["Sepal.Length"]], y, "binomial", maxit=3)
other_machine = svm(x, y, cost=2)
"""


@pytest.fixture(scope="module")
def lines(run_parity, tmp_path_factory):
    ran = run_parity(tmp_path_factory.mktemp("audit"), "audit", "a.R", files={"a.R": AUDITED})
    return {check["r"]["line"]: check for check in ran.report["checks"]}


@pytest.mark.parametrize("line", [4, 5, 6, 7, 8, 9, 11])
def test_supported_calls_pass_the_audit(lines, line):
    assert lines[line]["verdict"] in ("identical", "equivalent"), lines[line]


@pytest.mark.parametrize(
    ("line", "word"),
    [
        *[(12, "poisson"), (13, "gaussian"), (14, "probit"), (15, "probit")],
        *[(16, "whole columns"), (17, "whole columns"), (18, "regression"), (19, "cross")],
    ],
)
def test_the_audit_names_what_is_not_supported(lines, line, word):
    assert lines[line]["verdict"] == "not_compared"
    assert word in lines[line]["reason"]


def test_check_compares_the_models_and_a_checkpoint_hands_over_the_one_of_r(
    r, run_parity, tmp_path
):
    r.eval("write.csv(iris, path, row.names = FALSE)", path=str(tmp_path / "flowers.csv"))
    found = run_parity(
        tmp_path, "check", "a.R", "a.py", files={"a.R": CHECKED, "a.py": PORT}
    ).verdicts
    assert found["machine"] == found["other_logit"] == "different"
    assert found["margins"] == found["other_machine"] == "identical"
    assert found["logit"] in ("identical", "equivalent")
