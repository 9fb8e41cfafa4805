from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.harness.bridge.to_r import Call
from parity.harness.compare import compare
from parity.harness.porting.same_form import same_form
from parity.port import quanteda as q
from parity.port.errors import InputError, UnsupportedError
from parity.port.lsa import cosine, mean_similarity
from parity.testing.twins import assert_twins_agree

TABLE = pd.DataFrame(
    {
        "text": ["a b c a", "B  d.\n\t", "", "é " * 40],
        "label": pd.Categorical(["u", "v", "u", None], ["v", "w", "u"]),
        "n": [1, 2, 3, 4],
    }
)
CORPUS = q.corpus(TABLE)
WORDS = q.tokens(CORPUS)
COUNTS = q.dfm(WORDS)
MADE = {"corpus(d)": CORPUS, "tokens(corpus(d))": WORDS, "dfm(tokens(corpus(d)))": COUNTS}
each_kind = pytest.mark.parametrize(("code", "made"), MADE.items(), ids=MADE)


def in_r(r, code, **values):
    return r.eval(f"library(quanteda); {code}", d=TABLE, **values)


@each_kind
def test_printouts_count_the_docvars(r, code, made):
    assert repr(made).split("\n") == in_r(r, f"capture.output(print({code}))").data


def test_a_long_corpus_prints_as_in_r(r):
    texts = [
        "x" * 60,
        "x" * 61,
        " a\u200d\x01b\u00a0\n c",
        'b "\\',
        "日本" * 31,
        " " * 70 + "a",
        "c",
    ]
    printed = in_r(r, "capture.output(print(corpus(texts)))", texts=texts).data
    assert repr(q.corpus(texts)).split("\n") == printed


@each_kind
def test_a_change_to_the_docvars_is_a_difference(r, code, made):
    expected = in_r(r, code)
    wrong = [
        q.with_docvars(made, "n", [1, 2, 3, 5]),
        q.with_docvars(made, "n", None),
        q.with_docvars(made, "more", 1),
        q.with_docvars(made, "label", TABLE["label"].cat.reorder_categories([*"uvw"])),
        replace(made, origins=made[[1, 0, 2, 3]].origins),
    ]
    assert compare(expected, made).verdict == "identical"
    assert [compare(expected, one).verdict for one in wrong] == ["different"] * len(wrong)


def test_a_port_without_docvars_passes_and_is_told_so(r):
    texts = TABLE["text"].tolist()
    for code, bare in zip(MADE, (texts, q.tokens(texts), q.dfm(q.tokens(texts))), strict=True):
        outcome = compare(in_r(r, code), bare)
        assert outcome.verdict == "identical"
        assert any("docvars" in finding.unchecked for finding in outcome.findings)
    assert compare(in_r(r, "corpus(d)"), texts[::-1]).verdict == "different"
    assert same_form(in_r(r, "corpus(d)"), texts[::-1]) == texts


def test_docvars_with_no_form_in_python_do_not_stop_a_comparison(r):
    expected = in_r(r, "d$odd <- list(1, 2:3, 'a', NULL); dfm(tokens(corpus(d)))")
    assert compare(expected, COUNTS).verdict == "identical"


def test_values_are_matched_by_position_and_never_shared():
    shuffled = pd.Series([5, 6, 7, 8], index=[3, 2, 1, 0])
    assert q.docvars(q.with_docvars(COUNTS, "k", shuffled), "k").tolist() == [5, 6, 7, 8]
    table = TABLE.iloc[::-1].copy()
    made = q.corpus(table)
    table.loc[3, "n"] = 0
    read = q.docvars(made)
    read.loc[0, "n"] = -1
    assert q.docvars(made, "n").tolist() == [4, 3, 2, 1]


def test_each_way_to_index(r):
    expected = in_r(r, "dfm(tokens(corpus(d)))[c(1, 3), ]")
    mask = q.docvars(COUNTS, "label") == "u"
    keys = [[0, 2], ["text1", "text3"], slice(0, 3, 2), np.array([[0], [-2]]), mask, range(0, 4, 2)]
    for key in keys:
        for chosen in (COUNTS[key], COUNTS[key, :], COUNTS[key,], COUNTS[key, ...]):
            assert compare(expected, chosen).verdict == "identical"
    assert COUNTS[1, "d"].matrix.toarray().tolist() == [[1]]
    assert CORPUS["text1"] == CORPUS[0] == next(iter(CORPUS)) == "a b c a"


def test_an_analysis_of_real_messages(r, shared):
    table = pd.read_csv(shared / "data" / "banking77.csv").iloc[::6].reset_index(drop=True)
    expected = r.eval(
        """library(quanteda); set.seed(4)
        drawn <- corpus_sample(corpus(table), 9, replace = TRUE, by = label)
        x <- dfm_wordstem(dfm_remove(dfm(tokens(drawn)), stopwords("en"), min_nchar = 2))
        x <- dfm_tfidf(dfm_subset(x, min_ntoken = 4), "prop")
        x <- dfm_sort(dfm_group(x, label, force = TRUE), margin = "both")
        list(x, rowSums(x), colMeans(x), topfeatures(x, 50), dfm_wordstem(x, "french"),
             dfm_remove(x, "c*", padding = TRUE),
             dfm_lookup(x, dictionary(list(k = c("t*", "*e"), j = "a*")), nomatch = "rest"),
             dfm_lookup(x, dictionary(list(k = c("t*", "*e"), j = "a*")), exclusive = FALSE))""",
        table=table,
    )
    drawn = q.corpus_sample(q.corpus(table), 9, replace=True, by="label", random_state=4)
    x = q.dfm_wordstem(q.dfm_remove(q.dfm(q.tokens(drawn)), q.stopwords("en"), min_nchar=2))
    x = q.dfm_tfidf(q.dfm_subset(x, min_ntoken=4), "prop")
    x = q.dfm_sort(q.dfm_group(x, "label", force=True), margin="both")
    ours = [x, q.row_sums(x), q.col_means(x), q.topfeatures(x, 50), q.dfm_wordstem(x, "french")]
    keys = q.dictionary({"k": ["t*", "*e"], "j": "a*"})
    ours += [q.dfm_remove(x, "c*", padding=True), q.dfm_lookup(x, keys, nomatch="rest")]
    ours.append(q.dfm_lookup(x, keys, exclusive=False))
    outcome = compare(expected, ours)
    assert outcome.verdict == "identical", str(outcome)


def test_cosines_agree_across_forms():
    dense = q.convert(COUNTS, "matrix")
    among = cosine(dense)
    pd.testing.assert_frame_equal(cosine(COUNTS), among)
    pd.testing.assert_series_equal(cosine(dense["a"], COUNTS), among["a"], check_names=False)
    np.testing.assert_allclose(mean_similarity(dense.T.values, dense.T.values), among.mean())


@pytest.mark.parametrize(
    ("error", "named", "call"),
    [
        (UnsupportedError, "prob", lambda: q.corpus_sample(CORPUS, prob=[0.25] * 4)),
        (UnsupportedError, "x\\[rows\\]", lambda: q.dfm_subset(COUNTS, [0, 1, 2, 3])),
        (UnsupportedError, "mask of 4", lambda: q.corpus_subset(CORPUS, [True, False])),
        (UnsupportedError, "to=", lambda: q.convert(COUNTS, "tm")),
        (UnsupportedError, "same kind", lambda: q.rbind(COUNTS, q.with_docvars(COUNTS, "n", "a"))),
        (InputError, "text_field", lambda: q.corpus(TABLE, text_field="n")),
        (InputError, "docid_field", lambda: q.corpus(TABLE, docnames=[*"abcd"])),
        (InputError, "no docvar 'year'", lambda: q.dfm_group(COUNTS, "year")),
        (InputError, "mask of 4", lambda: COUNTS[[True, False]]),
        (InputError, "whole numbers", lambda: COUNTS[[0.5]]),
        (IndexError, "count from 0", lambda: COUNTS[[4]]),
        (KeyError, "No feature is called 'z'", lambda: COUNTS[:, ["a", "z"]]),
        (
            InputError,
            "too many for a dense table",
            lambda: q.convert(q.as_dfm(sparse.csc_array((50_000, 50_000))), "matrix"),
        ),
    ],
)
def test_refusals(error, named, call):
    with pytest.raises(error, match=named):
        call()


@pytest.mark.parametrize("features", [["", "a", "z", "b"], ["a", "", "b", "z"], ["", "a", "", "b"]])
def test_pads_and_leftovers_follow_the_oddities_of_r(r, features):
    counts = Call(
        "quanteda::dfm",
        Call("quanteda::tokens", ["a b ! a", "b , ."], remove_punct=True, padding=True),
    )
    x = Call("quanteda::dfm_weight", Call("quanteda::dfm_match", counts, features), "logcount")
    for pattern in (["z"], ["a"], [""], ["", "a"], ["*"], ["", "*"]):
        for selection, padding in product(("keep", "remove"), (False, True)):
            call = Call("quanteda::dfm_select", x, pattern, selection, padding=padding)
            assert assert_twins_agree(r, call)
    keys = Call("quanteda::dictionary", {"key": "absent"})
    assert assert_twins_agree(r, Call("quanteda::dfm_lookup", x, keys, nomatch="other"))
    assert assert_twins_agree(r, Call("quanteda::dfm_remove", x, "x?", valuetype="regex"))


def test_dfm_lookup_refuses_a_nomatch_that_is_a_key(r):
    x, keys = q.dfm(q.tokens(["", "a b"])), q.dictionary({"k": "a", "a": []})
    for clash in ({"nomatch": "a"}, {"nomatch": "K", "capkeys": True}):
        with pytest.raises(UnsupportedError, match=r"nomatch=.* is also a key"):
            q.dfm_lookup(x, keys, **clash)
    counts = Call("quanteda::dfm", Call("quanteda::tokens", ["", "a b"]))
    for value, capkeys in (("a", True), ("absent", False)):
        keys = Call("quanteda::dictionary", {"k": value})
        call = Call("quanteda::dfm_lookup", counts, keys, capkeys=capkeys, nomatch="k")
        assert assert_twins_agree(r, call)
