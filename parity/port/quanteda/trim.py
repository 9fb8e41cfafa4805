"""Dropping features that are too rare or too common."""

import math
import operator
import warnings

import numpy as np

from parity.port.base.extended import extended_sum
from parity.port.errors import InputError
from parity.port.quanteda.arguments import as_number, require_kind, require_one_of
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.sums import column_totals, documents_with

_RANGES = {"count": (0, math.inf), "prop": (0, 1), "rank": (1, math.inf), "quantile": (0, 1)}


def dfm_trim(
    x: Dfm,
    min_termfreq: float | None = None,
    max_termfreq: float | None = None,
    termfreq_type: str = "count",
    min_docfreq: float | None = None,
    max_docfreq: float | None = None,
    docfreq_type: str = "count",
    sparsity: float | None = None,
) -> Dfm:
    """Keep the features whose total and document frequency both lie within inclusive bounds.

    A bound is a "count", a "prop" of the whole, a "rank" (1 is the commonest) or a "quantile".
    `sparsity` keeps the features that are missing from at most that share of the documents.
    """
    require_kind(x, Dfm)
    require_one_of("termfreq_type", termfreq_type, _RANGES)
    require_one_of("docfreq_type", docfreq_type, _RANGES)
    if not all(x.shape):
        return x
    if sparsity is not None:
        if max_docfreq is not None:
            raise InputError("Give max_docfreq or sparsity, not both.")
        min_docfreq, docfreq_type = 1 - as_number(sparsity, "sparsity", 0, 1), "prop"
    totals = column_totals(x.matrix)
    if np.isnan(totals).any():
        raise InputError("x holds NaN, so its features have no totals; trim before weighting.")
    grand_total = extended_sum(totals)
    kept = _within(totals, "termfreq", min_termfreq, max_termfreq, termfreq_type, grand_total)
    spread = documents_with(x.matrix, 0)
    kept &= _within(spread, "docfreq", min_docfreq, max_docfreq, docfreq_type, len(x.documents))
    return x.columns_taken(_pad_first(x.features, kept))


def _pad_first(features: list[str], kept: np.ndarray) -> np.ndarray:
    """dfm_trim() keeps a pad by keeping the first column, where dfm() puts it."""
    is_pad = np.fromiter(map(operator.not_, features), bool, len(features))
    columns = np.flatnonzero(kept & ~is_pad)
    if not np.any(kept & is_pad):
        return columns
    if not is_pad[0]:
        warnings.warn("As in R, the first column is kept in place of a later pad.", stacklevel=3)
    return np.append(0, columns)


def _within(
    values: np.ndarray, name: str, low: float | None, high: float | None, kind: str, whole: float
) -> np.ndarray:
    def limit(side: str, given: float) -> float:
        bound = as_number(given, f"{side}_{name}", *_RANGES[kind])
        if kind == "count":
            return np.trunc(bound)
        if kind == "prop":
            return bound * whole
        ordered = np.sort(values)
        if kind == "quantile":
            return ordered[max(1, math.ceil(bound * len(values))) - 1]
        ranks = len(values) + 1 - np.searchsorted(ordered, ordered, side="right")
        if side == "min":
            return min(ordered[ranks <= np.trunc(bound)], default=math.inf)
        return max(ordered[ranks >= np.trunc(bound)], default=-math.inf)

    # Without a lower bound dfm_trim() uses 1, which also drops light weighted features.
    least = limit("min", low) if low is not None else 1 if kind == "count" else 0
    return (values >= least) & (values <= (math.inf if high is None else limit("max", high)))
