"""For each cause, an R script, a naive port that names it, and a corrected port that passes."""

import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest

from parity.harness.compare.causes import CAUSES

PAIRS = Path(__file__).with_name("pairs")

# By section: the variable that differs, and how sure the cause is.
EXPECTED = {
    "transposed": ("shares", "proof"),
    "one-based": ("spam_rows", "proof"),
    "feature-order": ("term_counts", "proof"),
    "collation": ("first_words", "proof"),
    "renamed-columns": ("tag_table", "proof"),
    "factor-codes": ("classes", "proof"),
    "na-lost": ("ages", "proof"),
    "undefined-values": ("term_shares", "proof"),
    "csv-missing": ("replies", "hint"),
    "encoding": ("texts", "proof"),
    "tokenizer": ("message_tokens", "proof"),
    "stop-words": ("content_words", "proof"),
    "stemmer": ("stems", "hint"),
    "log-base": ("idf", "proof"),
    "idf-smoothing": ("weighted", "proof"),
    "row-normalisation": ("proportions", "proof"),
    "n-minus-one": ("standardised", "proof"),
    "svd-sign": ("document_vectors", "proof"),
    "svd-rotation": ("term_vectors", "hint"),
    "positive-class": ("recall", "hint"),
    "random-stream": ("held_out", "proof"),
    "split-rounding": ("train_rows", "proof"),
    "tree-defaults": ("tree", "hint"),
    "votes": ("spam_share", "hint"),
    "class-prior": ("posterior", "proof"),
    "rounding": ("rounded_rates", "hint"),
    "float32": ("capital_share", "proof"),
    "last-bit": ("share_totals", "hint"),
}
# scikit-learn's split is of other rows as well as of another size.
ALSO = {"split-rounding": ["random-stream"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, run_parity):
    folder = shutil.copytree(PAIRS, tmp_path_factory.mktemp("causes") / "pairs")
    (folder / "settings.toml").rename(folder / "pyproject.toml")
    shutil.copy(files("parity.workflows") / "messages.csv", folder)
    recorded = run_parity(folder, "record", "script.R", "-o", "script.parity")
    assert recorded.status == 0, recorded.output
    return folder


@pytest.fixture(scope="module")
def naive(folder, run_parity):
    ran = run_parity(folder, "check", "script.parity", "naive.py")
    assert ran.report["problems"] == []
    return ran


@pytest.mark.parametrize("name", ["script.R", "naive.py", "corrected.py"])
def test_every_cause_has_a_pair(name):
    sections = re.findall(r"^# (\S+) ----$", (PAIRS / name).read_text(), re.MULTILINE)
    assert sections == [*EXPECTED, "everyday"]
    assert set(EXPECTED) == {cause.id for cause in CAUSES}


def test_the_naive_port_is_different(naive):
    assert naive.status == 1
    assert "Cause: transposed (proof)." in naive.output
    assert "Fix: Transpose it" in naive.output


@pytest.mark.parametrize("cause", EXPECTED)
def test_the_naive_port_names_its_cause(naive, cause):
    variable, strength = EXPECTED[cause]
    check = naive.checks[variable]
    assert check["verdict"] == "different"
    assert check["causes"] == [cause, *ALSO.get(cause, [])]
    assert check["explanations"][0]["strength"] == strength


def test_combined_causes_are_peeled_one_at_a_time(naive):
    check = naive.checks["term_document"]
    assert check["causes"] == ["transposed", "feature-order", "idf-smoothing", "row-normalisation"]
    assert {cause["strength"] for cause in check["explanations"]} == {"proof"}


def test_only_the_detail_quotes_data(naive):
    (cause,) = naive.checks["tag_table"]["explanations"]
    assert "2day" in cause["detail"]
    assert "2day" not in cause["evidence"] + cause["fix"]


def test_the_corrected_port_passes(folder, run_parity):
    ran = run_parity(folder, "check", "script.parity", "corrected.py", "--out", "corrected")
    assert ran.status == 0, ran.output
