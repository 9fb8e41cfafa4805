"""Recordings, and the stages that a resumed run reuses."""

import json
import random
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from parity.errors import InputError
from parity.harness.bridge import installation
from parity.harness.options import Options
from parity.harness.recording import record as recorder
from parity.harness.recording import stages, store

EARLIER = Path(__file__).with_name("earlier")
FILES = {
    "a.R": 'd <- read.csv(file.path("data", "d.csv"))\nset.seed(2)\npicked <- sample(d$n)\n',
    "a.py": """
        from parity.port.base import read_csv, sample, set_seed
        set_seed(2)
        picked = sample(read_csv("data/d.csv")["n"])
    """,
    "data/d.csv": "n\n4\n5\n6\n",
    "unrelated.txt": "",
}


@pytest.fixture(scope="module")
def recorded(run_parity, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    ran = run_parity(folder, "record", "a.R", "-o", "kept/a.parity", "--param", "k=1", files=FILES)
    assert ran.status == 0, ran.output
    return folder


@pytest.fixture
def project(recorded, tmp_path, monkeypatch):
    """The recorded project, moved to where no R can be had."""
    monkeypatch.setattr(installation, "choose", None)
    return shutil.copytree(recorded, tmp_path / "moved")


def test_a_recording_replays_without_r(run_parity, project):
    (project / "unrelated.txt").write_text("changed")
    checked = run_parity(project, "check", "kept/a.parity", "a.py")
    assert checked.status == 0, checked.output
    audited = run_parity(project, "audit", "kept/a.parity", "--until", "2")
    assert (audited.status, list(audited.checks)) == (0, ["utils::read.csv", "base::set.seed"])


@pytest.mark.parametrize("name", ["a.R", "data/d.csv", "--param k"])
def test_a_stale_recording_is_refused_by_name(run_parity, project, name):
    options, files = (["--param", "k=2"], {}) if "--" in name else ([], {name: FILES[name] + "\n7"})
    ran = run_parity(project, "check", "kept/a.parity", "a.py", *options, files=files)
    assert ran.status == 2
    assert f"kept/a.parity is stale: {name} changed" in ran.output


def test_a_damaged_recording_is_refused_or_unharmed(project):
    path, generator = project / "kept/a.parity", random.Random(0)
    whole = path.read_bytes()
    expected = repr(store.load(path))
    refused = 0
    for _ in range(300):
        data, place = bytearray(whole), generator.randrange(len(whole))
        data[place] ^= 1 << generator.randrange(8)
        path.write_bytes(data if generator.random() < 0.8 else whole[:place])
        try:
            assert repr(store.load(path)) == expected
        except InputError:
            refused += 1
    assert refused > 200


MODELS = """\
library(quanteda)
set.seed(1)
words <- tokens(c("a b c", "b b d", "c e"))
counts <- dfm(tokens_ngrams(words, 1:2))
weights <- dfm_tfidf(counts)
d <- data.frame(y = iris$Species, x = iris$Petal.Width, f = cut(iris$Sepal.Length, 3))[1:50 * 3, ]
folds <- caret::createFolds(d$y, 3)
tree <- rpart::rpart(y ~ ., d, minsplit = 4, xval = 2)
classes <- predict(rpart::prune(tree, 0.02), d, type = "class")
forest <- randomForest::randomForest(d[-1], d$y, ntree = 3)
votes <- predict(forest, d[-1], type = "prob")
scores <- caret::confusionMatrix(classes, d$y)
"""


def test_an_altered_recording_is_refused_or_given_a_verdict(run_parity, tmp_path):
    ran = run_parity(tmp_path, "record", "a.R", "-o", "a.parity", files={"a.R": MODELS})
    assert ran.status == 0, ran.output
    script = Path(__file__).with_name("altering.py")
    command = [sys.executable, script, tmp_path / "a.parity", "200"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    same, different, refused = map(int, done.stdout.split())
    assert min(same, different, refused) > 10  # so the checksums were right


@pytest.mark.parametrize("change", [{"step": 3}, {"step": -1}, {"sources": (0, 9)}])
def test_an_assignment_must_refer_to_what_was_recorded(project, change):
    path = project / "kept/a.parity"
    recording, _ = store.load(path)
    recording.assignments[-1] = replace(recording.assignments[-1], **change)
    store.save(recording, project / "a.R", path)
    with pytest.raises(InputError, match="damaged"):
        store.load(path)


def test_a_later_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "new", "w") as archive:
        manifest = {"format": "parity recording", "format_version": store.FORMAT_VERSION + 1}
        archive.writestr("manifest.json", json.dumps(manifest))
    with pytest.raises(InputError, match="later version"):
        store.load(tmp_path / "new")


def test_record_overwrites_only_a_recording(run_parity, project):
    ran = run_parity(project, "record", "a.R", "-o", "a.py")
    assert ran.status == 2
    assert "sample" in (project / "a.py").read_text()
    workbook = project / "data.xlsx"
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    model = shutil.copy(Path(__file__).parents[2] / "models/earlier/trained_nb.model", project)
    for other in (workbook, model):
        assert "is not a recording" in run_parity(project, "record", "a.R", "-o", other).output
    assert store.may_replace(project / "kept/a.parity")
    assert store.may_replace(EARLIER / "format_1.parity")


def test_a_stage_is_reused_until_its_code_data_or_parameters_change(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "cache_folder", lambda: tmp_path / ".cache")
    monkeypatch.setattr(recorder, "STAGE_SECONDS", 0)
    script, data = tmp_path / "a.R", tmp_path / "d.txt"

    def run(code, **params):
        script.write_text(code)
        recording = recorder.record(script, Options(params, resume=True))
        values = [assignment.value.scalar for assignment in recording.assignments]
        sources = [assignment.sources for assignment in recording.assignments]
        return [step.resumed for step in recording.steps], values, sources

    data.write_text("1")
    code = 'n <- scan("d.txt")\nx <- runif(1) + n\n'
    assert run(code + "quit()")[0] == [False, False]
    resumed, values, sources = run("# a comment\n" + code + "y <- runif(1)")
    assert (resumed, sources) == ([True, True, False], [(), (0,), ()])
    assert run(code + "y <- runif(1)", k="1")[:2] == ([False] * 3, values)
    assert run(code.replace("+", "-") + "y <- runif(1)")[0] == [True, False, False]
    data.write_text("2")
    assert run(code)[0] == [False, False]


def test_a_stage_is_not_reused_when_data_from_elsewhere_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "cache_folder", lambda: tmp_path / ".cache")
    monkeypatch.setattr(recorder, "STAGE_SECONDS", 0)
    script = tmp_path / "code" / "a.R"
    script.parent.mkdir()
    script.write_text('n <- scan(file.path("..", paste0("d", ".txt")))\ntwice <- 2 * n\n')
    for number, resumed in ((3, False), (3, True), (300, False)):
        (tmp_path / "d.txt").write_text(str(number))
        recording = recorder.record(script, Options(resume=True))
        assert recording.assignments[-1].value.scalar == 2 * number
        assert (recording.steps[-1].resumed, list(recording.inputs)) == (resumed, ["../d.txt"])


def test_a_stage_is_not_reused_when_damaged_or_made_from_other_values(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "cache_folder", lambda: tmp_path / ".cache")
    monkeypatch.setattr(recorder, "STAGE_SECONDS", 0)
    script = tmp_path / "a.R"
    script.write_text(
        'invisible(pid <- Sys.getpid())\nnext_pid <- pid + 1\nsize <- Sys.getenv("SIZE")\n'
        "set.seed(pid)\ndraw <- runif(1)\n"
        "invisible(box <- list2env(list(n = pid)))\nboxed <- box$n\n"
        "invisible(recall <- local({ n <- pid; function() n }))\nrecalled <- recall()\n"
    )

    def resumed(size):
        monkeypatch.setenv("SIZE", size)
        recording = recorder.record(script, Options(resume=True))
        assert recording.failure is None
        steps = {each.name: recording.steps[each.step] for each in recording.assignments}
        return [name for name, step in steps.items() if step.resumed]

    assert [resumed("1"), resumed("1"), resumed("2")] == [[], ["size"], []]
    for stage in tmp_path.glob(".cache/stages/*/*"):
        stage.write_bytes(stage.read_bytes()[:60])
    assert [resumed("1"), resumed("1")] == [[], ["size"]]


@pytest.mark.parametrize("version", range(1, store.FORMAT_VERSION + 1))
def test_a_recording_of_each_released_format_still_replays(run_parity, tmp_path, version):
    """Never record these files again: they stand for what users have stored."""
    recording = EARLIER / f"format_{version}.parity"
    checked = run_parity(tmp_path, "check", recording, EARLIER / "port.py")
    assert (checked.status, len(checked.checks)) == (0, 6), checked.output
    assert "no digest" in checked.output
    audited = run_parity(tmp_path, "audit", recording)
    assert (audited.status, len(audited.checks)) == (0, 5), audited.output


def test_a_stage_is_not_reused_under_other_options(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "cache_folder", lambda: tmp_path / ".cache")
    monkeypatch.setattr(recorder, "STAGE_SECONDS", 0)
    script = tmp_path / "a.R"
    script.write_text(
        'words <- quanteda::tokens("a b")\ncounts <- quanteda::dfm(words)\n'
        "options(scipen = Sys.getpid() %% 9000)\nspelt <- format(1e6)\n"
    )
    runs = [recorder.record(script, Options(resume=True)) for _ in range(2)]
    assert [step.resumed for step in runs[1].steps] == [True, True, False, False]
