"""The fast route against LAPACK, and against R on real text."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse

import parity.workflows
from parity.harness.bridge.to_r import Call
from parity.port import quanteda
from parity.port.base import RandomStream, factor
from parity.port.caret import create_data_partition
from parity.port.irlba import gram, restarted, routes
from parity.port.irlba.fast import fast_svd
from parity.testing.twins import assert_twins_agree

generator = np.random.default_rng(0)


def scattered(rows, columns, density):
    return sparse.random_array((rows, columns), density=density, random_state=generator)


def blocks(*parts):
    return sparse.block_diag(parts, format="csc")


def tied_within_a_component(copies):
    """Documents that have one term in common and one each of their own."""
    common = np.zeros((1, 700 + copies))
    common[0, 690:] = 0.1
    return sparse.vstack([blocks(scattered(900, 700, 0.005), 2.5 * np.eye(copies)), common]).tocsc()


SHAPES = {
    "tall": (scattered(1500, 600, 0.005).tocsc(), 40),
    "wide": (scattered(600, 1500, 0.005).tocsc(), 40),
    "one vector": (scattered(700, 600, 0.01).tocsc(), 1),
    "most vectors": (scattered(300, 200, 0.05).tocsc(), 150),
    "dense, and slow to converge": (generator.normal(size=(700, 600)), 5),
    "dense, with one large value": (generator.random((500, 400)) + 2, 20),
    "falling values": (generator.normal(size=(400, 300)) * 0.9 ** np.arange(300), 60),
    "a heavy row": (sparse.vstack([scattered(900, 600, 0.01), np.full((1, 600), 9)]).tocsc(), 30),
    "only small components": (blocks(*generator.random((200, 4, 3))), 50),
    "several large components": (blocks(*(scattered(90, 60, 0.1) for _ in range(10))), 30),
    "a large tie apart": (blocks(scattered(700, 500, 0.01), 3 * sparse.eye_array(200)), 60),
    "a tie wider than the block": (tied_within_a_component(13), 80),
}


def assert_accurate(matrix, k):
    d, u, v = fast_svd(matrix, k, k + 14)
    expected = linalg.svdvals(matrix.toarray() if sparse.issparse(matrix) else matrix)
    np.testing.assert_allclose(d, expected[:k], rtol=1e-11)
    for residuals in (matrix @ v - u * d, matrix.T @ u - v * d):
        assert np.linalg.norm(residuals, axis=0).max() < 1e-9 * d[0]
    for vectors in (u, v):
        np.testing.assert_allclose(vectors.T @ vectors, np.eye(k), rtol=0, atol=1e-11)


@pytest.mark.parametrize("name", SHAPES)
def test_agrees_with_lapack(name):
    assert_accurate(*SHAPES[name])


def test_dense_matrices_too_wide_for_their_gram_matrix(monkeypatch):
    monkeypatch.setattr(gram, "_EXPLICIT_UP_TO", 0)
    assert_accurate(generator.normal(size=(400, 300)), 5)
    assert_accurate(generator.normal(size=(60, 40)), 5)


@pytest.mark.parametrize(
    "matrix",
    [
        pytest.param(sparse.hstack([scattered(900, 22, 0.01)] * 30).tocsc(), id="low rank"),
        pytest.param(
            generator.normal(size=(500, 22)) @ generator.normal(size=(22, 400)), id="dense"
        ),
        pytest.param(blocks(*[scattered(60, 22, 0.2)] * 30), id="few distinct values"),
        pytest.param(generator.normal(size=(90, 60)) * 0.5 ** np.arange(60), id="tiny values"),
    ],
)
def test_declines_where_r_may_draw_again_or_squaring_loses_values(matrix):
    assert fast_svd(matrix, 20, 34) is None


def bigram_tfidf(texts, features):
    words = quanteda.tokens(
        texts, remove_punct=True, remove_numbers=True, remove_symbols=True, split_hyphens=True
    )
    words = quanteda.tokens_remove(quanteda.tokens_tolower(words), quanteda.stopwords())
    counts = quanteda.dfm(quanteda.tokens_ngrams(quanteda.tokens_wordstem(words), n=[1, 2]))
    counts = quanteda.dfm_trim(counts, min_termfreq=features, termfreq_type="rank")
    return quanteda.dfm_tfidf(counts, scheme_tf="prop").matrix.T


def assert_fast_route_equals_r(r, monkeypatch, messages):
    """On the default workflow's matrix, which must have no tie that leaves R's result to chance."""
    stream = RandomStream(32984, "Rounding")
    rows = create_data_partition(
        factor(messages.iloc[:, 0]), p=0.7, list=False, random_state=stream
    )
    texts = messages.iloc[rows, 1]
    monkeypatch.setattr(routes, "restarted_svd", lambda *_: pytest.fail("took the slow route"))
    assert assert_twins_agree(r, Call("irlba::irlba", bigram_tfidf(texts, 1000), nv=50, maxit=600))


def test_bundled_messages(r, monkeypatch):
    messages = pd.read_csv(Path(parity.workflows.__file__).with_name("messages.csv"))
    assert_fast_route_equals_r(r, monkeypatch, messages)


def test_spam(r, monkeypatch, shared):
    messages = pd.read_csv(shared / "data" / "spam.csv", encoding="latin-1")
    assert_fast_route_equals_r(r, monkeypatch, messages)


def test_news(r, monkeypatch, shared):
    sentences = pd.read_csv(shared / "data" / "sib200_11lang.csv")
    english = sentences[sentences["lang"].str.startswith("eng")]
    assert_fast_route_equals_r(r, monkeypatch, english)


@pytest.mark.parametrize("name", ["tall", "wide"])
def test_putting_off_turns_and_merging_rows_leave_the_search_on_its_path(name, monkeypatch):
    """Stopped early, so that the results show the steps taken and not only their limit."""
    matrix, k = SHAPES[name]
    start = np.random.default_rng(1).normal(size=matrix.shape[1])

    def search(x, put_off_from):
        monkeypatch.setattr(restarted, "PUT_OFF_FROM", put_off_from)
        with pytest.warns(RuntimeWarning, match="did not converge"):
            return restarted.restarted_svd(x, start, restarted.Search(k, k + 7, 9, 0, 0), None)

    plain, quick = search(matrix, np.inf), search(gram.shortened(matrix), 0)
    np.testing.assert_allclose(quick[0], plain[0], rtol=1e-11)
    np.testing.assert_allclose(np.abs(quick[2].T @ plain[2]), np.eye(k), atol=1e-7)
