"""Limits on what a text or an argument may make the port do. Past one, it refuses at once."""

from parity.port.errors import InputError

LONGEST_DOCUMENT = 100_000_000
"""In characters. A long novel has 3 million."""

LONGEST_MARK_RUN = 1_000
"""Combining marks in a row, which ICU normalizes in quadratic time. Unicode expects 30 at most."""

GROWTH, ANY_GROWTH_UP_TO = 100, 10_000_000
"""N-grams and matches may number `GROWTH` for each token, or `ANY_GROWTH_UP_TO` in all."""

SPELLING, ANY_SPELLING_UP_TO = 1_000, 500_000_000
"""The same for the characters of the distinct n-grams, or of the compounds, that one call makes."""


def require_few_tokens(made: int, given: int, remedy: str) -> None:
    most = max(GROWTH * given, ANY_GROWTH_UP_TO)
    if made > most:
        raise InputError(f"This makes over {most:,} tokens out of {given:,}. {remedy}")


def require_few_characters(made: int, given: int, remedy: str) -> None:
    most = max(SPELLING * given, ANY_SPELLING_UP_TO)
    if made > most:
        raise InputError(f"This makes over {most:,} characters out of {given:,} tokens. {remedy}")
