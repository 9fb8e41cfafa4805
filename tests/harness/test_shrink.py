import functools
import importlib
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from parity.harness.audit import audit
from parity.harness.bridge import codec
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.harness.options import Options
from parity.harness.recording import store
from parity.harness.shrink import example as finder
from parity.harness.shrink.pieces import piece_of
from parity.harness.shrink.python_code import PythonCode
from parity.harness.shrink.r_code import r_code
from parity.harness.shrink.search import minimise, shrink
from parity.harness.source import r_side
from parity.harness.twins import all_twins
from parity.port.base import get_stream, set_seed
from parity.report.json_report import render_json
from parity.report.text import details

SCRIPT = r"""
texts <- c(paste("plain message number", 1:40), "say \"h\u00e9llo\" \\ now", "the end")
toks <- quanteda::tokens(texts, remove_punct = TRUE)
kept <- quanteda::tokens_remove(toks, "say", padding = TRUE)
low <- quanteda::tokens_tolower(kept)
counts <- quanteda::dfm(toks)
shares <- quanteda::dfm_weight(counts, "prop")
trimmed <- quanteda::dfm_trim(shares, min_docfreq = 1)
d <- data.frame(y = gl(3, 14), a = (1:42) / 7, b = cos(1:42), c = sqrt(42:1))
fit <- rpart::rpart(y ~ ., d, minsplit = 2, xval = 0)
cut <- rpart::prune(fit, 0.1)
set.seed(77, sample.kind = "Rounding")
picked <- sample(texts)
"""


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    script = tmp_path_factory.mktemp("shrink") / "script.R"
    script.write_text(SCRIPT)
    return script, r_side(script, Options(), calls=True)


@pytest.fixture
def audited(recorded, r, monkeypatch):
    """Audit the script with a fault in one twin. R runs the script once, and is shared after."""
    script, side = recorded

    class Shared:
        def __init__(self, *_, **__): ...
        def __enter__(self):
            return r

        def __exit__(self, *_): ...

    def run(name, fault, options=None):
        plant(monkeypatch, name, fault)
        calls = [call for call in side.recording.calls if call.name == name]
        only = replace(side, recording=replace(side.recording, calls=calls))
        monkeypatch.setattr("parity.harness.audit.r_side", lambda *_, **__: only)
        monkeypatch.setattr(finder, "RSession", Shared)
        result = audit(script, options or Options())
        assert (result.exit_code, result.first_difference.name) == (1, name)
        return result

    yield run
    r.eval("RNGkind(sample.kind = 'Rejection')")
    set_seed(1, sample_kind="Rejection")


def plant(monkeypatch, name, fault):
    """`fault` takes the right result and the arguments, and gives the port's result."""
    twin = next(twin for twin in all_twins() if twin.r == name)
    right = twin.python
    faulty = functools.wraps(right)(lambda **given: fault(right(**given), **given))
    monkeypatch.setitem(vars(twin), "python", faulty)
    package = importlib.import_module(".".join(right.__module__.split(".")[:3]))
    monkeypatch.setattr(package, right.__name__, faulty)


def run_snippets(r, example):
    theirs = r.eval("local({capture.output(eval(parse(text = code))); result})", code=example.r)
    names = {"print": lambda _: None}
    exec(example.python, names)
    return compare(theirs, names["result"]).verdict


def reproduces(r, monkeypatch, example):
    """The snippets differ with the fault, and agree without it."""
    with_fault = run_snippets(r, example)
    monkeypatch.undo()
    return (with_fault, run_snippets(r, example)) == (Verdict.DIFFERENT, Verdict.IDENTICAL)


def renamed(result, **_):
    return replace(result, documents=[f"{name}!" for name in result.documents])


def on_accents(result, x, **_):
    return renamed(result) if any("é" in text for text in x) else result


def why_none(result):
    assert result.first_difference.example is None
    (note,) = (item for item in result.information if item.kind == "example")
    return note.text


def test_an_audit_shrinks_texts_to_the_character_at_fault(tmp_path, r, monkeypatch):
    script = tmp_path / "script.R"
    script.write_text("\n".join(SCRIPT.splitlines()[:3]))
    plant(monkeypatch, "quanteda::tokens", on_accents)
    result = audit(script, Options())
    example = result.first_difference.example
    assert example.r == 'result <- quanteda::tokens("\\u00e9", remove_punct = TRUE)\nprint(result)'
    assert example.python.splitlines()[:2] == [
        "from parity.port.quanteda import tokens",
        "result = tokens(x=['\\xe9'], remove_punct=True)",
    ]
    assert example.minimal
    assert f"  {example.r.splitlines()[0]}" in details(result.first_difference)
    assert json.loads(render_json(result))["checks"][0]["example"]["python"] == example.python
    assert reproduces(r, monkeypatch, example)


def test_tokens_keep_their_pads(audited, r, monkeypatch):
    def on_pads(result, x):
        return renamed(result) if any("" in d and len(d) > 1 for d in x) else result

    example = audited("quanteda::tokens_tolower", on_pads).first_difference.example
    assert re.search(r'list\(text41 = c\("<pad>", "\w"\)\)', example.r)
    assert reproduces(r, monkeypatch, example)


def test_a_dfm_keeps_its_weighting(audited, r, monkeypatch):
    def on_weights(result, x, **_):
        return renamed(result) if x.scheme_tf == "prop" and "end" in x.features else result

    example = audited("quanteda::dfm_trim", on_weights).first_difference.example
    assert "documents=['text1'], features=['end']" in example.python
    assert reproduces(r, monkeypatch, example)


def test_a_table_loses_rows_columns_and_levels(audited, r, monkeypatch):
    def on_splits(fit, x, **_):
        return replace(fit, where=fit.where + 1) if len(fit.frame) > 1 else fit

    example = audited("rpart::rpart", on_splits).first_difference.example
    assert "row.names = c(NA_integer_, -2L)" in example.r
    assert sum(f"{column} = c(" in example.r for column in "abc") == 1
    assert re.search(r'levels = c\("\d", "\d"\)', example.r)
    assert reproduces(r, monkeypatch, example)


def test_a_call_that_draws_gets_a_short_seed_of_the_same_kind(audited, r, monkeypatch):
    example = audited("base::sample", lambda result, **_: result[::-1]).first_difference.example
    assert example.r.startswith('set.seed(1, sample.kind = "Rounding")')
    assert reproduces(r, monkeypatch, example)


def test_a_fault_that_needs_the_recorded_stream_spells_it_out(audited, r, monkeypatch):
    set_seed(77, sample_kind="Rounding")
    get_stream().uniforms(1)
    word = get_stream().random_seed[5]

    def on_state(result, random_state=None, **_):
        return result[::-1] if get_stream(random_state).random_seed[5] == word else result

    check = audited("base::sample", on_state).first_difference
    assert check.example.r.startswith(".Random.seed <- c(403L")
    assert details(check)[-1] == "A minimal example is in report.json."
    example = replace(check.example, r=check.example.r.replace("<-", "<<-", 1))
    assert reproduces(r, monkeypatch, example)


def test_attempts_are_bounded(audited, monkeypatch):
    monkeypatch.setattr(finder, "MAX_ATTEMPTS", 6)
    made = []
    result = audited("quanteda::tokens", lambda *a, **k: made.append(1) or on_accents(*a, **k))
    assert len(made) == 1 + 6
    assert not result.first_difference.example.minimal


def test_running_out_of_time_changes_no_verdict(audited):
    options = Options(timeout=100)

    def slow(result, **_):
        options.seconds_left = lambda: 0
        return renamed(result)

    result = audited("quanteda::tokens", slow, options)
    assert "time ran out" in why_none(result)
    assert not result.problems


def test_a_difference_that_does_not_recur_stands(audited):
    faults = iter([renamed])
    result = audited("quanteda::tokens", lambda x, /, **_: next(faults, lambda same: same)(x))
    assert "does not recur" in why_none(result)


def test_a_crash_of_the_search_changes_no_verdict(audited, monkeypatch):
    monkeypatch.setattr(finder, "shrink", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in why_none(audited("quanteda::tokens", renamed))


def test_a_fit_cannot_be_written_out(audited):
    result = audited("rpart::prune", lambda fit, **_: replace(fit, where=fit.where + 1))
    assert "argument tree (rpart)" in why_none(result)


def test_a_recording_gives_no_example(recorded, monkeypatch):
    script, side = recorded
    store.save(side.recording, script, script.with_suffix(".zip"))
    plant(monkeypatch, "quanteda::tokens", on_accents)
    result = audit(script.with_suffix(".zip"), Options(), until=3)
    assert result.exit_code == 1
    assert "takes a live R" in why_none(result)


def test_rows_go_together_and_resamples_follow(r):
    given = r.eval(
        """list(x = matrix(1:60 / 2, 20, dimnames = list(NULL, c("a", "b", "c"))),
        y = factor(letters[1:20]), method = "rpart",
        trControl = caret::trainControl("cv", index = list(one = 1:10, two = 11:20)))"""
    )
    accepted = []

    def differs(pieces):
        found = {24.0, 29.0} <= set(pieces["x"].for_r().array)
        return found and not accepted.append(pieces)

    shrink({name: piece_of(name, value) for name, value in given.items()}, differs)
    x, y, method, control = (r.eval(r_code(piece.for_r())) for piece in accepted[-1].values())
    assert compare(x, pd.DataFrame({"c": [24.0, 29.0]})).verdict == Verdict.IDENTICAL
    assert (y.attr("levels").data, y.array.tolist()) == (["h", "r"], [1, 2])
    assert method.scalar == "rpart"
    assert [rows.scalar for rows in control["index"].data] == [1, 2]


@pytest.mark.parametrize("needed", [{0}, {999}, {3, 500, 501}])
def test_minimise_keeps_only_what_is_needed(needed):
    attempts = []
    keep = minimise(1000, lambda keep: attempts.append(1) or needed <= set(keep))
    assert keep == sorted(needed)
    assert len(attempts) < 70


def test_r_reads_back_every_bit(r):
    generator = np.random.default_rng(1)
    anything = generator.integers(0, 2**64, 2000, np.uint64).view(float)
    short = generator.integers(-(10**9), 10**9, 20000) / 10.0 ** generator.integers(0, 10, 20000)
    value = r.eval(
        """list(c(x, -0, NA, NaN, -Inf, 2^-1074, 2^-1030), text, c(a = 1L, NA), c(NA, TRUE),
        factor(c("b", NA)), character(), list(`if` = NULL, `a b` = 1), data.frame(a = "x"))""",
        x=np.concatenate([anything[np.isfinite(anything)], short]),
        text=['"); stop("x', "\\u0041\n\t\x1b", "é1 e\u0301 😀a\u202e", "NA", None, ""],
    )
    code = r_code(value)
    assert code.isascii()
    assert codec.write(r.eval(code)) == codec.write(value)


@pytest.mark.parametrize(
    "code",
    [
        "c(0.1, 1/3, -0, NA, NaN, -Inf, 2^-1074)",
        "c(a = 'it\\'s', b = NA, c = '\\u00e9')",
        "c(1L, NA)",
        "ordered(c('b', NA), c('b', 'a'))",
        "data.frame(a = c(TRUE, NA), f = gl(2, 1), s = c('x', NA), row.names = c('p', 'q'))",
        "matrix(1:4 / 3, 2, dimnames = list(NULL, c('a', 'a')))",
        "Matrix::sparseMatrix(2, 1, x = 0.1, dims = c(2, 3), dimnames = list(c('a', 'b'), NULL))",
        "list(a = numeric(), b = list(NULL, 2L))",
        "caret::trainControl('cv', index = list(one = 1:2))",
    ],
)
def test_python_reads_back_every_value(r, code):
    value, writer, names = r.eval(code), PythonCode(), {}
    written = writer.write(rebuild(value))
    exec("\n".join([*writer.imports, f"value = {written}"]), names)
    assert compare(value, names["value"]).verdict == Verdict.IDENTICAL
    assert writer.write(names["value"]) == written
