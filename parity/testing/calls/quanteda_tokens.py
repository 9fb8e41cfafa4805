"""Calls to quanteda's functions on texts and tokens."""

from typing import Any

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
WORDS = (
    *["a", "A", "b", "ab", "Ab", "abc", "a_b", "b.c", "the", "UK", "B2", "running", "dogs_"],
    *["straße", "STRASSE", "É", "日本", "#tag", "!", "?", "*", "12"],
)
_flag = st.booleans()
concatenators = st.sampled_from(["_", " ", "+", "·", "__"])


def splintered_texts() -> st.SearchStrategy[str]:
    """Texts at the edges of the tokenizers' rules."""
    return st.lists(st.sampled_from(SPLINTERS), max_size=25).map("".join)


def repetitive_texts() -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


def some_texts() -> st.SearchStrategy[Any]:
    text = documents() | splintered_texts() | repetitive_texts()
    named = st.dictionaries(st.sampled_from(WORDS), text, min_size=1)
    return st.lists(text | st.none(), min_size=1) | st.lists(text) | named.map(pd.Series)


def some_tokens() -> Calls:
    texts = some_texts() | st.lists(repetitive_texts(), min_size=2)
    padded = st.builds(
        Call, st.just("quanteda::tokens"), texts, remove_punct=st.just(True), padding=_flag
    )
    return padded | calls(
        "quanteda::tokens", texts, remove_separators=_flag, concatenator=concatenators
    )


def _matching() -> dict[str, st.SearchStrategy[Any]]:
    return {
        "valuetype": st.sampled_from(["glob", "fixed"]),
        "case_insensitive": _flag,
        "padding": _flag,
        "window": st.integers(0, 2) | st.lists(st.integers(0, 3), min_size=2, max_size=2),
        "min_nchar": st.integers(0, 3),
        "max_nchar": st.integers(0, 6),
    }


def some_patterns() -> st.SearchStrategy[Any]:
    pieces = st.sampled_from([*"**??abAB. ßé#_", "tra", "SS", "e\u0301", "日"])
    pattern = st.lists(pieces, max_size=4).map("".join) | st.sampled_from(WORDS)
    return st.lists(pattern, max_size=5) | st.just(Call("quanteda::stopwords")) | st.none()


def tokens_calls() -> Calls:
    switches = ["remove_punct", "remove_symbols", "remove_numbers", "remove_url"]
    switches += ["remove_separators", "split_hyphens", "normalize", "padding"]
    shared = {**dict.fromkeys(switches, _flag), "concatenator": concatenators}
    newer, older = st.sampled_from(["word", "word4"]), st.sampled_from(["word3", "word2"])
    return st.one_of(
        calls(
            "quanteda::tokens",
            some_texts(),
            what=newer,
            split_tags=_flag,
            split_elisions=_flag,
            **shared,
        ),
        calls("quanteda::tokens", some_texts(), older, split_tags=_flag, **shared),
        calls("quanteda::tokens", some_tokens(), **shared),
    )


def tokens_tolower_calls() -> Calls:
    return calls("quanteda::tokens_tolower", some_tokens(), keep_acronyms=_flag)


def tokens_select_calls() -> Calls:
    selection = st.sampled_from(["keep", "remove"])
    return calls(
        "quanteda::tokens_select",
        some_tokens(),
        some_patterns(),
        selection=selection,
        **_matching(),
    )


def tokens_keep_calls() -> Calls:
    return calls("quanteda::tokens_keep", some_tokens(), some_patterns(), **_matching())


def tokens_remove_calls() -> Calls:
    return calls("quanteda::tokens_remove", some_tokens(), some_patterns(), **_matching())


def tokens_wordstem_calls() -> Calls:
    language = st.sampled_from(["english", "en", "eng"])
    return calls(
        "quanteda::tokens_wordstem", some_tokens() | tokens_ngrams_calls(), language=language
    )


def tokens_ngrams_calls() -> Calls:
    return calls(
        "quanteda::tokens_ngrams",
        some_tokens(),
        n=st.lists(st.integers(1, 4), min_size=1, max_size=3),
        skip=st.lists(st.integers(0, 3), min_size=1, max_size=3),
        concatenator=concatenators,
    )


def stopwords_calls() -> Calls:
    language = st.sampled_from(["en", "english"])
    return calls("quanteda::stopwords", language=language, source=st.just("snowball"))
