"""Word boundaries: ICU's own rules, and quanteda's changes to them."""

import re
import threading
from functools import cache, cached_property

import icu
import numpy as np

from parity.port.errors import UnsupportedError
from parity.port.quanteda.unicode import char_class
from parity.port.quanteda.utf8_breaks import Utf8Iterator

_LETTER_OR_DIGIT = "($ALetterPlus|$Hebrew_Letter|$Numeric)"
_ELIDED = (
    "([cdjlmnstCDJLMNST]|([jJ][u][s]|[lL][o][r][s]|[pP][u][i][s]|[qQ][u]([e][l]|[o][i]))?[qQ][u])"
)

_JOIN_HYPHENS = rf"{_LETTER_OR_DIGIT}$ExFm*[\p{{Pd}}]$ExFm*{_LETTER_OR_DIGIT};"
_CUT_ELISIONS = rf"^{_ELIDED}[\u0027\u2019]/$ALetterPlus;"
_CUT_TAGS = r"^[\u0040]/[A-Za-z0-9\u005f];^[\u0023]/[\p{L}\p{N}];"
_CHANGED_CLASSES = {
    r"$ALetter=[\p{Word_Break=ALetter}];": r"$ALetter=[\p{Word_Break=ALetter}\u0040];",
    r"$MidLetter=[\p{Word_Break=MidLetter}];": (
        r"$MidLetter=[\p{Word_Break=MidLetter}-[\u003a\ufe55\uff1a]];"
    ),
}

# ICU leaves a run of these scripts uncut if it is under four code units long. R's units are
# bytes, so there a run of two or three letters is cut, and in UTF-16 it is not.
_MEASURED_IN_BYTES = re.compile(char_class(r"[[\p{Lao}\p{Khmer}\p{Myanmar}]&\p{lb=SA}]") + "{2}")


class Segmenter:
    """Cuts text at an ICU iterator's boundaries."""

    def __init__(self, iterator: icu.BreakIterator) -> None:
        self._iterator = iterator
        self._in_use = threading.Lock()

    def __call__(self, text: str) -> str:
        """`text` with a NUL after each segment."""
        with self._in_use:
            if not text.isascii() and _MEASURED_IN_BYTES.search(text):
                data = text.encode()
                ends = self._utf8_iterator.ends(data)
                return np.insert(np.frombuffer(data, np.uint8), ends, 0).tobytes().decode()
            self._iterator.setText(icu.UnicodeString(text))
            ends = np.fromiter(self._iterator, np.int64)
        units = np.frombuffer(text.encode("utf-16-le"), np.uint16)
        return np.insert(units, ends, 0).tobytes().decode("utf-16-le")

    @cached_property
    def _utf8_iterator(self) -> Utf8Iterator:
        return Utf8Iterator(str(self._iterator.getRules()))


@cache
def character_segmenter() -> Segmenter:
    return Segmenter(icu.BreakIterator.createCharacterInstance(icu.Locale.getRoot()))


@cache
def word3_segmenter() -> Segmenter:
    return Segmenter(_stock_iterator())


@cache
def word4_segmenter(split_hyphens: bool, split_tags: bool, split_elisions: bool) -> Segmenter:
    rules = str(_stock_iterator().getRules())
    for stock, changed in _CHANGED_CLASSES.items():
        if stock not in rules:
            raise UnsupportedError(f"ICU {icu.ICU_VERSION} has unfamiliar word rules; use ICU 78.")
        rules = rules.replace(stock, changed)
    rules += "" if split_hyphens else _JOIN_HYPHENS
    rules += _CUT_ELISIONS if split_elisions else ""
    rules += _CUT_TAGS if split_tags else ""
    return Segmenter(icu.RuleBasedBreakIterator(rules))


def _stock_iterator() -> icu.BreakIterator:
    return icu.BreakIterator.createWordInstance(icu.Locale.getRoot())
