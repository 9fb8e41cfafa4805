"""The smallest cases of what once differed from R."""

import numpy as np
import pytest

from parity.harness.bridge.to_r import Call
from parity.port.base import factor
from parity.testing.twins import assert_twins_agree

X = np.arange(8.0)[:, None]
NUMBERS, CLASSES = np.arange(8.0) ** 2, factor(list("aaaabbbb"))
HUGE = 1e308 + X * 1e307


def forest(x, y, **options):
    return Call("randomForest::randomForest", x, y, ntree=1, **options)


CASES = {
    "table of a root": (Call("randomForest::getTree", forest(X * 0, NUMBERS)), False),
    "table of a stump": (Call("randomForest::getTree", forest(X, NUMBERS, maxnodes=2)), True),
    "growing with infinite cuts": (forest(HUGE, CLASSES), True),
    "classes from infinite cuts": (Call("stats::predict", forest(HUGE, CLASSES), X), False),
    "numbers from infinite cuts": (Call("stats::predict", forest(HUGE, NUMBERS), X), False),
}


@pytest.mark.parametrize(("call", "answered"), CASES.values(), ids=CASES)
def test_does_as_r_does(r, call, answered):
    assert assert_twins_agree(r, call) == answered
