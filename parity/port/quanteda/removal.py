"""The remove_* options of tokens(), each a test of a whole token."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress

import numpy as np

from parity.port.quanteda.coded import Coded
from parity.port.quanteda.spans import EMAIL, URL_HEAD
from parity.port.quanteda.unicode import change_each, char_class, members

# R ignores case here, and the mark U+0345 folds to iota: so a lone iota is a separator.
_SEPARATORS = r"[\p{Z}\p{C}\p{M}\u03b9\u0399\u1fbe]"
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
            coded = coded.without(_matches(coded, _SEPARATORS, _separator))
        if self.punct or self.symbols or self.numbers or self.url:
            unwanted = _matches(coded, _openers(self), partial(_unwanted, self))
            coded = coded.without(unwanted, self.padding)
        if self.normalize:
            coded = coded.renamed(change_each(coded.strings, _with_plain_punctuation, 2))
        return coded


def _matches(coded: Coded, openers: str, pattern: Callable[[], re.Pattern[str]]) -> np.ndarray:
    """Which tokens match as a whole. Only those that open with a member of a set can."""
    matched = members(openers).take(np.array(coded.strings, "U1").view(np.uint32))
    if matched.any():
        candidates = compress(coded.strings, matched.tolist())
        matched[matched] = list(map(bool, map(pattern().fullmatch, candidates)))
    return matched.take(coded.codes)


def _with_plain_punctuation(text: str) -> str:
    return text.translate(_PLAIN_PUNCTUATION)


@cache
def _separator() -> re.Pattern[str]:
    return re.compile(char_class(_SEPARATORS) + "++")


def _openers(removal: Removal) -> str:
    sets = (
        (removal.punct, r"\p{P}"),
        (removal.symbols, r"\p{S}"),
        (removal.numbers, r"\p{Sc}\p{N}"),
        (removal.url, r"\p{ASCII}\u017f"),
    )
    return "[" + "".join(characters for on, characters in sets if on) + "]"


@cache
def _unwanted(removal: Removal) -> re.Pattern[str]:
    currency, digit = char_class(r"[\p{Sc}]"), char_class(r"[\p{N}]")
    address = f"{URL_HEAD}.*|{EMAIL}".replace("a-z", "a-z\u017f")  # the long s folds to s
    shapes = (
        (removal.punct, char_class(r"[\p{P}]")),
        (removal.symbols, char_class(r"[\p{S}]")),
        (removal.numbers, f"{currency}?{digit}(?:[.,]*+{digit})*+{currency}?"),
        (removal.url, f"(?ais:{address})"),
    )
    # R's expressions end in $, which lets one line end follow.
    either = "|".join(shape for on, shape in shapes if on)
    return re.compile(f"(?:{either})(?:\r\n|[\n-\r\x85\u2028\u2029])?")
