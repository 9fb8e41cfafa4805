"""Tune a tree on word counts over 30 folds: caret with rpart, scikit-learn and the port."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from benchmarks.measure import Row, time_python, time_r
from parity.data import read_messages
from parity.harness.bridge.session import RSession
from parity.harness.compare import compare
from parity.port import quanteda
from parity.port.base import RandomStream, factor, make_names
from parity.port.caret import create_data_partition, create_multi_folds, train, train_control
from parity.port.quanteda import Dfm

FOLDS, REPEATS, GRID, SEED = 10, 3, 7, 32984

_R_SETUP = """
library(caret)
library(rpart)
table <- cbind(Label = labels, setNames(as.data.frame(as.matrix(counts)), features))
control <- trainControl(method = "repeatedcv", number = k, repeats = repeats, index = folds)
assign("tree_inputs", list(table = table, control = control), globalenv())
set.seed(seed, sample.kind = "Rounding")
"""
_R_CODE = """
train(Label ~ ., data = tree_inputs$table, method = "rpart", trControl = tree_inputs$control,
      tuneLength = grid)
"""


def run(r: RSession, data: Path, scale: float) -> Iterator[Row]:
    """`scale` is the share of the training messages that is used."""
    stream = RandomStream(SEED, "Rounding")
    counts, labels = training_counts(data, scale, stream)
    folds = create_multi_folds(labels, k=FOLDS, times=REPEATS, random_state=stream)
    control = train_control(method="repeatedcv", number=FOLDS, repeats=REPEATS, index=folds)
    r.eval(
        _R_SETUP,
        counts=counts.matrix,
        features=list(counts.features),
        labels=labels,
        folds={name: rows + 1 for name, rows in folds.items()},
        k=FOLDS,
        repeats=REPEATS,
        seed=SEED,
    )
    r_seconds, expected = time_r(r, _R_CODE, grid=GRID)
    r.eval("rm(tree_inputs, envir = globalenv())")
    peer_seconds, _ = time_python(lambda: fit_scikit_learn(counts, labels, folds))
    seconds, fit = time_python(
        lambda: train(
            counts,
            labels,
            method="rpart",
            tr_control=control,
            tune_length=GRID,
            n_jobs=1,
            random_state=RandomStream(SEED, "Rounding"),
        )
    )
    work = "rpart train, {} folds, {} x {} counts".format(len(folds), *counts.matrix.shape)
    peers = {"scikit-learn": peer_seconds}
    yield Row(work, r_seconds, peers, seconds, compare(expected, fit).verdict)


def training_counts(data: Path, scale: float, stream: RandomStream) -> tuple[Dfm, pd.Categorical]:
    """The stemmed word counts and the labels of the LSA workflow's training split."""
    messages = read_messages(data / "spam.csv")
    labels = factor(messages.labels)
    rows = create_data_partition(labels, p=0.7, list=False, random_state=stream)
    rows = rows[: round(len(rows) * min(scale, 1))]
    words = quanteda.tokens(
        [messages.texts[row] for row in rows],
        remove_punct=True,
        remove_numbers=True,
        remove_symbols=True,
        split_hyphens=True,
    )
    words = quanteda.tokens_remove(quanteda.tokens_tolower(words), quanteda.stopwords())
    counts = quanteda.dfm(quanteda.tokens_wordstem(words))
    return counts.with_features(make_names(counts.features, unique=True)), labels[rows]


def fit_scikit_learn(counts: Dfm, labels: pd.Categorical, folds: dict[str, np.ndarray]) -> None:
    """Only fit and predict each fold, with rpart's node sizes: no grid, pruning or final model."""
    x = counts.matrix.tocsr().astype(np.float32)
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    for rows in folds.values():
        tree = DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7, random_state=0)
        tree.fit(x[rows], labels.codes[rows]).predict(x[np.delete(np.arange(len(labels)), rows)])
