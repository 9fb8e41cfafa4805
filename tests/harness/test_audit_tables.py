"""Tables with logical and text columns under an audit, and the calls that it suggests."""

import pytest

from parity.harness.bridge.from_r import from_r
from parity.harness.compare import compare
from parity.harness.options import Options
from parity.harness.recording.record import record
from parity.port.base import set_seed

SCRIPT = """\
library(caret); library(e1071); library(randomForest)
d <- with(mtcars, data.frame(y = factor(am, labels = c("no", "yes")), qsec, big = hp > 120))
d$gears <- ifelse(mtcars$carb > 2, "many", "Few"); d$always <- TRUE; x <- d[2:3]
set.seed(1); rows <- sample(1:nrow(d), 20)
logit <- glm(y ~ ., family = binomial, data = d); chances <- predict(logit, d)
machine <- svm(y ~ big + gears + qsec, d); classes <- predict(machine, d)
bare <- svm(x, d$y); bare_classes <- predict(bare, x)
set.seed(1); forest <- randomForest(y ~ . - gears, d, ntree = 3); predict(forest, d)
ctrl <- trainControl("cv", 2, classProbs = TRUE, summaryFunction = twoClassSummary)
set.seed(1); fit <- train(y ~ qsec + big + gears, d, method = "glm", trControl = ctrl)
predict(fit, d)
plain <- train(x, d$y, "glm", trControl = ctrl); predict(plain, x)
linear <- train(x, d$y, "svmLinear2", tuneLength = 1, trControl = ctrl); predict(linear, x)
f <- y ~ qsec; hidden <- glm(f, binomial(), d)
part <- glm(y ~ qsec, "binomial", d[rows, ])
"""


@pytest.fixture(scope="module")
def audited(run_parity, tmp_path_factory):
    return run_parity(tmp_path_factory.mktemp("audit"), "audit", "a.R", files={"a.R": SCRIPT})


@pytest.fixture(scope="module")
def code(audited):
    checks = (check for check in audited.report["checks"] if check["python"])
    return {(c["r"]["line"], c["name"].partition("::")[2]): c["python"]["code"] for c in checks}


def test_logical_and_text_columns_are_replayed(audited, code):
    assert audited.status == 0, audited.output
    assert {line for line, name in code if name == "predict"} == {5, 6, 7, 8, 11, 12, 13}


def test_the_suggested_calls_run_and_give_the_results_of_r(audited, code):
    made = {a.name: a.value for a in record(audited.out.parent / "a.R", Options()).assignments}
    known = {name: from_r(made[name]) for name in ("d", "x")}
    places = {
        **{"logit": (5, "glm"), "machine": (6, "svm"), "classes": (6, "predict")},
        **{"bare": (7, "svm"), "bare_classes": (7, "predict"), "forest": (8, "randomForest")},
        **{"ctrl": (9, "trainControl"), "fit": (10, "train"), "rows": (4, "sample")},
    }
    for name, place in places.items():
        *imports, call = code[place].split("\n")
        exec("\n".join(imports), known)
        set_seed(1)
        known[name] = eval(call, known)
        ours = known[name] + 1 if name == "rows" else known[name]
        assert compare(made[name], ours).verdict.passes, name
    assert code[4, "sample"].endswith("# counts from 0, where R counts from 1")


def test_a_placeholder_cannot_be_taken_for_a_variable(code):
    assert code[14, "glm"].endswith("glm(<x>, <y>, family='binomial')")
    assert code[15, "glm"].endswith("glm(<data>[['qsec']], <data>['y'], family='binomial')")
