from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from parity.harness.bridge.session import RSession

settings.register_profile(
    "suite", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("suite")


def pytest_addoption(parser):
    parser.addoption("--soak", type=int, metavar="N", help="draw N fresh examples for each twin")


@pytest.fixture(scope="session")
def r():
    """Live R. If it cannot be had, every test that needs it fails."""
    with RSession() as session:
        yield session


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public corpora are not in ../shared")
    return folder
