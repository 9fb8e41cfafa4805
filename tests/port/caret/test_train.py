import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import sparse

from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.port.base import RandomStream, factor
from parity.port.caret import (
    confusion_matrix,
    create_data_partition,
    create_folds,
    create_resample,
    resamples,
    train,
    train_control,
    var_imp,
)
from parity.port.caret.methods.forest import mtry_grid
from parity.port.errors import InputError, UnsupportedError
from parity.port.snow import load_snow
from parity.testing.twins import assert_twins_agree

GENERATOR = np.random.default_rng(0)
X = GENERATOR.poisson(0.6, (120, 6)).astype(float)
Y = factor(X[:, 0] + X[:, 1] + GENERATOR.normal(0, 0.6, 120) > 1.2, labels=["ham", "spam"])
TABLE = pd.DataFrame(X, columns=[f"V{j + 1}" for j in range(6)])
OPTIONS = {"rpart": {}, "rf": {"ntree": 5}}
CV = train_control("cv", 3)
SERIAL = train_control(allow_parallel=False)
ONE_SE = train_control("boot", 1, selection_function="oneSE")


def fit_in_r(r, method, *, control="", options=""):
    code = f"""set.seed(7, sample.kind = "Rejection")
        caret::train(x, y, method, trControl = caret::trainControl("cv", 3{control}){options})"""
    return r.eval(code, x=TABLE, y=Y, method=method)


def fitted(x=X, y=Y, method="rpart", **options):
    options = {"tr_control": CV, "random_state": RandomStream(7), **OPTIONS[method], **options}
    return train(x, y, method, **options)


@pytest.mark.parametrize("method", OPTIONS)
def test_every_form_of_x_and_any_number_of_threads_gives_rs_fit(r, method):
    expected = fit_in_r(r, method, options=", ntree = 5" * (method == "rf"))
    for x, n_jobs in [(X, 1), (TABLE, 2), (sparse.csr_array(X), 3)]:
        fit = pickle.loads(pickle.dumps(fitted(x, method=method, n_jobs=n_jobs)))
        assert compare(expected, fit).verdict is Verdict.IDENTICAL


def test_without_newdata_the_training_rows_are_predicted(r):
    code = (
        "predict(caret::train(x, y, 'rpart', tuneGrid = data.frame(cp = 0), trControl = control))"
    )
    expected = r.eval(code, x=TABLE, y=Y, control=Call("caret::trainControl", "cv", 2))
    assert compare(expected, fitted(tune_grid={"cp": 0}).predict()).verdict is Verdict.IDENTICAL


def test_the_defaults_are_rs(r):
    assert assert_twins_agree(r, Call("caret::train", TABLE.iloc[:, :2], Y, ntree=2))


@pytest.mark.parametrize("scheme", ["none", "oob", "LOOCV"])
@pytest.mark.parametrize("metric", [{}, {"metric": "Kappa"}, {"metric": "ROC"}])
def test_a_metric_that_is_not_scored_is_replaced_only_where_r_replaces_it(r, scheme, metric):
    summary = Call("base::getExportedValue", "caret", "twoClassSummary")
    control = Call("caret::trainControl", scheme, classProbs=True, summaryFunction=summary)
    options = {"ntree": 3, "tuneLength": 1, "trControl": control, **metric}
    assert assert_twins_agree(r, Call("caret::train", TABLE[:12], Y[:12], **options))


def test_a_resample_that_cannot_be_fitted_is_left_out(r):
    index = [
        np.flatnonzero(Y == "ham") + 1,
        np.arange(1, 90),
        np.arange(30, 121),
        np.arange(1, 121),
    ]
    control = Call("caret::trainControl", "cv", index=index)
    with pytest.warns(UserWarning, match="resamples are left out"):
        assert assert_twins_agree(r, Call("caret::train", TABLE, Y, ntree=3, trControl=control))


def test_a_fit_under_a_setting_that_is_not_ported_is_never_the_same(r):
    control = r.eval("caret::trainControl('cv', 3, summaryFunction = caret::multiClassSummary)")
    assert compare(control, CV).verdict is Verdict.NOT_COMPARED
    for setting in ("selectionFunction = function(...) 1", "indexFinal = 1:120", "trim = TRUE"):
        expected = fit_in_r(r, "rpart", control=f", {setting}")
        assert compare(expected, fitted()).verdict is Verdict.NOT_COMPARED
    expected = fit_in_r(r, "rpart", options=", preProcess = 'range'")
    assert compare(expected, fitted()).verdict is Verdict.NOT_COMPARED


def test_a_fault_in_any_part_of_a_fit_is_seen(r):
    expected = fit_in_r(r, "rpart")
    for part in ("results", "resample", "best_tune"):
        fit = fitted()
        table = getattr(fit, part)
        table.iloc[-1, 0] = np.nextafter(table.iloc[-1, 0], 9)
        assert compare(expected, fit).verdict is Verdict.DIFFERENT
    fit = fitted()
    fit.control.index["Fold1"][0] += 1
    assert compare(expected, fit).verdict is Verdict.DIFFERENT
    fit = fitted()
    fit.final_model.where[0] += 1
    assert compare(expected, fit).verdict is Verdict.DIFFERENT


def test_a_fault_in_saved_predictions_or_pre_processing_is_seen(r):
    saving = ", savePredictions = TRUE, classProbs = TRUE"
    expected = fit_in_r(r, "rpart", control=saving, options=", preProcess = 'scale'")
    control = train_control("cv", 3, save_predictions=True, class_probs=True)
    fit = fitted(tr_control=control, pre_process="scale")
    assert compare(expected, fit).verdict is Verdict.IDENTICAL
    learnt, pred = fit.pre_process, fit.pred
    for fault in [
        {"pred": None},
        {"pred": pred.assign(ham=np.nextafter(pred["ham"], 9))},
        {"pred": pred.assign(rowIndex=pred["rowIndex"] + 1)},
        {"pred": pred.assign(pred=pred["obs"])},
        {"pre_process": None},
        {"pre_process": replace(learnt, std=np.nextafter(learnt.std, 9))},
        {"control": replace(fit.control, selection_function="oneSE")},
    ]:
        assert compare(expected, replace(fit, **fault)).verdict is Verdict.DIFFERENT


def test_worker_processes_and_sparse_input_change_no_bit():
    control = train_control("cv", 3, sampling="up", class_probs=True, save_predictions=True)
    options = {"method": "rf", "tr_control": control, "pre_process": "scale"}
    expected = fitted(n_jobs=1, **options)
    with parallel_config("loky"):
        fit = fitted(sparse.csr_array(X), n_jobs=2, **options)
    pd.testing.assert_frame_equal(fit.pred, expected.pred, check_exact=True)


@pytest.mark.parametrize("formula", ["y ~ .", "y ~ text + V1 + flag", "y ~ . - text - V2"])
def test_text_and_logicals_go_through_a_formula_as_in_r(r, formula):
    data = TABLE.assign(text=[f"n {n}" for n in X[:, 0].clip(0, 2)], flag=X[:, 1] > 0, y=Y)
    code = f"""set.seed(7, sample.kind = "Rejection")
        fit <- caret::train({formula}, data, "rf", ntree = 5,
                            trControl = caret::trainControl("cv", 3))
        list(fit, predict(fit, data, "prob"))"""
    expected, shares = r.eval(code, data=data).data
    rebuilt = rebuild(expected)
    fit = fitted(data[rebuilt.design.variables], method="rf", formula=True)
    assert compare(expected, fit).verdict is Verdict.IDENTICAL
    for model in (fit, rebuilt):
        assert compare(shares, model.predict(data, "prob")).verdict is Verdict.IDENTICAL


def test_only_the_interval_and_p_values_may_be_merely_close(r):
    predicted = fitted().predict(X)
    expected = r.call(Call("caret::confusionMatrix", predicted, Y))
    for name, passes in [("AccuracyLower", True), ("Kappa", False), ("AccuracyNull", False)]:
        result = confusion_matrix(predicted, Y)
        result.overall[name] *= 1 + 1e-13
        assert compare(expected, result).verdict.passes is passes


def test_a_p_value_that_underflows_in_scipy_is_rs(r):
    rows = np.arange(1655)
    assert assert_twins_agree(
        r, Call("caret::confusionMatrix", factor(rows > 1083), factor(rows > 1047))
    )


def test_mtry_grids_are_rs(r):
    cases = [(p, n) for p in (1, 2, 3, 7, 300, 301, 499, 500, 512, 5800, 29297) for n in (1, 2, 7)]
    code = """grid <- caret::getModelInfo("rf", regex = FALSE)[[1]]$grid
        lapply(cases, function(case) grid(matrix(0, 1, case[1]), factor("a"), case[2])$mtry)"""
    for case, expected in zip(cases, r.eval(code, cases=cases).data, strict=True):
        np.testing.assert_array_equal(mtry_grid(*case), expected.array)


def test_load_snow_takes_the_draw_of_library_dosnow(r):
    code = """if (isNamespaceLoaded("doSNOW")) unloadNamespace("doSNOW")
        unloadNamespace("snow"); set.seed(3, sample.kind = "Rejection")
        loadNamespace("doSNOW"); .Random.seed"""
    stream = RandomStream(3)
    load_snow(random_state=stream)
    np.testing.assert_array_equal(stream.random_seed, r.eval(code).array)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: train(X, Y, "gbm"), UnsupportedError, "method='gbm'"),
        (lambda: fitted(metric="ROC"), InputError, "class_probs=True"),
        (lambda: fitted(metric="logLoss"), UnsupportedError, "metric='logLoss'"),
        (lambda: fitted(minsplit=2), UnsupportedError, "minsplit is not supported.*control"),
        (lambda: fitted(method="rf", mtry=2), UnsupportedError, "mtry is not supported"),
        (lambda: fitted(pre_process="pca"), UnsupportedError, "pre_process='pca'"),
        (lambda: fitted(method="rf", ntree=0), InputError, "ntree must be at least 1"),
        (lambda: fitted(y=Y[1:]), InputError, "120 rows, but y has 119"),
        (lambda: fitted(y=Y.add_categories("eggs")), InputError, "'eggs' of y has no rows"),
        (lambda: fitted(y=[None, *Y[1:]]), UnsupportedError, "missing values"),
        (lambda: fitted(tune_grid={"mtry": 1}), InputError, "columns cp"),
        (lambda: fitted(tune_grid={"cp": []}), InputError, "finite numbers"),
        (lambda: fitted(tune_length=0), InputError, "tune_length"),
        (lambda: fitted(tr_control={"method": "cv"}), InputError, "train_control"),
        (lambda: fitted(tr_control=train_control(index=[[120]])), InputError, "0 to 119"),
        (lambda: fitted(tr_control=train_control(index=[[-1]])), InputError, "0 to 119"),
        (lambda: fitted(tr_control=train_control(seeds=[1, 2])), InputError, "25 resamples"),
        (lambda: fitted(tr_control=train_control(index_out=[[1]])), InputError, "one entry"),
        (lambda: fitted(tr_control=train_control(index=[range(120)])), InputError, "No resample"),
        (lambda: fitted().predict(X, type="class"), UnsupportedError, "type='class'"),
        (lambda: train_control("boot632"), UnsupportedError, "method='boot632'"),
        (lambda: train_control(summary_function=print), UnsupportedError, "summary_function"),
        (lambda: train_control(sampling="smote"), UnsupportedError, "sampling='smote'"),
        (lambda: fitted(tr_control=train_control("oob")), InputError, "no out-of-bag"),
        (lambda: fitted(tr_control=train_control("none"), tune_length=2), InputError, "one cand"),
        (lambda: fitted(tr_control=SERIAL, scheduler=""), InputError, "allow_parallel"),
        (
            lambda: fitted(tr_control=train_control("LOOCV", index_out=[[1]])),
            UnsupportedError,
            "index_out",
        ),
        (
            lambda: fitted(tr_control=train_control("LOOCV", index=[range(118)])),
            UnsupportedError,
            "index must leave out one row",
        ),
        (lambda: fitted(trControl=CV), UnsupportedError, "trControl .* write tr_control"),
        (lambda: fitted(preProc="scale"), UnsupportedError, "write pre_process"),
        (lambda: fitted(**{"class.weights": 1}), UnsupportedError, "write class_weights"),
        (lambda: fitted(tr_control=ONE_SE), InputError, "oneSE"),
        (lambda: fitted(TABLE.assign(Intercepts=1), formula=True), UnsupportedError, "would drop"),
        (lambda: fitted(TABLE.add_prefix("a "), formula=True), InputError, "make_names"),
        (lambda: fitted(formula=True).predict(X * np.nan), UnsupportedError, "R drops"),
        (lambda: resamples([fitted()]), InputError, "at least two"),
        (lambda: resamples([fitted(), fitted(tr_control=None)]), InputError, "different numbers"),
        (lambda: resamples([fitted()] * 2).summary("ROC"), InputError, "must be among"),
        (lambda: train_control(index=[1, 2]), InputError, "for each resample"),
        (lambda: train_control(index=[[0.5]]), InputError, "whole numbers"),
        (lambda: create_data_partition(Y, p=70), InputError, "p must be a share"),
        (lambda: create_folds(Y, k=2.5), UnsupportedError, "k must be a whole"),
        (lambda: create_folds([1, np.inf, 2]), UnsupportedError, "finite"),
        (lambda: create_resample("a"), UnsupportedError, "at least 2"),
        (lambda: confusion_matrix(list(Y), Y), InputError, "must be factors"),
        (lambda: confusion_matrix(Y[1:], Y), InputError, "119 values"),
        (lambda: confusion_matrix(factor(Y.codes), Y), InputError, "levels that reference lacks"),
        (lambda: confusion_matrix(Y, Y, positive="eggs"), InputError, "positive must be one of"),
        (lambda: var_imp(X), InputError, "result of train"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def small_call(method, control, **named):
    y = factor(["ham", "spam"] * 5)
    summary = Call("base::getExportedValue", "caret", "twoClassSummary")
    control = Call("caret::trainControl", control, 2, classProbs=True, summaryFunction=summary)
    return Call("caret::train", TABLE[:10], y, method, trControl=control, **named)


@pytest.mark.parametrize("control", ["oob", "none", "cv"])
@pytest.mark.parametrize("metric", [{}, {"metric": "ROC"}, {"metric": "Kappa"}], ids=str)
def test_the_metric_falls_back_as_in_r(r, control, metric):
    assert assert_twins_agree(r, small_call("rf", control, ntree=3, tuneLength=1, **metric))


def test_loocv_fails_as_in_r_if_only_some_alphas_have_one_lambda(r):
    grid = pd.DataFrame({"alpha": [0.0, 1, 1], "lambda": [0.1, 0.1, 0.2]})
    assert not assert_twins_agree(r, small_call("glmnet", "LOOCV", tuneGrid=grid))


@pytest.mark.parametrize("rule", ["best", "tolerance"])
def test_out_of_bag_a_close_call_goes_as_in_r(r, rule):
    control = Call("caret::trainControl", "oob", selectionFunction=rule)
    grid = pd.DataFrame({"mtry": [5, 2, 6, 1, 4, 3]})
    call = Call("caret::train", TABLE, Y, "rf", ntree=9, tuneGrid=grid, trControl=control)
    assert all(assert_twins_agree(r, call, seed) for seed in range(8))
