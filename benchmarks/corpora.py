"""The inputs of the benchmarks: three public corpora, and texts generated from them."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from parity.data import read_messages
from parity.port.base import factor
from parity.port.quanteda import Dfm, dfm, dfm_trim, tokens

SEED = 48743
_RARE_WORDS = 630_000
_EXTRAS = ("#{}", "@{}", "http://www.{}.example/a", "{}@mail.example", "{}😀")
_BATCH = 1000


@dataclass(frozen=True)
class Labelled:
    name: str
    texts: list[str]
    labels: pd.Categorical

    def counts(self, min_docfreq: int = 1) -> Dfm:
        words = tokens(self.texts, remove_punct=True, remove_numbers=True, remove_symbols=True)
        return dfm_trim(dfm(words), min_docfreq=min_docfreq)


@dataclass(frozen=True)
class Corpora:
    """`folder` holds the public corpora. A `scale` below 1 shrinks each, for a quick trial."""

    folder: Path
    scale: float = 1

    @cached_property
    def spam(self) -> Labelled:
        """5,572 text messages, in 2 classes."""
        return self._read("spam", "spam.csv")

    @cached_property
    def banking77(self) -> Labelled:
        """13,083 questions, in 77 classes."""
        return self._read("banking77", "banking77.csv")

    @cached_property
    def sib200(self) -> Labelled:
        """11,044 sentences in 11 languages, some without spaces, in 7 classes."""
        return self._read("sib200", "sib200_11lang.csv")

    def long(self) -> Labelled:
        """200 documents of about 90 kB."""
        return self._generate("long documents", 200, messages_each=1000)

    def generated(self, documents: int) -> Labelled:
        """Short documents, of about 90 bytes."""
        return self._generate(f"{documents:,} documents", documents, messages_each=1)

    def _read(self, name: str, file: str) -> Labelled:
        messages = read_messages(self.folder / file)
        step = max(1, round(1 / self.scale))
        return Labelled(name, list(messages.texts[::step]), factor(messages.labels[::step]))

    def _generate(self, name: str, documents: int, messages_each: int) -> Labelled:
        """Text messages, joined and varied so that the vocabulary keeps growing.

        A fifth of the words are replaced by draws from a long Zipf-distributed list, two numbers
        in five are drawn again, and one word in 500 becomes a tag, an address or ends in an emoji.
        A document has the label of its first message.
        """
        generator = np.random.default_rng(0)
        messages = [text.split() for text in self.spam.texts]
        frequency = np.cumsum(1 / np.arange(1, len(self._rare_words) + 1) ** 0.95)
        size = (max(10, round(documents * self.scale)), messages_each)
        chosen = generator.integers(len(messages), size=size)
        texts: list[str] = []
        for start in range(0, len(chosen), _BATCH):
            rows = chosen[start : start + _BATCH].tolist()
            joined = [[word for one in row for word in messages[one]] for row in rows]
            words = np.array([word for document in joined for word in document], object)
            luck = generator.random(len(words))
            ranks = np.searchsorted(frequency, generator.random(len(words)) * frequency[-1])
            for i in np.flatnonzero(luck > 0.6).tolist():
                if words[i].isdecimal():
                    words[i] = "".join(map(str, generator.integers(10, size=len(words[i]))))
            for i in np.flatnonzero(luck < 0.2).tolist():
                words[i] = self._rare_words[ranks[i]] + words[i][len(words[i].rstrip(".,!?")) :]
            for i in np.flatnonzero(luck < 0.002).tolist():
                words[i] = _EXTRAS[generator.integers(len(_EXTRAS))].format(words[i])
            texts += map(" ".join, np.split(words, np.cumsum([len(one) for one in joined[:-1]])))
        return Labelled(name, texts, self.spam.labels[chosen[:, 0]])

    @cached_property
    def _rare_words(self) -> list[str]:
        """The Latin-script words of the other corpora, then words made from halves of two."""
        text = " ".join([*self.banking77.texts, *self.sib200.texts[:1004]])
        real = list(dict.fromkeys(re.findall("[A-Za-z]{4,}", text)))
        parents = np.random.default_rng(0).integers(len(real), size=(_RARE_WORDS, 2))
        return real + [real[a][:5] + real[b][-4:] for a, b in parents.tolist()]
