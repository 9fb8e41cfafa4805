"""examples/migration, from the naive port to the corrected one, as docs/migrating.md tells it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "migration"
GUIDE = (ROOT / "docs" / "migrating.md").read_text()


@pytest.fixture(scope="module")
def run(run_parity, tmp_path_factory):
    """Run a command on one recording of the script."""
    recording = tmp_path_factory.mktemp("migration") / "spam.parity"
    assert run_parity(EXAMPLE, "record", "spam.R", "-o", recording).status == 0

    def run(command, *port):
        folder = tmp_path_factory.mktemp(command)
        return run_parity(folder, command, recording, *(EXAMPLE / name for name in port))

    return run


def assert_quoted(ran, pattern):
    """Each line of the output that starts like this is in the guide."""
    lines = re.findall(rf"^ *((?:{pattern}).*)$", ran.output, re.MULTILINE)
    assert lines
    assert [line for line in lines if line not in GUIDE] == []


def test_the_audit_passes(run):
    ran = run("audit")
    assert ran.status == 0, ran.output
    assert_quoted(ran, r"line \d+: [\w.]+\(")


def test_the_naive_port_fails_with_its_causes(run):
    ran = run("check", "naive.py")
    assert ran.status == 1, ran.output
    assert ran.checks["train.rows"]["causes"] == ["random-stream"]
    assert ran.checks["words"]["causes"][:2] == ["stop-words", "tokenizer"]
    assert ran.checks["tfidf"]["causes"] == ["idf-smoothing", "row-normalisation"]
    assert ran.checks["tree"]["causes"] == ["tree-defaults"]
    assert_quoted(ran, "First difference|Cause:|Fix:|Verdict:")


def test_the_corrected_port_passes(run):
    ran = run("check", "corrected.py")
    assert ran.status == 0, ran.output
    assert {ran.verdicts[name] for name in ("words", "tfidf", "tree", "predicted")} == {"identical"}
