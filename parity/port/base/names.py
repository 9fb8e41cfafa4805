"""R's ``make.names`` and ``make.unique``."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import icu
import pandas as pd

from parity.port.base.formatting import as_text
from parity.port.flags import checks_flags

_RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "next", "break", "in"}
    | {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA"}
    | {"NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)
# R asks the C library what a letter is. These are glibc's for Unicode 14: the last set holds
# the marks that became alphabetic only later.
_LETTERS = (
    "[[[[:Alphabetic:][:Nd:]]&[:age=14.0:]]-[0-9]"
    r"-[\u0363-\u036f\u0c04\u0f82\u0f83\u1dd3-\u1de6\U00011080\U00011081]]"
)
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9.]*")
_DOT_START = re.compile(r"\.(?![0-9])")


@checks_flags
def make_names(names: Any, unique: bool = False, allow_: bool = True) -> list[str]:
    """R's ``make.names``: ``2nd`` becomes ``X2nd``, ``a-b`` ``a.b`` and ``next`` ``next.``."""
    given = _texts(names)
    valid = [_valid_name("NA" if name is None else name, allow_) for name in given]
    if not unique or len(set(valid)) == len(valid):
        return valid
    # Names that were valid already have the first claim, and missing ones the last.
    order = sorted(range(len(valid)), key=lambda i: (given[i] is None, given[i] != valid[i]))
    for i, name in zip(order, make_unique([valid[i] for i in order]), strict=True):
        valid[i] = name
    return valid


def make_unique(names: Iterable[str], sep: str = ".") -> list[str]:
    """R's ``make.unique``: each repeat of a name takes the lowest free suffix."""
    result = [names] if isinstance(names, str) else list(names)
    taken = set(result)
    suffixes: dict[str, int] = {}
    for i, name in enumerate(result):
        if name in suffixes:
            while (candidate := f"{name}{sep}{suffixes[name]}") in taken:
                suffixes[name] += 1
            taken.add(candidate)
            result[i] = candidate
        else:
            suffixes[name] = 1
    return result


def _texts(names: Any) -> list[str | None]:
    items = names if pd.api.types.is_list_like(names) else [names]
    return [x if type(x) is str else None if pd.isna(x) else as_text(x) for x in items]


def _valid_name(name: str, allow_underscore: bool) -> str:
    if not _PLAIN.fullmatch(name):
        if not (name and _is_letter(name[0])) and not _DOT_START.match(name):
            name = "X" + name
        others = "0123456789_" if allow_underscore else "0123456789"
        name = "".join(c if c in others or _is_letter(c) else "." for c in name)
    return name + "." if name in _RESERVED else name


@cache
def _is_letter(character: str) -> bool:
    return bool(_letters().contains(character))


@cache
def _letters() -> icu.UnicodeSet:
    return icu.UnicodeSet(_LETTERS)
