"""A corpus, its dfm and every operation on them: quanteda, its peers and the port."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InPython, InR
from parity.harness.bridge import codec
from parity.harness.bridge.to_r import to_r
from parity.harness.compare import compare
from parity.harness.compare.view import Within
from parity.port import quanteda as q
from parity.port.lsa import cosine

_LOAD = "library(quanteda); quanteda_options(threads = 1)"
_SEEDED = f"set.seed({SEED}, sample.kind = 'Rejection')"
_COUNTED = f"""
{_LOAD}
if (!identical(get0(".counted")$path, path)) {{
  toks <- tokens(corpus(readRDS(path)), remove_punct = TRUE)
  .counted <<- list(path = path, toks = toks, x = dfm(toks))
}}
toks <- .counted$toks; x <- .counted$x
wanted <- rev(featnames(x))[c(TRUE, FALSE)]; rows <- seq(1, ndoc(x), 2)
{_SEEDED}
"""
_KEYS = {"money": ["pay*", "cash", "prize*"], "time": ["*day", "night", "week*"], "you": ["you*"]}
_SMALL_CORPUS_WORK = ("dfm_tfidf", "dfm_wordstem", "dfm_group")

Work = tuple[str, str, Callable[[], Any], dict[str, InPython]]  # a name, R's code, ours, peers


def cases(corpora: Corpora) -> Iterator[Case]:
    for labelled in (corpora.spam, corpora.banking77, corpora.sib200, corpora.long()):
        yield from _on_dfm(labelled, _SMALL_CORPUS_WORK)
    medium = corpora.generated(100_000)
    yield _pipeline(medium, with_others=True)
    yield from _on_corpus(medium, with_r=True)
    yield from _on_dfm(medium)
    large = corpora.generated(1_000_000)
    yield _pipeline(large, with_others=False)
    yield from _on_corpus(large, with_r=False)
    yield from _on_dfm(large, with_r=False)
    yield _cosine(round(1000 * corpora.scale**0.5))


def _table(labelled: Labelled) -> pd.DataFrame:
    return pd.DataFrame({"text": pd.Series(labelled.texts, dtype=object), "label": labelled.labels})


def _pipeline(labelled: Labelled, with_others: bool) -> Case:
    table = _table(labelled)
    code = "dfm_tfidf(dfm(tokens(corpus(table), remove_punct = TRUE, xptr = TRUE)))"
    return Case(
        f"table to TF-IDF, {labelled.name}",
        lambda _: q.dfm_tfidf(q.dfm(q.tokens(q.corpus(table), remove_punct=True))),
        InR(code, {"table": table}, _LOAD) if with_others else None,
        {"scikit-learn": lambda _: TfidfVectorizer().fit_transform(labelled.texts)}
        if with_others
        else {},
    )


def _on_corpus(labelled: Labelled, with_r: bool) -> Iterator[Case]:
    table = _table(labelled)
    yield Case(
        f"corpus, {labelled.name}",
        lambda _: q.corpus(table),
        InR("corpus(table)", {"table": table}, _LOAD) if with_r else None,
    )
    made = q.corpus(table)
    yield Case(
        f"corpus_subset and corpus_sample, {labelled.name}",
        lambda _: q.corpus_sample(
            q.corpus_subset(made, q.docvars(made, "label") == "spam"), random_state=SEED
        ),
        InR(
            "corpus_sample(corpus_subset(made, label == 'spam'))",
            {"table": table},
            f"{_LOAD}; made <- corpus(table); {_SEEDED}",
        )
        if with_r
        else None,
    )


def _on_dfm(labelled: Labelled, only: tuple[str, ...] = (), with_r: bool = True) -> Iterator[Case]:
    """R reads and counts the texts once, and keeps the counts from one case to the next."""
    table = _table(labelled)
    words = q.tokens(q.corpus(table), remove_punct=True)
    with tempfile.NamedTemporaryFile() as file:
        if with_r:
            Path(file.name).write_bytes(codec.write(to_r(table)))
        values = {"path": file.name, "keys": _KEYS}
        for work, code, ours, peers in _operations(words, q.dfm(words)):
            if not only or work in only:
                theirs = InR(code, values, _COUNTED) if with_r else None
                yield Case(f"{work}, {labelled.name}", _on_any_cores(ours), theirs, peers)


def _on_any_cores(work: Callable[[], Any]) -> InPython:
    return lambda _: work()


def _operations(words: q.Tokens, x: q.Dfm) -> list[Work]:
    wanted, rows = x.features[::-2], np.arange(0, x.shape[0], 2)
    keys, stop_words = q.dictionary(_KEYS), q.stopwords("en")
    by_row = x.matrix.tocsr()
    return [
        ("dfm", "dfm(toks)", lambda: q.dfm(words), {}),
        ("dfm_trim", "dfm_trim(x, min_docfreq = 3)", lambda: q.dfm_trim(x, min_docfreq=3), {}),
        (
            "dfm_weight",
            "dfm_weight(x, 'prop')",
            lambda: q.dfm_weight(x, "prop"),
            {"scikit-learn": lambda _: normalize(by_row, "l1")},
        ),
        (
            "dfm_tfidf",
            "dfm_tfidf(x, 'logcount')",
            lambda: q.dfm_tfidf(x, "logcount"),
            {
                "scikit-learn": lambda _: TfidfTransformer(
                    norm=None, sublinear_tf=True
                ).fit_transform(by_row)
            },
        ),
        ("dfm_match", "dfm_match(x, wanted)", lambda: q.dfm_match(x, wanted), {}),
        ("dfm_remove", "dfm_remove(x, stopwords('en'))", lambda: q.dfm_remove(x, stop_words), {}),
        ("dfm_lookup", "dfm_lookup(x, dictionary(keys))", lambda: q.dfm_lookup(x, keys), {}),
        ("dfm_wordstem", "dfm_wordstem(x)", lambda: q.dfm_wordstem(x), {}),
        ("dfm_group", "dfm_group(x, label)", lambda: q.dfm_group(x, "label"), {}),
        ("dfm_sort", "dfm_sort(x, margin = 'both')", lambda: q.dfm_sort(x, margin="both"), {}),
        ("x[rows, ]", "x[rows, ]", lambda: x[rows], {}),
        ("dfm_sample", "dfm_sample(x)", lambda: q.dfm_sample(x, random_state=SEED), {}),
        ("rbind", "rbind(x, x)", lambda: q.rbind(x, x), {}),
        ("topfeatures", "topfeatures(x)", lambda: q.topfeatures(x), {}),
        ("ntype", "ntype(toks)", lambda: q.ntype(words), {}),
    ]


def _cosine(size: int) -> Case:
    vectors = np.random.default_rng(SEED).normal(size=(300, size))
    return Case(
        f"cosine, {size:,} vectors of 300",
        lambda _: cosine(vectors),
        InR("lsa::cosine(vectors)", {"vectors": vectors}, "loadNamespace('lsa')"),
        {"scikit-learn": lambda _: cosine_similarity(vectors.T)},
        judge=lambda theirs, ours: compare(Within("product", theirs), ours).verdict,
    )
