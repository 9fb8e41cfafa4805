import json

import pytest


@pytest.fixture(scope="session")
def recorded_file(shared):
    path = shared / "behaviour" / "textmodel_nb.json"
    if not path.is_file():
        pytest.skip("quanteda.textmodels' recorded answers are not in ../shared")
    return path


@pytest.fixture(scope="session")
def recorded(recorded_file):
    return json.loads(recorded_file.read_text())
