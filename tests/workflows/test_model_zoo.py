import re
import sys
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from nltk.stem import PorterStemmer
from nltk.tokenize import word_tokenize
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from parity.harness.bridge import installation
from parity.workflows import WORKFLOWS

ZOO = WORKFLOWS["model-zoo"]
SIZES = ["features=300", "trees=5", "rounds=5"]
LIKE = {"svm_test", "gaussian_test", "multinomial_test", "ridge_test", "xgboost_test"}


@pytest.fixture(scope="module")
def recorded(record_workflow, sample_rows):
    return record_workflow(ZOO, sample_rows, *SIZES)


def assert_same(ran):
    assert (ran.status, ran.report["verdict"]) == (0, "same"), ran.output
    assert set(ran.checks) >= LIKE
    assert ran.verdicts["xgboost_test"] == "identical"
    unlike = "\n".join(ran.information("unlike"))
    for model in ("lasso", "tree", "forest", "adaboost"):
        assert f"{model}_predicted" not in ran.checks
        assert re.search(rf"{model}_predicted: \d+ of \d+ values change", unlike)


def test_like_models_agree_and_the_others_claim_nothing(recorded):
    assert_same(recorded.check(ZOO.port.read_text("utf-8")))


def test_a_penalty_one_thousandth_off_is_caught_at_its_stage(recorded):
    right = "best_fit(ridge, ridge_search, train_features)"
    wrong = "best_fit(ridge, ridge_search.assign(C=ridge_search.C * 1.001), train_features)"
    assert recorded.first_difference(right, wrong) == ("Logistic regression", "ridge_test")


def test_three_classes_in_other_scripts_agree(run_on, sample_rows):
    others = ["Бесплатный приз ждёт", "आपका इनाम तैयार है", "免费领取奖品", "ΔΩΡΕΑΝ δώρο", "", "!"]
    rows = sample_rows[:80] + [["Other", text] for text in others * 2]
    assert_same(run_on(rows, "model-zoo", *(f"--param={size}" for size in SIZES)))


def test_features_come_from_the_training_rows_alone(port_variables, sample_rows):
    port = port_variables(ZOO, sample_rows, *SIZES, "features=5000")
    assert set(chain(*port["test_stems"])) - set(port["vocabulary"])
    fit = TfidfVectorizer(analyzer=list).fit(port["train_stems"])
    expected = dict(zip(fit.get_feature_names_out(), fit.idf_, strict=True))
    assert dict(zip(port["vocabulary"], port["idf"], strict=True)) == pytest.approx(expected)


def test_a_missing_extra_is_named_before_r_starts(run_on, sample_rows, monkeypatch):
    monkeypatch.setattr(installation, "choose", None)
    monkeypatch.setitem(sys.modules, "xgboost", None)
    ran = run_on(sample_rows, "model-zoo")
    assert (ran.status, len(ran.output.splitlines())) == (2, 1)
    assert (
        "xgboost, from the zoo extra: in parity's folder, run pip install -e '.[zoo]'" in ran.output
    )


def test_a_class_too_small_for_the_folds_gets_one_line(run_on, sample_rows):
    ran = run_on(sample_rows + [["rare", "some words"]] * 4, "model-zoo")
    assert (ran.status, len(ran.output.splitlines())) == (2, 1)
    assert "'rare' has 4" in ran.output


@pytest.fixture(scope="module")
def original(shared):
    """The original's features and split. Its vectoriser has seen the held-out rows."""
    table = pd.read_csv(shared / "data" / "spam.csv", encoding="latin-1")
    stem = cache(PorterStemmer().stem)
    # Without punctuation there are no sentences to find, so NLTK needs no downloaded model.
    words = (word_tokenize(re.sub(r"[^\w\s]", " ", text), preserve_line=True) for text in table.v2)
    vectoriser = TfidfVectorizer(stop_words="english", max_features=5000)
    features = vectoriser.fit_transform(" ".join(map(stem, found)) for found in words)
    return train_test_split(
        features, (table.v1 == "spam").to_numpy(), test_size=0.2, random_state=1
    )


def test_the_published_svm_scores(original):
    x, new, y, truth = original
    svm = SVC(kernel="sigmoid", C=1.25, gamma=0.825, class_weight="balanced")
    predicted = svm.fit(x, y).predict(new)
    assert round(accuracy_score(truth, predicted), 3) == 0.989
    assert round(f1_score(truth, predicted), 3) == 0.957


def real_adaboost(x, y, new, rounds):
    """SAMME.R for two classes: each stump adds half the log odds of its leaf."""
    weights, total = np.ones(len(y)), np.zeros(new.shape[0])
    for _ in range(rounds):
        stump = DecisionTreeClassifier(max_depth=1, random_state=1).fit(x, y, weights)
        ours, theirs = (
            np.diff(np.log(stump.predict_proba(rows).clip(np.finfo(float).eps)))[:, 0] / 2
            for rows in (x, new)
        )
        weights *= np.exp(np.where(y, -ours, ours))
        weights /= weights.sum()
        total += theirs
    return total > 0


def test_adaboost_fell_when_its_stumps_lost_their_confidence(original):
    x, new, y, truth = original
    today = AdaBoostClassifier(n_estimators=80, random_state=1)
    assert f1_score(truth, today.fit(x, y).predict(new)) < 0.65
    assert f1_score(truth, real_adaboost(x, y, new, rounds=80)) > 0.93
    tuned = today.set_params(n_estimators=160, learning_rate=1.8)
    assert f1_score(truth, tuned.fit(x, y).predict(new)) > 0.93
