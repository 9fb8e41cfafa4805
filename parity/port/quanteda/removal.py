"""The remove_* options of tokens(), each a test of a whole token."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from parity.port.quanteda.coded import Coded
from parity.port.quanteda.spans import EMAIL, URL_HEAD
from parity.port.quanteda.unicode import change_each, char_class

_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201f", '"')
    | dict.fromkeys("\u2018\u2019\u201b", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015", "-")
)


@dataclass(frozen=True)
class Removal:
    """What to remove after segmenting, and how."""

    punct: bool
    symbols: bool
    numbers: bool
    url: bool
    separators: bool
    padding: bool
    normalize: bool

    def apply(self, coded: Coded) -> Coded:
        """What is left. A token made of ASCII letters alone always is, as it stands."""
        if self.separators:
            coded = coded.without(_matches(coded, _separator()))
        if self.punct or self.symbols or self.numbers or self.url:
            coded = coded.without(_matches(coded, _unwanted(self)), self.padding)
        if self.normalize:
            coded = coded.renamed(change_each(coded.strings, _with_plain_punctuation))
        return coded


def _matches(coded: Coded, pattern: re.Pattern[str]) -> np.ndarray:
    """Which tokens match as a whole."""
    strings = coded.strings
    matched = np.zeros(len(strings), bool)
    matched[list(compress(range(len(strings)), map(pattern.fullmatch, strings)))] = True
    return matched[coded.codes]


def _with_plain_punctuation(text: str) -> str:
    return text.translate(_PLAIN_PUNCTUATION)


@cache
def _separator() -> re.Pattern[str]:
    # R ignores case here, and the mark U+0345 folds to iota: so a lone iota is a separator.
    return re.compile(char_class(r"[\p{Z}\p{C}\p{M}\u03b9\u0399\u1fbe]") + "++")


@cache
def _unwanted(removal: Removal) -> re.Pattern[str]:
    currency, digit = char_class(r"[\p{Sc}]"), char_class(r"[\p{N}]")
    address = f"{URL_HEAD}.*|{EMAIL}".replace("a-z", "a-z\u017f")  # the long s folds to s
    shapes = (
        (removal.punct, char_class(r"[\p{P}]")),
        (removal.symbols, char_class(r"[\p{S}]")),
        (removal.numbers, f"{currency}?{digit}(?:[.,]*+{digit})*+{currency}?"),
        (removal.url, f"(?ai:{address})"),
    )
    # Most tokens are words, and this turns them away before the long classes are searched.
    return re.compile("(?![A-Za-z]++\\Z)(?:" + "|".join(s for on, s in shapes if on) + ")")
