"""Dropping features that are too rare or too common."""

import math
from itertools import compress

import numpy as np

from parity.port.base.extended import extended_sum
from parity.port.errors import InputError
from parity.port.quanteda.arguments import as_number, require_kind, require_one_of
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.features import pad_column
from parity.port.quanteda.sums import column_totals, documents_with
from parity.port.quanteda.unicode import change_each, nfc

_RANGES = {"count": (0, math.inf), "prop": (0, 1), "rank": (1, math.inf), "quantile": (0, 1)}
# Bounds that are not given also drop weighted features: light ones, or negative ones.
_DEFAULTS = {"count": (1, None), "prop": (0, 1)}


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
    return x.columns_taken(_by_name(x.features, kept))


def _by_name(features: list[str], kept: np.ndarray) -> np.ndarray:
    """dfm_trim() has dfm_select() keep the names that pass, and so any namesakes that do not."""
    names = change_each(features, nfc, 0)
    passed = set(compress(names, kept.tolist()))
    first = pad_column(features) if "" in passed else []
    passed.discard("")
    columns = np.flatnonzero(np.fromiter(map(passed.__contains__, names), bool, len(names)))
    return np.append(np.array(first, np.int64), columns)


def _within(
    values: np.ndarray, name: str, low: float | None, high: float | None, kind: str, whole: float
) -> np.ndarray:
    def limit(side: str, given: float) -> float:
        bound = as_number(given, f"{side}_{name}", *_RANGES[kind])
        if kind == "count":
            return np.trunc(bound)
        if kind == "prop":
            return bound * float(whole)
        ordered = np.sort(values)
        if kind == "quantile":
            return ordered[max(1, math.ceil(bound * len(values))) - 1]
        ranks = len(values) + 1 - np.searchsorted(ordered, ordered, side="right")
        if side == "min":
            return min(ordered[ranks <= np.trunc(bound)], default=math.inf)
        return max(ordered[ranks >= np.trunc(bound)], default=-math.inf)

    lowest, highest = _DEFAULTS.get(kind, (None, None))
    low, high = lowest if low is None else low, highest if high is None else high
    least = -math.inf if low is None else limit("min", low)
    most = math.inf if high is None else limit("max", high)
    if math.isnan(least) or math.isnan(most):
        raise InputError("x holds Inf, so its features have no shares; trim before weighting.")
    return (values >= least) & (values <= most)
