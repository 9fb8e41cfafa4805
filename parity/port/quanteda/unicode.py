"""Unicode as R sees it. Python's own tables are older than ICU's, so all of it comes from ICU."""

from collections.abc import Callable, Sequence
from functools import cache

import icu
import numpy as np

from parity.port.errors import InputError
from parity.port.quanteda.limits import LONGEST_MARK_RUN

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


@cache
def members(pattern: str) -> np.ndarray:
    """For each code point, whether it is in a set written in ICU's syntax."""
    table = np.zeros(0x110000, bool)
    for low, high in ranges(pattern):
        table[low : high + 1] = True
    return table


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def positions_in(text: str, pattern: str) -> np.ndarray:
    """Where `text` has a member of the set."""
    return np.flatnonzero(members(pattern).take(code_points(text)))


def nfc(text: str) -> str:
    """Normalization form C."""
    if text.isascii():
        return text
    if len(text) > LONGEST_MARK_RUN:
        marks = positions_in(text, r"[\P{lccc=0}]")
        if np.any(marks[LONGEST_MARK_RUN:] - marks[:-LONGEST_MARK_RUN] == LONGEST_MARK_RUN):
            raise InputError(
                f"A text has over {LONGEST_MARK_RUN:,} combining marks in a row; remove them."
            )
    return _NFC.normalize(text)


def lower(text: str) -> str:
    """Full lower-casing in the root locale."""
    return str(icu.UnicodeString(text).toLower(icu.Locale.getRoot()))


def upper(text: str) -> str:
    """Full upper-casing in the root locale."""
    return str(icu.UnicodeString(text).toUpper(icu.Locale.getRoot()))


def change_each(strings: Sequence[str], change: Callable[[str], str], marks: int = 1) -> list[str]:
    """Apply `change` to every string in one call, less up to `marks` leading U+FEFF.

    Most of stringi's functions strip one. Normalizing, and matching a regex, strip none.
    """
    joined = bare = "\0".join(["", *strings])
    for _ in range(marks):
        bare = bare.replace("\0" + BYTE_ORDER_MARK, "\0")
    changed = change(bare)
    return list(strings) if changed == joined else changed.split("\0")[1:]


def unmarked(strings: Sequence[str], marks: int = 1) -> list[str]:
    """The strings as that many of stringi's functions leave them."""
    return change_each(strings, str, marks)
