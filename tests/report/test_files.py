"""report.json against its schema, junit.xml, and what bounds the reports' size and cost."""

import hashlib
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pandas as pd
import pytest

from parity.harness.bridge.to_r import to_r
from parity.harness.compare import Verdict, compare
from parity.harness.pictures.choice import pictures_of
from parity.harness.result import Problem, Result, RunVerdict, Source, Stage, check_of
from parity.report import RENDERERS, write_reports
from parity.report.schema import report_schema

EARLIER = sorted((Path(__file__).parent / "earlier").glob("*.json"))


def test_the_published_schema_is_current(published):
    jsonschema.Draft202012Validator.check_schema(published)
    assert published == report_schema(), "python -m parity.report.schema > docs/report.schema.json"


def test_reports_fit_the_schema(reports, audited, valid, tmp_path):
    report = valid(reports / "report.json")
    assert "Infinity" in [check["gap"] for check in report["checks"]]
    assert report["predictions_changed"] is True
    write_reports(audited, tmp_path)
    assert valid(tmp_path / "report.json")["environment"]["seeds"]["line 4"] == "set.seed(2)"


@pytest.mark.parametrize("file", EARLIER, ids=lambda file: file.stem)
def test_earlier_reports_stay_valid(file, valid):
    """These files are never edited. A new field needs a default, and no field may change type."""
    assert valid(file)["checks"]


@pytest.mark.parametrize("spoilt", [{"verdict": "fine"}, {"checks": [{"name": "x"}]}])
def test_the_schema_refuses_a_wrong_report(reports, valid, published, spoilt):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(valid(reports / "report.json") | spoilt, published)


def test_the_page_names_the_json_that_it_signs_for(reports):
    sha256 = hashlib.sha256((reports / "report.json").read_bytes()).hexdigest()
    assert sha256 in (reports / "report.html").read_text()


def test_junit_has_a_case_for_each_check_and_problem(result, tmp_path):
    problem = Problem("R stopped.", "a <b> \x00 \ud800")
    write_reports(replace(result, problems=(problem,)), tmp_path)
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    cases = {case.get("name").split(" (")[0]: list(case) for case in suite}
    tags = {"different": ["failure"], "not_compared": ["error"], "waived": ["skipped"]}
    for check in result.checks:
        assert [child.tag for child in cases[check.name]] == tags.get(check.verdict, [])
    assert "735100" in cases["sizes"][0].text
    assert cases["the run is whole"][0].get("message") == r"R stopped. a <b> \x00 \ud800"
    counted = [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    assert counted == [len(result.checks) + 1, 9, 4, 1]


def largest_file(result, folder):
    write_reports(result, folder)
    return max((folder / name).stat().st_size for name in RENDERERS)


def test_a_million_rows_make_a_small_report(tmp_path):
    numbers = np.arange(1e6)
    pairs = {
        "numbers": (numbers, numbers + 0.5),
        "matrix": (numbers.reshape(-1, 2), numbers.reshape(-1, 2) * 2),
        "table": (table := pd.DataFrame({"text": ["<" * 10**6, *["a"] * 999]}), table[::-1]),
    }
    checks = []
    for name, (r, python) in pairs.items():
        pictures = pictures_of(to_r(r), python, differs=True)
        assert pictures
        checks.append(check_of(name, compare(to_r(r), python), pictures=pictures))
    result = Result("check", RunVerdict.DIFFERENT, {}, tuple(checks))
    assert largest_file(result, tmp_path) < 200_000


def test_thousands_of_checks_stay_under_five_megabytes(result, tmp_path):
    kinds = [c for c in result.checks if c.name in ("messages", "weights", "word_counts", "words")]
    code = Source(1, "x <- '<<<<<<<<<'\n" * 1000)
    checks = [replace(kinds[i % 4], name=f"value_{i}", r=code, python=code) for i in range(5000)]
    stages = tuple(Stage(check.name, check.verdict, 1.0, 0.5) for check in checks)
    assert largest_file(replace(result, checks=tuple(checks), stages=stages), tmp_path) < 5e6
    assert (tmp_path / "report.json").read_text().count('"name":"value_') == 2 * 5000
    page = (tmp_path / "report.html").read_text()
    assert "value_4999" in page
    assert "given in brief" in page


def test_the_worst_check_keeps_its_details_however_late_it_comes(result, valid, tmp_path):
    by_name = {check.name: check for check in result.checks}
    agreeing = replace(by_name["labels"], pictures=())
    assert (agreeing.verdict, by_name["tiny"].verdict) == (Verdict.IDENTICAL, Verdict.DIFFERENT)
    write_reports(replace(result, checks=(agreeing,) * 210 + (by_name["tiny"],)), tmp_path)
    assert valid(tmp_path / "report.json")["checks"][-1]["findings"][0]["cells"]


def test_a_report_without_plots_loads_no_plotting_library(tmp_path):
    code = """if True:
        import pathlib, sys
        from parity.harness.result import Result
        from parity.report import write_reports
        write_reports(Result("run", None, {}, printout="<b>"), pathlib.Path(sys.argv[1]))
        assert not {"matplotlib", "wordcloud"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    page = (tmp_path / "report.html").read_text()
    assert "No verdict" in page
    assert "<pre>&lt;b&gt;</pre>" in page
    assert "Sign-off" not in page
