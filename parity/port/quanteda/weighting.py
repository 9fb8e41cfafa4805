"""Term weights, document frequencies and TF-IDF."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.extended import NA_REAL
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_number, as_strings, require_kind, require_one_of
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.sums import documents_with, exceeds, features_in, row_totals

_TERM_SCHEMES = ("count", "prop", "propmax", "logcount", "boolean", "augmented", "logave")
_DOCUMENT_SCHEMES = ("count", "inverse", "inversemax", "inverseprob", "unary")
_SMALL_COUNT = 2000


@checks_flags
def dfm_weight(
    x: Dfm,
    scheme: str = "count",
    weights: Mapping[str, float] | pd.Series | None = None,
    base: float = 10,
    k: float = 0.5,
    *,
    force: bool = False,
) -> Dfm:
    """Weight the stored cells by a `scheme`, or multiply the columns named in `weights`.

    With count c in a row of total T, maximum M and Z features, "prop" is c / T, "propmax" c / M,
    "logcount" 1 + log c, "boolean" 1, "augmented" k + (1 - k) c / M and "logave"
    (1 + log c) / (1 + log(T / Z)). A scheme is applied to a weighted dfm only with `force`.
    """
    require_kind(x, Dfm)
    require_one_of("scheme", scheme, _TERM_SCHEMES)
    base, k = as_number(base, "base"), as_number(k, "k", 0, 1)
    if weights is not None and scheme != "count":
        raise UnsupportedError("R ignores scheme when given weights; apply one, then the other.")
    if not all(x.shape):
        return x
    if weights is not None:
        x.require_distinct_names("apply weights")
        return _scaled(x, _factors(x.features, weights))
    if (x.scheme_tf, x.scheme_df) != ("count", "unary") and (not force or scheme == "logave"):
        remedy = "Start from counts" if scheme == "logave" else "Pass force=True to weight it again"
        raise InputError(f"x is already weighted ({x.scheme_tf}, {x.scheme_df}). {remedy}.")
    if scheme == "count":
        return x
    with np.errstate(all="ignore"):
        return replace(_with_cells(x, _term_weights(x.matrix, scheme, base, k)), scheme_tf=scheme)


def docfreq(
    x: Dfm,
    scheme: str = "count",
    base: float = 10,
    smoothing: float = 0,
    k: float = 0,
    threshold: float = 0,
) -> pd.Series:
    """For each feature, the number d of the N documents in which it exceeds `threshold`.

    "inverse" is log(smoothing + N / (k + d)), and "inversemax" has the largest d in place of N.
    "inverseprob" is max(0, log((N - d) / (k + d))), and "unary" is 1. As in R, these take no
    notice of `threshold`.
    """
    require_kind(x, Dfm)
    values = _document_weights(x.matrix, scheme, base, smoothing, k, threshold)
    frequencies = pd.Series(values, index=x.features)
    return frequencies if x.documents else frequencies.iloc[:0]


@checks_flags
def dfm_tfidf(
    x: Dfm,
    scheme_tf: str = "count",
    scheme_df: str = "inverse",
    base: float = 10,
    force: bool = False,
    *,
    smoothing: float = 0,
    k: float = 0,
    threshold: float = 0,
) -> Dfm:
    """`dfm_weight` times its `docfreq`, which takes the last three arguments."""
    weighted = dfm_weight(x, scheme_tf, base=base, force=force)
    factors = _document_weights(weighted.matrix, scheme_df, base, smoothing, k, threshold)
    return replace(_scaled(weighted, factors), scheme_df=scheme_df) if all(x.shape) else x


def _term_weights(matrix: sparse.csc_array, scheme: str, base: float, k: float) -> np.ndarray:
    cells, rows = matrix.data, matrix.indices
    if scheme == "boolean":
        return exceeds(cells, 0)
    if scheme == "logcount":
        which, distinct = _distinct(cells)
        weights = 1 + _log(distinct, base)
        return np.where(np.isinf(weights), 0, weights)[which]
    if scheme in ("propmax", "augmented"):
        largest = _row_maxima(matrix)[rows]
        return cells / largest if scheme == "propmax" else k + (1 - k) * cells / largest
    totals = row_totals(matrix)
    if scheme == "prop":
        return cells / totals[rows]
    means = totals / features_in(matrix)
    return (1 + _log(cells, base)) / (1 + _log(means, base))[rows]


def _row_maxima(matrix: sparse.csc_array) -> np.ndarray:
    """dfm_weight() lists no maximum for an empty row, so later rows get another's, or NA."""
    largest = np.full(matrix.shape[0], -np.inf)
    np.maximum.at(largest, matrix.indices, matrix.data)
    filled = np.flatnonzero(np.bincount(matrix.indices))
    if len(filled) and filled[-1] >= len(filled):
        warnings.warn(
            "As in R, documents after an empty one are scaled by the wrong maximum, or are NaN. "
            "Leave out the empty documents first.",
            stacklevel=5,
        )
    return np.append(largest[filled], np.full(len(largest) - len(filled), NA_REAL))


def _document_weights(
    matrix: sparse.csc_array, scheme: str, base: float, smoothing: float, k: float, threshold: float
) -> np.ndarray:
    require_one_of("scheme", scheme, _DOCUMENT_SCHEMES)
    base, threshold = as_number(base, "base"), as_number(threshold, "threshold", 0)
    smoothing, k = as_number(smoothing, "smoothing", 0), as_number(k, "k", 0)
    if scheme == "count":
        return documents_with(matrix, threshold)
    having = documents_with(matrix, 0)  # docfreq() applies its threshold to no other scheme
    if scheme == "unary":
        return np.ones(len(having))
    with np.errstate(all="ignore"):
        if scheme == "inverseprob":
            logs = _log((matrix.shape[0] - having) / (k + having), base)
            return np.where(logs <= 0, 0, logs)  # np.maximum() may keep a -0
        whole = matrix.shape[0] if scheme == "inverse" else having.max(initial=0)
        return _log(smoothing + whole / (k + having), base)


def _log(values: np.ndarray, base: float) -> np.ndarray:
    """R's log(), from the C library. NumPy's own is an ulp off on some processors."""
    function = {10.0: math.log10, 2.0: math.log2}.get(base, math.log)

    def logarithm(value: float) -> float:
        return function(value) if value > 0 else -math.inf if value == 0 else math.nan

    which, distinct = _distinct(values)
    logs = np.array([logarithm(value) for value in distinct.tolist()])
    return (logs / logarithm(base) if function is math.log else logs)[which]


def _distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's place in a short list that has them all. A small count is its own place."""
    if values.min(initial=1) >= 1 and (most := values.max(initial=0)) <= _SMALL_COUNT:
        counts = values.astype(np.intp)
        if np.array_equal(counts, values):
            return counts, np.arange(most + 1)
    return pd.factorize(values, use_na_sentinel=False)


def _factors(features: list[str], weights: Mapping[str, float] | pd.Series) -> np.ndarray:
    if not isinstance(weights, Mapping | pd.Series):
        raise InputError("weights must be a dict or a Series, from feature names to numbers.")
    names = as_strings(weights.keys(), "The names of weights")
    values = np.asarray(weights if isinstance(weights, pd.Series) else list(weights.values()))
    if values.dtype.kind not in "iuf":
        raise InputError(f"weights must be numbers, not {values.dtype}.")
    by_name = dict(zip(names, values.tolist(), strict=True))
    if unknown := len(by_name.keys() - features):
        warnings.warn(f"{unknown} of the weights name no feature and are ignored.", stacklevel=4)
    # dfm_weight() gives a weight to the first column of its name only.
    return np.array([by_name.pop(name, 1) for name in features], float)


def _scaled(x: Dfm, factors: np.ndarray) -> Dfm:
    with np.errstate(all="ignore"):
        return _with_cells(x, x.matrix.data * np.repeat(factors, np.diff(x.matrix.indptr)))


def _with_cells(x: Dfm, cells: np.ndarray) -> Dfm:
    """The index arrays are copied, as SciPy edits them in place, in eliminate_zeros() for one."""
    parts = (cells, x.matrix.indices.copy(), x.matrix.indptr.copy())
    return replace(x, matrix=sparse.csc_array(parts, x.shape))
