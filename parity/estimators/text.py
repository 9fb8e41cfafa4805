"""quanteda's tokens, dfm and TF-IDF as transformers."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative

from parity.estimators.validation import checked_matrix
from parity.port import quanteda
from parity.port.errors import InputError, require_choice

_TOKEN_OPTIONS = (
    *("what", "remove_punct", "remove_symbols", "remove_numbers", "remove_url"),
    *("remove_separators", "split_hyphens", "split_tags"),
)
_TRIM_OPTIONS = (
    *("min_termfreq", "max_termfreq", "termfreq_type"),
    *("min_docfreq", "max_docfreq", "docfreq_type"),
)


class QuantedaVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Texts to quanteda's counts, as a sparse matrix of doubles.

    The steps are `tokens`, `tokens_tolower`, `tokens_remove`, `tokens_wordstem`, `tokens_ngrams`,
    `dfm` and `dfm_trim`, in that order; `transform` ends with `dfm_match` instead.

    Parameters
    ----------
    what, remove_*, split_* : as in `tokens`.
    tolower : whether to lower the case.
    remove : a list of patterns for `tokens_remove`, such as ``stopwords("en")``.
    stem : a language for `tokens_wordstem`, such as "english".
    ngrams, skip : `n` and `skip` of `tokens_ngrams`. ``ngrams=(1, 3)`` is R's ``c(1, 3)``, so it
        has no pairs.
    min_*, max_*, *_type : as in `dfm_trim`.

    Attributes
    ----------
    features_ : the features in quanteda's order, which is that of their first appearance.
    """

    def __init__(
        self,
        *,
        what: str = "word",
        remove_punct: bool = False,
        remove_symbols: bool = False,
        remove_numbers: bool = False,
        remove_url: bool = False,
        remove_separators: bool = True,
        split_hyphens: bool = False,
        split_tags: bool = False,
        tolower: bool = True,
        remove: Any = None,
        stem: str | None = None,
        ngrams: int | Sequence[int] = 1,
        skip: int | Sequence[int] = 0,
        min_termfreq: float | None = None,
        max_termfreq: float | None = None,
        termfreq_type: str = "count",
        min_docfreq: float | None = None,
        max_docfreq: float | None = None,
        docfreq_type: str = "count",
    ) -> None:
        self.what = what
        self.remove_punct = remove_punct
        self.remove_symbols = remove_symbols
        self.remove_numbers = remove_numbers
        self.remove_url = remove_url
        self.remove_separators = remove_separators
        self.split_hyphens = split_hyphens
        self.split_tags = split_tags
        self.tolower = tolower
        self.remove = remove
        self.stem = stem
        self.ngrams = ngrams
        self.skip = skip
        self.min_termfreq = min_termfreq
        self.max_termfreq = max_termfreq
        self.termfreq_type = termfreq_type
        self.min_docfreq = min_docfreq
        self.max_docfreq = max_docfreq
        self.docfreq_type = docfreq_type

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the features of the texts `X`."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csc_array:
        """Learn the features of the texts `X`, and count them."""
        trim = {name: getattr(self, name) for name in _TRIM_OPTIONS}
        counts = self._counts(X)
        if any(value not in (None, "count") for value in trim.values()):
            counts = quanteda.dfm_trim(counts, **trim)
        self.features_ = list(counts.features)
        return counts.matrix

    def transform(self, X: Any) -> sparse.csc_array:
        """Count the learnt features in the texts `X`."""
        check_is_fitted(self)
        return quanteda.dfm_match(self._counts(X), self.features_).matrix

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The feature of each column."""
        check_is_fitted(self)
        return np.array(self.features_, object)

    def _counts(self, texts: Any) -> quanteda.Dfm:
        if isinstance(texts, str):
            raise InputError("X must be a collection of texts; put a single text in a list.")
        if isinstance(self.remove, str):  # scikit-learn's stop_words="english" would mislead
            raise InputError("remove must be a list of patterns, such as stopwords('en').")
        require_choice("tolower", self.tolower, (True, False))
        if isinstance(texts, pd.Series):  # its index may repeat a name, as after resampling
            texts = texts.to_numpy()
        words = quanteda.tokens(texts, **{name: getattr(self, name) for name in _TOKEN_OPTIONS})
        if self.tolower:
            words = quanteda.tokens_tolower(words)
        if self.remove is not None:
            words = quanteda.tokens_remove(words, self.remove)
        if self.stem is not None:
            words = quanteda.tokens_wordstem(words, self.stem)
        if np.ravel(self.ngrams).tolist() != [1]:
            words = quanteda.tokens_ngrams(words, self.ngrams, self.skip)
        return quanteda.dfm(words, tolower=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class QuantedaTfidf(  # type: ignore[call-arg]
    OneToOneFeatureMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None
):
    """Counts to quanteda's TF-IDF, as a sparse matrix. The parameters are those of `dfm_tfidf`.

    On the rows that it was fitted to, the result is `dfm_tfidf`'s. New rows get the same `idf_`.
    A column that was empty in fitting counts for nothing, where R's weight would be infinite.

    Attributes
    ----------
    idf_ : each column's `docfreq` under `scheme_df`.
    """

    def __init__(
        self,
        *,
        scheme_tf: str = "count",
        scheme_df: str = "inverse",
        base: float = 10,
        smoothing: float = 0,
        k: float = 0,
        threshold: float = 0,
    ) -> None:
        self.scheme_tf = scheme_tf
        self.scheme_df = scheme_df
        self.base = base
        self.smoothing = smoothing
        self.k = k
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's weight."""
        self._learn(self._term_weights(X, reset=True))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csc_array:
        """Learn each column's weight, and apply it."""
        weighted = self._term_weights(X, reset=True)
        self._learn(weighted)
        return self._scaled(weighted)

    def transform(self, X: Any) -> sparse.csc_array:
        """Weight the counts `X`."""
        return self._scaled(self._term_weights(X, reset=False))

    def _term_weights(self, X: Any, reset: bool) -> quanteda.Dfm:
        x = checked_matrix(self, X, reset=reset)
        check_non_negative(x.values, type(self).__name__)
        counts = quanteda.Dfm(sparse.csc_array(x.values), [""] * x.shape[0], list(x.columns or ()))
        return quanteda.dfm_weight(counts, self.scheme_tf, base=self.base)

    def _learn(self, weighted: quanteda.Dfm) -> None:
        options = (self.scheme_df, self.base, self.smoothing, self.k, self.threshold)
        self.idf_ = quanteda.docfreq(weighted, *options).to_numpy(float, copy=True)
        self.idf_[np.isinf(self.idf_) & (abs(weighted.matrix).sum(axis=0) == 0)] = 0

    def _scaled(self, weighted: quanteda.Dfm) -> sparse.csc_array:
        matrix = weighted.matrix.copy()
        with np.errstate(invalid="ignore"):
            matrix.data *= np.repeat(self.idf_, np.diff(matrix.indptr))
        return matrix

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
