"""The smallest cases of rare rules in R's tokens, patterns and dictionaries."""

import pandas as pd
import pytest

from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.port import quanteda as q
from parity.port.errors import InputError, UnsupportedError
from parity.testing.twins import assert_twins_agree

MARK, COMPOSED, DECOMPOSED = "\ufeff", "é", "e\u0301"


def call(name, /, *arguments, **options):
    return Call(f"quanteda::{name}", *arguments, **options)


def words(*tokens):
    return call("as.tokens", Call("base::list", list(tokens)))


def keys(**entries):
    return call("dictionary", Call("base::list", **entries))


def marked(string):
    return [MARK * times + string for times in range(7)]


def looked_up(x, **entries):
    return call("tokens_lookup", x, keys(**entries), exclusive=False)


NO_TYPE = call("tokens", "")
BLANK_TYPE = call("tokens", "!", remove_punct=True)
UNUSED_TYPE = call("tokens_lookup", NO_TYPE, keys(k="z"))
PADDED_MARKS = call("tokens_remove", words("z", "a", MARK, MARK * 2), "z", padding=True)

ANSWERED = {
    "marks before a value": keys(k=marked("a")),
    "marks before white space in a value": keys(k=marked(" a")),
    "marks after white space in a value": keys(k=" " + MARK * 4 + "a"),
    "a mark before a separator": call("dictionary", {"k": "a-b"}, separator=MARK + "-"),
    "marks in a dictionary's phrases": call("phrase", keys(k=marked("a b"))),
    "marks in a value that is looked up": looked_up(words(*marked("a")), k=MARK * 6 + "a"),
    "phrases of keys that flatten alike": call("phrase", keys(a={"b": "x"}, c="y", **{"a.b": "z"})),
    "marks count where case does": call(
        "tokens_keep", words(*marked("a")), "a", case_insensitive=False
    ),
    "ignoring case strips one mark": call("tokens_keep", words(*marked("a")), "a"),
    "a regex sees every mark": call("tokens_keep", words(*marked("a")), "^a", valuetype="regex"),
    "an inner wildcard sees lower case": call("tokens_keep", words("aİb", "aIb"), "a?b"),
    "only a last star passes a line end": call("tokens_keep", words("ab\nc", "b\nac"), "*a*"),
    "a dictionary under a key is flattened": keys(k=keys(a={"b": "x", "c": ["x", "y"]})),
    "word3 strips a mark for each span": call(
        "tokens", marked("a @b @b #c d-e-f"), what="word3", remove_separators=False
    ),
    "word3 strips its last mark after deleting": call(
        "tokens", marked(f"\ufe0f{MARK}a"), what="word3", remove_separators=False
    ),
    "a lone mark is no pad": call("tokens_replace", PADDED_MARKS, "", "new"),
    "a star matches a lone mark": call("tokens_replace", PADDED_MARKS, "*", "new"),
    "two stars match a lone mark": call("tokens_replace", PADDED_MARKS, "**", "new"),
    "normalizing strips two marks": call("tokens", words(*marked("a")), normalize=True),
    "a new concatenator strips a mark": call("tokens", words(*marked("a_b")), concatenator="+"),
    "marks in stemmed n-grams": call(
        "tokens_wordstem", call("tokens_ngrams", words(*marked("sky")))
    ),
    "marks in hyphenated tokens": call("tokens", words(*marked("a-b")), split_hyphens=True),
    "the marker of a cut": call("tokens", words("a\ue000b-c", "a\ue000b"), split_hyphens=True),
    "a type that was cut is not the only one": call(
        "tokens", words("--"), split_hyphens=True, remove_punct=True
    ),
    "a key that matches an unused type": looked_up(UNUSED_TYPE, j="k"),
    "a key that half matches an unused type": looked_up(UNUSED_TYPE, j="k z"),
    "a key that matches the blank type": looked_up(BLANK_TYPE, j="*"),
    "a key that misses the blank type": looked_up(BLANK_TYPE, j="k"),
    "a key for pads as the only type": looked_up(NO_TYPE, j=""),
    "a bad regex without tokens or replacements": call(
        "tokens_replace", NO_TYPE, "(", Call("base::list", []), valuetype="regex"
    ),
}
REFUSED = {
    "a bad regex without tokens": call("tokens_replace", NO_TYPE, "(", "a", valuetype="regex"),
    "a bad regex for a pad": call("tokens_replace", NO_TYPE, "(", "", valuetype="regex"),
    "a mark as a separator": call("dictionary", {"k": "a"}, separator=MARK),
}
MIXED_UP = {
    "replaced": call("tokens_replace", words("x", "y", DECOMPOSED), ["x", "y"], [COMPOSED, "z"]),
    "replaced by phrases": call(
        "tokens_replace",
        words("w", "x", "y", DECOMPOSED),
        ["w", "x", "y"],
        call("phrase", [f"{COMPOSED} {COMPOSED}", "a", "b"]),
    ),
    "cut": call("tokens", words(f"{DECOMPOSED}-a", f"{COMPOSED}-a", "x-y"), split_hyphens=True),
}


@pytest.mark.parametrize("case", ANSWERED)
def test_what_r_answers(r, case):
    assert assert_twins_agree(r, ANSWERED[case])


@pytest.mark.parametrize("case", REFUSED)
def test_what_r_refuses(r, case):
    assert not assert_twins_agree(r, REFUSED[case])


@pytest.mark.parametrize("case", MIXED_UP)
def test_a_word_in_two_unicode_forms(r, case):
    with pytest.warns(UserWarning, match="another Unicode form"):
        assert assert_twins_agree(r, MIXED_UP[case])


def test_a_dict_stands_for_named_strings():
    assert q.char_tolower({"A": "B", "C": None}) == {"A": "b", "C": None}
    assert q.char_wordstem({"cats": "dogs"}) == ["dog"]


TABLE = pd.DataFrame({"word": ["b"]})
TEXT = "own x b p q p_q"
ENTRIES = {"leaf": ["b", "p q"], "branch": ["own", {"twig": "x"}]}
IN_R = f"""local({{
  x <- quanteda::tokens("{TEXT}")
  d <- quanteda::dictionary(list(leaf = c("b", "p q"), branch = list("own", twig = "x")))
  with(asNamespace("quanteda"), function(x, d) %s)(x, d)
}})"""


@pytest.mark.parametrize(
    ("code", "port"),
    [
        ("tokens_keep(x, d[['leaf']])", lambda x, d: q.tokens_keep(x, d["leaf"])),
        ("tokens_keep(x, d[['branch']])", lambda x, d: q.tokens_keep(x, d["branch"])),
        ("dfm_remove(dfm(x), d[['leaf']])", lambda x, d: q.dfm_remove(q.dfm(x), d["leaf"])),
        (
            "tokens_compound(x, phrase(d[['leaf']]))",
            lambda x, d: q.tokens_compound(x, q.phrase(d["leaf"])),
        ),
        (
            "tokens_replace(x, d[['leaf']], c('1', '2'))",
            lambda x, d: q.tokens_replace(x, d["leaf"], ["1", "2"]),
        ),
        (
            "tokens_lookup(x, dictionary(list(k = d[['branch']])))",
            lambda x, d: q.tokens_lookup(x, q.dictionary({"k": d["branch"]})),
        ),
    ],
    ids=["leaf", "branch", "leaf for a dfm", "phrases", "replaced", "branch under a new key"],
)
def test_one_entry_of_a_dictionary(r, code, port):
    outcome = compare(r.eval(IN_R % code), port(q.tokens(TEXT), q.dictionary(ENTRIES)))
    assert outcome.verdict is Verdict.IDENTICAL, outcome


@pytest.mark.parametrize(
    ("error", "named", "port"),
    [
        (InputError, "without keys", lambda x, d: q.tokens_lookup(x, d["leaf"])),
        (InputError, "within a list", lambda x, d: q.tokens_remove(x, ["the", d])),
        (InputError, "DataFrame", lambda x, d: q.tokens_remove(x, TABLE)),
        (InputError, "value", lambda x, d: q.dictionary({"k": TABLE})),
        (InputError, "string", lambda x, d: q.char_tolower(TABLE)),
        (InputError, "NUL", lambda x, d: q.phrase([MARK + "a\0b"])),
        (UnsupportedError, "pad", lambda x, d: q.tokens_compound(x, [["b", MARK]])),
    ],
)
def test_refusals(error, named, port):
    with pytest.raises(error, match=named):
        port(q.tokens(TEXT), q.dictionary(ENTRIES))
