"""Trees: rpart, caret's train with it, and predict, beside scikit-learn's trees.

scikit-learn is given rpart's node sizes and depth, and fits and scores as many trees. It finds no
surrogates, does not prune, and takes a factor's codes for numbers. Most rows use cp = 0, so that
rpart does not stop any sooner. R needs a dense table, so it runs on the commoner words only.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from scipy import sparse
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InR
from parity.estimators import RpartClassifier
from parity.port.base import factor
from parity.port.base.matrix import as_predictors
from parity.port.caret import train, train_control
from parity.port.irlba import irlba
from parity.port.quanteda import dfm_tfidf
from parity.port.rpart import rpart

_CPS = [0, 0.001, 0.01]
_TABLE = "x <- as.data.frame(if (is.data.frame(x)) x else as.matrix(x))"
_SETUP = f"library(rpart); {_TABLE}; set.seed({SEED}, sample.kind = 'Rejection')"


@dataclass(frozen=True)
class Data:
    name: str
    x: Any
    y: pd.Categorical | np.ndarray

    def __str__(self) -> str:
        return "{}, {:,} x {:,}".format(self.name, *self.x.shape)

    @property
    def classifies(self) -> bool:
        return isinstance(self.y, pd.Categorical)

    @cached_property
    def for_peer(self) -> tuple[Any, np.ndarray]:
        x: Any = as_predictors(self.x).values.astype(np.float32)
        if sparse.issparse(x):
            x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        return x, getattr(self.y, "codes", self.y)

    def peer(self, folds: int = 0, cores: int = 1) -> Any:
        """A tree of all the rows, after one for each fold."""
        kind = DecisionTreeClassifier if self.classifies else DecisionTreeRegressor
        tree = kind(min_samples_split=20, min_samples_leaf=7, max_depth=30, random_state=0)
        if folds:
            with parallel_config("threading", n_jobs=cores):
                cross_val_predict(tree, *self.for_peer, cv=KFold(folds, shuffle=True))
        return tree.fit(*self.for_peer)


def cases(corpora: Corpora) -> Iterator[Case]:
    spam, banking = _words(corpora.spam, 400), _words(corpora.banking77, 300)
    yield _grow(spam, xval=10, cp=0.01)
    yield _grow(_words(corpora.spam, 1000))
    yield _grow(banking)
    yield _grow(_words(corpora.sib200, 500, weighted=True))
    yield _tune(spam, folds=5)
    yield _tune(_words(corpora.spam), folds=10, in_r=False)
    yield _tune(_words(corpora.banking77, 150), folds=3)
    yield _tune(_words(corpora.sib200, weighted=True), folds=3, in_r=False)
    lengths = np.log1p([len(text) for text in corpora.spam.texts])
    yield _grow(Data("regression on spam's counts", spam.x, lengths), xval=3)

    documents = corpora.generated(100_000)
    common, every = _words(documents, 100), _words(documents)
    yield _grow(common)
    yield _grow(every, in_r=False)
    yield _predict(_words(corpora.spam, 400), copies=20)

    vectors = irlba(_words(corpora.spam, weighted=True).x, 250, random_state=SEED).u
    dense = Data("spam's SVD", vectors, spam.y)
    gaps = np.random.default_rng(0).random(vectors.shape) < 0.1
    yield _grow(dense, xval=3)
    yield _tune(dense, folds=3)
    yield _grow(
        Data("spam's SVD with 10% missing", np.where(gaps, np.nan, vectors), spam.y), xval=2
    )
    yield _grow(Data("regression on spam's SVD", vectors, lengths), xval=3)
    yield _predict(Data(dense.name, vectors[:, :30], spam.y), copies=200)

    rows = round(100_000 * corpora.scale)
    yield _grow(_factors(rows, levels=30, classes=2), xval=5)
    yield _grow(_factors(rows // 50, levels=17, classes=5), xval=3)
    yield _tune(_factors(rows // 2, levels=30, classes=0), folds=3)
    yield _predict(_factors(rows // 10, levels=30, classes=2), copies=100)


def _words(corpus: Labelled, most: int | None = None, weighted: bool = False) -> Data:
    counts = corpus.counts()
    x = (dfm_tfidf(counts) if weighted else counts).matrix.tocsc()
    commonest = np.sort(np.argsort(-np.diff(x.indptr), stable=True)[:most])
    return Data(corpus.name + " TF-IDF" * weighted, x[:, commonest], corpus.labels)


def _factors(rows: int, levels: int, classes: int) -> Data:
    """Ten factors whose levels each add to a noisy score: `y` is that, or its quantile."""
    generator = np.random.default_rng(0)
    codes = generator.integers(levels, size=(10, rows))
    effects = generator.normal(size=(10, levels)) / np.arange(1, 11)[:, None]
    score = np.take_along_axis(effects, codes, axis=1).sum(axis=0) + generator.normal(0, 0.5, rows)
    x = pd.DataFrame({f"f{j}": factor(column) for j, column in enumerate(codes)})
    if not classes:
        return Data(f"regression on factors of {levels} levels", x, score)
    y = factor(pd.qcut(score, classes, labels=False))
    return Data(f"factors of {levels} levels, {classes} classes", x, y)


def _grow(data: Data, xval: int = 0, cp: float = 0, in_r: bool = True) -> Case:
    code = f"rpart(y ~ ., cbind(x, y), cp = {cp}, xval = {xval})"
    estimator = RpartClassifier(cp=cp, xval=xval, random_state=SEED)
    return Case(
        f"rpart, cp = {cp}, xval = {xval}: {data}",
        lambda _: rpart(data.x, data.y, cp=cp, xval=xval, random_state=SEED),
        InR(code, {"x": data.x, "y": data.y}, _SETUP) if in_r else None,
        {"scikit-learn": lambda _: data.peer(xval)},
        {"estimator": lambda _: estimator.fit(data.x, data.y)} if data.classifies else {},
    )


def _tune(data: Data, folds: int, in_r: bool = True) -> Case:
    code = """caret::train(x, y, method = "rpart", tuneGrid = data.frame(cp = cps),
                           trControl = caret::trainControl("cv", folds))"""
    values = {"x": data.x, "y": data.y, "cps": _CPS, "folds": folds}
    options: dict[str, Any] = {"tune_grid": {"cp": _CPS}, "tr_control": train_control("cv", folds)}
    return Case(
        f"train, {folds} folds: {data}",
        lambda cores: train(data.x, data.y, "rpart", **options, n_jobs=cores, random_state=SEED),
        InR(code, values, f"library(caret); {_SETUP}") if in_r else None,
        {"scikit-learn": lambda cores: data.peer(folds, cores)},
    )


def _predict(data: Data, copies: int) -> Case:
    rows = np.tile(np.arange(len(data.y)), copies)
    x = data.x.tocsr()[rows].tocsc() if sparse.issparse(data.x) else data.x.take(rows, axis=0)
    new = Data(data.name, x, data.y)
    fit, peer, peers_rows = rpart(data.x, data.y, cp=0, xval=0), data.peer(), new.for_peer[0]
    setup = f"{_SETUP}; fit <- rpart(y ~ ., cbind(x, y), cp = 0, xval = 0)"
    setup += f"; new <- list2DF(lapply(x, rep, {copies}))"
    return Case(
        f"predict: {new}",
        lambda _: fit.predict(new.x, type="class"),
        InR('unname(predict(fit, new, type = "class"))', {"x": data.x, "y": data.y}, setup),
        {"scikit-learn": lambda _: peer.predict(peers_rows)},
    )
