"""Calls to quanteda's functions on texts and tokens."""

from functools import cache
from typing import Any

import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.port.quanteda import stemming, stop_lists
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
_FEW_WORDS = (*"aabbcA", "ab", "a_b", "!")
_FEW_PATTERNS = (*"aabbcA", "a*", "*", "?b", "a_b")
_REGEX_PIECES = (
    *"aabAß.^$|*+?(_",
    *["(a|b)", "[^a]", "{2}", r"\w", r"\W", r"\b", r"\d", r"\p{Lu}", "[[:punct:]]", "(?-i)", "ss"],
    "e\u0301",
)
_KEYS = ("k", "J", "a", "k.J", "é ß")
_INFLECTED = (
    *["running", "s", "häuser", "continuaient", "hablábamos", "книгами", "kitapları", "γλώσσες"],
    *["المكتبات", "लड़कियों", "talossa", "lichamelijke", "copiilor", "bilarna"],
)
_flag = st.booleans()
_valuetypes = st.sampled_from(["glob", "glob", "fixed", "regex"])
_windows = st.integers(0, 2) | st.lists(st.integers(0, 3), min_size=2, max_size=2)
_sizes = st.lists(st.integers(1, 4), min_size=1, max_size=3)
_skips = st.lists(st.integers(0, 3), min_size=1, max_size=3)
concatenators = st.sampled_from(["_", " ", "+", "·", "__"])


@cache
def splintered_texts() -> st.SearchStrategy[str]:
    """Texts at the edges of the tokenizers' rules."""
    return st.lists(st.sampled_from(SPLINTERS), max_size=25).map("".join)


@cache
def repetitive_texts() -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@cache
def some_texts() -> st.SearchStrategy[Any]:
    text = documents() | splintered_texts() | repetitive_texts()
    named = st.dictionaries(st.sampled_from(WORDS), text, min_size=1)
    return st.lists(text | st.none(), min_size=1) | st.lists(text) | named.map(pd.Series)


@st.composite
def _corpora(draw: st.DrawFn) -> Call:
    texts = draw(st.lists(splintered_texts() | repetitive_texts(), min_size=1, max_size=4))
    return Call("quanteda::corpus", texts, docvars=pd.DataFrame({"size": list(map(len, texts))}))


@cache
def some_tokens() -> Calls:
    texts = some_texts() | st.lists(repetitive_texts(), min_size=2) | _corpora()
    padded = st.builds(
        Call, st.just("quanteda::tokens"), texts, remove_punct=st.just(True), padding=_flag
    )
    what = st.sampled_from(["word", "fastestword"])
    return padded | calls(
        "quanteda::tokens", texts, what=what, remove_separators=_flag, concatenator=concatenators
    )


def _matching() -> dict[str, st.SearchStrategy[Any]]:
    return {
        "valuetype": _valuetypes,
        "case_insensitive": _flag,
        "padding": _flag,
        "window": _windows,
        "min_nchar": st.integers(0, 3),
        "max_nchar": st.integers(0, 6),
    }


@cache
def _overlapping_tokens() -> Calls:
    """So few words that phrases match, and overlap."""
    text = st.lists(st.sampled_from(_FEW_WORDS), min_size=3, max_size=16).map(" ".join)
    texts = st.lists(text | st.just(""), min_size=1, max_size=4)
    padded = {"remove_punct": st.just(True), "padding": st.just(True)}
    return calls("quanteda::tokens", texts, concatenator=concatenators) | st.builds(
        Call, st.just("quanteda::tokens"), texts, **padded
    )


@cache
def _any_tokens() -> Calls:
    """Some have been through a dictionary, and so have types that are not in use."""
    keyed = calls("quanteda::tokens_lookup", _overlapping_tokens(), some_dictionaries())
    return st.one_of(some_tokens(), some_tokens(), _overlapping_tokens(), keyed)


@cache
def _phrases() -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(_FEW_PATTERNS), min_size=1, max_size=4).map(" ".join)


def _list_of(items: st.SearchStrategy[Any], **sizes: Any) -> Calls:
    return st.lists(items, **sizes).map(lambda values: Call("base::list", *values))


def _entries(values: st.SearchStrategy[Any]) -> st.SearchStrategy[Any]:
    """What dictionary() takes: nested keys, with values among them."""

    def keyed(inner: st.SearchStrategy[Any], own: st.SearchStrategy[Any]) -> Calls:
        keys = st.dictionaries(st.sampled_from(_KEYS), inner, min_size=1, max_size=4)
        return st.builds(lambda own, keys: Call("base::list", *own, **keys), own, keys)

    loose = st.lists(values, max_size=1)
    nested = st.recursive(values, lambda inner: keyed(inner, loose), max_leaves=4)
    return keyed(values | nested | _list_of(values, max_size=3), st.just([]))


@cache
def some_dictionaries() -> Calls:
    values = st.lists(_phrases() | st.sampled_from(WORDS), max_size=4)
    return calls("quanteda::dictionary", _entries(values), tolower=_flag)


def _phrase_lists() -> Calls:
    return calls("quanteda::phrase", st.lists(_phrases(), max_size=5))


def some_patterns() -> st.SearchStrategy[Any]:
    pieces = st.sampled_from([*"**??abAB. ßé#_+", "tra", "SS", "e\u0301", "日"])
    pattern = st.lists(pieces, max_size=4).map("".join) | st.sampled_from(WORDS)
    return st.one_of(
        st.lists(pattern, max_size=5),
        _phrase_lists(),
        _list_of(st.lists(pattern, max_size=2), max_size=3),
        some_dictionaries(),
        st.just(Call("quanteda::stopwords")),
        st.none(),
    )


def languages() -> st.SearchStrategy[str]:
    return st.sampled_from(["english", "porter"]) | st.sampled_from(list(stemming.LANGUAGES))


def _selections(name: str, **more: st.SearchStrategy[Any]) -> Calls:
    regex = st.lists(st.sampled_from(_REGEX_PIECES), max_size=4).map("".join)
    regexes = st.lists(regex, min_size=1, max_size=2)
    by_regex = st.builds(
        Call,
        st.just(name),
        some_tokens(),
        regexes,
        valuetype=st.just("regex"),
        case_insensitive=_flag,
    )
    general = calls(name, _any_tokens(), some_patterns(), **more, **_matching())
    return st.one_of(general, general, by_regex)


def tokens_calls() -> Calls:
    switches = ["remove_punct", "remove_symbols", "remove_numbers", "remove_url"]
    switches += ["remove_separators", "split_hyphens", "normalize", "include_docvars", "padding"]
    shared = {**dict.fromkeys(switches, _flag), "concatenator": concatenators}
    newer, older = st.sampled_from(["word", "word4"]), st.sampled_from(["word3", "word2"])
    others = st.sampled_from(["character", "fastestword", "fasterword"])
    texts = some_texts() | _corpora()
    return st.one_of(
        calls(
            "quanteda::tokens",
            texts,
            what=newer,
            split_tags=_flag,
            split_elisions=_flag,
            **shared,
        ),
        calls("quanteda::tokens", texts, older, split_tags=_flag, **shared),
        calls("quanteda::tokens", texts, others, split_tags=_flag, **shared),
        calls("quanteda::tokens", _any_tokens(), **shared),
    )


def tokens_tolower_calls() -> Calls:
    return calls("quanteda::tokens_tolower", _any_tokens(), keep_acronyms=_flag)


def tokens_toupper_calls() -> Calls:
    return calls("quanteda::tokens_toupper", _any_tokens())


def tokens_select_calls() -> Calls:
    return _selections("quanteda::tokens_select", selection=st.sampled_from(["keep", "remove"]))


def tokens_keep_calls() -> Calls:
    return _selections("quanteda::tokens_keep")


def tokens_remove_calls() -> Calls:
    return _selections("quanteda::tokens_remove")


def tokens_wordstem_calls() -> Calls:
    text = st.lists(st.sampled_from(_INFLECTED), min_size=1).map(" ".join)
    words = calls("quanteda::tokens", text) | _any_tokens() | tokens_ngrams_calls()
    return calls("quanteda::tokens_wordstem", words, language=languages())


def tokens_ngrams_calls() -> Calls:
    return calls(
        "quanteda::tokens_ngrams", _any_tokens(), n=_sizes, skip=_skips, concatenator=concatenators
    )


def tokens_skipgrams_calls() -> Calls:
    name = "quanteda::tokens_skipgrams"
    return calls(name, some_tokens(), _sizes, _skips, concatenator=concatenators)


@st.composite
def tokens_replace_calls(draw: st.DrawFn) -> Call:
    size = draw(st.integers(0, 5))
    words = st.sampled_from([*WORDS, "", "e\u0301"])

    def column(one: st.SearchStrategy[str], several: st.SearchStrategy[Any]) -> Any:
        sizes: dict[str, Any] = {"min_size": size, "max_size": size}
        return st.lists(one, **sizes) | _list_of(several, **sizes)

    old = column(words | st.sampled_from(_FEW_PATTERNS), _phrases().map(str.split))
    new = column(words, st.lists(words, max_size=3))
    matching = {"valuetype": _valuetypes, "case_insensitive": _flag}
    tokens = _overlapping_tokens() | _any_tokens()
    return draw(calls("quanteda::tokens_replace", tokens, old, new, **matching))


def tokens_compound_calls() -> Calls:
    return calls(
        "quanteda::tokens_compound",
        _overlapping_tokens() | _any_tokens(),
        _phrase_lists() | some_dictionaries() | st.lists(st.sampled_from(_FEW_PATTERNS)),
        valuetype=_valuetypes,
        concatenator=concatenators,
        window=_windows,
        case_insensitive=_flag,
        join=_flag,
        keep_unigrams=_flag,
    )


def tokens_lookup_calls() -> Calls:
    return calls(
        "quanteda::tokens_lookup",
        _overlapping_tokens() | _any_tokens(),
        some_dictionaries(),
        levels=st.lists(st.integers(1, 3), min_size=1, max_size=3),
        valuetype=_valuetypes,
        case_insensitive=_flag,
        capkeys=_flag,
        exclusive=_flag,
        nomatch=st.just("other"),
        nested_scope=st.sampled_from(["key", "dictionary"]),
    )


def dictionary_calls() -> Calls:
    pieces = st.sampled_from([*"aA_ -*\t\u00a0\ufeffİ", "e\u0301", "é"])
    values = st.lists(st.lists(pieces, max_size=4).map("".join), max_size=4)
    separator = st.sampled_from([" ", "_", "-", "__"])
    return calls("quanteda::dictionary", _entries(values), separator=separator, tolower=_flag)


def phrase_calls() -> Calls:
    strings = st.lists(documents(4) | _phrases(), max_size=4) | some_dictionaries()
    return calls("quanteda::phrase", strings, separator=st.sampled_from([" ", "_", ".", "ab"]))


def as_tokens_calls() -> Calls:
    words = st.lists(documents(1) | st.sampled_from(WORDS), max_size=6)
    named = st.dictionaries(st.sampled_from(WORDS), words, min_size=1)
    return calls("quanteda::as.tokens", _list_of(words) | named, concatenator=concatenators)


def types_calls() -> Calls:
    return calls("quanteda::types", _any_tokens())


def char_tolower_calls() -> Calls:
    return calls("quanteda::char_tolower", some_texts())


def char_toupper_calls() -> Calls:
    return calls("quanteda::char_toupper", some_texts())


def char_wordstem_calls() -> Calls:
    words = st.lists(st.sampled_from(_INFLECTED) | st.none()) | some_texts()
    return calls("quanteda::char_wordstem", words, language=languages(), check_whitespace=_flag)


def stopwords_calls() -> Calls:
    names = [*stop_lists.NAMES, *stop_lists.NAMES.values(), "ir", "German", "SMART"]
    snowball = calls("quanteda::stopwords", st.sampled_from(names), source=st.just("snowball"))
    english = st.sampled_from(["en", "english"])
    return snowball | calls("quanteda::stopwords", language=english, source=st.just("smart"))
