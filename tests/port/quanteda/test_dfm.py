from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from parity.harness.bridge.to_r import Call
from parity.harness.compare import compare
from parity.port import quanteda as q
from parity.port.quanteda import weighting
from parity.testing.twins import assert_twins_agree

TEXTS = ["a a b ! c", "", "a c c c d", "a e e e e e", "", "b"]
R_COUNTS = Call("quanteda::dfm", Call("quanteda::tokens", TEXTS, remove_punct=True, padding=True))


@pytest.mark.parametrize("scheme", ["propmax", "augmented"])
def test_row_maxima_slip_after_an_empty_document_as_in_r(r, scheme):
    with pytest.warns(UserWarning, match="empty"):
        assert assert_twins_agree(r, Call("quanteda::dfm_weight", R_COUNTS, scheme))


def test_trimming_takes_the_first_column_for_the_pad_as_in_r(r):
    moved = Call("quanteda::dfm_match", R_COUNTS, ["a", "", "b"])
    with pytest.warns(UserWarning, match="pad"):
        assert assert_twins_agree(r, Call("quanteda::dfm_trim", moved))


@pytest.mark.parametrize("text", ["", " ", "!", "! ", "!!", "!?"])
@pytest.mark.parametrize("padding", [False, True])
def test_removing_the_only_type_leaves_a_blank_column_as_in_r(r, text, padding):
    words = Call("quanteda::tokens", text, remove_punct=True, padding=padding)
    assert assert_twins_agree(r, Call("quanteda::dfm", Call("quanteda::tokens_wordstem", words)))


@pytest.mark.parametrize("scheme", ["count", "inverse", "inversemax", "inverseprob"])
def test_docfreq_with_a_threshold_and_with_missing_cells(r, scheme):
    for x in (R_COUNTS, Call("quanteda::dfm_weight", R_COUNTS, "propmax")):
        assert assert_twins_agree(r, Call("quanteda::docfreq", x, scheme, threshold=1))


@pytest.mark.parametrize("scheme_tf", ["logcount", "propmax", "augmented", "logave"])
def test_tfidf_with_empty_documents(r, scheme_tf):
    assert assert_twins_agree(r, Call("quanteda::dfm_tfidf", R_COUNTS, scheme_tf, "inversemax"))


def test_tfidf_counts_documents_after_weighting_terms(r):
    call = Call("quanteda::dfm_tfidf", R_COUNTS, "prop", "count", threshold=0.3)
    assert assert_twins_agree(r, call)


def test_docfreq_of_no_documents(r):
    counts = Call("quanteda::dfm_match", Call("quanteda::dfm", Call("quanteda::tokens", [])), "a")
    assert assert_twins_agree(r, Call("quanteda::docfreq", counts))


def test_weights_may_be_a_dict(r):
    weights = {"c": 0.1, "a": 3, "absent": 2}
    expected = r.call(Call("quanteda::dfm_weight", R_COUNTS, weights=pd.Series(weights)))
    with pytest.warns(UserWarning, match="1 of the weights"):
        result = q.dfm_weight(
            q.dfm(q.tokens(TEXTS, remove_punct=True, padding=True)), weights=weights
        )
    assert compare(expected, result).verdict == "identical"


def test_idf_has_the_bits_of_r_for_every_document_frequency(r):
    texts = [" ".join(f"w{word}" for word in range(count)) for count in range(1, 400)]
    counts = Call("quanteda::dfm", Call("quanteda::tokens", texts))
    assert assert_twins_agree(r, Call("quanteda::docfreq", counts, "inverse"))


@pytest.mark.parametrize("base", [10, 2, 3])
def test_the_table_of_small_counts_changes_no_bit(monkeypatch, base):
    x = q.as_dfm(np.arange(2000).reshape(50, 40))
    quick = q.dfm_weight(x, "logcount", base=base).matrix.data
    monkeypatch.setattr(weighting, "_SMALL_COUNT", 0)
    assert quick.tobytes() == q.dfm_weight(x, "logcount", base=base).matrix.data.tobytes()


@pytest.mark.parametrize("decreasing", [True, False])
def test_the_top_features_are_the_start_of_the_whole_ranking(decreasing):
    x = q.as_dfm(np.array([[2, 1, np.nan, 2, 3, 1, 2, 0]]))
    whole = q.topfeatures(x, 8, decreasing)
    for n in range(1, 8):
        pd.testing.assert_series_equal(q.topfeatures(x, n, decreasing), whole[:n])


def test_stems_are_those_of_snowball_2(r):
    words = Call("quanteda::tokens", "added evening university emergency RUNNING dog’s")
    assert assert_twins_agree(r, Call("quanteda::tokens_wordstem", words))


def test_editing_a_weighted_matrix_leaves_the_counts_alone():
    counts = q.dfm(q.tokens(["a b", "a c"]))
    q.dfm_tfidf(counts).matrix.eliminate_zeros()
    assert counts.matrix.toarray().tolist() == [[1, 1, 0], [1, 0, 1]]


def test_a_matrix_too_large_to_be_dense():
    size = 100_000
    words = q.tokens([f"w{i}" for i in range(size)])
    counts = q.dfm_match(q.dfm_trim(q.dfm(words)), words.types[::-1])
    weights = q.dfm_tfidf(counts, "propmax").with_features(words.types)
    assert weights.matrix.T.shape == weights.shape == (size, size)
    assert weights.matrix[:1].sum() == 5
    assert ">99.99% sparse" in repr(weights)


def test_the_views_notice_each_kind_of_change(r):
    words = q.tokens(TEXTS)
    counts = q.dfm(words)
    nudged = counts.matrix.copy()
    nudged.data[-1] = np.nextafter(nudged.data[-1], 9)
    changes = {
        "quanteda::tokens(texts)": [
            q.tokens([*TEXTS[:-1], "c"]),
            replace(words, documents=list("uvwxyz")),
            replace(words, concatenator="+"),
        ],
        "quanteda::dfm(quanteda::tokens(texts))": [
            replace(counts, matrix=nudged),
            replace(counts, documents=list("uvwxyz")),
            replace(counts, scheme_tf="prop"),
            counts.with_features(counts.features[::-1]),
        ],
    }
    for (code, changed), right in zip(changes.items(), (words, counts), strict=True):
        expected = r.eval(code, texts=TEXTS)
        assert compare(expected, right).verdict == "identical"
        assert {compare(expected, wrong).verdict for wrong in changed} == {"different"}
