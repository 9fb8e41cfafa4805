"""Calls to quanteda."""

import math
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy import sparse

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.calls.quanteda_documents import columns, corpora, counted, sizes, tokenized
from parity.testing.calls.quanteda_tokens import (
    WORDS,
    Calls,
    languages,
    some_dictionaries,
    some_patterns,
    some_tokens,
    tokens_lookup_calls,
    tokens_ngrams_calls,
)
from parity.testing.strategies import matrices

_flag = st.booleans()
_base = st.sampled_from([10, 2, 3, math.e, 0.5])
_term_schemes = st.sampled_from(
    ["count", "prop", "propmax", "logcount", "boolean", "augmented", "logave"]
)
_document_schemes = st.sampled_from(["count", "inverse", "inversemax", "inverseprob", "unary"])
_adjustments = dict.fromkeys(("smoothing", "k", "threshold"), st.sampled_from([0, 0.5, 1, 2]))


@cache
def _counts() -> Calls:
    """Some have features that no document holds."""
    counts = calls("quanteda::dfm", some_tokens(), tolower=_flag) | sizes.flatmap(counted)
    return counts | calls("quanteda::dfm_match", counts, _features())


@cache
def _dfms() -> Calls:
    weighted = calls("quanteda::dfm_weight", _counts(), _term_schemes)
    return st.one_of(_counts(), _counts(), weighted, calls("quanteda::dfm_tfidf", _counts()))


def _features() -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from([*WORDS, "", "absent"]), max_size=12)


def dfm_calls() -> Calls:
    tokens = st.one_of(
        some_tokens(),
        tokens_ngrams_calls(),
        tokens_lookup_calls(),
        sizes.flatmap(tokenized),
        _dfms(),
    )
    return calls("quanteda::dfm", tokens, tolower=_flag, remove_padding=_flag)


@st.composite
def dfm_trim_calls(draw: st.DrawFn) -> Call:
    shares = st.sampled_from([0, 0.1, 0.25, 1 / 3, 0.5, 0.9, 1]) | st.floats(0, 1)
    bounds = {
        "count": st.integers(0, 4) | st.floats(0, 4),
        "prop": shares,
        "rank": st.integers(1, 12) | st.floats(1, 5),
        "quantile": shares,
    }
    optional: dict[str, st.SearchStrategy[Any]] = {}
    kinds: dict[str, str] = {}
    for name in ("termfreq", "docfreq"):
        kind = draw(st.sampled_from(list(bounds)))
        optional |= {f"min_{name}": bounds[kind], f"max_{name}": bounds[kind]}
        kinds |= {f"{name}_type": kind} if kind != "count" else {}
    call = draw(calls("quanteda::dfm_trim", _dfms(), **optional))
    sparsity = {"sparsity": draw(shares)} if draw(st.integers(0, 4)) == 4 else {}
    return Call(call.name, *call.args, **call.kwargs, **kinds, **sparsity)


def dfm_weight_calls() -> Calls:
    weights = st.dictionaries(st.sampled_from(WORDS), st.floats(-9, 9), min_size=1).map(pd.Series)
    by_name = st.builds(
        Call, st.just("quanteda::dfm_weight"), _dfms(), weights=weights, force=_flag
    )
    k = st.floats(0, 1)
    by_scheme = calls("quanteda::dfm_weight", _dfms(), _term_schemes, base=_base, k=k, force=_flag)
    return by_scheme | by_name


def docfreq_calls() -> Calls:
    return calls("quanteda::docfreq", _dfms(), scheme=_document_schemes, base=_base, **_adjustments)


def dfm_tfidf_calls() -> Calls:
    return calls(
        "quanteda::dfm_tfidf",
        _dfms(),
        scheme_tf=_term_schemes,
        scheme_df=_document_schemes,
        base=_base,
        force=_flag,
        **_adjustments,
    )


def dfm_match_calls() -> Calls:
    return calls("quanteda::dfm_match", _dfms(), _features())


def featnames_calls() -> Calls:
    return calls("quanteda::featnames", _dfms())


def nfeat_calls() -> Calls:
    return calls("quanteda::nfeat", _dfms())


def ndoc_calls() -> Calls:
    return calls("quanteda::ndoc", _dfms() | some_tokens() | sizes.flatmap(corpora))


def _varied() -> Calls:
    """Also those of n-grams."""
    return _dfms() | calls("quanteda::dfm", tokens_ngrams_calls(), tolower=_flag)


@cache
def _of_size(size: int) -> Calls:
    weighted = calls("quanteda::dfm_weight", counted(size), st.sampled_from(["prop", "logcount"]))
    return st.one_of(counted(size), weighted, calls("quanteda::dfm_tfidf", counted(size)))


def _selector_calls(name: str, **more: st.SearchStrategy[Any]) -> Calls:
    return calls(
        f"quanteda::{name}",
        _varied(),
        some_patterns(),
        valuetype=st.sampled_from(["glob", "fixed"]),
        case_insensitive=_flag,
        min_nchar=st.integers(0, 3),
        max_nchar=st.integers(0, 6),
        padding=_flag,
        **more,
    )


def dfm_select_calls() -> Calls:
    selection = st.sampled_from(["keep", "remove"])
    regex = st.sampled_from(["^a", "b$", ".", "^.*$", "^$", "[A-Z]{2}", "x?"])
    by_regex = calls(
        "quanteda::dfm_select", _varied(), st.lists(regex), selection, st.just("regex")
    )
    return _selector_calls("dfm_select", selection=selection) | by_regex


def dfm_keep_calls() -> Calls:
    return _selector_calls("dfm_keep")


def dfm_remove_calls() -> Calls:
    return _selector_calls("dfm_remove")


def dfm_lookup_calls() -> Calls:
    def lookups(**more: st.SearchStrategy[Any]) -> Calls:
        return calls(
            "quanteda::dfm_lookup",
            _varied(),
            some_dictionaries(),
            levels=st.lists(st.integers(1, 3), min_size=1, max_size=3, unique=True),
            valuetype=st.sampled_from(["glob", "fixed"]),
            case_insensitive=_flag,
            capkeys=_flag,
            **more,
        )

    return lookups(exclusive=_flag) | lookups(nomatch=st.sampled_from(["other", "b"]))


def dfm_wordstem_calls() -> Calls:
    return calls("quanteda::dfm_wordstem", _varied(), language=languages())


def dfm_tolower_calls() -> Calls:
    return calls("quanteda::dfm_tolower", _varied(), keep_acronyms=_flag)


def dfm_compress_calls() -> Calls:
    margin = st.sampled_from(["both", "documents", "features"])
    return calls("quanteda::dfm_compress", _dfms() | rbind_calls() | cbind_calls(), margin=margin)


def dfm_group_calls() -> Calls:
    return sizes.flatmap(
        lambda n: calls(
            "quanteda::dfm_group", _of_size(n), groups=columns(n), fill=_flag, force=_flag
        )
    ).filter(lambda call: not _fills_only(call))


def _fills_only(call: Call) -> bool:
    """R's dfm then has names for rows that it lacks, and the port refuses."""
    groups = call.kwargs.get("groups")
    all_missing = isinstance(groups, pd.Categorical) and groups.isna().all()
    return bool(all_missing and call.kwargs.get("fill"))


def dfm_sort_calls() -> Calls:
    margin = st.sampled_from(["both", "documents", "features"])
    return calls("quanteda::dfm_sort", _dfms(), decreasing=_flag, margin=margin)


def topfeatures_calls() -> Calls:
    options = {
        "n": st.integers(-3, 20),
        "decreasing": _flag,
        "scheme": st.sampled_from(["count", "docfreq"]),
    }
    return calls("quanteda::topfeatures", _dfms(), **options) | _top_by_group(options)


@st.composite
def _top_by_group(draw: st.DrawFn, options: dict[str, st.SearchStrategy[Any]]) -> Call:
    """R cannot see a caller's local variable here, so a docvar has the name that it is bound to."""
    size = draw(sizes)
    groups = draw(columns(size))
    x = Call("quanteda::docvars<-", draw(_of_size(size)), "argument2", value=groups)
    rest = draw(st.fixed_dictionaries({}, optional=options))
    return Call("quanteda::topfeatures", x, groups=groups, **rest)


def _length_calls(name: str) -> Calls:
    counted_already = calls(name, _dfms() | some_tokens(), remove_padding=_flag)
    return counted_already | calls(name, sizes.flatmap(corpora))


def ntoken_calls() -> Calls:
    return _length_calls("quanteda::ntoken")


def ntype_calls() -> Calls:
    return _length_calls("quanteda::ntype")


def featfreq_calls() -> Calls:
    return calls("quanteda::featfreq", _dfms())


def col_sums_calls() -> Calls:
    return calls("quanteda::colSums", _dfms())


def row_sums_calls() -> Calls:
    return calls("quanteda::rowSums", _dfms())


def col_means_calls() -> Calls:
    return calls("quanteda::colMeans", _dfms())


def row_means_calls() -> Calls:
    return calls("quanteda::rowMeans", _dfms())


def convert_calls() -> Calls:
    forms = st.sampled_from(["matrix", "data.frame", "tripletlist", "lsa"])
    of_dfm = calls("quanteda::convert", _dfms(), forms, docid_field=st.sampled_from(["id", "a"]))
    of_corpus = calls("quanteda::convert", sizes.flatmap(corpora), st.just("data.frame"))
    return st.one_of(of_dfm, of_dfm, of_corpus)


def as_matrix_calls() -> Calls:
    return calls("base::as.matrix", _dfms())


def as_dfm_calls() -> Calls:
    table = matrices().map(lambda values: pd.DataFrame(values).add_prefix("c"))
    forms = (matrices(), matrices().map(sparse.csc_array), table, as_matrix_calls(), _dfms())
    return calls("quanteda::as.dfm", st.one_of(forms))


@st.composite
def rbind_calls(draw: st.DrawFn) -> Call:
    """The parts have the same docvars, or none."""
    size = draw(sizes)
    first = draw(_of_size(size))
    rows = st.lists(st.integers(1, size), min_size=1, max_size=3)
    part = calls("base::[", st.just(first), rows, st.just(True))
    others = st.lists(part | calls("quanteda::dfm", some_tokens()), max_size=2)
    return Call("base::rbind", first, *draw(others))


@st.composite
def cbind_calls(draw: st.DrawFn) -> Call:
    size = draw(sizes)
    vector = matrices(size, 1).map(np.ravel) | st.integers(0, 2)
    others = st.lists(st.one_of(_of_size(size), vector, matrices(size)), max_size=2)
    return draw(calls("base::cbind", _of_size(size), *map(st.just, draw(others)), length=vector))
