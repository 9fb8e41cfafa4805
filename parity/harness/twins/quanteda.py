"""Twins of quanteda's functions."""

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
_TRIM = (
    *("x", "min_termfreq", "max_termfreq", "termfreq_type"),
    *("min_docfreq", "max_docfreq", "docfreq_type", "sparsity"),
)
_DOCFREQ = ("smoothing", "k", "threshold")


def _input(value: RObject) -> Any:
    """Texts, tokens or a dfm. A lone missing text must stay in a list."""
    if "corpus" in value.classes:
        raise UnsupportedError("A corpus is not supported; pass its texts.")
    return list(value.data) if value.type == "character" and not value.names else rebuild(value)


def _patterns(value: RObject) -> Any:
    if value.is_null:
        return None
    if value.type != "character" or None in value.data:
        raise UnsupportedError("pattern is supported only as a character vector without NA.")
    return list(value.data)


def _twin(python: Callable[..., Any], *arguments: str, examples: int = 25, **more: Any) -> Twin:
    name = python.__name__
    return Twin(
        f"quanteda::{name}",
        python,
        arguments,
        f"quanteda.{name}_calls",
        convert={"x": _input, "pattern": _patterns},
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
    _twin(quanteda.dfm, "x", "tolower", "remove_padding", examples=15),
    _twin(quanteda.dfm_trim, *_TRIM),
    _twin(quanteda.dfm_weight, "x", "scheme", "weights", "base", "k", "force"),
    _twin(quanteda.docfreq, "x", "scheme", "base", *_DOCFREQ, examples=20),
    _twin(quanteda.dfm_tfidf, "x", "scheme_tf", "scheme_df", "base", "force", *_DOCFREQ),
    _twin(quanteda.dfm_match, "x", "features", examples=15),
    _twin(quanteda.featnames, "x", examples=6),
    _twin(quanteda.nfeat, "x", examples=6),
    _twin(quanteda.ndoc, "x", examples=6),
)
