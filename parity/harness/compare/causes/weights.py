"""Term weights: the form of the idf, and the scaling of rows."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations

import numpy as np
from scipy import sparse

from parity.harness.compare.causes.arithmetic import LOG_BASES
from parity.harness.compare.causes.case import (
    Case,
    Declared,
    Match,
    close,
    filled,
    mapped,
)

_IDF: dict[str, Callable[[int, np.ndarray], np.ndarray]] = {
    "log(n/df)": lambda n, df: np.log(n / df),
    "log((1+n)/(1+df)) + 1": lambda n, df: np.log((1 + n) / (1 + df)) + 1,
    "log(n/df) + 1": lambda n, df: np.log(n / df) + 1,
    "log((1+n)/(1+df))": lambda n, df: np.log((1 + n) / (1 + df)),
    "log(n/(1+df))": lambda n, df: np.log(n / (1 + df)),
    "log(1 + n/df)": lambda n, df: np.log(1 + n / df),
}
_ROWS_SAMPLED = 200
_FEW = 4


def _either_way(detector: Callable[[Case, int], Match | None]) -> Callable[[Case], Match | None]:
    """Documents may be the rows (axis 0) or the columns."""

    def detect(case: Case) -> Match | None:
        if not case.numbers or len(case.r.shape) != 2 or 0 in case.r.shape:
            return None
        return detector(case, 0) or detector(case, 1)

    return detect


def _neighbours(case: Case, axis: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of terms in some of the documents, and how the ratio to R changes between them."""
    count = case.r.shape[axis]
    some = slice(None, None, count // _ROWS_SAMPLED + 1)
    a, b = (sparse.csr_array(g.values[:, some].T if axis else g.values[some]) for g in case.sides)
    ratios = sparse.coo_array(b.multiply(mapped(a.tocsc(), np.reciprocal)).tocsr().sorted_indices())
    kept = np.isfinite(ratios.data) & (ratios.data != 0)
    rows, terms, values = ratios.row[kept], ratios.col[kept], ratios.data[kept]
    first = np.flatnonzero(rows[1:] == rows[:-1])
    return terms[first], terms[first + 1], values[first + 1] / values[first]


def _frequencies(case: Case, axis: int) -> np.ndarray:
    counts = (
        mapped(g.values, lambda cells: (cells != 0).astype(float)).sum(axis) for g in case.sides
    )
    return np.maximum(*counts)


def _scaled(values: np.ndarray, factors: np.ndarray, axis: int) -> np.ndarray:
    """Each row (axis 0) or column times its factor."""
    if not sparse.issparse(values):
        return values * (factors if axis else factors[:, None])
    spread = np.repeat(factors, np.diff(values.indptr)) if axis else factors[values.indices]  # type: ignore[attr-defined]
    return mapped(values, lambda cells: cells * spread)


def _are_unit(values: np.ndarray, axis: int) -> bool:
    """Whether each document that is not empty has length 1, or sums to 1."""
    sums = (mapped(values, function).sum(1 - axis) for function in (np.square, np.abs))
    return any(close(total[total > 0], 1) for total in sums)


def _idf_in_matrix(case: Case, axis: int) -> Match | None:
    first, second, change = _neighbours(case, axis)
    if close(change, 1):
        return None
    n, df = case.r.shape[axis], _frequencies(case, axis)
    weights = {name: formula(n, df) for name, formula in _IDF.items()}
    for theirs, ours in permutations(weights, 2):
        back = np.nan_to_num(weights[theirs] / weights[ours], posinf=0, neginf=0)
        if back[first].all() and close(change * back[second], back[first]):
            break
    else:
        return None
    values = _scaled(case.python.values, back, 1 - axis)
    total = np.nansum(filled(values)) / np.nansum(filled(case.r.values))
    unit = next((log for log in LOG_BASES.values() if close(total, log)), LOG_BASES["10"])
    term_shares = _scaled(case.r.values, np.nan_to_num(unit / weights[theirs], posinf=0), 1 - axis)
    unit_rows = _are_unit(case.python.values, axis) or _are_unit(term_shares, axis)
    evidence = f"Terms are weighted by {theirs} in R and by {ours} in Python."
    undone = replace(case.computed(values / unit), unit_rows=unit_rows)
    return Match(evidence, undone, weak=np.sum(df[first] != df[second]) < _FEW)


def _idf_vector(case: Case) -> Match | None:
    """For R's log(n/df), exp(1 - Python's) is a line in df/n, which meets 0 at 1/(1+n) or 0."""
    if not case.dense_numbers or len(case.r.shape) != 1 or not np.all(case.r.values >= 0):
        return None
    distinct = len(np.unique(case.sample[0]))
    for log in LOG_BASES.values() if distinct > 1 else ():
        shares, smoothed = np.exp(-case.r.values * log), np.exp(1 - case.python.values)
        rarest = shares.argmin()
        extra = (smoothed[rarest] - shares[rarest]) / (1 - shares[rarest])
        if extra > -1e-12 and close(smoothed, shares + extra * (1 - shares)):
            ours = list(_IDF)[1 if extra > 1e-12 else 2]
            evidence = f"The weights are log(n/df) in R and {ours} in Python."
            return Match(evidence, case.mended(), weak=distinct < _FEW)
    return None


def _row_normalisation(case: Case, axis: int) -> Match | None:
    change = _neighbours(case, axis)[2]
    if not len(change) or not close(change, 1):
        return None
    theirs, ours = (mapped(grid.values, np.abs).sum(1 - axis) for grid in case.sides)
    factors = np.where(ours > 0, theirs / ours, 1)
    unit = case.unit_rows or any(_are_unit(grid.values, axis) for grid in case.sides)
    if not unit and (axis or close(factors[ours > 0], factors[ours > 0][0])):
        return None
    evidence = "The ratio is constant within each document"
    evidence += ", and one side scales each to a length or sum of 1." if unit else "."
    undone = case.computed(_scaled(case.python.values, factors, axis))
    return Match(evidence, undone, weak=not unit or len(change) < _FEW)


CAUSES = (
    Declared(
        "idf-smoothing",
        "scikit-learn smooths the idf and adds 1 to it; quanteda does neither.",
        "Weight with dfm_tfidf or docfreq from parity.port.quanteda. No option of "
        "TfidfVectorizer gives R's log10(n/df).",
        (_either_way(_idf_in_matrix), _idf_vector),
    ),
    Declared(
        "row-normalisation",
        "scikit-learn scales each document to length 1; R leaves it, or divides by its total.",
        "Pass norm=None. Where R takes proportions, do so before the idf, with "
        "dfm_weight(scheme='prop').",
        (_either_way(_row_normalisation),),
    ),
)
