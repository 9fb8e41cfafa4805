"""A naive Bayes text filter from scratch.

    python -m parity.workflows.naive_bayes data=messages.csv alpha=0.5

This is r_scripts/naive_bayes.R, migrated. It takes R's random numbers, logarithms and order of
adding, so every value agrees bit for bit and no checkpoint is needed.
"""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from parity.errors import InputError
from parity.port.base import factor, libm, read_csv, sample_int, set_seed
from parity.port.base.extended import extended_sums
from parity.port.quanteda.unicode import char_class
from parity.workflows.params import read_params
from parity.workflows.tables import confusion_table, mistakes, print_mistakes

params = read_params(
    data="messages.csv",
    alpha=1.0,  # Laplace smoothing: added to the count of every word in every class
    seed=1,
    cloud=60,  # words in a cloud
    stop_words=(
        "a am an and are as at be but by can d do for from had has have he her him his i if in is "
        "it ll m me my not of on or our re s she so t that the their them then there they this to "
        "ve was we were what when will with you your"
    ),
)
if not 0 < params["alpha"] < math.inf:
    raise InputError("alpha must be a number above 0")


def split_words(texts: Iterable[str]) -> list[list[str]]:
    """A word is a run of letters, marks and digits.

    Chinese, Japanese, Thai, Lao, Burmese and Khmer put no spaces between words, so each of their
    letters counts as one.
    """
    letter = r"[\p{L}\p{M}\p{N}]"
    unspaced = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
    word = re.compile(
        char_class(f"[{letter}&{unspaced}]") + "|" + char_class(f"[{letter}-{unspaced}]") + "+"
    )
    dropped = set(params["stop_words"].split(" "))
    # R's tolower() takes one letter at a time, so İ loses its dot and Σ has no final form.
    lowered = (text.replace("İ", "i").replace("Σ", "σ").lower() for text in texts)
    return [[found for found in word.findall(text) if found not in dropped] for text in lowered]


def count_words(words: Sequence[list[str]], labels: pd.Categorical) -> pd.DataFrame:
    """A row for each word, in order of first appearance, and a column for each class."""
    rows, distinct = pd.factorize(np.fromiter(chain.from_iterable(words), object))
    counts = np.zeros((len(distinct), len(labels.categories)), int)
    np.add.at(counts, (rows, labels.codes.repeat([len(found) for found in words])), 1)
    return pd.DataFrame(counts, distinct, labels.categories)


def smoothed(counts: pd.DataFrame, totals: pd.Series) -> pd.DataFrame:
    return (counts + params["alpha"]) / (totals + params["alpha"] * len(counts))


def log_scores(
    words: Iterable[list[str]], priors: pd.Series, probabilities: pd.DataFrame
) -> pd.DataFrame:
    """A product of probabilities underflows on a long message, so their logarithms are added.

    Words that training never saw are passed over.
    """
    logs = libm.log(probabilities.to_numpy())
    row_of = {word: row for row, word in enumerate(probabilities.index)}
    rows = ([row_of[word] for word in found if word in row_of] for found in words)
    sums = [extended_sums(logs[found], axis=0) for found in rows]
    return pd.DataFrame(np.array(sums), columns=probabilities.columns) + libm.log(priors)


def classify(scores: pd.DataFrame) -> np.ndarray:
    """Equal products can have sums of logarithms that differ in their last bits: ties too."""
    is_best = scores.ge(scores.max(axis=1) * (1 + 1e-14), axis=0)
    return np.where(is_best.sum(axis=1) > 1, "not classified", is_best.idxmax(axis=1))


def commonest_by_class(counts: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        name: found[found > 0].sort_values(ascending=False, kind="stable").head(params["cloud"])
        for name, found in counts.items()
        if found.any()
    }


def print_clouds(title: str, clouds: dict[str, pd.Series]) -> None:
    for name, cloud in clouds.items():
        print(f"{title} {name}:", ", ".join(f"{word} {n}" for word, n in cloud.head(10).items()))


def classification_report(truth: pd.Categorical, predicted: np.ndarray) -> pd.DataFrame:
    """The truth comes first: swapped, recall would be reported as precision."""
    table = confusion_table(predicted, truth)
    hits, called, actual = np.diag(table), table.sum(axis=1), table.sum(axis=0)
    report = {
        "precision": hits / called.clip(lower=1),
        "recall": hits / actual.clip(lower=1),
        "F1": 2 * hits / (called + actual).clip(lower=1),
    }
    return pd.DataFrame(report).loc[truth.categories]


# Classes
messages = read_csv(params["data"], col_classes="character", na_strings=[])
labels = factor(messages["label"])
print(labels.value_counts().to_string(), end="\n\n")

# Split
set_seed(params["seed"])
train_rows = sample_int(len(labels))[: round(0.8 * len(labels))]
test_rows = np.delete(np.arange(len(labels)), train_rows)
train_labels = labels[train_rows]
test_labels = labels[test_rows]

# Words
words = split_words(messages["text"])

# Vocabulary
word_counts = count_words([words[row] for row in train_rows], train_labels)
vocabulary = word_counts.index
if vocabulary.empty:
    raise InputError("the training texts hold only stop words")
word_clouds = commonest_by_class(word_counts)
print_clouds("Commonest in", word_clouds)

# Probabilities
priors = train_labels.value_counts().set_axis(labels.categories) / len(train_labels)
word_probabilities = smoothed(word_counts, word_counts.sum())

# Predictions
log_joint = log_scores(words, priors, word_probabilities)
predicted = classify(log_joint)
test_predicted = predicted[test_rows]

# Scores
is_right = predicted == np.asarray(labels)
accuracy = {"training": is_right[train_rows].mean(), "held_out": is_right[test_rows].mean()}
print("\nAccuracy: {training:.4f} in training, {held_out:.4f} held out".format_map(accuracy))
confusion = confusion_table(test_predicted, test_labels)
class_report = classification_report(test_labels, test_predicted)
print("", confusion.to_string(), class_report.round(4).to_string(), "", sep="\n\n")

# Mistakes
wrong_rows = test_rows[~is_right[test_rows]]
misclassified = mistakes(messages.iloc[test_rows], test_predicted)
print_mistakes(misclassified)
mistake_clouds = commonest_by_class(
    count_words([words[row] for row in wrong_rows], labels[wrong_rows])
)
print_clouds("Commonest in misclassified", mistake_clouds)
