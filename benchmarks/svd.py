"""The truncated SVD and its projection: irlba, SciPy's svds and the port."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InR
from parity.estimators import IrlbaSVD, QuantedaTfidf, QuantedaVectorizer
from parity.harness.compare import compare
from parity.harness.compare.view import Within
from parity.port.irlba import irlba
from parity.port.quanteda import stopwords

_MAXIT = 600


def cases(corpora: Corpora) -> Iterator[Case]:
    def some(k: int) -> int:
        return max(2, round(k * min(corpora.scale, 1)))

    spam = tfidf(corpora.spam, ngrams=(1, 2))
    yield _decomposition("spam bigrams", spam, some(150))
    yield _decomposition("banking77", tfidf(corpora.banking77), some(200))
    yield _decomposition("sib200", tfidf(corpora.sib200), some(100))
    yield _decomposition("long documents", tfidf(corpora.long()), some(30))
    yield _decomposition("100,000 documents", tfidf(corpora.generated(100_000)), some(30))
    yield _decomposition("dense banking77", tfidf(corpora.banking77)[::4].toarray(), some(50))
    svd = irlba(spam.T, some(150), random_state=SEED)
    yield Case(
        f"Projecting spam bigrams onto {len(svd.d)} vectors",
        lambda _: svd.project(spam),
        InR("as.matrix(x %*% u) %*% diag(1 / d)", {"x": spam, "u": svd.u, "d": svd.d}),
        judge=lambda theirs, ours: compare(Within("product", theirs), ours).verdict,
    )


def tfidf(corpus: Labelled, ngrams: int | tuple[int, ...] = 1) -> sparse.csc_array:
    """Documents by terms, as the lsa workflow makes them."""
    removed = dict.fromkeys(("remove_punct", "remove_numbers", "remove_symbols"), True)
    counter = QuantedaVectorizer(
        **removed, split_hyphens=True, remove=stopwords(), stem="english", ngrams=ngrams
    )
    return QuantedaTfidf(scheme_tf="prop").fit_transform(counter.fit_transform(corpus.texts))


def _decomposition(name: str, x: np.ndarray | sparse.csc_array, k: int) -> Case:
    terms = sparse.csc_array(x.T) if sparse.issparse(x) else x.T

    def peer(solver: str, _: int) -> object:
        return svds(terms, k, solver=solver, random_state=0)

    setup = f"loadNamespace('irlba'); set.seed({SEED})"
    return Case(
        "irlba, k={}, {}, {:,} x {:,}".format(k, name, *terms.shape),
        lambda _: irlba(terms, k, maxit=_MAXIT, random_state=SEED),
        InR(f"irlba::irlba(A, nv = k, maxit = {_MAXIT})", {"A": terms, "k": k}, setup),
        {f"svds ({solver})": partial(peer, solver) for solver in ("arpack", "propack")},
        {"IrlbaSVD": lambda _: IrlbaSVD(k, maxit=_MAXIT, random_state=SEED).fit_transform(x)},
    )
