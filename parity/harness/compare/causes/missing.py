"""Values that are missing or undefined on one side only."""

from dataclasses import replace

import numpy as np
import pandas as pd

from parity.harness.bridge.robject import NA_INTEGER
from parity.harness.compare.causes.case import Case, Declared, Match, examples, mapped, taken

_FEW = 3
_STAND_INS = ("NA", "NA_character_", "<NA>", "nan", "None")
# What pandas.read_csv takes for missing, and R's read.csv for text.
_PANDAS_MISSING = (
    *("", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"),
    *("<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"),
)


def _among(values: np.ndarray, wanted: tuple[object, ...]) -> np.ndarray:
    return pd.Series(values, dtype=values.dtype).isin(wanted).to_numpy()


def _copied(case: Case, places: np.ndarray) -> Case:
    """With R's values at these flat positions."""
    values = case.python.values.copy()
    values.flat[places] = case.r.values.flat[places]
    return case.having(python=replace(case.python, values=values))


def _na_lost(case: Case) -> Match | None:
    if not (case.dense_numbers or (case.aligned and case.r.kind == "text")):
        return None
    places, a, b = case.differing
    gone = pd.isna(a)
    stand_ins = (NA_INTEGER, np.iinfo(np.int64).min) if case.numbers else _STAND_INS
    if not gone.any() or not _among(b[gone], stand_ins).all():
        return None
    evidence = f"Python holds a stand-in at the {gone.sum():,} places where R has NA."
    detail = f"It is {examples(set(b[gone]))}."
    return Match(evidence, _copied(case, places[gone]), detail, weak=gone.sum() < _FEW)


def _csv_missing(case: Case) -> Match | None:
    r, python = case.sides
    if not r.kind == python.kind == "text" or not len(r.shape) == len(python.shape) == 1:
        return None
    marked = _among(r.values, _PANDAS_MISSING)
    if r.shape == python.shape:
        marked = marked & pd.isna(python.values)
        undone, what = _copied(case, np.flatnonzero(marked)), "is missing at"
    else:
        kept = np.flatnonzero(~marked & pd.notna(r.values))
        undone, what = case.having(taken(r, kept, 0)), "has dropped"
    if not marked.any() or undone.r.shape != python.shape:
        return None
    evidence = f"Python {what} {marked.sum():,} rows whose text pandas reads as missing."
    detail = f"R holds {examples(set(r.values[marked]))}."
    return Match(evidence, undone, detail, weak=marked.sum() < _FEW)


def _undefined_values(case: Case) -> Match | None:
    if not case.numbers:
        return None
    _, a, b = case.differing
    undefined = ~(np.isfinite(a) & np.isfinite(b))
    if not undefined.any() or _zeroed(a[undefined]).any() or _zeroed(b[undefined]).any():
        return None
    r, python = (replace(grid, values=mapped(grid.values, _zeroed)) for grid in case.sides)
    evidence = (
        f"At {undefined.sum():,} places one side is NA, NaN or infinite and the other is 0 "
        "or undefined in another way."
    )
    return Match(evidence, case.having(r, python), weak=undefined.sum() < _FEW)


def _zeroed(values: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values), values, 0)


CAUSES = (
    Declared(
        "na-lost",
        "R's NA became a number or a string on its way to Python.",
        "Keep it missing: use a nullable dtype (Int64, string), and convert with "
        "parity.port.base.read_csv rather than str() or astype(int).",
        (_na_lost,),
    ),
    Declared(
        "csv-missing",
        "pandas reads empty fields and words such as None and n/a as missing; R keeps them.",
        "Read the file with parity.port.base.read_csv, or give pandas keep_default_na=False "
        "and na_values=['NA'].",
        (_csv_missing,),
    ),
    Declared(
        "undefined-values",
        "0/0 is NaN or NA in R and 0 in scikit-learn, as for an empty document.",
        "Treat such cells alike on both sides: set them to 0 in R, or leave them NaN in "
        "Python (zero_division=np.nan for a score).",
        (_undefined_values,),
    ),
)
