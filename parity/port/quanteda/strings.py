"""The char_* functions, which change plain strings."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import pandas as pd

from parity.port.errors import InputError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_r_string
from parity.port.quanteda.stemming import stem_types
from parity.port.quanteda.unicode import change_each, char_class, lower, upper

Strings = str | Iterable[str | None] | Mapping[Any, str | None]


def char_tolower(x: Strings) -> Any:
    """Lower-case a string, or each of a list, dict or Series, whatever the locale."""
    return _changed(x, lambda strings: change_each(strings, lower))


def char_toupper(x: Strings) -> Any:
    """Upper-case a string, or each of a list, dict or Series, whatever the locale."""
    return _changed(x, lambda strings: change_each(strings, upper))


@checks_flags
def char_wordstem(x: Strings, language: str = "english", check_whitespace: bool = True) -> Any:
    """Stem a word, or each of a list or Series. `check_whitespace` refuses untokenized text."""

    def stems(words: list[str]) -> list[str]:
        if check_whitespace and (spaced := next(filter(_two_words().match, words), None)):
            raise InputError(f"Only single words can be stemmed, not {spaced!r}; use tokens().")
        return stem_types(words, language)

    x = list(x.values()) if isinstance(x, Mapping) else x  # R drops the names
    return _changed(x.tolist() if isinstance(x, pd.Series) else x, stems)


def _changed(x: Strings, change: Callable[[list[str]], list[str]]) -> Any:
    """In the form of `x`. What is missing stays so."""
    if isinstance(x, Mapping):
        return dict(zip(x, _changed(x.values(), change), strict=True))
    if isinstance(x, str | pd.DataFrame) or not isinstance(x, Iterable):
        return change([as_r_string(x, "x")])[0]
    values = [None if pd.isna(value) is True else as_r_string(value, "x") for value in x]
    changed = iter(change([value for value in values if value is not None]))
    result = [None if value is None else next(changed) for value in values]
    return pd.Series(result, x.index, object, x.name) if isinstance(x, pd.Series) else result


@cache
def _two_words() -> re.Pattern[str]:
    return re.compile(char_class(r"[\P{Z}]") + "+" + char_class(r"[\p{Z}]"))
