"""Operations that rewrite each type: changing its case, and stemming."""

import re
from functools import cache

from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import require_kind
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.stemming import stem_types
from parity.port.quanteda.unicode import change_each, char_class, lower, upper


@checks_flags
def tokens_tolower(x: Tokens, keep_acronyms: bool = False) -> Tokens:
    """Lower-case every token, whatever the locale. `keep_acronyms` spares "UK" and "B2"."""
    require_kind(x, Tokens)
    return _renamed(x, lowered_types(x.coded.strings, keep_acronyms))


def lowered_types(strings: list[str], keep_acronyms: bool = False) -> list[str]:
    lowered = change_each(strings, lower)
    if keep_acronyms:
        is_acronym = _acronym().fullmatch
        lowered = [
            old if is_acronym(old) else new for old, new in zip(strings, lowered, strict=True)
        ]
    return lowered


def tokens_toupper(x: Tokens) -> Tokens:
    """Upper-case every token, whatever the locale."""
    require_kind(x, Tokens)
    return _renamed(x, change_each(x.coded.strings, upper))


def tokens_wordstem(x: Tokens, language: str = "english") -> Tokens:
    """Stem every token as it stands, or each part of an n-gram, with Snowball 2's stemmer."""
    require_kind(x, Tokens)
    glue = None if x.ngram == (1,) else x.concatenator
    return _renamed(x, stem_types(x.coded.strings, language, glue))


def _renamed(x: Tokens, strings: list[str]) -> Tokens:
    coded = x.coded if strings == x.coded.strings else x.coded.renamed(strings)
    return x.recoded(coded.compacted() if x.keyed else coded)


@cache
def _acronym() -> re.Pattern[str]:
    return re.compile(char_class(r"[\p{Lu}]") + char_class(r"[\p{Lu}\p{Nd}]") + "+")
