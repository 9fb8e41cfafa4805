import itertools
import json
import random

import numpy as np
import pandas as pd
import pytest

from parity.harness.bridge.to_r import Call
from parity.harness.compare import compare
from parity.port.errors import UnsupportedError
from parity.port.quanteda import chunks, coded, tokenizer, tokens
from parity.testing.calls.quanteda_tokens import SPLINTERS
from parity.testing.twins import assert_twins_agree

CLEAN = dict.fromkeys(["remove_punct", "remove_numbers", "remove_symbols", "split_hyphens"], True)
OPTIONS = [
    {},
    CLEAN,
    {"remove_separators": False, "normalize": True},
    {"remove_url": True, "remove_numbers": True, "remove_punct": True, "padding": True},
    {"split_tags": True, "split_elisions": True, "remove_url": True},
    {"what": "word3"},
    {"what": "word3", **CLEAN},
    {"what": "word3", "split_tags": True, "remove_separators": False},
    {"what": "character", "remove_separators": False},
    {"what": "character", "remove_punct": True},
    {"what": "fastestword", "remove_url": True, "remove_numbers": True},
    {"what": "fasterword"},
]
ADDRESS_PARTS = [*"aaZ1...@@#/+-?_ ", "www.", "://", "http://", ".co", "x" * 19]


def joins(pieces, count, seed=0):
    draw = random.Random(seed)
    return ["".join(draw.choices(pieces, k=draw.randrange(25))) for _ in range(count)]


def assert_as_in_r(r, monkeypatch, texts, **options):
    """With the chunk cache off, then on, in batches small enough to make its table grow."""
    expected = r.call(Call("quanteda::tokens", texts, **options))
    monkeypatch.setattr(coded, "BATCH", 2000)
    for cache_from in (float("inf"), 0):
        monkeypatch.setattr(tokenizer, "CACHE_FROM", cache_from)
        outcome = compare(expected, tokens(texts, **options))
        assert outcome.verdict == "identical", f"cache from {cache_from}: {outcome}"


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: "-".join(options))
def test_awkward_texts_with_and_without_the_chunk_cache(r, monkeypatch, options):
    texts = joins(SPLINTERS, 1500) + joins(ADDRESS_PARTS, 1000)
    assert_as_in_r(r, monkeypatch, texts, **options)


@pytest.mark.parametrize("what", ["word", "word3", "character", "fastestword", "fasterword"])
@pytest.mark.parametrize("remove_separators", [True, False])
def test_whatever_borders_white_space(r, monkeypatch, what, remove_separators):
    sides = ["", *"a\u3000\u2000\u202f\u200d\u0301\uff9e🏻\u00ad\ufeff\x85\x1c", "\u200d😀"]
    sides += ["\u0600", "\u0e33"]  # these cling to a space as characters, but not as words
    texts = list(map("".join, itertools.product(sides, [" ", "\t", " \n", "\r ", " " * 9], sides)))
    assert_as_in_r(r, monkeypatch, texts, what=what, remove_separators=remove_separators)


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["", " "],
        ["#a\u20dd x"],
        ["#a\u20dd x", "#b"],
        ["\ufeff" * count + "a" for count in range(6)],
        ["\ufe0f" + "\ufeff" * count + "a" for count in range(4)],
        ["@foo.bar@x.com", "a@b.comX@c.org", "www.a.b://", "a://www.b://c", "a://+www.+?www.a.b"],
        ["@a.co @a.community x@a.co", "http://a.co/" + "x" * 300 + " http://a.co/" + "x" * 301],
    ],
)
@pytest.mark.parametrize("what", ["word", "word3"])
def test_corners(r, monkeypatch, texts, what):
    assert_as_in_r(r, monkeypatch, texts, what=what, remove_separators=False)


@pytest.mark.parametrize("first", [0x0E01, 0x0E81, 0x1000, 0x1780, 0x3041, 0x30A1, 0x4E00, 0xAC00])
def test_short_runs_of_scripts_that_are_cut_by_dictionary(r, monkeypatch, first):
    letters = [chr(first + i) for i in range(64)]
    assert_as_in_r(r, monkeypatch, joins([*letters, *" " * 16, *"a1-ー"], 300))


def test_removal_overlooks_one_line_end(r):
    words = itertools.product(
        ["!", "$", "12", "a@b.co"], ["", *"\t\n\v\f\r\x85\u2028", "\r\n", "\n\n"]
    )
    given = Call("quanteda::as.tokens", {"text": list(map("".join, words))})
    options = dict.fromkeys(
        ["remove_punct", "remove_symbols", "remove_numbers", "remove_url"], True
    )
    assert assert_twins_agree(r, Call("quanteda::tokens", given, **options))


@pytest.mark.parametrize("old", ["_", "-"])
@pytest.mark.parametrize("new", ["_", ".", " ", "-"])
def test_tokens_of_tokens_swaps_the_concatenator_last(r, old, new):
    words = Call("quanteda::tokens", "a_b a.b a-b _ __ 1_2 3", concatenator=old)
    for options in ({}, {"remove_numbers": True, "split_hyphens": True}):
        assert assert_twins_agree(r, Call("quanteda::tokens", words, concatenator=new, **options))


def test_chunks_whose_hashes_collide_stay_apart():
    data = np.frombuffer(b"first-chunk first-chunk! first-chunx first-chunk\0", np.uint8)
    bounds = np.array([[0, 11], [12, 24], [25, 36], [37, 48]])
    keys, numbers = np.full(4, 2**64 - 1, np.uint64), np.empty(4, np.int32)
    table, pool = np.zeros((8, 2), np.uint64), np.empty(60, np.uint8)
    chunks._intern(data, bounds, keys, table, pool, np.zeros(5, np.int64), 0, numbers)
    assert numbers.tolist() == [0, 1, 2, 0]


@pytest.mark.parametrize("weak_hash", [hash, len, lambda _: -1])
def test_types_whose_hashes_collide_stay_apart(monkeypatch, weak_hash):
    strings = [text[:4] for text in joins("abc", 500)]
    monkeypatch.setattr(coded, "hash", weak_hash, raising=False)
    assert coded.first_equal(strings).tolist() == list(map(strings.index, strings))


LONG = 100_000  # a quadratic search takes from seconds to minutes on these


@pytest.mark.parametrize(
    ("text", "what", "count"),
    [
        pytest.param("a" * LONG + "@", "word", 1, id="letters before an at sign"),
        pytest.param("a@" + "b" * LONG, "word", 2, id="no domain"),
        pytest.param("ab://" * LONG, "word", 4 * LONG, id="schemes without a host"),
        pytest.param("www.+" * LONG, "word", 3 * LONG, id="www without a host"),
        pytest.param("".join(f"#{i}," for i in range(LONG)), "word", 2 * LONG, id="tags"),
        pytest.param("".join(f"#{i}!" for i in range(LONG)), "word3", 2 * LONG, id="word3 tags"),
    ],
)
def test_long_texts_without_spaces(monkeypatch, text, what, count):
    monkeypatch.setattr(tokenizer, "CACHE_FROM", float("inf"))
    (found,) = tokens(text, what)
    assert len(found) == count
    assert "".join(found) == text


def test_recorded_cases(shared):
    cases = json.loads((shared / "behaviour" / "token_cases.json").read_text())["cases"]
    for case in cases:
        if "\ue001" in case["text"]:
            with pytest.raises(UnsupportedError, match="U\\+E001"):
                tokens(case["text"], **case["options"])
        else:
            assert tokens(case["text"], **case["options"]).to_list() == [case["tokens"]]


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        (["a b", "c"], ["text1", "text2"]),
        (iter(["a b", "c"]), ["text1", "text2"]),
        (np.array(["a b", "c"]), ["text1", "text2"]),
        (pd.Series(["a b", "c"], index=[7, 3]), ["text1", "text2"]),
        (pd.Series(["a b", "c"], index=["x", "y"]), ["x", "y"]),
        ({"x": "a b", "y": "c"}, ["x", "y"]),
    ],
)
def test_forms_of_input(texts, names):
    result = tokens(texts)
    assert (result.to_list(), result.documents) == ([["a", "b"], ["c"]], names)


def test_missing_texts_are_empty():
    with pytest.warns(UserWarning, match="Missing"):
        assert tokens([None, "a", np.nan, pd.NA]).to_list() == [[], ["a"], [], []]


def test_indexing(r):
    texts = pd.Series({"x": "a b", "y": "", "z": "c a"})
    words = tokens(texts)
    assert len(words) == 3
    assert words[-1] == words["z"] == words[np.int64(2)] == ["c", "a"]
    expected = r.eval("quanteda::tokens(texts)[c(3, 1)]", texts=texts)
    for key in ([2, 0], ["z", "x"], slice(None, None, -2)):
        assert compare(expected, words[key]).verdict == "identical"
    assert words[[False, True, True]].documents == ["y", "z"]
    with pytest.raises(IndexError):
        words[3]
    with pytest.raises(KeyError):
        words["w"]
