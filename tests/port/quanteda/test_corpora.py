import csv

import pandas as pd
import pytest

from parity.harness.compare import compare
from parity.port import quanteda as q
from parity.port.base import factor, set_seed
from parity.port.caret import create_data_partition

CLEAN = dict.fromkeys(["remove_punct", "remove_numbers", "remove_symbols", "split_hyphens"], True)
R_PIPELINE = """
library(quanteda)
words <- tokens(texts, what, remove_punct = TRUE, remove_numbers = TRUE, remove_symbols = TRUE,
                split_hyphens = TRUE)
stems <- tokens_wordstem(tokens_remove(tokens_tolower(words), stopwords()))
list(tokens(texts, what), dfm_tfidf(dfm(tokens_ngrams(stems, 1:2)), "prop"))
"""


def stems(texts, what):
    words = q.tokens_tolower(q.tokens(texts, what, **CLEAN))
    return q.tokens_wordstem(q.tokens_remove(words, q.stopwords()))


def read_texts(shared, name):
    path = shared / "data" / name
    if name == "SMSSpamCollection":
        return pd.read_csv(path, sep="\t", header=None, quoting=csv.QUOTE_NONE)[1]
    return pd.read_csv(path)["text"]


@pytest.mark.parametrize(
    ("what", "unigrams", "both"), [("word", 5800, 29297), ("word3", 5815, 29320)]
)
def test_features_of_the_spam_training_set(shared, what, unigrams, both):
    messages = pd.read_csv(shared / "data" / "spam.csv", encoding="cp1252")
    set_seed(32984, sample_kind="Rounding")
    rows = create_data_partition(factor(messages["v1"]), p=0.7, list=False)
    words = stems(messages["v2"].iloc[rows], what)
    assert q.dfm(words, tolower=False).shape == (3901, unigrams)
    assert q.dfm(q.tokens_ngrams(words, [1, 2]), tolower=False).shape == (3901, both)


@pytest.mark.parametrize(
    ("name", "features", "total"),
    [("banking77.csv", 2585, 153506), ("sib200_11lang.csv", 71493, 239318)],
)
def test_features_of_whole_corpora(shared, name, features, total):
    counts = q.dfm(q.tokens(read_texts(shared, name), **CLEAN))
    assert (len(counts.features), counts.matrix.sum()) == (features, total)


@pytest.mark.parametrize("what", ["word", "word3"])
@pytest.mark.parametrize("name", ["SMSSpamCollection", "banking77.csv", "sib200_11lang.csv"])
def test_samples_against_r(r, shared, name, what):
    texts = read_texts(shared, name).sample(600, random_state=0).tolist()
    weights = q.dfm_tfidf(q.dfm(q.tokens_ngrams(stems(texts, what), [1, 2])), "prop")
    outcome = compare(r.eval(R_PIPELINE, texts=texts, what=what), [q.tokens(texts, what), weights])
    assert outcome.verdict == "identical", str(outcome)
