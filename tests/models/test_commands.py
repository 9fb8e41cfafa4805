import contextlib
import csv
import io
import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

from parity import models
from parity.cli import app
from parity.workflows import BUNDLED_CORPUS

PARITY = [sys.executable, "-m", "parity"]
LABELLED = "id,label,text\n7,spam,Win a free prize\n\n8,spam,See you at home\n9,ham,\n"


@pytest.fixture
def folder(tmp_path, trained):
    models.save(trained("nb").model, tmp_path / "nb.model")
    (tmp_path / "in.csv").write_text(LABELLED)
    with contextlib.chdir(tmp_path):
        yield tmp_path


def parity(command, *more, input=None):
    return CliRunner().invoke(app, [*command.split(), *more], input, catch_exceptions=False)


def test_train_then_predict_gives_the_same_bits_as_the_api(folder, trained, messages):
    done = parity(
        "train - -o a/b.model --seed 5 --features 300 --vectors 8 --trees 20",
        input=BUNDLED_CORPUS.read_bytes(),
    )
    training = trained("rf")
    assert f"accuracy {training.accuracy:.4f}" in done.stdout
    assert f"fitted to the {len(training.train_rows)} training rows of 1,000" in done.stdout
    assert "labels in column 1 'label'" in done.stderr
    printed = parity("predict a/b.model", str(BUNDLED_CORPUS)).stdout
    found = [[label, *map(float, rest)] for label, *rest in csv.reader(printed.splitlines()[1:])]
    assert found == training.model.predict(messages.texts).to_numpy().tolist()


def test_every_line_gets_a_row(folder):
    done = parity("predict nb.model -", input="Win a free prize\n\nSee you, then\n")
    assert [row[0] for row in csv.reader(io.StringIO(done.stdout))] == [
        "label",
        "spam",
        "ham",
        "ham",
    ]
    assert done.stderr == "<stdin>: utf-8, plain lines\n3 rows, 1 empty text.\n"
    assert parity("predict nb.model", input="").stdout == "label,p_ham,p_spam\n"


def test_kept_columns_labels_and_explanations(folder):
    done = parity("predict nb.model in.csv -o out.tsv --keep id --keep 2 --label label --explain")
    assert done.stdout == ""
    assert "3 rows, 1 empty text, 2 predicted as labelled, 1 empty row skipped." in done.stderr
    table = pd.read_csv("out.tsv", sep="\t")
    assert list(table) == ["id", "input_label", "label", "p_ham", "p_spam", "words"]
    assert list(table["id"]) == [7, 8, 9]
    assert "prize +" in table["words"][0]


def test_text_stays_text(folder, trained):
    models.save(replace(trained("nb").model, classes=["=1+1", "-1"]), "odd.model")
    texts = ["=HYPERLINK(1)", " @SUM(A1)", "\x1b[2J\u202e", 'a,"b"\n', "-2+3", "win free prize"]
    pd.DataFrame({"text": texts}).to_json("odd.jsonl", orient="records", lines=True)
    rows = list(csv.reader(io.StringIO(parity("predict odd.model odd.jsonl --keep text").stdout)))
    shown = ["'=HYPERLINK(1)", "' @SUM(A1)", "\\x1b[2J\\u202e", 'a,"b"\n', "'-2+3", texts[-1]]
    assert [row[0] for row in rows[1:]] == shown
    assert {row[1] for row in rows[1:]} == {"'=1+1", "-1"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("predict nb.model in.csv -o in.csv", "also an input"),
        ("predict nb.model in.csv -o link.csv", "also an input"),
        ("predict nb.model in.csv -o nb.model", "also an input"),
        ("predict nb.model in.csv -o pipe", "not an ordinary file"),
        ("predict nb.model in.csv -o out.xlsx", "written as CSV or TSV"),
        ("predict nb.model in.csv --format xml", "--format is one of"),
        ("predict nb.model in.csv --text body", "'body' is not a column"),
        ("predict nb.model absent.csv", "absent.csv: No such file"),
        ("predict absent.model in.csv", "no file absent.model"),
        ("predict in.csv nb.model", "is not a parity model"),
        ("train in.csv -o in.csv", "also an input"),
        ("train - -o in.csv", "exists and is not a model"),
        ("import absent.rds -o nb.model --steps dfm()", "both --steps and --dfm"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(folder, command, cause):
    os.link("in.csv", "link.csv")
    os.mkfifo("pipe")
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    done = parity(command)
    assert done.exit_code == 2
    (line,) = done.output.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


def test_only_naive_bayes_explains(folder, trained):
    models.save(trained("rpart").model, "tree.model")
    assert "--model nb" in parity("predict tree.model in.csv --explain").stderr


def test_a_late_fault_leaves_the_old_output(folder, monkeypatch):
    monkeypatch.setattr("parity.models.model._ROWS_AT_ONCE", 2)
    (folder / "out.csv").write_text("old")
    done = parity("predict nb.model - -o out.csv", input=LABELLED + '10,ham,"Never closed\n')
    assert (done.exit_code, (folder / "out.csv").read_text()) == (2, "old")
    assert not list(folder.glob(".*"))


def test_other_library_versions_are_mentioned(folder, trained):
    model = trained("nb").model
    models.save(replace(model, versions=model.versions | {"ICU": "60.2"}), "old.model")
    done = parity("predict old.model in.csv")
    assert done.exit_code == 0
    assert "parity: old.model was made with ICU 60.2" in done.stderr
    assert "made with" not in parity("predict nb.model in.csv").stderr


def test_memory_does_not_grow_with_the_input(trained, monkeypatch):
    monkeypatch.setattr("parity.models.model._ROWS_AT_ONCE", 500)

    def peak(rows):
        source = io.BytesIO("".join(f"word{n} and {'more ' * 9}\n" for n in range(rows)).encode())
        with open(os.devnull, "wb") as out:
            tracemalloc.start()
            assert models.predict_file(trained("nb").model, source, out).rows == rows
            return (tracemalloc.get_traced_memory()[1], tracemalloc.stop())[0]

    peak(1)
    assert peak(30_000) - peak(5_000) < 25_000 * 100  # a row that is kept takes 250 bytes


def test_an_endless_input_and_a_closed_pipe_without_r(folder):
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-X", "importtime", *PARITY[1:], "predict", "nb.model"]
    with (
        open("log", "w+") as log,
        subprocess.Popen(["yes", "free prize"], stdout=subprocess.PIPE) as endless,
        subprocess.Popen(command, stdin=endless.stdout, **pipes | {"stderr": log}) as process,
    ):
        assert [process.stdout.readline()[:5] for _ in range(2)] == [b"label", b"spam,"]
        process.stdout.close()
        assert process.wait(120) == 141
    lines = (folder / "log").read_text().splitlines()
    assert [line for line in lines if not line.startswith("import time")] == [
        "<stdin>: utf-8, plain lines"
    ]
    assert not [line for line in lines if "harness.bridge" in line or "port.caret" in line]


def test_standard_input_is_not_overwritten(folder):
    with open("in.csv") as file:
        done = subprocess.run(
            [*PARITY, "predict", "nb.model", "-o", "in.csv"], stdin=file, capture_output=True
        )
    assert b"also an input" in done.stderr


def test_a_full_disk_leaves_the_old_model_whole(folder):
    code = (
        "import resource; from parity.cli import main; import parity.models, parity.port.caret;"
        "parity.port.caret.create_data_partition([1, 2, 3], random_state=1);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)); main()"
    )
    old = (folder / "nb.model").read_bytes()
    arguments = ["train", BUNDLED_CORPUS, "-o", "nb.model", "--model", "nb"]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert "nb.model was left as it was" in done.stderr
    assert (folder / "nb.model").read_bytes() == old
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(("given", "rows"), [("Sorry, message\n", 1), ("id,message\n", 0)])
def test_a_lone_sentence_is_not_taken_for_a_header(folder, given, rows):
    assert len(parity("predict nb.model", input=given).stdout.splitlines()) == 1 + rows
