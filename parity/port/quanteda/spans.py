"""What the "word4" tokenizer keeps whole: e-mail addresses, URLs, user names and hashtags."""

import re
from collections.abc import Iterator
from functools import cache

from parity.port.quanteda.unicode import char_class

OPEN, CLOSE = "\ue001", "\ue002"

_MAILBOX = "[A-Za-z0-9_.+-]"
_LABEL = "[A-Za-z0-9-]++"
_PATH = r"A-Za-z0-9\-+@#:.%~=_&"
EMAIL = rf"{_MAILBOX}++@{_LABEL}(?:\.{_LABEL})*\.[a-z]+"
URL_HEAD = r"(?:[A-Za-z0-9+.-]{2,20}+://|www\.)"

_EMAIL = re.compile(EMAIL)
_URL = re.compile(rf"{URL_HEAD}[{_PATH}/]+(?:\.{_LABEL})+(?:[/?#][{_PATH}]+)*[/?#]?")
_PATH_RUN = re.compile(f"[{_PATH}/]+")
_SIGN_OF_SPAN = re.compile(r"@|#|://|www\.")
_MARKED = re.compile(f"{OPEN}\0([^{OPEN}{CLOSE}]*)\0{CLOSE}(?![^\0])")


def tag_pattern() -> str:
    """A user name or a hashtag."""
    return "@[A-Za-z0-9_]+|#" + char_class(r"[\p{L}\p{N}_]") + "+#?"


def mark_spans(text: str) -> str:
    """Put OPEN before each span and CLOSE after it."""
    pieces, done = [], 0
    for start, end in _spans(text):
        pieces += [text[done:start], OPEN, text[start:end], CLOSE]
        done = end
    return "".join([*pieces, text[done:]])


def fuse_spans(segments: str) -> tuple[str, int]:
    """In NUL-separated segments, join those between markers; also count the spans so joined.

    As in R, a span is left in pieces when a combining mark has stuck to its closing marker.
    """
    return _MARKED.subn(lambda span: span[1].replace("\0", ""), segments)


@cache
def _candidate() -> re.Pattern[str]:
    return re.compile(f"(?<!{_MAILBOX}){EMAIL}|(?P<url_head>{URL_HEAD})|{tag_pattern()}")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """The leftmost spans, in linear time, which one expression for all four shapes would not take.

    An e-mail address that fails from the start of a run of letters fails from all of it, so it is
    tried only there, or where the last span ended.
    """
    urls = _UrlMatcher(text)
    position = span_end = 0
    while sign := _SIGN_OF_SPAN.search(text, position):
        gap = max(text.rfind(blank, position, sign.start()) for blank in " \n")
        found = _EMAIL.match(text, position) if position == span_end and gap < 0 else None
        found = found or _candidate().search(text, max(position, gap))
        if not found:
            return
        if span := urls.match(found) if found.lastgroup == "url_head" else found:
            yield span.span()
            position = span_end = span.end()
        else:
            position = found.start() + 1


class _UrlMatcher:
    """Remembers a run of path characters with no dot and label, so as not to search it again."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._barren = range(0)

    def match(self, head: re.Match[str]) -> re.Match[str] | None:
        if head.start() < self._barren.stop and not _URL.match(
            self._text, head.start(), self._barren.start + len(".a")
        ):
            return None
        url = _URL.match(self._text, head.start())
        if not url and (run := _PATH_RUN.match(self._text, head.end())):
            self._barren = range(*run.span())
        return url
