"""scikit-learn classifiers as train's method."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from parity.estimators import RForestClassifier, RpartClassifier
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.port.base import RandomStream, factor
from parity.port.caret import expand_grid, train, train_control, two_class_summary, var_imp
from parity.port.errors import InputError, UnsupportedError

GENERATOR = np.random.default_rng(0)
X = pd.DataFrame(GENERATOR.poisson(0.8, (150, 5)).astype(float), columns=list("abcde"))
# scikit-learn sorts the classes, and these levels are the other way round.
Y = factor(X["a"] + X["b"] + GENERATOR.normal(0, 0.8, 150) > 1.5, labels=["spam", "ham"])
CONTROL = train_control(
    "cv", 4, class_probs=True, save_predictions=True, summary_function=two_class_summary
)


def fitted(classifier, x=X, **options):
    options = {"tr_control": CONTROL, "random_state": RandomStream(7), **options}
    return train(x, Y, classifier, **options)


@pytest.mark.parametrize(
    ("method", "grid", "classifier"),
    [
        ("rpart", {"cp": [0.02]}, RpartClassifier()),
        ("rf", {"mtry": [1, 2, 5]}, RForestClassifier(ntree=4)),
    ],
)
def test_an_equivalent_classifier_gives_rs_scores_and_predictions(r, method, grid, classifier):
    code = f"""set.seed(7, sample.kind = "Rejection")
        control <- caret::trainControl("cv", 4, classProbs = TRUE, savePredictions = TRUE,
                                       summaryFunction = caret::twoClassSummary)
        fit <- caret::train(x, y, method, "scale", metric = "ROC", tuneGrid = data.frame(grid),
                            trControl = control{", ntree = 4" * (method == "rf")})
        list(fit, predict(fit, x, "prob"))"""
    r_fit, probabilities = r.eval(code, x=X, y=Y, method=method, grid=grid).data
    expected, fit = rebuild(r_fit), fitted(classifier, pre_process="scale", tune_grid=grid)
    order = [*grid, "rowIndex"]
    for theirs, ours in [
        (expected.results, fit.results),
        (expected.best_tune, fit.best_tune),
        (expected.pred.sort_values(order)[list(fit.pred)], fit.pred.sort_values(order)),
        (rebuild(probabilities), fit.predict(X.iloc[:, ::-1].assign(id="x"), "prob")),
    ]:
        assert compare(theirs.reset_index(drop=True), ours).verdict is Verdict.IDENTICAL


def test_scores_are_those_of_a_grid_search_on_the_same_folds():
    x, grid = sparse.csr_array(X.to_numpy()), {"C": [1e-3, 1.0], "class_weight": [None, "balanced"]}
    control = train_control("cv", 4)
    fit = fitted(LogisticRegression(), x, tune_grid=expand_grid(**grid), tr_control=control)
    folds = zip(fit.control.index.values(), fit.control.index_out.values(), strict=True)
    search = GridSearchCV(LogisticRegression(), grid, cv=list(folds)).fit(x, Y)
    np.testing.assert_allclose(fit.results["Accuracy"], search.cv_results_["mean_test_score"])
    assert fit.tuned.candidate == search.best_params_
    assert list(pickle.loads(pickle.dumps(fit)).predict(x)) == list(search.predict(x))
    assert "The final values used for the model were C = 1 and class_weight" in str(fit)


def test_parameters_reach_the_classifier_as_they_were_given_and_the_first_of_equals_wins():
    grid = {"max_depth": [90, None, 80], "max_features": [1.0, 5, None]}
    fit = fitted(DecisionTreeClassifier(random_state=0), tune_grid=grid)
    assert fit.results["ROC"].nunique() == 1
    assert [type(value) for value in fit.results["max_features"]] == [float, int, type(None)]
    assert (fit.final_model.max_depth, fit.final_model.random_state) == (90, 0)


def test_a_pipeline_is_cloned_and_seeded_and_is_given_factors():
    x = X.assign(kind=factor(X["a"] > 0))
    encoder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    pipeline = make_pipeline(encoder, DecisionTreeClassifier(max_features=1))
    one, two = (fitted(pipeline, x, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert_frame_equal(one.pred, two.pred, check_exact=True)
    assert one.final_model[-1].random_state == one.control.seeds[-1][0]
    assert pipeline[-1].random_state is None
    assert not hasattr(pipeline[-1], "tree_")
    assert list(one.predict(x)) == list(one.final_model.predict(x))


def test_a_candidate_that_cannot_be_fitted_leaves_the_others_their_scores():
    with pytest.warns(UserWarning, match="4 of 4 resamples.*'C' parameter"):
        fit = fitted(LogisticRegression(), tune_grid={"C": [-1.0, 1.0]})
    assert fit.results["ROC"].isna().tolist() == [True, False]
    assert fit.final_model.C == 1


def test_without_resampling_the_seed_comes_from_the_stream():
    options = {"tr_control": train_control("none")}
    fits = (fitted(DecisionTreeClassifier(), random_state=seed, **options) for seed in (1, 1, 2))
    first, again, other = (fit.final_model.random_state for fit in fits)
    assert first == again != other


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: fitted(LogisticRegression), InputError, "scikit-learn classifier"),
        (lambda: fitted(LinearRegression()), InputError, "scikit-learn classifier"),
        (lambda: fitted(RidgeClassifier()), InputError, "no class probabilities"),
        (lambda: fitted(LogisticRegression(), C=1), UnsupportedError, "C is not supported"),
        (lambda: fitted(LogisticRegression(), tune_length=2), UnsupportedError, "tune_length"),
        (lambda: fitted(LogisticRegression(), tune_grid={"c": 1}), InputError, "no parameter 'c'"),
        (lambda: fitted(LogisticRegression(), tune_grid={"C": []}), InputError, "empty"),
        (lambda: fitted(LogisticRegression(), tune_grid={"C": -1}), InputError, "'C' parameter"),
        (
            lambda: fitted(LogisticRegression(), tune_grid={"C": [1, 2], "tol": [1, 2, 3]}),
            InputError,
            "expand_grid",
        ),
        (lambda: train(X, X["a"], LogisticRegression()), UnsupportedError, "regression"),
        (lambda: fitted(LogisticRegression()).predict(X[["a"]]), InputError, "no column 'b'"),
        (lambda: var_imp(fitted(LogisticRegression())), UnsupportedError, "var_imp"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
