"""Texts to a document-feature matrix: quanteda, scikit-learn's CountVectorizer and the port."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.measure import Row, time_python, time_r
from parity.harness.bridge.session import RSession
from parity.harness.compare import compare
from parity.port.quanteda import Dfm, dfm, tokens

MEGABYTES = 50

_R_CODE = """
quanteda::dfm(quanteda::tokens(texts, remove_punct = TRUE, remove_numbers = TRUE,
                               remove_symbols = TRUE, split_hyphens = TRUE, xptr = TRUE))
"""
_RARE_WORDS = 630_000
_EXTRAS = ("#{}", "@{}", "http://www.{}.example/a", "{}@mail.example", "{}😀")


def run(r: RSession, data: Path, scale: float) -> Iterator[Row]:
    """`scale` is the size of the corpus, as a share of 50 MB."""
    texts = make_corpus(data, MEGABYTES * scale)
    r.eval("quanteda::quanteda_options(threads = 1); quanteda::dfm(quanteda::tokens('warm')); NULL")
    r_seconds, expected = time_r(r, _R_CODE, texts=texts)
    peer_seconds, _ = time_python(lambda: CountVectorizer().fit_transform(texts))
    seconds, counts = time_python(lambda: count_words(texts))
    work = f"{MEGABYTES * scale:g} MB of text to a dfm"
    peers = {"CountVectorizer": peer_seconds}
    yield Row(work, r_seconds, peers, seconds, compare(expected, counts).verdict)


def count_words(texts: list[str]) -> Dfm:
    return dfm(
        tokens(
            texts, remove_punct=True, remove_numbers=True, remove_symbols=True, split_hyphens=True
        )
    )


def make_corpus(data: Path, megabytes: float) -> list[str]:
    """Documents of two SMS texts each, varied so that the vocabulary keeps growing.

    A fifth of the words are replaced by draws from a long Zipf-distributed list, two numbers in
    five are drawn again, and one word in 500 becomes a tag, an address or ends in an emoji.
    """
    generator = np.random.default_rng(0)
    lines = (data / "SMSSpamCollection").read_text(encoding="utf-8").split("\n")[:-1]
    messages = [line.partition("\t")[2].split() for line in lines]
    rare = _word_list(data, generator)
    frequency = np.cumsum(1 / np.arange(1, len(rare) + 1) ** 0.95)
    texts: list[str] = []
    size = 0
    while size < megabytes * 1e6:
        pairs = [
            messages[a] + messages[b] for a, b in generator.integers(len(messages), size=(50, 2))
        ]
        words = np.array([word for pair in pairs for word in pair], object)
        luck = generator.random(len(words))
        ranks = np.searchsorted(frequency, generator.random(len(words)) * frequency[-1])
        for i in np.flatnonzero(luck > 0.6):
            if words[i].isdecimal():
                words[i] = "".join(map(str, generator.integers(10, size=len(words[i]))))
        for i in np.flatnonzero(luck < 0.2):
            words[i] = rare[ranks[i]] + words[i][len(words[i].rstrip(".,!?")) :]
        for i in np.flatnonzero(luck < 0.002):
            words[i] = _EXTRAS[generator.integers(len(_EXTRAS))].format(words[i])
        documents = np.split(words, np.cumsum([len(pair) for pair in pairs[:-1]]))
        texts += map(" ".join, documents)
        size += sum(len(text.encode()) for text in texts[-len(pairs) :])
    return texts


def _word_list(data: Path, generator: np.random.Generator) -> np.ndarray:
    """The English words of the other corpora, then words made from halves of two of them."""
    topics = pd.read_csv(data / "sib200_11lang.csv")
    english = topics["text"][topics["lang"].str.startswith("eng")]
    text = " ".join([*pd.read_csv(data / "banking77.csv")["text"], *english])
    real = list(dict.fromkeys(re.findall("[A-Za-z]{4,}", text)))
    parents = generator.integers(len(real), size=(_RARE_WORDS, 2))
    made = [real[a][:5] + real[b][-4:] for a, b in parents.tolist()]
    return np.array(real + made, object)
