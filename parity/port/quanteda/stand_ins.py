"""What the "word3" tokenizer keeps whole, by swapping it for a stand-in that reads as letters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from parity.port.errors import UnsupportedError
from parity.port.quanteda.coded import lengths_of
from parity.port.quanteda.spans import tag_pattern
from parity.port.quanteda.texts import holding
from parity.port.quanteda.unicode import BYTE_ORDER_MARK, char_class

_LETTER = "\u1000"
_STAND_IN = re.compile(f"{_LETTER}00([0-9]+){_LETTER}01")
_SPAN_START = re.compile("@|#|http")
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f]")
_MAY_CHANGE = rf"[{_LETTER}\ufe00-\ufe0f\u0300-\u036f{BYTE_ORDER_MARK}]"
_LONGEST_KEY = 256


class StandIns:
    """Hides spans in documents, and brings them back in tokens."""

    def __init__(self, *, split_hyphens: bool, split_tags: bool) -> None:
        self._split_hyphens = split_hyphens
        self._span = _span_pattern(split_tags)
        self._numbers: dict[str, int] = {}

    def hide_spans(self, texts: Sequence[str]) -> list[str]:
        """Swap every occurrence of each address and tag, then delete what R deletes."""
        hidden = list(texts)
        for at in holding(texts, lengths_of(texts), _MAY_CHANGE, ("@", "#", "://")):
            hidden[at] = self._hidden(texts[at])
        return hidden

    def _hidden(self, text: str) -> str:
        if _LETTER in text and (found := _STAND_IN.search(text)):
            raise UnsupportedError(f"what='word3' keeps {found[0]!r} for its own use; remove it.")
        if text.startswith(BYTE_ORDER_MARK):
            marks = self._swaps(text)
            text = text[:marks].lstrip(BYTE_ORDER_MARK) + text[marks:]
        if "@" in text or "#" in text or "http" in text:
            pieces, done = [], 0
            for start, span in _occurrences(text, dict.fromkeys(self._span.findall(text))):
                pieces += [text[done:start], self._stand_in(span)]
                done = start + len(span)
            text = "".join([*pieces, text[done:]])
        if text.isascii():
            return text
        text = _accented_space().sub("", _VARIATION_SELECTOR.sub("", text))
        return text.removeprefix(BYTE_ORDER_MARK)

    def _swaps(self, text: str) -> int:
        """How many strings R swaps in this text. Each time, stringi strips a leading U+FEFF."""
        dashes = [] if self._split_hyphens else dash_pattern().findall(self._span.sub("", text))
        return len({*self._span.findall(text), *dashes})

    def hide_hyphens(self, text: str) -> str:
        if self._split_hyphens:
            return text
        return dash_pattern().sub(lambda dash: self._stand_in(dash[0]), text)

    def restore(self, types: list[str]) -> list[str]:
        spans = list(self._numbers)
        return [
            _STAND_IN.sub(lambda found: spans[int(found[1])], string)
            if _LETTER in string
            else string
            for string in types
        ]

    def _stand_in(self, span: str) -> str:
        return f"{_LETTER}00{self._numbers.setdefault(span, len(self._numbers))}{_LETTER}01"


@cache
def dash_pattern() -> re.Pattern[str]:
    return re.compile("(" + char_class(r"[\p{Pd}]") + ")")


@cache
def _accented_space() -> re.Pattern[str]:
    return re.compile(char_class(r"[\p{White_Space}]") + "[\u0300-\u036f]")


@cache
def _span_pattern(split_tags: bool) -> re.Pattern[str]:
    host = r"A-Za-z0-9\-@:%._+~#="
    in_word = char_class(r"[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Cf}\p{Grapheme_Extend}]")
    address = rf"(?:https?://(?:www\.)?|@)[{host}]{{1,256}}\.[a-z]{{2,4}}(?!{in_word})[{host}?&/]*"
    return re.compile(address if split_tags else f"{address}|{tag_pattern()}")


def _occurrences(text: str, spans: Iterable[str]) -> list[tuple[int, str]]:
    """Where replacing one span after another, longest first, would strike; in order of position.

    Spans are looked up by their first characters, as a pass over the text for each is quadratic.
    """
    starts = [found.start() for found in _SPAN_START.finditer(text)]
    taken = bytearray(len(text))
    struck = []
    longest_first = sorted(spans, key=len, reverse=True)
    for size, group in groupby(longest_first, key=lambda span: min(len(span), _LONGEST_KEY)):
        starts = [start for start in starts if not taken[start]]
        by_key = defaultdict(list)
        for start in starts:
            by_key[text[start : start + size]].append(start)
        for span in group:
            for start in by_key[span[:size]]:
                end = start + len(span)
                if taken.find(1, start, end) < 0 and text.startswith(span, start):
                    taken[start:end] = b"\1" * len(span)
                    struck.append((start, span))
    return sorted(struck)
