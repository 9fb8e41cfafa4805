"""ICU's regular expressions, which are R's, with a limit on backtracking."""

from collections.abc import Sequence
from itertools import count

import icu

from parity.port.errors import InputError

MOST_STEPS = 10_000
"""How long one expression may search, over all types, in ICU's steps of 10,000 operations.

A search that ends within a step is not counted, and every 100 characters earn another.
"""


def search_each(expression: str, strings: Sequence[str], case_insensitive: bool) -> list[int]:
    """The positions of the strings that hold a match. The empty string never does."""
    if len(strings) < 2 and not any(strings):  # R does not compile it if there is no type
        return []
    flags = icu.URegexpFlag.CASE_INSENSITIVE if case_insensitive else 0
    try:
        matcher = icu.RegexMatcher(expression, flags)
    except icu.ICUError as error:
        raise InputError(f"pattern {expression!r} is not a regular expression: {error}") from None
    steps, most = count(), MOST_STEPS + sum(map(len, strings)) // 100
    matcher.setMatchCallback(lambda _: next(steps) < most)
    reset = matcher.reset
    try:  # only when it is given a start does find() report that it was stopped
        return [at for at, string in enumerate(strings) if string and reset(string).find(0)]
    except icu.ICUError:
        raise InputError(
            f"pattern {expression!r} backtracks too much on these tokens; "
            "avoid a repeat within a repeat, such as (a+)+."
        ) from None
