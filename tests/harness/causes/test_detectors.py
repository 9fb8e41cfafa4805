"""The signatures that the pairs do not reach, and the limits on what is called a proof."""

import copy
import re
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from parity.harness.bridge.robject import RObject, strings
from parity.harness.compare import Verdict, causes, compare
from parity.harness.compare.causes import CAUSES, Past, explained, find_causes
from parity.harness.result import STREAM, check_of
from parity.port import base, quanteda
from parity.port.base.matrix import NamedMatrix, as_matrix

ROOT = Path(__file__).parents[3]
TEXTS = pd.read_csv(ROOT / "parity/workflows/messages.csv")["text"].head(80)


def found(r, python, **context):
    """The ids and strengths, without the guard that hides a detector's own faults."""
    assert compare(r, python).verdict == Verdict.DIFFERENT
    listed, remains = find_causes(r, python, **context)
    return [f"{cause.id} {cause.strength}" for cause in listed] + ["unexplained"] * remains


def numbers(*shape):
    return np.random.default_rng(0).random(shape)


def test_a_matrix_filled_in_the_other_order():
    flat = numbers(24)
    assert found(flat.reshape(4, 6, order="F"), flat.reshape(4, 6)) == ["transposed proof"]
    assert found(flat.reshape(4, 6).ravel("F"), flat) == ["transposed proof"]


def test_a_few_cells_give_only_a_hint():
    table = np.array([[50, 3], [9, 20]])
    assert found(table, table.T) == ["transposed hint"]
    assert found(np.array([1, 2]), np.array([0, 1])) == ["one-based hint"]


def test_errors_that_look_like_conventions_are_only_hinted_at():
    guesses = (numbers(200) > 0.5) * 1
    assert found(guesses, 1 - guesses) == ["factor-codes hint"]
    assert found(-numbers(30, 3), numbers(30, 3)) == ["svd-sign hint"]
    assert "n-minus-one hint" not in found(0.005, 0.01, past=Past((strings("a", "b"),)))
    assert found(np.arange(30), np.arange(30) + 1) == ["one-based hint"]
    assert found(np.arange(30), np.arange(30) - 1) == ["one-based hint"]


def test_a_cause_is_not_proved_while_a_difference_remains():
    theirs = numbers(5, 8)
    ours = theirs.T.copy()
    ours[2, 3] += 0.25
    assert found(theirs, ours) == ["transposed hint", "unexplained"]


def test_training_rows_against_held_out_rows():
    rows = np.random.default_rng(0).permutation(50)
    assert found(rows[:35] + 1, rows[35:]) == ["one-based proof"]


def test_numbers_sorted_as_text_and_levels_sorted_by_code_point():
    texts = [str(n) for n in range(1, 13)]
    assert found(np.array(texts, object), sorted(texts)) == ["collation proof"]
    labels = ["ham", "Spam"] * 20
    assert found(base.factor(labels), pd.Categorical(labels)) == ["collation proof"]


def test_bytes_against_characters():
    texts = [f"{'£' * (n % 3)}{'x' * n}" for n in range(20)]
    sizes = np.array(list(map(len, texts))), [len(text.encode()) for text in texts]
    assert found(*sizes, past=Past((strings(*texts),))) == ["encoding proof"]


def test_text_that_pandas_takes_for_missing():
    theirs = np.array([*TEXTS[:10], "None", "", "n/a"], object)
    assert found(theirs, [*TEXTS[:10], None, None, None]) == ["csv-missing proof"]


def test_the_joiner_of_ngrams():
    theirs = np.array([f"a{n}_b" for n in range(10)], object)
    assert found(theirs, [w.replace("_", " ") for w in theirs]) == ["renamed-columns proof"]


def test_causes_in_the_names_of_features_are_peeled():
    words = quanteda.tokens(TEXTS, remove_punct=True, remove_symbols=True)
    theirs = as_matrix(quanteda.dfm(words))
    vectorizer = CountVectorizer(stop_words=quanteda.stopwords(), token_pattern=r"\S+")
    counts = vectorizer.fit_transform(map(" ".join, words))
    ours = pd.DataFrame(counts.toarray(), columns=vectorizer.get_feature_names_out())
    assert found(theirs, ours) == ["stop-words proof", "feature-order proof"]
    upright = NamedMatrix(sparse.csc_array(theirs.values.T), theirs.columns, theirs.rows)
    assert found(upright, ours.T) == ["stop-words proof", "feature-order proof"]


def test_a_smoothed_idf_in_sorted_order():
    counts = quanteda.dfm(quanteda.tokens(TEXTS))
    ours = TfidfTransformer().fit(counts.matrix[:, np.argsort(counts.features)]).idf_
    theirs = quanteda.docfreq(counts, "inverse")
    assert found(theirs, ours) == ["feature-order proof", "idf-smoothing proof"]


def test_singular_vectors_that_are_scaled_or_rotated():
    u, d, _ = np.linalg.svd(numbers(20, 5), full_matrices=False)
    assert found(u, u * d) == ["svd-sign proof"]
    turn = np.eye(5)
    turn[2:4, 2:4] = [[0.6, 0.8], [-0.8, 0.6]]
    assert found(u, u @ turn) == ["svd-rotation proof"]


def test_two_full_bases_are_no_rotation():
    theirs, ours = (np.linalg.qr(matrix)[0] for matrix in numbers(2, 6, 6))
    assert found(theirs, ours) == ["unexplained"]


def test_named_scores_that_are_exchanged():
    theirs = pd.Series({"Accuracy": 0.9, "Sensitivity": 0.95, "Specificity": 0.6})
    assert found(theirs, theirs.to_numpy()[[0, 2, 1]]) == ["positive-class hint"]


@pytest.mark.parametrize(
    ("kind", "r_extra", "python_extra", "evidence"),
    [
        ("Rounding", 0, 0, "'Rounding'"),
        ("Rejection", 0, 1, "later"),
        ("Rejection", 3, 1, "earlier"),
    ],
)
def test_a_draw_is_replayed_from_the_recorded_state(r, kind, r_extra, python_extra, evidence):
    seed = r.eval(f"set.seed(5, sample.kind = 'Rejection'); runif({r_extra}); .Random.seed")
    theirs = r.eval("sample(1000, 30)")
    stream = base.RandomStream(5, kind)
    stream.uniforms(python_extra)
    ours = stream.positions(1000, 30)
    (cause,), remains = find_causes(theirs, ours, positions=True, past=Past((), True, seed))
    assert (cause.id, cause.strength, remains) == ("random-stream", "proof", False)
    assert evidence in cause.evidence
    assert found(theirs, ours, past=Past((), True)) == ["random-stream hint"]


def test_a_stream_left_elsewhere_is_a_hint():
    outcome = compare(1, 2)
    outcome = replace(outcome, findings=(replace(outcome.findings[0], path=STREAM),))
    assert explained(check_of(STREAM, outcome)).causes == ("random-stream",)


NOISE = {
    "normal": lambda g, shape: g.normal(size=shape),
    "shares": lambda g, shape: g.random(shape),
    "counts": lambda g, shape: g.poisson(0.7, shape),
    "binary": lambda g, shape: g.integers(0, 2, shape),
    "rows": lambda g, shape: g.permutation(4 * shape[0])[: shape[0]],
    "sparse": lambda g, shape: sparse.random_array((shape[0], shape[-1]), density=0.3, rng=g),
    "holes": lambda g, shape: np.where(g.random(shape) < 0.3, np.nan, g.random(shape)),
    "labels": lambda g, shape: g.choice(["ham", "spam", "NA"], shape[0]).astype(object),
    "tokens": lambda g, shape: [
        g.choice(["a", "the", "7", "x-y", "Go", "going", "é"], shape[-1]).tolist()
        for _ in range(shape[0])
    ],
}


@settings(max_examples=400)
@given(
    st.sampled_from(list(NOISE)),
    st.none() | st.sampled_from(list(NOISE)),
    st.lists(st.integers(1, 12), min_size=1, max_size=2),
    st.sampled_from(["fresh", "turned", "added", "multiplied"]),
    st.integers(0, 2**32),
)
def test_noise_proves_nothing(kind, other, shape, how, seed):
    generator = np.random.default_rng(seed)
    theirs = NOISE[kind](generator, shape)
    ours = NOISE[other or kind](generator, shape[::-1] if how == "turned" else shape)
    if how in ("added", "multiplied") and kind in ("normal", "shares", "counts"):
        noise = generator.normal(size=shape) * 10.0 ** generator.integers(-15, 1)
        ours = theirs + noise if how == "added" else theirs * (1 + noise)
    past = Past((RObject("double", numbers(shape[0])),), drew=True)
    assert "proof" not in [cause.strength for cause in find_causes(theirs, ours, past=past)[0]]


def test_a_large_sparse_matrix_stays_sparse_and_unchanged():
    counts = sparse.random_array((20_000, 20_000), density=2.5e-4, rng=np.random.default_rng(0))
    counts = sparse.csc_array(counts)
    counts = counts[:, np.diff(counts.indptr) > 0]
    names = [f"w{n}" for n in range(counts.shape[1])]
    idf = np.log10(counts.shape[0] / np.diff(counts.indptr))
    theirs = NamedMatrix(sparse.csc_array(counts * idf), None, names)
    ours = TfidfTransformer().fit_transform(counts[:, np.argsort(names)]).T
    before = copy.deepcopy((theirs.values.data, ours.data))
    tracemalloc.start()
    result = found(theirs, ours)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    everyday = ["transposed", "feature-order", "idf-smoothing", "row-normalisation"]
    assert result == [f"{cause} proof" for cause in everyday]
    assert peak < 10**8  # dense, each would take 3.2 GB
    assert all(map(np.array_equal, before, (theirs.values.data, ours.data)))


def test_a_fault_in_a_detector_leaves_the_verdict(monkeypatch):
    monkeypatch.setattr(causes, "CAUSES", (replace(CAUSES[0], detectors=(lambda _: 1 / 0,)),))
    check = check_of("x", compare(1.0, 2.5))
    assert explained(check, 1.0, 2.5) == replace(check, causes=("unexplained",))


def test_the_documented_causes_are_the_declared_ones():
    rows = re.findall(r"^\| `.*$", (ROOT / "docs/causes.md").read_text(), re.MULTILINE)
    assert rows == [
        f"| `{c.id}` | {c.summary} | {'proof' if c.provable else 'hint'} | {c.fix} |"
        for c in CAUSES
    ]


def test_a_ratio_is_put_down_to_n_minus_one_only_with_a_size_or_a_spread_in_sight():
    assert found(1.0, 1.001) == ["unexplained"]
    assert found(1.001, 1.0, past=Past(code="v <- var(x[x > 0])")) == ["n-minus-one hint"]


def test_words_that_begin_alike_are_not_enough_to_blame_the_stemmer():
    stemming = Past(code="words <- char_wordstem(words)")
    assert found(["cash", "win*"], ["cash", "win"], past=stemming) == ["unexplained"]
    assert found(["cash", "prize"], ["cash", "prizd"]) == ["unexplained"]
    assert found(["cash", "generous"], ["cash", "gener"], past=stemming) == ["stemmer hint"]
