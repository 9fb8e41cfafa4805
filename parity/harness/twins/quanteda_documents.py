"""Twins of quanteda's functions that name, describe and choose documents."""

from collections.abc import Callable
from typing import Any

import numpy as np

from parity.errors import InputError, UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NA_INTEGER, NULL, RObject
from parity.harness.compare.views import rebuild
from parity.harness.compare.views.quanteda_documents import document_names
from parity.harness.twins.twin import Arguments, Twin, position
from parity.port import quanteda

_SUBSET = ("x", "subset", "min_ntoken", "max_ntoken")
_SAMPLE = ("x", "size", "replace", "by")


def texts_or_object(value: RObject) -> Any:
    """A lone missing text must stay in a list."""
    return list(value.data) if value.type == "character" and not value.attrs else rebuild(value)


def per_document(value: RObject) -> Any:
    """A vector of any length, or the name of the docvar that the script gave in its place."""
    if not value.attr("parity_docvar").is_null:
        return value.attr("parity_docvar").scalar
    return None if value.is_null else from_r.vector(value)


def _mask(value: RObject) -> Any:
    return np.zeros(0, bool) if value.is_null else per_document(value)


def _variables(value: RObject) -> Any:
    if value.type != "list":
        if from_r.is_matrix(value):
            raise UnsupportedError("Docvars are supported as vectors and tables, not as a matrix.")
        return per_document(value)
    if "data.frame" in value.classes:
        return from_r.table(value)
    if not from_r.has_keys(value):
        raise UnsupportedError("A list of docvars must have names.")
    return {name: from_r.vector(column) for name, column in value.items()}


def _key(index: RObject | None, size: int) -> Any:
    """R's subscript in Python's terms. Negative numbers leave out, and a short mask is recycled."""
    if index is None:
        return slice(None)
    if index.type == "character":
        return list(index.data)
    numbers = index.array
    if np.any((numbers == NA_INTEGER) | np.isnan(numbers)):
        raise InputError("A subscript must not be missing.")
    if index.type == "logical" and len(numbers):
        return np.resize(numbers != 0, max(size, len(numbers)))
    numbers = numbers.astype(np.int64)
    if numbers.min(initial=0) >= 0:
        return numbers[numbers > 0] - 1
    if numbers.max() > 0:
        raise InputError("Positive and negative subscripts cannot be mixed.")
    return ~np.isin(np.arange(size), -numbers - 1)


def _indexing(given: Arguments) -> Arguments:
    x = given["x"]
    if "dfm" not in x.classes:
        return {"x": x, "key": _key(given.get("i"), len(document_names(x)))}
    return {"x": x, "key": tuple(map(_key, map(given.get, "ij"), from_r.shape(x)))}


def _end(head: bool) -> Callable[[Arguments], Arguments]:
    def prepare(given: Arguments) -> Arguments:
        n = given.get("n")
        if n is not None and (len(n) != 1 or n.type == "character"):
            raise UnsupportedError("n must be one number.")
        count = 6 if n is None else int(n.scalar)
        return {"x": given["x"], "key": slice(-count, None) if count and not head else slice(count)}

    return prepare


def _twin(python: Callable[..., Any], *arguments: str, r: str = "", **more: Any) -> Twin:
    return Twin(
        f"quanteda::{r or python.__name__}",
        python,
        arguments,
        f"quanteda_documents.{python.__name__}_calls",
        convert={"x": texts_or_object, "subset": _mask, "by": per_document, "groups": per_document}
        | dict.fromkeys(("docnames", "docvars", "value"), _variables)
        | dict.fromkeys(("docid_field", "text_field"), position),
        **{"examples": 12, **more},
    )


def _brackets(r: str, kind: type[Any], *arguments: str, prepare: Any = _indexing) -> Twin:
    on, name = kind.__name__.lower(), r.partition("::")[2].replace("[", "index")
    return Twin(
        r,
        kind.__getitem__,
        arguments,
        f"quanteda_documents.{name}_{on}_calls",
        on=on,
        rename={"x": "self"},
        prepare=prepare,
        dots=arguments,
        examples=15 if name == "index" else 6,
    )


TWINS = (
    _twin(
        quanteda.corpus,
        *("x", "docnames", "docvars", "docid_field", "text_field", "unique_docnames"),
        examples=30,
    ),
    _twin(quanteda.docvars, "x", "field"),
    _twin(
        quanteda.with_docvars,
        *("x", "field", "value"),
        r="docvars<-",
        prepare=lambda given: {"x": given["x"], "field": NULL} | given,
        examples=20,
    ),
    _twin(quanteda.docnames, "x", examples=5),
    _twin(quanteda.with_docnames, "x", "unique_docnames", "value", r="docnames<-"),
    _twin(quanteda.docid, "x", examples=8),
    _twin(quanteda.corpus_subset, "x", "subset"),
    _twin(quanteda.tokens_subset, *_SUBSET),
    _twin(quanteda.dfm_subset, *_SUBSET),
    _twin(quanteda.corpus_sample, *_SAMPLE, examples=20),
    _twin(quanteda.tokens_sample, *_SAMPLE, dots=_SAMPLE[1:], examples=6),
    _twin(quanteda.dfm_sample, *_SAMPLE, examples=6),
    _twin(quanteda.tokens_group, "x", "groups", "fill"),
    _brackets("base::[", quanteda.Corpus, "x", "i"),
    _brackets("base::[", quanteda.Tokens, "x", "i"),
    _brackets("base::[", quanteda.Dfm, "x", "i", "j"),
    _brackets("utils::head", quanteda.Dfm, "x", "n", prepare=_end(head=True)),
    _brackets("utils::tail", quanteda.Dfm, "x", "n", prepare=_end(head=False)),
)
