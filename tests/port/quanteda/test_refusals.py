import numpy as np
import pandas as pd
import pytest

from parity.port import quanteda as q
from parity.port.errors import InputError, UnsupportedError

WORDS = q.tokens(["a a b", "b c"])
COUNTS = q.dfm(WORDS)


@pytest.mark.parametrize(
    ("named", "call"),
    [
        ("what", lambda: q.tokens("a", what="sentence")),
        ("U\\+E002", lambda: q.tokens("a\ue002")),
        ("word3", lambda: q.tokens("\u1000000\u100001", what="word3")),
        ("split_elisions", lambda: q.tokens("a", what="word3", split_elisions=True)),
        ("split_tags", lambda: q.tokens(WORDS, split_tags=True)),
        ("concatenator", lambda: q.tokens(WORDS, concatenator="")),
        ("startpos", lambda: q.tokens_select(WORDS, "a", startpos=2)),
        ("apply_if", lambda: q.tokens_ngrams(WORDS, apply_if=[True, False])),
        ("pattern", lambda: q.tokens_remove(WORDS, "*(b)*")),
        ("concatenator", lambda: q.tokens_wordstem(q.tokens_ngrams(WORDS, concatenator=""))),
        ("scheme", lambda: q.dfm_weight(COUNTS, "prop", {"a": 2})),
    ],
)
def test_what_is_not_ported_is_refused_by_name(named, call):
    with pytest.raises(UnsupportedError, match=named):
        call()


@pytest.mark.parametrize(
    ("named", "call"),
    [
        ("NUL", lambda: q.tokens("a\0b")),
        ("surrogate", lambda: q.tokens("a\udc80")),
        ("strings", lambda: q.tokens(["a", 1])),
        ("DataFrame", lambda: q.tokens(pd.DataFrame({"text": ["a"]}))),
        ("unique", lambda: q.tokens(pd.Series(["a", "b"], index=["x", "x"]))),
        ("concatenator", lambda: q.tokens("a", concatenator="\0")),
        ("pattern", lambda: q.tokens_keep(WORDS, "a\0b")),
        ("tokens\\(\\)", lambda: q.dfm(["a b"])),
        ("dfm\\(\\)", lambda: q.dfm_tfidf(WORDS)),
        ("selection", lambda: q.tokens_select(WORDS, "a", "drop")),
        ("window", lambda: q.tokens_keep(WORDS, "a", window=-1)),
        ("n must", lambda: q.tokens_ngrams(WORDS, 0)),
        ("min_termfreq", lambda: q.dfm_trim(COUNTS, 2, termfreq_type="prop")),
        ("force=True", lambda: q.dfm_weight(q.dfm_tfidf(COUNTS), "prop")),
        ("weights", lambda: q.dfm_weight(COUNTS, weights=np.ones(3))),
        ("3 names", lambda: COUNTS.with_features(["a"])),
    ],
)
def test_wrong_input_says_what_is_wrong(named, call):
    with pytest.raises(InputError, match=named):
        call()


def test_unknown_arguments_are_never_swallowed():
    with pytest.raises(TypeError, match="remove_hyphens"):
        q.tokens("a", remove_hyphens=True)
    with pytest.raises(TypeError, match="selection"):
        q.tokens_remove(WORDS, "a", selection="keep")
