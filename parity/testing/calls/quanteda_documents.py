"""Calls to quanteda that name, describe and choose documents."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.calls.quanteda_tokens import Calls, repetitive_texts, splintered_texts
from parity.testing.strategies import documents

Maker = Callable[[int], Calls]
"""Gives calls that make an object of so many documents."""

sizes = st.integers(1, 8)
_flag = st.booleans()
_NAMES = ("a", "b", "B", "a.1", "text2", "é", "10", "2", "c d", "日本")
_FIELDS = ("label", "n", "x y", "é")


def _lists(values: Any, size: int) -> st.SearchStrategy[list[Any]]:
    return st.lists(st.sampled_from(values), min_size=size, max_size=size)


@cache
def columns(size: int) -> st.SearchStrategy[Any]:
    """Vectors of each type, with ties and missing values, and factors with unused levels."""
    return st.one_of(
        _lists(["b", "a", "B", None], size),
        st.builds(pd.Categorical, _lists(["u", "v", "w", None], size), st.just([*"wzuv"]), _flag),
        _lists([2, 10, -1, None], size).map(lambda values: pd.array(values, "Int64")),
        _lists([0.5, 1e5, 2.0], size).map(np.array),
        masks(size),
    )


@cache
def masks(size: int) -> st.SearchStrategy[Any]:
    return _lists([True, True, False, None], size).map(lambda values: pd.array(values, "boolean"))


@cache
def tables(size: int) -> st.SearchStrategy[pd.DataFrame]:
    filled = st.dictionaries(st.sampled_from(_FIELDS), columns(size), min_size=1, max_size=3)
    return filled.map(pd.DataFrame)


@cache
def _names(size: int) -> st.SearchStrategy[Any]:
    distinct = st.permutations(_NAMES).map(lambda names: list(names[:size]))
    return st.one_of(distinct, _lists(_NAMES, size), st.permutations(range(size)))


@cache
def _texts(size: int) -> st.SearchStrategy[list[Any]]:
    marked = st.integers(1, 4).map(lambda count: "\ufeff" * count + "a")
    text = st.one_of(repetitive_texts(), documents(), splintered_texts(), marked, st.none())
    return st.lists(text, min_size=size, max_size=size)


@cache
@st.composite
def corpora(draw: st.DrawFn, size: int) -> Call:
    """Most have docvars, and some have had documents reordered or repeated."""
    texts = draw(st.lists(repetitive_texts(), min_size=size, max_size=size))
    variables = draw(st.one_of(tables(size), tables(size), st.none()))
    made = Call("quanteda::corpus", texts, docvars=variables)
    return Call("base::[", made, draw(_lists(range(1, size + 1), size))) if draw(_flag) else made


@cache
def tokenized(size: int) -> Calls:
    return calls("quanteda::tokens", corpora(size), remove_punct=_flag, padding=_flag)


@cache
def counted(size: int) -> Calls:
    return calls("quanteda::dfm", tokenized(size), tolower=_flag)


@cache
def _objects(size: int) -> Calls:
    return corpora(size) | tokenized(size) | counted(size)


@st.composite
def corpus_calls(draw: st.DrawFn) -> Call:
    size = draw(sizes)
    texts, names = draw(_texts(size)), _names(size)
    if draw(_flag):
        x = st.just(texts) | st.just(pd.Series(texts, _NAMES[:size], object))
        variables = tables(size) | tables(1) | tables(size).map(lambda t: dict(t.items()))
        options = {"docnames": names, "docvars": variables}
        return draw(calls("quanteda::corpus", x | corpora(size), unique_docnames=_flag, **options))
    table = draw(tables(size))
    text, docid = draw(st.sampled_from([("text", "doc_id"), ("text", "id"), ("body", "doc_id")]))
    table.insert(0, text, pd.Series(texts, dtype=object))
    table.insert(0, docid, draw(names))
    if draw(_flag):
        table.index = pd.Index(_NAMES[::-1][:size])
    return draw(
        calls(
            "quanteda::corpus",
            st.just(table),
            docid_field=st.sampled_from([docid, 1, "absent"]),
            text_field=st.sampled_from([text, 2]),
            unique_docnames=_flag,
        )
    )


def docvars_calls() -> Calls:
    field = st.lists(st.sampled_from(_FIELDS), max_size=2, unique=True)
    return calls("quanteda::docvars", sizes.flatmap(_objects), field=field)


@st.composite
def with_docvars_calls(draw: st.DrawFn) -> Call:
    size = draw(sizes)
    x, table = draw(_objects(size)), draw(tables(size))
    column = st.one_of(columns(size), columns(size), st.integers(1, 3).flatmap(columns), st.none())
    several = list(draw(st.permutations(_FIELDS))[: table.shape[1]])
    one = st.sampled_from([*_FIELDS, "docid_"])
    field, value = draw(
        st.tuples(one, column)
        | st.tuples(st.just(several), st.just(table) | column)
        | st.tuples(st.none(), st.just(table) | st.none() | columns(size))
    )
    return Call("quanteda::docvars<-", x, field=field, value=value)


def docnames_calls() -> Calls:
    return calls("quanteda::docnames", sizes.flatmap(_objects))


def docid_calls() -> Calls:
    return calls("quanteda::docid", sizes.flatmap(_objects))


@st.composite
def with_docnames_calls(draw: st.DrawFn) -> Call:
    size = draw(sizes)
    call = draw(calls("quanteda::docnames<-", _objects(size), unique_docnames=_flag))
    return Call(call.name, *call.args, **call.kwargs, value=draw(_names(size)))


def _subset_calls(name: str, maker: Maker, *bounds: str) -> Calls:
    limits = dict.fromkeys(bounds, st.integers(0, 9) | st.floats(0, 9))
    return sizes.flatmap(lambda n: calls(name, maker(n), subset=masks(n) | _flag, **limits))


def corpus_subset_calls() -> Calls:
    return _subset_calls("quanteda::corpus_subset", corpora)


def tokens_subset_calls() -> Calls:
    return _subset_calls("quanteda::tokens_subset", tokenized, "min_ntoken", "max_ntoken")


def dfm_subset_calls() -> Calls:
    return _subset_calls("quanteda::dfm_subset", counted, "min_ntoken", "max_ntoken")


def _sample_calls(name: str, maker: Maker) -> Calls:
    size = st.one_of(st.integers(0, 2), st.floats(0, 9), st.just([1, 2]))
    return sizes.flatmap(lambda n: calls(name, maker(n), size=size, replace=_flag, by=columns(n)))


def corpus_sample_calls() -> Calls:
    return _sample_calls("quanteda::corpus_sample", corpora)


def tokens_sample_calls() -> Calls:
    return _sample_calls("quanteda::tokens_sample", tokenized)


def dfm_sample_calls() -> Calls:
    return _sample_calls("quanteda::dfm_sample", counted)


def tokens_group_calls() -> Calls:
    name = "quanteda::tokens_group"
    return sizes.flatmap(lambda n: calls(name, tokenized(n), groups=columns(n), fill=_flag))


def _subscripts(size: int, names: list[str]) -> st.SearchStrategy[Any]:
    return st.one_of(
        st.lists(st.integers(0, size), min_size=1).map(np.array),
        st.lists(st.integers(-size - 1, -1), min_size=1),
        st.lists(st.floats(0, size + 1.5), min_size=1, max_size=2),
        st.lists(_flag, min_size=1, max_size=size),
        st.lists(st.sampled_from(names), max_size=2),
    )


@cache
def _rows(size: int) -> st.SearchStrategy[Any]:
    return _subscripts(size, ["text1", "text2", "text1.1"])


def index_corpus_calls() -> Calls:
    return sizes.flatmap(lambda n: calls("base::[", corpora(n), _rows(n)))


def index_tokens_calls() -> Calls:
    return sizes.flatmap(lambda n: calls("base::[", tokenized(n), _rows(n)))


@st.composite
def index_dfm_calls(draw: st.DrawFn) -> Call:
    size, features = draw(sizes), ["a", "b", "the", "ab", "a"]
    x = Call("quanteda::dfm_match", draw(counted(size)), features)
    return Call("base::[", x, draw(_rows(size)), draw(_subscripts(len(features), features)))


def head_dfm_calls() -> Calls:
    return calls("utils::head", sizes.flatmap(counted), n=st.integers(-9, 9))


def tail_dfm_calls() -> Calls:
    return calls("utils::tail", sizes.flatmap(counted), n=st.integers(-9, 9))
