"""ICU's regular expressions, which are R's, with a limit on backtracking."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count

import icu
import numpy as np

from parity.port.errors import InputError

MOST_STEPS = 10_000
"""How long one expression may search, over all types, in ICU's steps of 10,000 operations.

A search that ends within a step is not counted, and every 100 characters earn another.
"""

SKIM_FROM = 1_000
"""Fewer strings than this are searched one by one sooner than they are joined."""

_LINE_END = "\f"  # unlike \n, it never makes one line end with a \r before it
# Without flags, look-arounds, possessive repeats and rarer escapes, what matches a string alone
# also matches it as one line among others.
_MAY_MIND_NEIGHBOURS = re.compile(r"\(\?(?!:)|[*+?]\+|[0-9,]\}\+|\\(?![dDwWsSbpPux])[A-Za-z]")


class Searcher:
    """Searches the same strings for one expression after another."""

    def __init__(self, strings: Sequence[str], case_insensitive: bool) -> None:
        self._strings = strings
        self._flags = icu.URegexpFlag.CASE_INSENSITIVE if case_insensitive else 0

    def __call__(self, expression: str) -> list[int]:
        """The positions of the strings that hold a match. The empty string never does."""
        strings = self._strings
        if len(strings) < 2 and not any(strings):  # R does not compile it if there is no type
            return []
        reset = _matcher(expression, self._flags, MOST_STEPS + self._characters // 100).reset
        candidates = self._candidates(expression)
        try:  # only when it is given a start does find() report that it was stopped
            return [at for at in candidates if strings[at] and reset(strings[at]).find(0)]
        except icu.ICUError:
            raise InputError(
                f"pattern {expression!r} backtracks too much on these tokens; "
                "avoid a repeat within a repeat, such as (a+)+."
            ) from None

    def _candidates(self, expression: str) -> Iterator[int]:
        """The strings that may match, from skimming them all as the lines of one text.

        Skimming stops where it is slow, or where so many match that it saves nothing.
        """
        size, done = len(self._strings), 0
        may_skim = size >= SKIM_FROM and not _MAY_MIND_NEIGHBOURS.search(expression)
        if may_skim and len(self._lines[1]) == size:
            text, ends = self._lines
            flags = self._flags | icu.URegexpFlag.MULTILINE
            lines = _matcher(expression, flags, 1 + self._characters // 1000).reset(text)
            with suppress(icu.ICUError):
                for hits in count():
                    if done >= size or hits > (SKIM_FROM + done) // 4:
                        break
                    if not lines.find(ends[done - 1] + 1 if done else 0):
                        return
                    first = bisect_left(ends, lines.start(), done)
                    done = bisect_left(ends, lines.end(), first) + 1
                    yield from range(first, min(done, size))
        yield from range(done, size)

    @cached_property
    def _characters(self) -> int:
        return len("".join(self._strings))

    @cached_property
    def _lines(self) -> tuple[icu.UnicodeString, list[int]]:
        """The text, and where its lines end in ICU's units."""
        text = _LINE_END.join([*self._strings, ""])
        units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
        return icu.UnicodeString(text), np.flatnonzero(units == ord(_LINE_END)).tolist()


def finds_in_nothing(expression: str) -> bool:
    """Whether the expression matches the empty string."""
    return bool(_matcher(expression, 0, MOST_STEPS).reset("").find())


def _matcher(expression: str, flags: int, most_steps: int) -> icu.RegexMatcher:
    try:
        matcher = icu.RegexMatcher(expression, flags)
    except icu.ICUError as error:
        raise InputError(f"pattern {expression!r} is not a regular expression: {error}") from None
    steps = count()
    matcher.setMatchCallback(lambda _: next(steps) < most_steps)
    return matcher
