"""Random forests: randomForest, ranger, scikit-learn and the port, on few trees so that R ends.

A fit's time includes its set-up, its out-of-bag predictions and its importance by impurity.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InR
from parity.estimators import RForestClassifier
from parity.port.base import RandomStream, factor
from parity.port.base.matrix import as_predictors
from parity.port.irlba import irlba
from parity.port.quanteda import dfm_tfidf
from parity.port.random_forest import random_forest
from parity.port.random_forest.options import mtry_of

_SETUP = f"""
loadNamespace("randomForest"); set.seed({SEED}, sample.kind = "Rejection")
if (inherits(x, "Matrix")) x <- as.matrix(x)
"""
_FIT = "randomForest::randomForest(x, y, ntree = ntree, mtry = mtry, importance = importance)"
_RANGER_SETUP = "loadNamespace('ranger'); colnames(x) <- paste0('x', seq_len(ncol(x)))"
_RANGER_FIT = """
ranger::ranger(x = x, y = y, num.trees = ntree, mtry = mtry, num.threads = cores, verbose = FALSE,
               importance = if (importance) "permutation" else "impurity",
               respect.unordered.factors = "order")
"""


def cases(corpora: Corpora) -> Iterator[Case]:
    yield from _on_vectors(corpora)
    yield from _on_counts(corpora)
    many = corpora.generated(100_000)
    yield _fit("generated SVD", _vectors(many, 20, min_docfreq=50), many.labels, 3)


def _on_vectors(corpora: Corpora) -> Iterator[Case]:
    spam = corpora.spam
    x, y, lengths = _vectors(spam, 300), spam.labels, _log_lengths(spam)
    for mtry in (2, x.shape[1] // 2):
        yield _fit("spam SVD", x, y, 40 if mtry == 2 else 20, mtry=mtry)
    yield _fit("spam SVD, permutation importance", x, y, 20, importance=True)
    yield _fit("spam SVD, regression", x, lengths, 4)
    yield _predict("spam SVD", x[:, :100], y, 100)
    for corpus in (corpora.sib200, corpora.banking77):
        x = _vectors(corpus, 100)
        yield _fit(f"{corpus.name} SVD", x, corpus.labels, 15)
    for corpus, ntree in ((spam, 150), (corpora.sib200, 5)):
        yield _fit(f"{corpus.name} with factors", _with_factors(corpus), corpus.labels, ntree)


def _on_counts(corpora: Corpora) -> Iterator[Case]:
    """R takes most of a second a tree even on the commonest words, so long fits run without it."""
    spam, banking = corpora.spam, corpora.banking77
    x, y = sparse.csc_array(spam.counts(min_docfreq=15).matrix), spam.labels
    for ntree, in_r in ((3, True), (100, False)):
        for is_whole in (True, False):
            n = _leading_rows(y, is_whole)
            title = f"spam counts, weights {'of' if is_whole else 'near'} 1"
            yield _fit(title, x[:n], y[:n], ntree, in_r=in_r)
    signed = x * np.random.default_rng(0).choice([-1, 1], x.shape[1])
    yield _fit("spam counts, half negative", sparse.csc_array(signed), y, 3)
    yield _fit("spam counts, permutation importance", x, y, 2, importance=True)
    yield _fit("spam counts, regression", x, _log_lengths(spam), 2)
    yield _predict("spam counts", x, y, 20)
    yield _fit("banking77 counts", banking.counts(min_docfreq=40).matrix, banking.labels, 4)
    for corpus, ntree in ((banking, 20), (corpora.sib200, 10)):
        x = corpus.counts(min_docfreq=2).matrix
        yield _fit(f"{corpus.name} counts", x, corpus.labels, ntree, in_r=False)


def _fit(
    title: str,
    x: Any,
    y: Any,
    ntree: int,
    *,
    mtry: int | None = None,
    importance: bool = False,
    in_r: bool = True,
) -> Case:
    """scikit-learn has no out-of-bag permutation, and takes a factor's codes for numbers."""
    mtry = mtry_of(mtry, x.shape[1], not isinstance(y, pd.Categorical))
    options: dict[str, Any] = {"ntree": ntree, "mtry": mtry, "importance": importance}
    values = {"x": x, "y": y, **options}
    peers: dict[str, Any] = {}
    if in_r:
        peers["ranger"] = InR(f"{_RANGER_FIT}; NULL", values, f"{_SETUP}; {_RANGER_SETUP}")
    if not importance:
        peers["scikit-learn"] = lambda cores: _peer(x, y, ntree, mtry, cores)
    interfaces = {}
    if isinstance(y, pd.Categorical) and not isinstance(x, pd.DataFrame):
        estimator = RForestClassifier(**options, random_state=SEED)
        interfaces["RForestClassifier"] = lambda _: estimator.fit(x, y)
    return Case(
        f"randomForest, {title}, {_size(x, y)}, {ntree} trees, mtry {mtry}",
        lambda _: random_forest(x, y, **options, random_state=RandomStream(SEED)),
        InR(_FIT, values, _SETUP) if in_r else None,
        peers,
        interfaces,
    )


def _predict(title: str, x: Any, y: pd.Categorical, ntree: int) -> Case:
    """A forest of a third of the rows, asked about five times all of them."""
    rows = np.tile(np.arange(len(y)), 5)
    new, x, y = x[rows], x[::3], y[::3]
    fit = random_forest(x, y, ntree=ntree, random_state=RandomStream(SEED))
    peer = _peer(x, y, ntree, fit.mtry, 1)
    values = {"x": x, "y": y, "new": new, "ntree": ntree, "mtry": fit.mtry, "importance": False}
    setup = f"{_SETUP}; new <- as.matrix(new)"
    ranger = f"{setup}; {_RANGER_SETUP}; colnames(new) <- colnames(x); fit <- {_RANGER_FIT}"
    return Case(
        f"predict.randomForest, {title}, {_size(new, y)}, {ntree} trees",
        lambda _: fit.predict(new, "prob", random_state=SEED),
        InR("unclass(predict(fit, new, 'prob'))", values, f"{setup}; fit <- {_FIT}"),
        {
            "ranger": InR("predict(fit, new, num.threads = cores); NULL", values, ranger),
            "scikit-learn": lambda cores: peer.set_params(n_jobs=cores).predict_proba(new),
        },
    )


def _peer(x: Any, y: Any, ntree: int, mtry: int, cores: int) -> Any:
    options = {"max_features": mtry, "oob_score": True, "n_jobs": cores, "random_state": 0}
    if isinstance(y, pd.Categorical):
        forest, y = RandomForestClassifier(ntree, **options), y.codes
    else:
        forest = RandomForestRegressor(ntree, min_samples_split=6, **options)
    with warnings.catch_warnings(action="ignore"):  # with few trees, some rows are never left out
        return forest.fit(as_predictors(x).values, y)


def _size(x: Any, y: Any) -> str:
    classes = f", {len(y.categories)} classes" if isinstance(y, pd.Categorical) else ""
    return f"{x.shape[0]:,} x {x.shape[1]:,}{classes}"


def _vectors(corpus: Labelled, k: int, min_docfreq: int = 2) -> np.ndarray:
    weights = dfm_tfidf(corpus.counts(min_docfreq)).matrix
    return irlba(weights.T, min(k, min(weights.shape) // 3), random_state=SEED).v


def _log_lengths(corpus: Labelled) -> np.ndarray:
    return np.log1p([len(text) for text in corpus.texts])


def _with_factors(corpus: Labelled) -> pd.DataFrame:
    """Ten singular vectors, and the commonest first and last characters as factors."""

    def commonest(characters: list[str], count: int) -> pd.Categorical:
        column = pd.Series(characters)
        return factor(column.where(column.isin(column.value_counts().index[:count]), "other"))

    firsts, lasts = ([text[end] for text in corpus.texts] for end in (0, -1))
    table = pd.DataFrame(_vectors(corpus, 10)).add_prefix("X")
    return table.assign(first=commonest(firsts, 20), last=commonest(lasts, 7))


def _leading_rows(y: pd.Categorical, is_whole: bool) -> int:
    """How many to take for R's class weights to be exactly 1, or to miss it, as in most folds."""

    def are_whole(n: int) -> bool:
        counts = np.bincount(y.codes[:n])
        return bool(np.all(counts / n * n == counts))

    return next(n for n in range(len(y), 0, -1) if are_whole(n) == is_whole)
