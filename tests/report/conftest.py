"""One pair of scripts, with a value of each kind, whose data is full of canaries and markup."""

import json
from pathlib import Path

import jsonschema
import pytest

from parity.harness.audit import audit
from parity.harness.check import check
from parity.harness.options import Options
from parity.report import write_reports

HERE = Path(__file__).parent
MARKUP = [
    "<script>document.title='ran'</script>",
    "<img/src=x/onerror=document.title='ran'>",
    "</td></table></details>&amp;$\\frac{$",
]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The scripts and their data. Every text holds "canary", and the numbers hold 7351."""
    folder = tmp_path_factory.mktemp("kinds")
    for file in (HERE / "scripts").iterdir():
        (folder / file.name.replace("settings", "pyproject")).write_bytes(file.read_bytes())
    rows = ["label\ttext\tsize"]
    for i in range(60):
        words = (
            [f"canary{j}" for j in range(i % 14 + 1)] + [MARKUP[i % 3]] + ["canary" * 30] * (i == 1)
        )
        rows.append(f"canary{'<b>' if i % 3 else 'spam'}\t{' '.join(words)}\t{735100 + i}")
    (folder / "canary.tsv").write_text("\n".join(rows) + "\n")
    return folder


@pytest.fixture(scope="session")
def result(folder):
    options = Options(params={"data": "canary.tsv"})
    return check(folder / "kinds.R", folder / "kinds.py", options)


@pytest.fixture(scope="session")
def reports(result, tmp_path_factory):
    out = tmp_path_factory.mktemp("reports")
    write_reports(result, out)
    return out


@pytest.fixture(scope="session")
def published():
    return json.loads((HERE.parents[1] / "docs" / "report.schema.json").read_text())


@pytest.fixture(scope="session")
def valid(published):
    """Reads a report.json, and fails unless it is strict JSON that fits the published schema."""

    def read(file):
        report = json.loads(file.read_text(), parse_constant=pytest.fail)
        jsonschema.Draft202012Validator(published).validate(report)
        return report

    return read


@pytest.fixture(scope="session")
def audited(folder):
    return audit(folder / "models.R", Options())
