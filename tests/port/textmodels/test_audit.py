"""The pinned R lacks quanteda.textmodels, so these audits run on a stand-in for it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from parity.harness.bridge.installation import provisioned

DESCRIPTION = "Package: quanteda.textmodels\nVersion: 0.0\n"
NAMESPACE = """
importFrom(stats, coef, predict)
export(textmodel_nb)
S3method(coef, textmodel_nb)
S3method(predict, textmodel_nb)
"""
SCRIPT = """\
library(quanteda); library(quanteda.textmodels)
data <- jsonlite::fromJSON(Sys.getenv("RECORDED_ANSWERS"), simplifyDataFrame = FALSE)
train <- dfm(tokens(data$train)); test <- dfm(tokens(data$test))
for (case in data$cases) {
  fit <- textmodel_nb(train, data$labels, case$smooth, case$prior, case$distribution)
  classes <- predict(fit, dfm_match(test, featnames(train)))
  shares <- predict(fit, newdata = test, type = "probability", force = TRUE)
  likelihoods <- coef(fit)
}
wrong_fit <- textmodel_nb(train, rev(data$labels))
wrong_shares <- predict(fit, dfm_match(test[4:1, ], featnames(train)), type = "probability")
"""


@pytest.fixture(scope="module")
def verdicts(recorded_file, run_parity, tmp_path_factory):
    source, library = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("library")
    (source / "R").mkdir()
    shutil.copy(Path(__file__).with_name("stand_in.R"), source / "R")
    (source / "DESCRIPTION").write_text(DESCRIPTION)
    (source / "NAMESPACE").write_text(NAMESPACE)
    pinned = provisioned()
    r = pinned.prefix / "bin" / "R"
    install = [r, "CMD", "INSTALL", "--no-test-load", "--no-byte-compile", "-l", library, source]
    subprocess.run(install, env=pinned.variables, check=True, capture_output=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("R_LIBS", str(library))
        patch.setenv("RECORDED_ANSWERS", str(recorded_file))
        folder = tmp_path_factory.mktemp("audit")
        ran = run_parity(folder, "audit", "a.R", "--r", r, files={"a.R": SCRIPT})
    checks = (check for check in ran.report["checks"] if "quanteda::" not in check["name"])
    return {check["r"]["line"]: check["verdict"] for check in checks}


def test_the_recorded_answers_pass(verdicts):
    assert {5, 6, 8} <= verdicts.keys()
    assert {verdict for line, verdict in verdicts.items() if line < 10} == {"identical"}


def test_answers_to_other_questions_fail(verdicts):
    assert (verdicts[10], verdicts[11]) == ("different", "different")
