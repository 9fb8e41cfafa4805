import io
from functools import cache

import pandas as pd
import pytest

from parity import models
from parity.data import read_messages
from parity.workflows import BUNDLED_CORPUS

SMALL = {"rf": {"vectors": 8, "trees": 20}, "rpart": {"vectors": 8}, "nb": {}, "glmnet": {}}


@pytest.fixture(scope="session")
def messages():
    return read_messages(BUNDLED_CORPUS)


@pytest.fixture(scope="session")
def trained(messages):
    """A small model of each kind, fitted when it is first asked for."""
    return cache(
        lambda kind: models.train(
            messages.texts, messages.labels, kind, features=300, random_state=5, **SMALL[kind]
        )
    )


@pytest.fixture(scope="session")
def predictions():
    """What `predict_file` writes, read back to the nearest doubles."""

    def predict(model, source):
        out = io.BytesIO()
        models.predict_file(model, source, out)
        table = pd.read_csv(io.BytesIO(out.getvalue()), dtype=object)
        return table.astype({name: float for name in table if name != "label"})

    return predict


@pytest.fixture
def reloaded(tmp_path):
    def save_and_load(model):
        models.save(model, tmp_path / "saved.model")
        return models.load(tmp_path / "saved.model")

    return save_and_load
