"""Calls to quanteda."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import documents

Calls = st.SearchStrategy[Call]

# Pieces that, run together, come close to being URLs, addresses, tags, numbers and elisions.
SPLINTERS = (
    *"abZ17_-+.,;:/?#@='’ \n$€ſé٣אアก",
    *["www.", "WWW.", "http://", "https://", "ab://", ".co", ".com", "a@b", "#a", "@a", "—"],
    *["l'", "Qu’", "jusqu'", "\u0301", "\u20dd", "\u200d", "\ufe0f", "\ufeff", "\uff9e", "\u1000"],
    *["\u3000", "\u202f", "🏻", "😀", "\r"],
)
_WORDS = (
    *["a", "A", "b", "ab", "Ab", "abc", "a_b", "b.c", "the", "UK", "B2", "running", "dogs_"],
    *["straße", "STRASSE", "É", "日本", "#tag", "!", "?", "*", "12"],
)
_flag = st.booleans()
_base = st.sampled_from([10, 2, 3, np.e, 0.5])
_term_schemes = st.sampled_from(
    ["count", "prop", "propmax", "logcount", "boolean", "augmented", "logave"]
)
_document_schemes = st.sampled_from(["count", "inverse", "inversemax", "inverseprob", "unary"])
_adjustments = dict.fromkeys(("smoothing", "k", "threshold"), st.sampled_from([0, 0.5, 1, 2]))
_concatenators = st.sampled_from(["_", " ", "+", "·", "__"])


def splintered_texts() -> st.SearchStrategy[str]:
    """Texts at the edges of the tokenizers' rules."""
    return st.lists(st.sampled_from(SPLINTERS), max_size=25).map("".join)


def _repetitive_texts() -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(_WORDS), max_size=14).map(" ".join)


def _texts() -> st.SearchStrategy[Any]:
    text = documents() | splintered_texts() | _repetitive_texts()
    named = st.dictionaries(st.sampled_from(_WORDS), text, min_size=1)
    return st.lists(text | st.none(), min_size=1) | st.lists(text) | named.map(pd.Series)


def _tokens() -> Calls:
    texts = _texts() | st.lists(_repetitive_texts(), min_size=2)
    padded = st.builds(
        Call, st.just("quanteda::tokens"), texts, remove_punct=st.just(True), padding=_flag
    )
    return padded | calls(
        "quanteda::tokens", texts, remove_separators=_flag, concatenator=_concatenators
    )


def _counts() -> Calls:
    """Some have features that no document holds."""
    counts = calls("quanteda::dfm", _tokens(), tolower=_flag)
    return counts | calls("quanteda::dfm_match", counts, _features())


def _dfms() -> Calls:
    weighted = calls("quanteda::dfm_weight", _counts(), _term_schemes)
    return st.one_of(_counts(), _counts(), weighted, calls("quanteda::dfm_tfidf", _counts()))


def _features() -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from([*_WORDS, "", "absent"]), max_size=12)


def _matching() -> dict[str, st.SearchStrategy[Any]]:
    return {
        "valuetype": st.sampled_from(["glob", "fixed"]),
        "case_insensitive": _flag,
        "padding": _flag,
        "window": st.integers(0, 2) | st.lists(st.integers(0, 3), min_size=2, max_size=2),
        "min_nchar": st.integers(0, 3),
        "max_nchar": st.integers(0, 6),
    }


def _patterns() -> st.SearchStrategy[Any]:
    pieces = st.sampled_from([*"**??abAB. ßé#_", "tra", "SS", "e\u0301", "日"])
    pattern = st.lists(pieces, max_size=4).map("".join) | st.sampled_from(_WORDS)
    return st.lists(pattern, max_size=5) | st.just(Call("quanteda::stopwords")) | st.none()


def tokens_calls() -> Calls:
    switches = ["remove_punct", "remove_symbols", "remove_numbers", "remove_url"]
    switches += ["remove_separators", "split_hyphens", "normalize", "padding"]
    shared = {**dict.fromkeys(switches, _flag), "concatenator": _concatenators}
    newer, older = st.sampled_from(["word", "word4"]), st.sampled_from(["word3", "word2"])
    return st.one_of(
        calls(
            "quanteda::tokens",
            _texts(),
            what=newer,
            split_tags=_flag,
            split_elisions=_flag,
            **shared,
        ),
        calls("quanteda::tokens", _texts(), older, split_tags=_flag, **shared),
        calls("quanteda::tokens", _tokens(), **shared),
    )


def tokens_tolower_calls() -> Calls:
    return calls("quanteda::tokens_tolower", _tokens(), keep_acronyms=_flag)


def tokens_select_calls() -> Calls:
    selection = st.sampled_from(["keep", "remove"])
    return calls(
        "quanteda::tokens_select", _tokens(), _patterns(), selection=selection, **_matching()
    )


def tokens_keep_calls() -> Calls:
    return calls("quanteda::tokens_keep", _tokens(), _patterns(), **_matching())


def tokens_remove_calls() -> Calls:
    return calls("quanteda::tokens_remove", _tokens(), _patterns(), **_matching())


def tokens_wordstem_calls() -> Calls:
    language = st.sampled_from(["english", "en", "eng"])
    return calls("quanteda::tokens_wordstem", _tokens() | tokens_ngrams_calls(), language=language)


def tokens_ngrams_calls() -> Calls:
    return calls(
        "quanteda::tokens_ngrams",
        _tokens(),
        n=st.lists(st.integers(1, 4), min_size=1, max_size=3),
        skip=st.lists(st.integers(0, 3), min_size=1, max_size=3),
        concatenator=_concatenators,
    )


def stopwords_calls() -> Calls:
    language = st.sampled_from(["en", "english"])
    return calls("quanteda::stopwords", language=language, source=st.just("snowball"))


def dfm_calls() -> Calls:
    tokens = _tokens() | tokens_ngrams_calls()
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
    weights = st.dictionaries(st.sampled_from(_WORDS), st.floats(-9, 9), min_size=1).map(pd.Series)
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
    return calls("quanteda::ndoc", _dfms() | _tokens())
