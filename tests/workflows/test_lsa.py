import csv
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest

from parity.harness.bridge import installation
from parity.workflows import BUNDLED_CORPUS, WORKFLOWS

LSA = WORKFLOWS["lsa"]
SIZES = ["features=150", "vectors=12", "folds=2", "repeats=1", "trees=15"]
SMALL = [word for size in SIZES for word in ("--param", size)]
MAY_BE_EQUIVALENT = {
    "lsa": "svd",
    **dict.fromkeys(["first_projected", "test_vectors"], "product"),
    **dict.fromkeys(["train_similarity", "test_similarity"], "product"),
    **{f"{name}_confusion": "distribution" for name in ("svd", "length", "test", "cosine")},
}


def assert_same(ran):
    assert (ran.status, ran.report["verdict"]) == (0, "same"), ran.output
    inexact = [check for check in ran.report["checks"] if check["verdict"] != "identical"]
    assert {(c["name"], c["rules"][0]["name"]) for c in inexact} <= MAY_BE_EQUIVALENT.items()
    kinds = {check["kind"] for check in ran.report["checks"]}
    assert {"tokens", "dfm", "svd", "train", "forest", "confusion", "stream"} <= kinds
    assert ran.information("feeding") == []


def test_the_main_job_passes_with_no_arguments(run_parity, tmp_path):
    ran = run_parity(tmp_path, "run")
    assert_same(ran)
    assert "model-labelled" in ran.output
    stages = {stage["name"]: stage for stage in ran.report["stages"]}
    assert stages["Tree on counts"]["r_seconds"] > 0
    assert stages["Tree on counts"]["python_seconds"] > 0
    assert ran.information("scores")
    assert "On its own, Python may predict differently. With checkpoints off" in ran.output


def test_seven_classes_agree(run_parity, tmp_path, shared):
    with (shared / "data" / "sib200_11lang.csv").open(newline="") as file:
        rows = [row[:2] for row in csv.reader(file) if row[2] == "eng_Latn"]
    with (tmp_path / "english.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["topic", "sentence"], *rows])
    columns = ["--label", "topic", "--text", "sentence"]
    assert_same(run_parity(tmp_path, "run", "english.csv", *columns, *SMALL))


def test_python_only_needs_no_r_and_claims_nothing(run_parity, tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "choose", None)
    ran = run_parity(tmp_path, "run", "--python-only", *SMALL)
    assert (ran.status, ran.report["verdict"], ran.report["checks"]) == (0, None, [])
    assert "Confusion Matrix and Statistics" in ran.output


@pytest.fixture(scope="module")
def project(run_parity, tmp_path_factory):
    """The built-in pair as a user's own project, with R's side recorded."""
    folder = tmp_path_factory.mktemp("lsa")
    shutil.copy(BUNDLED_CORPUS, folder)
    shutil.copy(LSA.r_script, folder)
    shutil.copy(LSA.settings, folder / "pyproject.toml")
    assert run_parity(folder, "record", "lsa.R", "-o", "lsa.parity", *SMALL).status == 0
    return folder


@pytest.mark.parametrize(
    ("right", "wrong", "stage"),
    [
        ("split_hyphens=True", "split_hyphens=False", "Tokens"),
        ("load_snow()  #", "pass  #", "Tree on counts"),
        ("irlba(bigram_tfidf.matrix.T", "irlba(1.0001 * bigram_tfidf.matrix.T", "SVD"),
        ("(test_predicted, test_labels", "(test_labels, test_predicted", "Held-out scores"),
    ],
)
def test_a_planted_fault_is_caught_at_its_stage(run_parity, project, right, wrong, stage):
    source = LSA.port.read_text()
    assert source.count(right) == 1
    faulty = {"faulty.py": source.replace(right, wrong)}
    ran = run_parity(project, "check", "lsa.parity", "faulty.py", files=faulty)
    assert ran.status == 1
    first = next(
        check
        for check in ran.report["checks"]
        if check["verdict"] != "identical" and check["verdict"] != "equivalent"
    )
    assert (first["stage"], first["verdict"]) == (stage, "different")


def test_every_call_of_the_r_script_audits(run_parity, project):
    ran = run_parity(project, "audit", "lsa.parity")
    assert ran.status == 0, ran.output
    assert {"irlba::irlba", "caret::train", "randomForest::randomForest"} <= ran.checks.keys()


def test_the_r_script_also_runs_under_rscript(project):
    r = installation.provisioned()
    command = [r.prefix / "bin" / "Rscript", "lsa.R", *SIZES, "features=40"]
    printed = subprocess.check_output(command, cwd=project, env=r.variables, text=True)
    assert "with similarity" in printed


def test_a_document_is_left_out_of_its_own_similarity(project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setattr(sys, "argv", ["lsa.py", *SIZES])
    found = runpy.run_path(str(LSA.port))
    vectors, spam = found["lsa"].v, np.flatnonzero(found["train_labels"] == "spam")
    lengths = np.linalg.norm(vectors, axis=1)
    spam_with_terms = spam[lengths[spam] > 1e-9]
    for row in (spam_with_terms[0], np.setdiff1d(np.flatnonzero(lengths > 1e-9), spam)[0]):
        others = spam_with_terms[spam_with_terms != row]
        cosines = vectors[others] @ vectors[row] / (lengths[others] * lengths[row])
        assert found["train_similarity"][row] == pytest.approx(cosines.sum() / sum(spam != row))
