import math

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from parity.errors import InputError, UnsupportedError
from parity.port.base import libm
from parity.port.quanteda import dfm, dfm_match, tokens
from parity.port.textmodels import textmodel_nb

TEXTS = ["a a b", "b c", "c c d", "d e a", "e e"]
LABELS = ["x", "x", "y", "y", None]
doubles = np.vectorize(float.fromhex)


def counted(texts):
    return dfm(tokens(texts))


@pytest.mark.parametrize("number", range(12))
def test_gives_the_recorded_answers_of_r(recorded, number):
    case, train = recorded["cases"][number], counted(recorded["train"])
    fit = textmodel_nb(
        train, recorded["labels"], case["smooth"], case["prior"], case["distribution"]
    )
    assert list(fit.param.columns) == list(fit.coef().index) == recorded["features"]
    assert list(fit.param.index) == case["classes"]
    np.testing.assert_array_equal(fit.param, doubles(case["param"]))
    np.testing.assert_array_equal(fit.priors, doubles(case["priors"]))

    test = dfm_match(counted(recorded["test"]), train.features)
    assert list(fit.predict(test)) == case["predicted"]
    np.testing.assert_array_equal(fit.predict(test, "probability"), doubles(case["probability"]))


@pytest.mark.parametrize(
    ("distribution", "peer"), [("multinomial", MultinomialNB), ("Bernoulli", BernoulliNB)]
)
@pytest.mark.parametrize("classes", [12, 13])
def test_log_posteriors_are_those_of_scikit_learn(distribution, peer, classes):
    generator = np.random.default_rng(0)
    x, y = generator.poisson(0.3, (700, 40)), generator.integers(0, classes, 700)
    fit, other = textmodel_nb(x, y, 0.3, "docfreq", distribution), peer(alpha=0.3).fit(x, y)
    np.testing.assert_allclose(fit.predict(x, "logposterior"), other.predict_joint_log_proba(x))
    np.testing.assert_allclose(fit.predict(x, "probability"), other.predict_proba(x))


@pytest.mark.parametrize("prior", ["uniform", "docfreq", "termfreq"])
def test_unlabelled_documents_do_not_train_but_are_predicted(prior):
    fit = textmodel_nb(counted(TEXTS), LABELS, prior=prior)
    without = textmodel_nb(counted(TEXTS[:4]), LABELS[:4], prior=prior)
    pd.testing.assert_frame_equal(fit.param, without.param)
    pd.testing.assert_series_equal(fit.priors, without.priors)
    assert list(fit.predict()) == ["x", "x", "y", "y", "y"]


def test_other_features_need_force():
    fit, new = textmodel_nb(counted(TEXTS), LABELS), counted(["z d c", "b"])
    with pytest.raises(InputError, match="force=True"):
        fit.predict(new)
    matched = fit.predict(dfm_match(new, fit.param.columns), "logposterior")
    pd.testing.assert_frame_equal(fit.predict(new, "logposterior", force=True), matched)


def test_a_long_document_does_not_underflow():
    fit = textmodel_nb(counted(TEXTS), LABELS)
    found = fit.predict(counted(["b " * 5000]), "probability", force=True)
    assert found.to_numpy().tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"y": LABELS[:4]}, InputError, "4 labels"),
        ({"y": ["x"] * 5}, InputError, "two classes"),
        ({"y": pd.Categorical(LABELS, ["x", "y", "z"])}, UnsupportedError, "'z'"),
        ({"smooth": -1}, InputError, "smooth"),
        ({"smooth": 0}, UnsupportedError, "smooth above 0"),
        ({"prior": "even"}, UnsupportedError, "prior"),
        ({"x": -np.ones((5, 2))}, UnsupportedError, "negative"),
        ({"x": np.zeros((5, 2))}, InputError, "empty"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        textmodel_nb(**({"x": counted(TEXTS), "y": LABELS} | arguments)).predict()


def test_logarithms_and_powers_are_the_c_librarys():
    values = np.random.default_rng(0).lognormal(0, 1.5, 20_000).clip(max=700)
    assert libm.log(values).tolist() == list(map(math.log, values))
    assert libm.exp(values).tolist() == list(map(math.exp, values))
