"""Naive Bayes, support vector machines and logistic regression."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InR
from parity.harness.compare import Verdict, compare
from parity.port.base import factor, make_names
from parity.port.caret import train, train_control
from parity.port.e1071 import svm
from parity.port.quanteda import dfm_tfidf
from parity.port.stats import glm
from parity.port.textmodels import textmodel_nb

_SEEDED = f"set.seed({SEED}, sample.kind = 'Rejection')"
_SVM_INPUT = "library(e1071); if (!requireNamespace('SparseM', quietly = TRUE)) x <- as.matrix(x)"
_PEER_KERNELS = {"linear": "linear", "radial": "rbf"}


def cases(corpora: Corpora) -> Iterator[Case]:
    warnings.filterwarnings("ignore", "As in R, ")
    for corpus in (corpora.generated(100_000), corpora.banking77):
        yield from _naive_bayes(corpus)
    yield from _sparse_svm(corpora.spam, 1, "linear")
    yield from _sparse_svm(corpora.spam, 1, "radial")
    yield from _sparse_svm(corpora.sib200, 3, "radial", weighted=True)
    yield from _sparse_svm(corpora.banking77, 3, "linear")
    yield from _scaled_svm(*_commonest(corpora.spam, 2, 400))
    yield _glm(*_commonest(corpora.spam, 1, 300))
    yield _glm(*_commonest(corpora.spam, 4, 800))
    for method in ("glm", "svmLinear2"):
        yield _train(*_commonest(corpora.spam, 2, 150), method)


def _commonest(corpus: Labelled, step: int, words: int) -> tuple[pd.DataFrame, pd.Categorical]:
    """Every so many documents, as a table of the commonest words."""
    counts = corpus.counts()
    matrix = counts.matrix[::step]
    top = np.argsort(-matrix.sum(axis=0), kind="stable")[: min(words, matrix.shape[0] * 2 // 3)]
    names = make_names([counts.features[j] for j in top], unique=True)
    return pd.DataFrame(matrix[:, top].toarray(), columns=names), corpus.labels[::step]


def _size(x: Any) -> str:
    return "{:,} x {:,}".format(*x.shape)


def _naive_bayes(corpus: Labelled) -> Iterator[Case]:
    """The pinned R has no quanteda.textmodels."""
    x, y = corpus.counts(), corpus.labels
    for name, peer in {"multinomial": MultinomialNB, "Bernoulli": BernoulliNB}.items():
        yield Case(
            f"textmodel_nb and predict, {name}, {corpus.name}",
            lambda _, name=name: textmodel_nb(x, y, distribution=name).predict(x),
            None,
            {"scikit-learn": lambda _, peer=peer: peer().fit(x.matrix, y.codes).predict(x.matrix)},
        )
    fit, other = textmodel_nb(x, y), MultinomialNB().fit(x.matrix, y.codes)
    yield Case(
        f"naive Bayes probabilities, {corpus.name}",
        lambda _: fit.predict(x, "probability"),
        None,
        {"scikit-learn": lambda _: other.predict_proba(x.matrix)},
    )


def _same_margins(theirs: Any, ours: Any) -> Verdict:
    return compare(theirs, ours.decision_values.to_numpy()).verdict


def _sparse_svm(corpus: Labelled, step: int, kernel: str, weighted: bool = False) -> Iterator[Case]:
    """R's svm also predicts its training rows, and so its peer does."""
    counts = corpus.counts(min_docfreq=5)
    x = (dfm_tfidf(counts) if weighted else counts).matrix[::step].tocsr()
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    y, peer = factor(corpus.labels[::step]), SVC(kernel=_PEER_KERNELS[kernel], gamma=0.02)
    code = "unname(svm(x, y, FALSE, kernel = kernel, gamma = 0.02)$decision.values)"
    yield Case(
        f"svm, {kernel}, {corpus.name}, sparse {_size(x)}",
        lambda cores: svm(x, y, kernel=kernel, gamma=0.02, n_jobs=cores),
        InR(code, {"x": x, "y": y, "kernel": kernel}, _SVM_INPUT),
        {"scikit-learn": lambda _: peer.fit(x, y.codes).predict(x)},
        judge=_same_margins,
    )


def _scaled_svm(x: pd.DataFrame, y: pd.Categorical) -> Iterator[Case]:
    given = {"x": x, "y": y}
    peer = make_pipeline(StandardScaler(), SVC(gamma="auto")).fit(x, y.codes)
    yield Case(
        f"svm, radial, scaled {_size(x)}",
        lambda cores: svm(x, y, n_jobs=cores),
        InR("svm(x, y)", given, "library(e1071)"),
        {"scikit-learn": lambda _: peer.fit(x, y.codes).predict(x)},
    )
    yield Case(
        f"svm with probabilities, linear, scaled {_size(x)}",
        lambda cores: svm(x, y, kernel="linear", probability=True, random_state=SEED, n_jobs=cores),
        InR(
            "svm(x, y, kernel = 'linear', probability = TRUE)", given, f"library(e1071); {_SEEDED}"
        ),
    )
    fit, new = svm(x, y), pd.concat([x] * 4, ignore_index=True)
    yield Case(
        f"predict.svm, radial, scaled {_size(new)}",
        lambda cores: fit.predict(new, decision_values=True, n_jobs=cores),
        InR(
            "predict(fit, new, decision.values = TRUE)",
            given | {"new": new},
            "fit <- e1071::svm(x, y)",
        ),
        {"scikit-learn": lambda _: peer.predict(new)},
    )


def _glm(x: pd.DataFrame, y: pd.Categorical) -> Case:
    """Without a penalty the peer meets a singular Hessian, so it gets a slight one."""
    peer = LogisticRegression(C=1e6, solver="newton-cholesky", tol=1e-8, max_iter=25)
    return Case(
        f"glm, {_size(x)}",
        lambda cores: glm(x, y, "binomial", n_jobs=cores),
        InR("suppressWarnings(glm(.y ~ ., binomial, table))", {"table": x.assign(**{".y": y})}),
        {"scikit-learn": lambda _: peer.fit(x, y.codes)},
    )


def _train(x: pd.DataFrame, y: pd.Categorical, method: str) -> Case:
    code = "suppressWarnings(train(x, y, method, trControl = trainControl('cv', 5)))"
    control = train_control("cv", 5)
    return Case(
        f"train, {method}, 5 folds, {_size(x)}",
        lambda cores: train(x, y, method, tr_control=control, random_state=SEED, n_jobs=cores),
        InR(code, {"x": x, "y": y, "method": method}, f"library(caret); {_SEEDED}"),
    )
