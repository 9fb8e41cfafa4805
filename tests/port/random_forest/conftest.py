import numpy as np
import pandas as pd
import pytest

from parity.port.base import factor


@pytest.fixture(scope="session")
def make_data():
    """Noisy classes of uneven sizes, on columns of which some are tied and some mostly zero."""

    def make(rows, columns, classes=2, *, filled=1.0, seed=0):
        generator = np.random.default_rng(seed)
        x = generator.standard_t(3, (rows, columns))
        x[:, ::3] = np.round(x[:, ::3] * 2)
        x[generator.random(x.shape) >= filled] = 0
        x[: rows // 20] = x[rows // 20 : 2 * (rows // 20)]
        signal = x @ generator.normal(size=columns) ** 3 + generator.normal(0, 1, rows)
        shares = pd.Series(signal).rank(method="first", pct=True).to_numpy()
        return x, factor(np.ceil(shares**3 * classes).astype(int))

    return make
