"""Twins of quanteda's functions."""

from collections.abc import Callable
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.views import rebuild
from parity.harness.twins.twin import Twin
from parity.port import quanteda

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


def _twin(python: Callable[..., Any], *arguments: str, examples: int = 25, **more: Any) -> Twin:
    name = python.__name__
    return Twin(
        f"quanteda::{name}",
        python,
        arguments,
        f"quanteda.{name}_calls",
        convert={"x": _input},
        examples=examples,
        **more,
    )


TWINS = (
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
