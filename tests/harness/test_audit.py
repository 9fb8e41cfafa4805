from dataclasses import replace

import pytest

from parity.harness import twins
from parity.harness.options import Options
from parity.harness.recording.record import record

SCRIPT = """\
library(quanteda); library(caret); library(magrittr)
texts <- c("Well-known cats", "dogs and cats", "The dogs ran")
toks <- texts %>%
  tokens(remove_punct = TRUE, remove_hyphens = TRUE) %>%
  tokens_tolower()
stems <- lapply(list(toks), tokens_wordstem)
counts <- do.call(quanteda::dfm, stems)
set.seed(3)
flowers <- iris[sample(150, 60), ]
w <- rep(1:2, 30)
tree <- rpart::rpart(Species ~ ., flowers, weights = w, minsplit = 5)
split_up <- function(y) {
  k <- 3
  createFolds(y, k)
}
folds <- split_up(flowers$Species)
fit <- train(Species ~ ., flowers, method = "rpart", trControl = trainControl("cv", 3))
predicted <- predict(fit, iris)
zero <- nearZeroVar(flowers)
near <- train(Species ~ ., flowers, method = "knn", trControl = trainControl("cv", 2))
lazy <- train(Species ~ ., flowers, method = "rpart",
              trControl = trainControl("cv", index = createFolds(flowers$Species, 2)))
last <- runif(1)
confusionMatrix(flowers$Species, rf.cv.1$finalModel$predicted)
"""


@pytest.fixture(scope="module")
def audited(run_parity, tmp_path_factory):
    return run_parity(tmp_path_factory.mktemp("audit"), "audit", "a.R", files={"a.R": SCRIPT})


@pytest.fixture(scope="module")
def calls(audited):
    checks = audited.report["checks"]
    return {(check["r"]["line"], check["name"].partition("::")[2]): check for check in checks}


def test_each_call_has_a_verdict_at_its_line(calls):
    identical = {place for place, check in calls.items() if check["verdict"] == "identical"}
    assert identical == {
        (4, "tokens"),
        (5, "tokens_tolower"),
        (6, "tokens_wordstem"),
        (7, "dfm"),
        (8, "set.seed"),
        (9, "sample"),
        (11, "rpart"),
        (14, "createFolds"),
        (17, "trainControl"),
        (17, "train"),
        (18, "predict"),
        (20, "trainControl"),
        (22, "createFolds"),
        (22, "trainControl"),
        (23, "runif"),
    }


def test_what_has_no_twin_is_not_compared(audited, calls):
    reasons = {place: c["reason"] for place, c in calls.items() if c["verdict"] == "not_compared"}
    assert reasons.keys() == {(19, "nearZeroVar"), (20, "train"), (21, "train")}
    assert "knn" in reasons[20, "train"]
    assert "assign it to a variable first" in reasons[21, "train"]
    assert audited.status == 2


def test_the_python_call_is_given(calls):
    assert calls[14, "createFolds"]["python"]["code"] == (
        "from parity.port.caret import create_folds\ncreate_folds(y, k=k)"
        "  # counts from 0, where R counts from 1"
    )
    assert calls[4, "tokens"]["python"]["code"].endswith("tokens(<x>, remove_punct=True)")
    assert calls[18, "predict"]["python"]["code"] == "fit.predict(iris)"


def test_an_ignored_argument_is_shown_and_changes_no_verdict(audited):
    (text,) = audited.information("ignored_argument")
    assert "remove_hyphens" in text
    assert "Arguments that R ignored" in audited.output


def test_a_variable_that_was_never_assigned_is_reported_by_line(audited):
    assert "R stopped at line 24 of a.R. object 'rf.cv.1' not found" in audited.output


def test_watching_calls_changes_no_result(audited, calls):
    script = audited.out.parent / "a.R"
    watched, plain = (record(script, Options(), calls=watch) for watch in (True, False))
    assert watched.assignments[-1].name == "last"
    assert watched.assignments[-1].value.scalar == plain.assignments[-1].value.scalar


def test_a_faulty_twin_is_caught(run_parity, tmp_path, monkeypatch):
    def one_draw_too_many(n, *, random_state):
        return random_state.uniforms(n + 1)[:n]

    faulty = [
        replace(twin, python=one_draw_too_many) if twin.r == "stats::runif" else twin
        for twin in twins.all_twins()
    ]
    monkeypatch.setattr(twins, "all_twins", lambda: faulty)
    files = {"a.R": "x <- runif(2)\ny <- rnorm(2)\nstop()\n"}
    ran = run_parity(tmp_path, "audit", "a.R", "--until", "2", files=files)
    assert (ran.status, ran.report["problems"]) == (1, [])
    assert ran.verdicts == {"stats::runif": "different", "stats::rnorm": "identical"}
