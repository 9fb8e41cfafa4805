"""The smallest cases of what once differed from R."""

import numpy as np
import pytest

from parity.harness.bridge.to_r import Call
from parity.port.base import factor
from parity.port.e1071 import svm
from parity.testing.twins import assert_twins_agree


@pytest.mark.parametrize("form", [np.array, factor], ids=["numbers lose it", "a factor keeps it"])
def test_a_class_whose_rows_all_have_missing_values(r, form):
    x = np.array([[1, 2], [2, 5], [3, 1], [4, 7], [np.nan, 3]])
    call = Call("e1071::svm", x, form([1.0, 1, 3, 3, 2]), type="C-classification")
    assert assert_twins_agree(r, call)


def test_the_sign_of_a_zero_rho_changes_no_decision(r):
    generator = np.random.default_rng(39)
    x, y = generator.integers(0, 3, (8, 2)).astype(float), factor(np.arange(8) % 4)
    theirs = r.call(Call("e1071::svm", x, y, kernel="linear", scale=False))
    ours = svm(x, y, kernel="linear", scale=False)
    assert np.array_equal(theirs["rho"].array, ours.rho)
    assert theirs["rho"].array.tobytes() != ours.rho.tobytes()
    assert theirs["decision.values"].array.tobytes() == ours.decision_values.to_numpy().T.tobytes()
