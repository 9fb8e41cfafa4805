import math
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import MultinomialNB

from parity.port.base import sample_int
from parity.workflows import WORKFLOWS

BAYES = WORKFLOWS["naive-bayes"]


@pytest.fixture(scope="module")
def recorded(record_workflow, sample_rows):
    return record_workflow(BAYES, sample_rows)


@pytest.fixture(scope="module")
def port(port_variables, sample_rows):
    return port_variables(BAYES, sample_rows)


def test_every_value_is_identical(recorded):
    ran = recorded.check(BAYES.port.read_text("utf-8"))
    assert (ran.status, set(ran.verdicts.values())) == (0, {"identical"}), ran.output
    assert {"vocabulary", "word_probabilities", "predicted", "word_clouds"} <= set(ran.checks)


def test_a_fault_in_the_smoothing_is_caught_at_its_stage(recorded):
    first = recorded.first_difference('params["alpha"] * len(counts)', 'params["alpha"]')
    assert first == ("Probabilities", "word_probabilities")


def test_other_scripts_ties_and_long_messages_agree(run_on):
    texts = {"el": "İΣΑΣ ΟΔΟΣ naïve", "hi": "नमस्ते दुनिया", "zh": "免费 领取奖品 ฟรี"}
    rows = [[label, text] for label, text in texts.items() for _ in range(4)]
    rows += [["el", "ΟΔΟΣ " * 3000], ["hi", ""], ["zh", "😊"]]
    # Hold out the last three, which leaves the priors equal.
    places = np.argsort(sample_int(len(rows), random_state=1))
    ran = run_on([rows[place] for place in places], "naive-bayes")
    assert (ran.status, set(ran.verdicts.values())) == (0, {"identical"}), ran.output
    printed = (ran.out / "python.log").read_text("utf-8")
    assert "नमस्ते" in printed
    assert "Misclassified: 2" in printed
    assert "zh -> not classified: 😊" in printed


def test_the_filter_is_scikit_learns_multinomial_model(port):
    counter = CountVectorizer(analyzer=list, vocabulary=list(port["vocabulary"]))
    counts = counter.transform(port["words"])
    fit = MultinomialNB().fit(counts[port["train_rows"]], port["train_labels"])
    assert port["log_joint"].to_numpy() == pytest.approx(fit.predict_joint_log_proba(counts))


def test_the_report_does_not_swap_precision_and_recall(port):
    truth, predicted = np.asarray(port["test_labels"]), port["test_predicted"]
    precision, recall, f1, _ = precision_recall_fscore_support(truth, predicted)
    assert precision != pytest.approx(recall)
    assert pytest.approx(np.array([precision, recall, f1])) == port["class_report"].to_numpy().T


def classes(port, words, **probabilities):
    table = pd.DataFrame(probabilities, ["ham", "spam"]).T
    priors = pd.Series(0.5, table.columns)
    return port["classify"](port["log_scores"](words, priors, table)).tolist()


def test_a_long_message_does_not_underflow(port):
    assert 0.02**1000 == 0
    assert classes(port, [["win"] * 1000], win=[0.01, 0.02]) == ["spam"]


def test_equal_products_are_not_classified(port):
    assert math.log(0.1) + math.log(0.9) != math.log(0.3) + math.log(0.3)
    messages = [["a", "b"], ["unseen"], ["a"]]
    expected = ["not classified", "not classified", "spam"]
    assert classes(port, messages, a=[0.1, 0.3], b=[0.9, 0.3]) == expected


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([["ham", "see you"], ["not classified", "win now"]], "rename that class"),
        ([["ham", "😊"], ["spam", "!!!"]], "needs 2 different words"),
    ],
)
def test_unusable_data_gets_one_line(run_on, rows, complaint):
    ran = run_on(rows * 3, "naive-bayes", "--label", "label", "--text", "text")
    assert (ran.status, len(ran.output.splitlines())) == (2, 1)
    assert complaint in ran.output


def test_the_published_accuracies(port, shared):
    """The original's reading, split, vocabulary and totals, through our filter."""
    table = pd.read_csv(shared / "data" / "SMSSpamCollection", sep="\t", names=["label", "text"])
    table = table.sample(frac=1, random_state=1)
    cleaned = [re.sub(r"\W", " ", text).lower() for text in table["text"]]
    words, size = [text.split() for text in cleaned], round(0.8 * len(table))
    labels = table["label"].to_numpy()
    counter = CountVectorizer(stop_words="english", token_pattern="[a-z0-9]+")
    by_message = counter.fit_transform(cleaned[:size])
    is_in = pd.get_dummies(labels[:size], dtype=int)
    counts = pd.DataFrame(by_message.T @ is_in.to_numpy(), counter.get_feature_names_out())
    # Its totals count the stop words that its vocabulary leaves out.
    totals = is_in.mul([len(found) for found in words[:size]], axis=0).sum()
    probabilities = port["smoothed"](counts.set_axis(is_in.columns, axis=1), totals)
    is_right = port["classify"](port["log_scores"](words, is_in.mean(), probabilities)) == labels
    assert (is_right[size:].sum(), len(table) - size) == (1092, 1114)
    assert (is_right[:size].sum(), size) == (4411, 4458)
