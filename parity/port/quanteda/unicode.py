"""Unicode as R sees it. Python's own tables are older than ICU's, so all of it comes from ICU."""

from collections.abc import Callable, Sequence
from functools import cache

import icu

BYTE_ORDER_MARK = "\ufeff"
_NFC = icu.Normalizer2.getNFCInstance()


@cache
def ranges(pattern: str) -> list[tuple[int, int]]:
    """The first and last code point of each range in a set written in ICU's syntax."""
    members = icu.UnicodeSet(pattern)
    return [
        (ord(members.getRangeStart(i)), ord(members.getRangeEnd(i)))
        for i in range(members.getRangeCount())
    ]


def char_class(pattern: str) -> str:
    """A set written in ICU's syntax, as a character class for `re`."""
    return "[" + "".join(f"\\U{low:08x}-\\U{high:08x}" for low, high in ranges(pattern)) + "]"


def nfc(text: str) -> str:
    """Normalization form C."""
    return text if text.isascii() else _NFC.normalize(text)


def lower(text: str) -> str:
    """Full lower-casing in the root locale."""
    return str(icu.UnicodeString(text).toLower(icu.Locale.getRoot()))


def upper(text: str) -> str:
    """Full upper-casing in the root locale."""
    return str(icu.UnicodeString(text).toUpper(icu.Locale.getRoot()))


def change_each(strings: Sequence[str], change: Callable[[str], str]) -> list[str]:
    """Apply `change` to every string in one call, as stringi would: less a leading U+FEFF."""
    joined = "\0".join(["", *strings]).replace("\0" + BYTE_ORDER_MARK, "\0")
    return change(joined).split("\0")[1:]
