"""From texts to the numbers that a model sees. No row depends on another, or on BLAS."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import sparse

from parity.models.parts import Matrix, Names, Part, require, require_distinct, require_finite
from parity.models.steps import Ngrams, Split, Step
from parity.port.lsa import directions
from parity.port.quanteda import Dfm, dfm, dfm_match, dfm_weight
from parity.port.quanteda.limits import LONGEST_MARK_RUN
from parity.port.quanteda.unicode import char_class

MOST_STEPS = 20
# No R string holds a NUL or a lone surrogate, and quanteda keeps U+E001 and U+E002 for itself.
_UNUSABLE = re.compile("[\0\ue001\ue002\ud800-\udfff]")


def _usable(text: str) -> str:
    """One odd message must not stop a stream, so what `tokens` would refuse is taken out."""
    text = _UNUSABLE.sub(" ", text)
    if len(text) <= LONGEST_MARK_RUN:
        return text
    return _marks().sub(lambda run: run[0][:LONGEST_MARK_RUN], text)


@cache
def _marks() -> re.Pattern[str]:
    return re.compile(char_class(r"[\P{lccc=0}]") + "{9,}")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Words(Part):
    """How texts become tokens."""

    split: Split
    steps: Annotated[list[Step], Field(max_length=MOST_STEPS)]

    def __post_init__(self) -> None:
        require(sum(isinstance(step, Ngrams) for step in self.steps) <= 1, "n-grams, made twice")

    def count(self, texts: list[str]) -> Dfm:
        words = self.split.apply(
            [t if t.isascii() and "\0" not in t else _usable(t) for t in texts]
        )
        for step in self.steps:
            words = step.apply(words)
        return dfm(words, tolower=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Lsa(Part):
    """A document's singular vectors, its length, and its mean cosine with the rarest class.

    `centre` is the mean direction of that class's documents.
    """

    d: np.ndarray
    u: np.ndarray
    centre: np.ndarray

    def __post_init__(self) -> None:
        require_finite(self.d, "singular values", None)
        require(len(self.d) and self.d.min() > 0, "singular values")
        require_finite(self.u, "singular vectors", None, len(self.d))
        require_finite(self.centre, "centre", len(self.d))

    @property
    def width(self) -> int:
        return len(self.d) + 2

    def project(self, weights: sparse.csc_array) -> np.ndarray:
        return (weights.tocsr() @ self.u) * (1 / self.d)

    def apply(self, weights: sparse.csc_array, texts: list[str]) -> np.ndarray:
        vectors = self.project(weights)
        similarity = (directions(vectors) * self.centre).sum(axis=1)
        return np.column_stack([vectors, list(map(len, texts)), similarity])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Text(Part):
    """Count the `terms`, weight them by `scheme` and then by `idf`, and perhaps project them."""

    words: Words
    terms: Names
    scheme: Literal["count", "prop", "boolean", "logcount"] = "count"
    idf: np.ndarray | None = None
    lsa: Lsa | None = None

    def __post_init__(self) -> None:
        require(self.terms, "terms")
        require_distinct(self.terms, "terms")
        if self.idf is not None:
            require_finite(self.idf, "idf", len(self.terms))
        require(self.lsa is None or len(self.lsa.u) == len(self.terms), "singular vectors")

    @property
    def width(self) -> int:
        return self.lsa.width if self.lsa else len(self.terms)

    def weigh(self, counts: Dfm) -> sparse.csc_array:
        weights = dfm_weight(dfm_match(counts, self.terms), self.scheme).matrix
        if self.idf is None:
            return weights
        cells = weights.data * self.idf.repeat(np.diff(weights.indptr))
        return sparse.csc_array((cells, weights.indices, weights.indptr), weights.shape)

    def apply(self, texts: list[str]) -> Matrix:
        weights = self.weigh(self.words.count(texts))
        return self.lsa.apply(weights, texts) if self.lsa else weights
