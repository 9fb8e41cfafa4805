"""Twins of quanteda's functions on texts, tokens and patterns."""

from collections.abc import Callable
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.views import rebuild
from parity.harness.twins.twin import Twin
from parity.port import quanteda

_TOKENS = (
    *("x", "what", "remove_punct", "remove_symbols", "remove_numbers", "remove_url"),
    *("remove_separators", "split_hyphens", "split_tags", "normalize", "padding", "concatenator"),
    "split_elisions",
)
_MATCHING = ("valuetype", "case_insensitive", "padding", "window", "min_nchar", "max_nchar")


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


def _twin(python: Callable[..., Any], *arguments: str, examples: int = 25, **more: Any) -> Twin:
    name = python.__name__
    return Twin(
        f"quanteda::{name}",
        python,
        arguments,
        f"quanteda_tokens.{name}_calls",
        convert={"x": _input, "pattern": patterns},
        examples=examples,
        **more,
    )


def _selector(python: Callable[..., Any], *dots: str, examples: int = 10) -> Twin:
    return _twin(python, "x", *dots, dots=dots, examples=examples)


TWINS = (
    _twin(quanteda.tokens, *_TOKENS, examples=50),
    _twin(quanteda.tokens_tolower, "x", "keep_acronyms", examples=15),
    _selector(quanteda.tokens_select, "pattern", "selection", *_MATCHING, examples=35),
    _selector(quanteda.tokens_keep, "pattern", *_MATCHING),
    _selector(quanteda.tokens_remove, "pattern", *_MATCHING),
    _twin(quanteda.tokens_wordstem, "x", "language", examples=15),
    _twin(quanteda.tokens_ngrams, "x", "n", "skip", "concatenator"),
    _twin(quanteda.stopwords, "language", "source", examples=6),
)
