import itertools
import random

import numpy as np
import pandas as pd
import pytest

from parity.harness.bridge.to_r import Call
from parity.port import quanteda as q
from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda import patterns, regexes, sequences
from parity.testing.twins import assert_twins_agree

WORDS = q.tokens(["a a b", "b c"])
KEYS = q.dictionary({"k": "a", "K": "b"})
R_WORDS = Call("quanteda::tokens", "a")
R_KEYS = Call("quanteda::dictionary", {"unused": "z", "k": "a"})


def runs(draw, pieces, longest, count, glue=" "):
    return [glue.join(draw.choices(pieces, k=draw.randint(1, longest))) for _ in range(count)]


def crowded(draw):
    """Tokens in which phrases of a, b and c nest and overlap in every way, and meet pads."""
    texts = runs(draw, "aaabbbcc!", 10, 150)
    return Call("quanteda::tokens", texts, remove_punct=True, padding=True)


@pytest.mark.parametrize("nested_scope", ["key", "dictionary"])
@pytest.mark.parametrize("exclusive", [True, False])
def test_overlapping_values(r, nested_scope, exclusive):
    draw = random.Random(0)
    for _ in range(4):
        keys = Call("quanteda::dictionary", {key: runs(draw, "aabbc*", 4, 3) for key in "xyz"})
        options = {"nested_scope": nested_scope, "exclusive": exclusive}
        looked_up = Call("quanteda::tokens_lookup", crowded(draw), keys, **options)
        assert assert_twins_agree(r, looked_up)


@pytest.mark.parametrize("join", [True, False])
def test_overlapping_compounds(r, join):
    draw = random.Random(0)
    for keep, window in itertools.product([True, False], [0, 1, [0, 2], [2, 0]]):
        phrases = Call("quanteda::phrase", runs(draw, "aabbc*", 4, 3))
        options = {"join": join, "keep_unigrams": keep, "window": window}
        compounded = Call("quanteda::tokens_compound", crowded(draw), phrases, **options)
        assert assert_twins_agree(r, compounded)


LETTERS = [*"aabbAs1 ßé😀\u0301\u200d\r\n\x85"]
REGEX_PARTS = [
    *"aabsßA.^^$$|*+?😀",
    "(a|^)",
    "(b|$)",
    "(.)",
    "(?:ab)",
    "[^a]",
    "[^a]*",
    "{2}",
    "{0}",
]
REGEX_PARTS += [rf"\{letter}" for letter in "1bbBdDsSwWAzZXRG"] + [r"\p{L}", r"\P{L}", r"\x0c"]
REGEX_PARTS += [r"(?!\s)", r"(?<!\s)", r"(?>\s*)", r"\s*+", r"\s{0,2}+", "(?-m)", "(?s)"]


def assert_skimming_loses_nothing(monkeypatch, strings, expression, ignore_case):
    def found(skim_from):
        monkeypatch.setattr(regexes, "SKIM_FROM", skim_from)
        try:
            return regexes.Searcher(strings, ignore_case)(expression)
        except InputError as error:
            return str(error)

    assert found(len(strings)) == found(float("inf")), expression


def test_regexes_with_and_without_skimming(monkeypatch):
    draw = random.Random(0)
    for expression in runs(draw, REGEX_PARTS, 4, 4000, ""):
        strings = ["", *runs(draw, LETTERS, 4, 30, "")]
        assert_skimming_loses_nothing(monkeypatch, strings, expression, draw.random() < 0.5)


@pytest.mark.parametrize("expression", ["^b", "[^#]*#b", "a[^#]*", "."])
@pytest.mark.parametrize("odd", ["a", "a\fb"])
def test_skimming_that_gives_up(monkeypatch, expression, odd):
    strings = ["", odd, *map(str, range(3000)), "#a", "#b", "b"]
    assert_skimming_loses_nothing(monkeypatch, strings, expression, True)


def test_affixes_with_and_without_signatures(monkeypatch):
    draw = random.Random(0)
    strings = ["", *runs(draw, "aaaaaB😀", 12, 500, "")]
    shapes = ("{}*", "*{}", "{}?", "?{}")
    globs = [shape.format(affix) for affix in strings[:60] for shape in shapes]
    found = patterns.match_each(strings, globs, "glob", True)
    assert sum(map(len, found)) > len(strings)
    monkeypatch.setattr(patterns, "_SIGNED", 0)
    assert patterns.match_each(strings, globs, "glob", True) == found


def test_sequences_tried_at_every_token(monkeypatch):
    draw = random.Random(0)
    pieces = [*map(str, range(100)), "1*", "?2"]
    words = q.tokens(runs(draw, pieces, 30, 500))
    keys = q.dictionary({f"k{i}": value for i, value in enumerate(runs(draw, pieces, 3, 150))})
    found = q.tokens_lookup(words, keys).to_list()
    assert any(found)
    monkeypatch.setattr(sequences, "_possible_starts", lambda codes, *_: np.arange(len(codes)))
    assert q.tokens_lookup(words, keys).to_list() == found


def test_a_dfm_of_keys_keeps_them_all_and_apart(r):
    keys = Call("quanteda::dictionary", {"Unused": "z", "K": "b", "k": "a"})
    looked_up = Call("quanteda::tokens_lookup", Call("quanteda::tokens", "a b b"), keys)
    assert assert_twins_agree(r, Call("quanteda::dfm", looked_up))


@pytest.mark.parametrize(
    "call",
    [
        Call("quanteda::tokens_replace", Call("quanteda::tokens", ""), "a", "b"),
        Call("quanteda::tokens_compound", Call("quanteda::tokens", "a"), "*", valuetype="regex"),
        Call("quanteda::tokens_keep", Call("quanteda::tokens", "aab a+b"), "*a+b*"),
        Call("quanteda::tokens_keep", Call("quanteda::tokens", ""), "(", valuetype="regex"),
        Call("quanteda::dictionary", {"k": ["e\u0301", " \ufeffa"]}, tolower=False),
        Call("quanteda::phrase", Call("quanteda::dictionary", {"k": "a b.c"}), separator="."),
        Call("quanteda::phrase", R_KEYS, separator="ab"),
        Call("quanteda::tokens_ngrams", Call("quanteda::tokens_lookup", R_WORDS, R_KEYS), n=1),
    ],
    ids=repr,
)
def test_corners(r, call):
    assert assert_twins_agree(r, call)


def test_forms_of_a_dictionary():
    keys = q.dictionary({"A": {"B": np.array(["X y"])}, "C": ("z", {"D": None}), "E": KEYS})
    assert keys.flattened() == {"A.B": ["x y"], "C.D": [], "C": ["z"], "E.k": ["a"], "E.K": ["b"]}
    assert q.dictionary(keys.to_dict()) == keys
    assert keys["A"]["B"].values == ("x y",)
    assert list(keys[["E", "A"]]) == ["E", "A"]


def test_strings_keep_their_form():
    assert q.char_toupper("ß") == "SS"
    assert q.char_wordstem(iter(["dogs", None])) == ["dog", None]
    assert q.char_tolower(pd.Series({"x": "A"})).to_dict() == {"x": "a"}


def nested_without_end():
    keys = {}
    keys["k"] = keys
    return keys


@pytest.mark.parametrize(
    ("error", "named", "call"),
    [
        (InputError, "dictionary\\(\\)", lambda: q.tokens_remove(WORDS, {"key": ["a"]})),
        (InputError, "dictionary\\(\\)", lambda: q.tokens_lookup(WORDS, {"key": ["a"]})),
        (InputError, "regular expression", lambda: q.tokens_keep(WORDS, "(", "regex")),
        (InputError, "each pattern", lambda: q.tokens_replace(WORDS, ["a", "b"], "c")),
        (InputError, "value", lambda: q.dictionary({"k": [1]})),
        (InputError, "nested", lambda: q.dictionary(nested_without_end())),
        (InputError, "klingon", lambda: q.tokens_wordstem(WORDS, "klingon")),
        (InputError, "SMART", lambda: q.stopwords("SMART", "snowball")),
        (InputError, "NUL", lambda: q.as_tokens([["a\0"]])),
        (InputError, "list of strings", lambda: q.as_tokens(["a b"])),
        (UnsupportedError, "as_tokens", lambda: q.tokens([["a", "b"]])),
        (UnsupportedError, "file", lambda: q.dictionary(file="words.yml")),
        (UnsupportedError, "capkeys", lambda: q.tokens_lookup(WORDS, KEYS, capkeys=True)),
        (UnsupportedError, "nomatch", lambda: q.tokens_lookup(WORDS, KEYS, nomatch="k")),
        (UnsupportedError, "dictionaries", lambda: q.tokens_replace(WORDS, KEYS, "a")),
        (UnsupportedError, "pad", lambda: q.tokens_compound(WORDS, [["a", ""]])),
        (UnsupportedError, "language", lambda: q.stopwords("greek")),
        (UnsupportedError, "source", lambda: q.stopwords(source="nltk")),
    ],
)
def test_refusals(error, named, call):
    with pytest.raises(error, match=named):
        call()
