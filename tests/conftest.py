import contextlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from parity.cli import app
from parity.harness.bridge.installation import own
from parity.harness.bridge.session import RSession
from parity.port.base import set_seed
from parity.testing.properties import forget_local_constants

settings.register_profile(
    "suite", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("suite")
forget_local_constants(pytest.MonkeyPatch())


def pytest_addoption(parser):
    parser.addoption("--own-r", metavar="PATH", help="ask this R in place of the pinned one")


@pytest.fixture(scope="session")
def r(pytestconfig):
    """Live R. If it cannot be had, every test that needs it fails."""
    path = pytestconfig.getoption("own_r")
    with RSession(path and own(path)) as session:
        yield session


@pytest.fixture(autouse=True)
def fresh_streams(request):
    """The sample kind sticks, in R and in the port, and would pass from one test to the next."""
    session = request.getfixturevalue("r") if "r" in request.fixturenames else None
    yield
    set_seed(1, sample_kind="Rejection")
    if isinstance(session, RSession):  # and not the plugin's fixture of that name
        session.eval('set.seed(1, sample.kind = "Rejection")')


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public corpora are not in ../shared")
    return folder


@dataclass
class Ran:
    """What a `parity` command did."""

    status: int
    output: str
    out: Path

    @cached_property
    def report(self):
        return json.loads((self.out / "report.json").read_text())

    @cached_property
    def checks(self):
        return {check["name"]: check for check in self.report["checks"]}

    @property
    def verdicts(self):
        return {name: check["verdict"] for name, check in self.checks.items()}

    def information(self, kind):
        return [item["text"] for item in self.report["information"] if item["kind"] == kind]


@pytest.fixture(scope="session")
def run_parity():
    """Run a command in `folder`, after writing `files` there. In this process, for speed."""

    def run(folder, *arguments, files=None):
        for name, content in (files or {}).items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        with contextlib.chdir(folder):
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return Ran(done.exit_code, done.output, folder / "parity-report")

    return run
