"""The same values, laid out another way: axes, order, origin and codes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.harness.compare.causes.case import (
    Case,
    Declared,
    Match,
    Whole,
    mapped,
    taken,
    transpose,
    whole_numbers,
)
from parity.harness.compare.causes.svd import sides_exchanged
from parity.harness.compare.grid import Grid, Names
from parity.port.base.factor import collate


def _shared(a: Names, b: Names) -> int:
    return len(set(a or ()) & set(b or ()))


def _transposed(case: Case) -> Match | None:
    r, python = case.sides
    if len(r.shape) != 2 or len(python.shape) != 2 or r.kind != python.kind:
        return None
    across = sum(map(_shared, r.names, python.names[::-1]))
    along = sum(map(_shared, r.names, python.names))
    turned = python.shape[::-1] == r.shape
    if not (turned or across > along):
        return None
    undone = case.having(python=transpose(python))
    if across > along or python.shape != r.shape or undone.agrees:
        return Match("R's rows are Python's columns.", undone)
    return None


def _column_major(case: Case) -> Match | None:
    r, python = case.sides
    if r.is_sparse or python.is_sparse or not case.aligned or r.values.size < 4:
        return None
    size, flat = r.values.size, python.values.ravel()
    if len(r.shape) == 2:
        orders = [flat.reshape(r.shape, order="F"), python.values.ravel("F").reshape(r.shape)]
    else:
        divisors = [n for n in range(2, math.isqrt(size) + 1) if size % n == 0]
        widths = (n for n in {*divisors, *(size // n for n in divisors)})
        orders = [flat.reshape(-1, n).T for n in widths if flat[n] == r.values.flat[1]][:10]
    for values in orders:
        undone = case.having(python=replace(python, values=values.reshape(r.shape)))
        if undone.agrees:
            return Match("R runs down the columns where Python runs along the rows.", undone)
    return None


def _svd_transposed(whole: Whole) -> Match | None:
    if not sides_exchanged(whole):
        return None
    return Match("R's u is Python's v: one side decomposed the transpose.", proven=True)


def _orders(case: Case) -> Iterator[tuple[Sequence[str], Sequence[str], int | None]]:
    """Lists of the same strings in two orders, with their axis; None for a factor's levels."""
    r, python = case.sides
    if len(r.shape) != len(python.shape):
        return
    lists: list[tuple[Names, Names, int | None]] = [(r.levels, python.levels, None)]
    lists += [(r.names[axis], python.names[axis], axis) for axis in range(len(r.shape))]
    if r.kind == python.kind == "text" and r.names == python.names == (None,):
        lists.append((r.values.tolist(), python.values.tolist(), 0))
    for a, b, axis in lists:
        if a is None or b is None or len(a) != len(b) or list(a) == list(b) or None in (*a, *b):
            continue
        if sorted(a) == sorted(b):
            yield a, b, axis


def _reordered(case: Case, a: Sequence[str], b: Sequence[str], axis: int | None) -> Case:
    if axis is None:
        return case.having(python=replace(case.python, levels=a))
    positions = np.empty(len(a), np.int64)
    positions[_ranking(a)] = _ranking(b)
    return case.having(python=taken(case.python, positions, axis))


def _ranking(names: Sequence[str]) -> list[int]:
    return sorted(range(len(names)), key=names.__getitem__)


def _sorting(names: Sequence[str]) -> str | None:
    if list(names) == sorted(names):
        return "by code point"
    if list(names) == collate(names):
        return "by the locale's alphabet"
    numbers = pd.to_numeric(pd.Series(names), errors="coerce")
    return "as numbers" if numbers.notna().all() and numbers.is_monotonic_increasing else None


def _first_names(a: Sequence[str], b: Sequence[str]) -> str:
    start = next(i for i, name in enumerate(a) if name != b[i])
    theirs, ours = (list(names[start : start + 4]) for names in (a, b))
    return f"From place {start + 1}, R has {theirs} and Python {ours}."


def _collation(case: Case) -> Match | None:
    for a, b, axis in _orders(case):
        if (theirs := _sorting(a)) and (ours := _sorting(b)):
            evidence = f"The same strings are sorted {theirs} in R and {ours} in Python."
            return Match(evidence, _reordered(case, a, b, axis), _first_names(a, b))
    return None


def _named_order(case: Case) -> Match | None:
    undone, match = case, None
    for a, b, axis in _orders(case):
        if len(set(a)) < len(a):
            continue
        undone = _reordered(undone, a, b, axis)
        # Any shuffle of bare strings can be undone, so only a sorted side tells of a cause.
        bare = axis is not None and case.r.names[axis] is None
        weak = bare and not (_sorting(a) or _sorting(b))
        evidence = f"Both have the same {len(a):,} names, in another order."
        match = Match(evidence, undone, _first_names(a, b), weak)
    return match


def _fingerprints(grid: Grid) -> np.ndarray:
    """For each column, a number that stands for which of its rows are not zero."""
    weights = np.random.default_rng(0).integers(1, 2**30, grid.shape[0]).astype(float)
    return weights @ mapped(grid.values, lambda cells: (cells != 0).astype(float))


def _unnamed_features(case: Case) -> Match | None:
    if not case.numbers or len(case.r.shape) != 2:
        return None
    return _unnamed_columns(case) or (_unnamed_columns(case.turned()) if case.r.names[0] else None)


def _unnamed_columns(case: Case) -> Match | None:
    """Where a side has no names, columns are known by their zeros, or else by their values."""
    r, python = case.sides
    if None not in (r.names[1], python.names[1]):
        return None
    theirs, ours = _fingerprints(r), _fingerprints(python)
    # A term in every document has an idf of 0 in R, so its column may be empty on one side.
    known = theirs != 0 if theirs.any() else np.ones(len(theirs), bool)
    orders = [np.argsort(_ranking(r.names[1]))] if r.names[1] is not None else []
    by_content = np.empty(len(theirs), np.int64)
    by_content[np.lexsort((r.values.sum(0), theirs))] = np.lexsort((python.values.sum(0), ours))
    for order in (*orders, by_content):
        if (np.diff(order) > 0).all() or not np.array_equal(theirs[known], ours[order][known]):
            continue
        same_zeros = np.array_equal(theirs[known], ours[known])
        if same_zeros and not np.allclose(r.values.sum(0), python.values.sum(0)[order]):
            continue
        undone = case.having(python=replace(taken(python, order, 1), names=r.names))
        if not same_zeros or undone.agrees:
            how = "another order" if order is by_content else "the sorted order of R's names"
            return Match(f"Python's features are R's, in {how}.", undone)
    return None


def _unnamed_elements(case: Case) -> Match | None:
    r, python = case.sides
    if not case.dense_numbers or len(r.shape) != 1 or r.shape[0] < 8:
        return None
    if r.names[0] is None or python.names[0] is not None:
        return None
    undone = taken(python, np.argsort(_ranking(r.names[0])), 0)
    ranks = [np.unique(g.values.round(9), return_inverse=True)[1] for g in (r, undone, python)]
    if not np.array_equal(ranks[0], ranks[1]) or np.array_equal(ranks[0], ranks[2]):
        return None
    return Match("Python's values follow the sorted order of R's names.", case.having(None, undone))


def _one_based(case: Case) -> Match | None:
    if not case.dense_numbers or not whole_numbers(case.sample[0]):
        return None
    for step, side in ((1, "R"), (-1, "Python")):
        if np.array_equal(case.r.values, case.python.values + step, equal_nan=True):
            are_positions = step == 1 and not (case.r.values < 1).any()
            evidence = f"Every number is greater by 1 in {side}."
            return Match(evidence, case.mended(), weak=not are_positions)
    return None


def _complement(case: Case) -> Match | None:
    r, python = case.sides
    if not all(g.kind == "number" and len(g.shape) == 1 and g.shape[0] > 1 for g in case.sides):
        return None
    everything = np.arange(len(r.values) + len(python.values))
    for origin in (1, 0):
        if np.array_equal(np.sort(np.append(r.values - origin, python.values)), everything):
            evidence = "Each side holds just the rows that the other leaves out."
            return Match(evidence, case.mended(), weak=min(*r.shape, *python.shape) < 8)
    return None


def _factor_codes(case: Case) -> Match | None:
    r, python = case.sides
    if r.shape != python.shape or len(r.shape) != 1 or "documents" in (r.kind, python.kind):
        return None
    for side, coded, other in (("Python", python, r), ("R", r, python)):
        codes = pd.to_numeric(pd.Series(coded.values[:1]), errors="coerce")
        if coded.kind == "text" and codes.isna().all():
            continue
        table = pd.DataFrame({"code": coded.values, "label": other.values}).drop_duplicates()
        table = table.dropna(how="all")
        if other.kind == "text":  # pandas codes a missing label as -1
            table = table[table["label"].notna() | (table["code"] != -1)]
        codes = np.sort(pd.to_numeric(table["code"], errors="coerce").to_numpy(float))
        count = len(table)
        in_range = any(np.array_equal(codes, np.arange(count) + origin) for origin in (0, 1))
        if in_range and 2 <= count <= r.shape[0] / 2 and table["label"].is_unique:
            evidence = f"{side} holds {count} codes, each of which stands for one label."
            detail = ", ".join(f"{code} is {label!r}" for code, label in table.values[:5])
            # Labels that are the codes in another order may as well be wrong predictions.
            labels = np.sort(pd.to_numeric(table["label"], errors="coerce").to_numpy(float))
            weak = r.shape[0] < 10 * count or np.array_equal(labels, codes)
            return Match(evidence, case.mended(), detail + ".", weak=weak)
    return None


BEFORE_TEXT = (
    Declared(
        "transposed",
        "Rows and columns are exchanged, or a matrix is filled in the other order.",
        "Transpose it (.T), or pass order='F' to reshape and ravel. R's apply(m, 1, f) "
        "transposes, and caret puts predictions in the rows of a confusion matrix.",
        (_transposed, _column_major),
        _svd_transposed,
    ),
)

AFTER_TEXT = (
    Declared(
        "collation",
        "R sorts strings by the locale and Python by code point.",
        "Take the order from parity.port.base.factor(x).categories. It also decides a "
        "stratified split and the positive class.",
        (_collation,),
    ),
    Declared(
        "feature-order",
        "R keeps features in order of first appearance; scikit-learn sorts them.",
        "Build the matrix with parity.port.quanteda.dfm, or give the vectorizer R's order "
        "as its vocabulary. Trees break ties by column order.",
        (_named_order, _unnamed_features, _unnamed_elements),
    ),
    Declared(
        "one-based",
        "R counts positions from 1, or one side holds the training rows and the other the rest.",
        "If they are positions and not counts, write NAME = { positions = true } under "
        "[tool.parity.pairs] in pyproject.toml, and keep the same rows on both sides.",
        (_one_based, _complement),
    ),
    Declared(
        "factor-codes",
        "One side holds a factor's codes and the other its labels.",
        "Keep the labels, with parity.port.base.factor. R's codes are its .codes + 1.",
        (_factor_codes,),
    ),
)
