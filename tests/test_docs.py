"""The manual's examples run, its links lead somewhere, and its tables equal the declarations."""

import re
import tomllib
from pathlib import Path

import pytest

from parity.harness.compare.rules import RULES
from parity.harness.settings import Settings
from parity.harness.twins import all_twins

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def coverage_rows():
    for twin in all_twins():
        name = f"`{twin.r.partition('::')[2]}`" + (f" ({twin.on})" if twin.on else "")
        package = twin.python.__module__.split(".")[2]
        arguments = ", ".join(twin.arguments)
        verdict = f"equivalent: {twin.equivalent}" if twin.equivalent else "identical"
        verdict += " (on recorded answers)" * bool(twin.unpinned)
        yield f"| {name} | `{package}.{twin.python.__qualname__}` | {arguments} | {verdict} |"


def rule_rows():
    for rule in RULES.values():
        yield f"| `{rule.name}` | {rule.absolute:g} | {rule.relative:g} | {rule.reason} |"


@pytest.mark.parametrize(("page", "rows"), [("coverage", coverage_rows), ("verdicts", rule_rows)])
def test_a_table_equals_the_declarations(page, rows):
    table = "\n".join(rows())
    assert f"---|\n{table}\n\n" in (ROOT / "docs" / f"{page}.md").read_text(), table


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "'Positive' Class : spam"),
        ("docs/port.md", "Balanced Accuracy : 0."),
        ("docs/estimators.md", "{'rpartclassifier__cp': 0.001} 0."),
    ],
)
def test_the_example_runs(page, printed, capsys):
    (example,) = blocks(page, "python")
    exec(example, {})
    assert printed in capsys.readouterr().out


def test_the_example_of_reading_a_report(run_parity, tmp_path, monkeypatch):
    files = {"a.R": "x <- 1\ny <- 2\n", "a.py": "x, y = 1, 3\n"}
    run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    monkeypatch.chdir(tmp_path)
    exec(*blocks("docs/reports.md", "python"), names := {})
    assert names["failed"] == ["y"]


def test_ci_runs_the_readme_test_command():
    assert blocks("README.md", "sh")[1] in (ROOT / ".ci" / "run").read_text()


@pytest.mark.parametrize("page", ["docs/checking.md", "docs/verdicts.md"])
def test_the_settings_shown_are_valid(page):
    tables = [tomllib.loads(block)["tool"]["parity"] for block in blocks(page, "toml")]
    assert tables
    assert all(Settings.model_validate(table) != Settings() for table in tables)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
