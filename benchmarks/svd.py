"""The SVD of the LSA workflow's bigram TF-IDF matrix: irlba, SciPy's svds and the port."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import svds

from benchmarks.measure import Row, time_python, time_r
from parity.data import read_messages
from parity.harness.bridge.session import RSession
from parity.harness.compare import compare
from parity.port import quanteda
from parity.port.base import RandomStream, factor
from parity.port.caret import create_data_partition
from parity.port.irlba import irlba

VECTORS, MAXIT, SEED = 300, 600, 32984


def run(r: RSession, data: Path, scale: float) -> Iterator[Row]:
    """`scale` is the share of the training messages, and of the singular vectors, that is used."""
    matrix = bigram_tfidf(training_messages(data, scale)[0])
    k = max(2, round(VECTORS * min(scale, 1)))
    r.eval("loadNamespace('irlba'); set.seed(seed)", seed=SEED)
    code = "irlba::irlba(A, nv = k, maxit = maxit)"
    r_seconds, expected = time_r(r, code, A=matrix, k=k, maxit=MAXIT)
    peers = {
        f"svds ({solver})": time_python(partial(svds, matrix, k, solver=solver, random_state=0))[0]
        for solver in ("arpack", "propack")
    }
    seconds, found = time_python(lambda: irlba(matrix, k, maxit=MAXIT, random_state=SEED))
    work = "SVD, k={}, {} x {} bigram TF-IDF".format(k, *matrix.shape)
    yield Row(work, r_seconds, peers, seconds, compare(expected, found).verdict)


def training_messages(data: Path, scale: float) -> tuple[list[str], pd.Categorical]:
    """The texts and labels of the first `scale` of the workflow's training rows."""
    messages = read_messages(data / "spam.csv")
    labels = factor(messages.labels)
    stream = RandomStream(SEED, "Rounding")
    rows = create_data_partition(labels, p=0.7, list=False, random_state=stream)
    rows = rows[: round(len(rows) * min(scale, 1))]
    return [messages.texts[row] for row in rows], labels[rows]


def bigram_tfidf(texts: Sequence[str]) -> sparse.csc_array:
    """Terms by documents, as the workflow makes them when it keeps every feature."""
    words = quanteda.tokens(
        texts, remove_punct=True, remove_numbers=True, remove_symbols=True, split_hyphens=True
    )
    words = quanteda.tokens_remove(quanteda.tokens_tolower(words), quanteda.stopwords())
    counts = quanteda.dfm(quanteda.tokens_ngrams(quanteda.tokens_wordstem(words), n=[1, 2]))
    shares = quanteda.dfm_weight(counts, scheme="prop")
    idf = quanteda.docfreq(counts, scheme="inverse")
    return sparse.csc_array(quanteda.dfm_weight(shares, weights=idf, force=True).matrix.T)
