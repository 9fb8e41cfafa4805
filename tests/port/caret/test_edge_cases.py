"""The smallest cases of what once differed from R."""

import numpy as np
import pandas as pd
import pytest

from parity.errors import UnsupportedError, WorkerError
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call
from parity.port.base import factor
from parity.port.caret import train, train_control
from parity.testing.calls.caret_train import with_caret_attached
from parity.testing.twins import assert_twins_agree

X = pd.DataFrame({"a": np.arange(8.0), "b": np.arange(8.0) % 3})
Y = factor(list("ppqpqqpq"))


def trained(model, options=None, x=X, y=Y, **control):
    control = Call("caret::trainControl", **{"method": "cv", "number": 2} | control)
    return Call("caret::train", x, y, model, trControl=control, tuneLength=1, **options or {})


BLANK = factor(["", "a", "a"])
RARE = {"y": factor(list("ppqpqqpr")), "classProbs": True, "savePredictions": "all"}
CASES = {
    "an SVM's resample lacks a class": (
        trained("svmLinear2", index=[np.arange(1, 7), np.arange(3, 9)], **RARE),
        True,
    ),
    "all of an SVM's resamples lack a class": (
        trained("svmLinear2", index=[np.arange(1, 7), np.arange(2, 8)], **RARE),
        True,
    ),
    "an SVM leaves out a class's only row": (trained("svmLinear2", method="LOOCV", **RARE), False),
    "ordered classes": (
        Call("stats::predict", trained("rpart", y=Y.as_ordered(), savePredictions="all"), X),
        True,
    ),
    "oneSE out of bag": (
        trained("rf", {"ntree": 3}, method="oob", selectionFunction="oneSE"),
        False,
    ),
    "a class named as a parameter, with no predictions kept": (
        trained("rpart", y=Y.rename_categories(["cp", "q"]), classProbs=True),
        True,
    ),
    "a later resample fails while progress is reported": (
        trained(
            "rpart",
            index=[np.arange(1, 7), np.array([1])],
            classProbs=True,
            verboseIter=True,
            allowParallel=False,
        ),
        False,
    ),
    "confusion of a class without a name": (Call("caret::confusionMatrix", BLANK, BLANK), False),
    "folds of no labels": (Call("caret::createFolds", factor([None] * 3, ["a"]), k=2), False),
}


@pytest.mark.parametrize(("call", "answered"), CASES.values(), ids=CASES)
def test_does_as_r_does(r, call, answered):
    assert assert_twins_agree(r, call) == answered


@pytest.mark.parametrize("level", ["cp", "pred", "rowIndex", "Resample"])
def test_a_class_named_as_a_column_loses_its_probabilities_in_r_and_is_refused(r, level):
    y = Y.rename_categories([level, "q"])
    fit = trained("rpart", y=y, classProbs=True, savePredictions="all")
    shares = "fit$pred[[level]]"
    is_sound = f"is.double({shares}) && isTRUE(all.equal({shares}, 1 - fit$pred$q))"
    assert not r.eval(is_sound, fit=fit, level=level).scalar
    control = train_control("cv", 2, class_probs=True, save_predictions="all")
    with pytest.raises(UnsupportedError, match=level):
        train(X, y, "rpart", tr_control=control, random_state=1)


def test_a_column_named_outcome_is_lost_in_r_and_is_refused(r):
    x = X.rename(columns={"a": ".outcome"})
    used = r.eval("attr(fit$finalModel$terms, 'term.labels')", fit=trained("rpart", x=x))
    assert list(used.data) == ["b"]
    with pytest.raises(UnsupportedError, match=r"\.outcome"):
        train(x, Y, "rpart")


def test_sampling_without_resampling_agrees_whatever_r_has_attached(r):
    r.eval("if ('package:caret' %in% search()) detach('package:caret'); NULL")
    control = with_caret_attached(Call("caret::trainControl", method="none", sampling="up"))
    assert assert_twins_agree(r, Call("caret::train", X, Y, "rpart", trControl=control))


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
