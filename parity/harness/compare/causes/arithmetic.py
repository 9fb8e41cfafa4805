"""Numbers that are off by a constant factor, or only in their last digits."""

import math
import re

import numpy as np

from parity.harness.compare.causes.case import (
    Case,
    Declared,
    Match,
    close,
    filled,
    mapped,
    whole_numbers,
)

LOG_BASES = {"10": math.log(10), "e": 1.0, "2": math.log(2)}
_FEW = 3
_MOST_ROWS_GUESSED = 10**5
_SPREAD = re.compile(r"\b(?:var|sd|cov|scale|preProcess)\b(?!\s*=\s*F)")  # in R's code


def _ratio(case: Case) -> float | None:
    """Python's value over R's, if it is the same wherever they differ."""
    if not case.numbers:
        return None
    a, b = case.sample
    ratios = b / a
    return (
        float(ratios[0]) if len(a) and 0 < ratios[0] < np.inf and close(ratios, ratios[0]) else None
    )


def _log_base(case: Case) -> Match | None:
    ratio = _ratio(case)
    for theirs, a in LOG_BASES.items() if ratio else ():
        for ours, b in LOG_BASES.items():
            if a != b and close(ratio, a / b):
                evidence = (
                    f"The ratio is that of logarithms to base {theirs} in R and {ours} in Python."
                )
                undone = case.computed(case.python.values * (b / a))
                return Match(evidence, undone, weak=len(case.sample[0]) < _FEW)
    return None


def _n_minus_one(case: Case) -> Match | None:
    ratio = _ratio(case)
    if ratio is None or close(ratio, 1):
        return None
    sizes, found = {*case.r.shape, *case.past.sizes}, []
    for power, what in ((1, "n/(n-1)"), (2, "the square root of n/(n-1)")):
        n = round(1 / (1 - min(ratio, 1 / ratio) ** power))
        plausible = n in sizes or (n <= _MOST_ROWS_GUESSED and _SPREAD.search(case.past.code))
        if n > 2 and plausible and close(max(ratio, 1 / ratio) ** power, n / (n - 1), 1e-12):
            found.append((n not in sizes, f"The ratio is {what} for n = {n:,}."))
    if not found:
        return None
    guessed, evidence = min(found)
    return Match(evidence, case.computed(case.python.values / ratio), weak=guessed)


def _single(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32).astype(np.float64)


def _within(case: Case, relative: float, of_largest: float) -> bool:
    """`of_largest` allows for cancellation, whose error goes with the size of the terms."""
    cells = np.abs(filled(case.r.values))
    absolute = of_largest * cells.max(initial=0, where=np.isfinite(cells))
    return all(np.allclose(b, a, relative, absolute) for a, b in (case.sample, case.differing[1:]))


def _last_bit(case: Case) -> Match | None:
    if not case.numbers or not _within(case, 1e-13, 1e-15):
        return None
    return Match("No gap is wider than the last few bits of a double.", case.mended())


def _float32(case: Case) -> Match | None:
    if not case.numbers:
        return None
    a, b = case.sample
    if np.array_equal(_single(a), b):
        r = case.r
        undone = case.having(type(r)(r.kind, mapped(r.values, _single), r.names))
        return Match("Python's numbers are R's, rounded to float32.", undone, weak=len(a) < _FEW)
    stored_single = np.array_equal(_single(b), b) and not whole_numbers(b)
    if not _within(case, *((1e-5, 1e-6) if stored_single else (2.0**-23, 0))):
        return None
    if _within(case, 1e-10, 1e-12):
        return None
    return Match("The gaps are of the size that arithmetic in float32 leaves.")


def _rounding(case: Case) -> Match | None:
    if not case.dense_numbers:
        return None
    places, a, b = case.differing
    digits = -np.log10(np.abs(a[:1] - b[:1]))
    if not len(a) or not whole_numbers(digits) or not 0 <= digits[0].round() <= 8:
        return None
    scale = 10 ** digits[0].round()
    if not (close(np.abs(a - b) * scale, 1, 1e-6) and whole_numbers(a * scale)):
        return None
    evidence = f"{len(a):,} values differ by one unit in the last digit kept"
    unrounded = [
        v for v in case.past.vectors if v.type == "double" and len(v) == case.r.values.size
    ]
    if any(close(v.array[places], (a + b) / 2) for v in unrounded):
        return Match(f"{evidence}, and each was a half before R rounded it.")
    has_grounds = len(a) >= _FEW or "round" in case.past.code
    return Match(f"{evidence}.") if scale > 1 and has_grounds else None


CAUSES = (
    Declared(
        "last-bit",
        "Sums in another order or precision, or another formula, change the last bits.",
        "Use the port's function, which sums as R does; or accept it with a relative bound "
        "in [tool.parity.tolerances]. A tree can turn a last bit into another split.",
        (_last_bit,),
        provable=False,
    ),
    Declared(
        "float32",
        "Python holds or computes the numbers in single precision.",
        "Keep dtype=float64. scikit-learn's trees always convert to float32; the port's do not.",
        (_float32,),
    ),
    Declared(
        "log-base",
        "quanteda takes logarithms to base 10; NumPy and scikit-learn to base e.",
        "Use R's base: np.log10, or docfreq and dfm_tfidf from parity.port.quanteda.",
        (_log_base,),
    ),
    Declared(
        "n-minus-one",
        "R's var, sd and scale divide by n - 1; NumPy and StandardScaler by n.",
        "Pass ddof=1, and scale by that standard deviation in place of StandardScaler.",
        (_n_minus_one,),
    ),
    Declared(
        "rounding",
        "R, Python's round and NumPy's round each treat halves in their own way.",
        "Compare the numbers before they are rounded, and round only to print.",
        (_rounding,),
        provable=False,
    ),
)
