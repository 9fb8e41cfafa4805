"""The smallest cases of what once differed from R."""

import numpy as np
import pandas as pd
import pytest

from parity.errors import UnsupportedError, WorkerError
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call
from parity.port.base import factor
from parity.port.caret import train, train_control
from parity.testing.twins import assert_twins_agree

X = pd.DataFrame({"a": np.arange(8.0), "b": np.arange(8.0) % 3})
Y = factor(list("ppqpqqpq"))


def trained(model, options=None, **control):
    control = Call("caret::trainControl", **control)
    return Call("caret::train", X, Y, model, trControl=control, tuneLength=1, **options or {})


def test_one_se_fails_out_of_bag(r):
    call = trained("rf", {"ntree": 3}, method="oob", selectionFunction="oneSE")
    assert not assert_twins_agree(r, call)


def test_one_se_with_loocv_chooses_nothing_in_r_and_is_refused(r):
    fit = trained("rpart", method="LOOCV", selectionFunction="oneSE")
    assert r.eval("is.na(fit$bestTune$cp)", fit=fit).scalar
    with pytest.raises(UnsupportedError, match="oneSE"):
        train(X, Y, "rpart", tr_control=train_control("LOOCV", selection_function="oneSE"))


def test_a_resample_of_equal_rows_is_left_out_where_r_never_returns():
    x, y = pd.DataFrame({"a": [0.0, 0, 0, 0, 1, 2]}), factor(list("pqpqpq"))
    with RSession() as r:
        r.eval("loadNamespace('randomForest'); NULL")
        with pytest.raises(WorkerError):
            r.call(Call("randomForest::randomForest", x[:4], y[:4], ntree=1), timeout=0.3)
    control = train_control("cv", index=[np.arange(4), np.arange(2, 6)])
    with pytest.warns(UserWarning, match="1 of 2 resamples .* No column of x varies"):
        fit = train(x, y, "rf", tr_control=control, tune_length=1, ntree=1, random_state=1)
    assert fit.resample["Accuracy"].isna().tolist() == [True, False]
