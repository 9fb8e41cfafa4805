"""The smallest cases of what once differed from R."""

import numpy as np
import pandas as pd
import pytest

from parity.errors import UnsupportedError, WorkerError
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call
from parity.port.base import factor
from parity.port.rpart import rpart
from parity.testing.twins import assert_twins_agree

NUMBERS = pd.DataFrame({"x": np.arange(6.0), "y": [1.0, 5, 2, 3, 4, 4]})
CLASSES = NUMBERS.assign(y=factor(list("ababab")))


def tree(table, **options):
    return Call("rpart::rpart", Call("stats::as.formula", "y ~ ."), table, minsplit=2, **options)


ONE_GROUP = {"weights": np.array([1.0, 1, 0, 0, 0, 0]), "xval": np.array([1, 1, 2, 2, 3, 3])}
ANSWERED = {
    "one group has all the weight of the numbers": tree(NUMBERS, **ONE_GROUP),
    "one group has all the weight of the classes": tree(CLASSES, **ONE_GROUP),
    "one usable row beside a factor": tree(
        pd.DataFrame({"x": factor(["u", "v"]), "y": factor(["a", None])})
    ),
    "a regression's matrix of one row": Call(
        "stats::predict", tree(NUMBERS), NUMBERS[:1], type="matrix"
    ),
}


@pytest.mark.parametrize("call", ANSWERED.values(), ids=ANSWERED)
def test_answers_as_r_does(r, call):
    assert assert_twins_agree(r, call)


def test_a_matrix_of_classes_needs_two_rows(r):
    calls = (Call("stats::predict", tree(CLASSES), CLASSES[:n], type="matrix") for n in (1, 2))
    assert [assert_twins_agree(r, call) for call in calls] == [False, True]


def test_a_negative_minbucket_crashes_r_and_is_refused():
    table = pd.DataFrame({"x": [0.0, 1, 0], "z": [-1.0, 2, 0], "y": factor(list("bba"))})
    with RSession() as r, pytest.raises(WorkerError):
        r.call(tree(table, minbucket=-(10**9)))
    with pytest.raises(UnsupportedError, match="minbucket"):
        rpart(table[["x", "z"]], table["y"], minsplit=2, minbucket=-1)


def test_a_weightless_child_spoils_rs_table_and_is_refused(r):
    after = np.nextafter(1, 2)  # the cut below this rounds to 1
    table = pd.DataFrame({"x": [0, 1, after], "y": [0.0, 0, 1]})
    weights = np.array([0.0, 1, 1])
    assert np.isnan(r.eval("fit$cptable[1, 'CP']", fit=tree(table, weights=weights)).scalar)
    with pytest.raises(UnsupportedError, match="weight 0"):
        rpart(table[["x"]], table["y"], weights, minsplit=2)
