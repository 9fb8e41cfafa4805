"""No canary in the data may reach a file or the terminal."""

import re
import warnings
from dataclasses import dataclass, replace

import pytest
from rich.console import Console

from parity.cli.discretion import discreet
from parity.harness.result import Check, Example, Information
from parity.report import RENDERERS, write_reports
from parity.report.redaction import redact
from parity.report.terminal import print_result

# The numbers are matched whole, as any four digits may turn up in a time or a hash.
CANARY = re.compile(r"canary|(?<![\w.])(735,?1\d\d|0\.7351)(?!\w)|base64", re.IGNORECASE)


def leaks(out, terminal):
    assert {file.name for file in out.iterdir()} <= set(RENDERERS)
    texts = {file.name: file.read_text() for file in out.iterdir()} | {"terminal": terminal}
    return {name: found[0] for name, text in texts.items() if (found := CANARY.search(text))}


def leaks_of(result, out):
    write_reports(result, out)
    console = Console(width=200)
    with console.capture() as terminal:
        print_result(result, console)
    return leaks(out, terminal.get())


def test_the_canaries_show_everywhere_unless_redacted(result, tmp_path):
    assert leaks_of(result, tmp_path).keys() == {*RENDERERS, "terminal"}


def test_check_keeps_verdicts_and_no_data(run_parity, folder, result, valid):
    stale = {"parity-report/r.log": "canary", "parity-report/python.log": "canary"}
    arguments = ("kinds.R", "kinds.py", "--param", "data=canary.tsv", "--redact")
    ran = run_parity(folder, "check", *arguments, files=stale)
    assert (ran.status, leaks(ran.out, ran.output)) == (1, {})
    report = valid(ran.out / "report.json")
    assert [c["verdict"] for c in report["checks"]] == [c.verdict for c in result.checks]
    assert ran.checks["sizes"]["findings"][0]["problem"] == "60 of 60 values differ"
    assert ran.checks["sizes"]["r"]["line"] == 4
    assert ran.checks["predicted"]["predictions"] == {"changed": 2, "total": 60}
    assert [*report["environment"]["data"].values()] == [*result.environment["data"].values()]
    assert report["redacted"] is True


def test_an_audit_loses_its_tokens_features_refusals_and_example(audited, result, tmp_path):
    assert "canary" in audited.checks[-1].reason
    sizes = result.first_difference
    example = Example('tokens("canary")', "tokens(735100)", sizes.findings, minimal=True)
    checks = (replace(sizes, name="quanteda::tokens", example=example), *audited.checks)
    assert leaks_of(redact(replace(audited, checks=checks)), tmp_path) == {}


def test_the_scripts_errors_are_left_out(run_parity, tmp_path):
    files = {
        "a.R": 'x <- 735100\nwarning("canary")\nstop("canary: ", x)',
        "a.py": 'x = 735101\nprint("canary")\nraise KeyError("canary")',
    }
    ran = run_parity(tmp_path, "check", "a.R", "a.py", "--redact", files=files)
    assert leaks(ran.out, ran.output) == {}
    assert "R stopped at line 3" in ran.output
    assert "The port raised KeyError at line 3" in ran.output


def test_a_refusal_of_the_data_is_left_out(run_parity, tmp_path):
    files = {"data.csv": "canary_label,canary_text\na,b\n"}
    arguments = ("run", "data.csv", "--label", "absent", "--python-only")
    assert "canary" in run_parity(tmp_path, *arguments, files=files).output
    ran = run_parity(tmp_path, *arguments, "--redact")
    assert (ran.status, leaks(ran.out, ran.output)) == (2, {})
    assert "without --redact" in ran.output


def test_warnings_and_faults_in_parity_quote_nothing(run_parity, tmp_path, monkeypatch, recwarn):
    def fail(script, *_):
        warnings.warn(script.stem, stacklevel=1)
        raise KeyError(script.stem)

    monkeypatch.setattr("parity.harness.audit.audit", fail)
    ran = run_parity(tmp_path, "audit", "canary.R", "--redact")
    assert (ran.status, leaks(ran.out, ran.output), len(recwarn)) == (2, {}, 0)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ('R, line 2 of 9: x <- "canary"', ["R, line 2 of 9"]),
        ("Python, line 7", ["Python, line 7"]),
        ("data.csv: utf-8, labels in column 1 'canary'", []),
    ],
)
def test_progress_tells_only_of_lines(line, shown):
    told = []
    discreet(told.append)(line)
    assert told == shown


def test_whatever_is_added_later_is_dropped(result, tmp_path):
    @dataclass(frozen=True)
    class Later(Check):
        sample: str = ""

    later = replace(
        result,
        checks=(Later(**vars(result.checks[0]) | {"reason": "New: canary."}, sample="canary"),),
        information=(Information("new", "A canary."),),
        environment=result.environment | {"new": "canary", "r": {"new": "canary"}},
        printout="canary",
    )
    assert "canary" not in repr(redact(later))
