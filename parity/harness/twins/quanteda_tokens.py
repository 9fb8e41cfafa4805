"""Twins of quanteda's functions on texts, tokens and patterns."""

from collections.abc import Callable
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge.from_r import has_keys
from parity.harness.bridge.robject import RObject
from parity.harness.compare.views import rebuild
from parity.harness.twins.twin import Twin
from parity.port import quanteda

_TOKENS = (
    *("x", "what", "remove_punct", "remove_symbols", "remove_numbers", "remove_url"),
    *("remove_separators", "split_hyphens", "split_tags", "normalize", "include_docvars"),
    *("padding", "concatenator", "split_elisions"),
)
_MATCHING = ("valuetype", "case_insensitive", "padding", "window", "min_nchar", "max_nchar")
_COMPOUND = (
    *("pattern", "valuetype", "concatenator", "window", "case_insensitive", "join"),
    "keep_unigrams",
)
_LOOKUP = (
    *("dictionary", "levels", "valuetype", "case_insensitive", "capkeys", "exclusive", "nomatch"),
)


def patterns(value: RObject) -> Any:
    """R's patterns: strings, a list of phrases, a dictionary or NULL."""
    if value.is_null or "dictionary2" in value.classes:
        return rebuild(value)
    if value.type == "list" and set(value.classes) <= {"phrases", "list"}:
        return [_strings(item) for item in value.data]
    return _strings(value)


def _strings(value: RObject) -> list[str]:
    if value.type != "character" or None in value.data:
        raise UnsupportedError("Patterns are supported only as text without NA.")
    return list(value.data)


def _input(value: RObject) -> Any:
    """Texts, a corpus or tokens. A lone missing text must stay in a list."""
    return list(value.data) if value.type == "character" and not value.names else rebuild(value)


def _word_lists(value: RObject) -> Any:
    if value.type != "list" or value.classes or (value.names and not has_keys(value)):
        raise UnsupportedError("x is supported only as a plain list, with distinct names or none.")
    lists = [_strings(item) for item in value.data]
    return dict(zip(value.names, lists, strict=True)) if value.names else lists


def _entries(value: RObject) -> Any:
    """The list that a dictionary is made from. R lets a key repeat, and values stand among keys."""
    if "dictionary2" in value.classes:
        return rebuild(value)
    if value.type != "list":
        return [] if value.is_null else _strings(value)
    keys: dict[str, list[Any]] = {}
    values = []
    for name, item in zip(value.names or [""] * len(value), value.data, strict=True):
        if name:
            keys.setdefault(name, []).append(_entries(item))
        else:
            values.append(_strings(item))
    entries = {key: given[0] if len(given) == 1 else given for key, given in keys.items()}
    return [entries, *values] if values else entries


def _twin(
    python: Callable[..., Any],
    *arguments: str,
    r: str = "",
    x: Callable[[RObject], Any] = _input,
    examples: int = 25,
    **more: Any,
) -> Twin:
    name = python.__name__
    return Twin(
        f"quanteda::{r or name}",
        python,
        arguments,
        f"quanteda_tokens.{name}_calls",
        convert={"x": x, "pattern": patterns, "replacement": patterns},
        examples=examples,
        **more,
    )


def _with_dots(python: Callable[..., Any], *dots: str, examples: int = 10) -> Twin:
    """For a generic whose arguments after the first are all ``...``."""
    return _twin(python, "x", *dots, dots=dots, examples=examples)


TWINS = (
    _twin(quanteda.tokens, *_TOKENS, examples=50),
    _twin(quanteda.tokens_tolower, "x", "keep_acronyms", examples=15),
    _with_dots(quanteda.tokens_select, "pattern", "selection", *_MATCHING, examples=35),
    _with_dots(quanteda.tokens_keep, "pattern", *_MATCHING),
    _with_dots(quanteda.tokens_remove, "pattern", *_MATCHING),
    _twin(quanteda.tokens_wordstem, "x", "language", examples=15),
    _twin(quanteda.tokens_ngrams, "x", "n", "skip", "concatenator"),
    _twin(quanteda.stopwords, "language", "source", examples=15),
    _with_dots(quanteda.tokens_skipgrams, "n", "skip", "concatenator", examples=6),
    _twin(quanteda.tokens_toupper, "x", examples=8),
    _with_dots(quanteda.tokens_replace, "pattern", "replacement", *_MATCHING[:2], examples=25),
    _with_dots(quanteda.tokens_compound, *_COMPOUND, examples=30),
    _twin(quanteda.tokens_lookup, "x", *_LOOKUP, "nested_scope", dots=_LOOKUP, examples=30),
    _twin(quanteda.dictionary, "x", "separator", "tolower", x=_entries),
    _twin(quanteda.phrase, "x", "separator", x=patterns, examples=10),
    _twin(quanteda.as_tokens, "x", "concatenator", r="as.tokens", x=_word_lists, examples=10),
    _twin(quanteda.types, "x", examples=6),
    _twin(quanteda.char_tolower, "x", examples=8),
    _twin(quanteda.char_toupper, "x", examples=8),
    _twin(quanteda.char_wordstem, "x", "language", "check_whitespace", examples=10),
)
