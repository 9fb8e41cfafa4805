"""Draws from another random stream, and splits of another size."""

import math
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.compare.causes.case import Case, Declared, Match, Whole, whole_numbers
from parity.harness.compare.causes.past import Past
from parity.port.base import RandomStream, as_factor, rnorm, runif, sample_int
from parity.port.caret import create_data_partition

Draw = Callable[..., np.ndarray]  # takes random_state
_SHARES = (*(percent / 100 for percent in range(5, 100, 5)), 1 / 3, 2 / 3, 0.33, 0.66, 0.67)
_MOST_CLASSES = 50
_MOST_REPLAYED = 10**5
_OFFSETS = (1, -1, 2, -2, 3, -3, 4, -4)
_FEW = 8


def _labels(past: Past) -> Iterator[pd.Categorical]:
    for vector in past.vectors:
        is_text = vector.type == "character" and len(set(vector.data)) <= _MOST_CLASSES
        if is_text or "factor" in vector.classes:
            yield as_factor(from_r.vector(vector))


def _class_sizes(labels: pd.Categorical) -> np.ndarray:
    return np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.categories))


def _are_vectors(case: Case) -> bool:
    return all(g.kind == "number" and len(g.shape) == 1 and g.shape[0] for g in case.sides)


def _are_positions(values: np.ndarray) -> bool:
    return whole_numbers(values) and values.min() >= 0 and len(np.unique(values)) == len(values)


def _partitions(case: Case) -> Iterator[tuple[pd.Categorical, float, int]]:
    """The labels, share and origin under which R's rows are those of a createDataPartition."""
    rows = case.r.values
    for labels in _labels(case.past) if _are_positions(rows) else ():
        for origin in (0, 1):
            if rows.min() >= origin and rows.max() - origin < len(labels):
                drawn = _class_sizes(labels[rows.astype(int) - origin])
                sizes = _class_sizes(labels)
                yield from (
                    (labels, p, origin)
                    for p in _SHARES
                    if np.array_equal(np.ceil(sizes * p), drawn)
                )


def _rounded_otherwise(sizes: np.ndarray, p: float) -> set[float]:
    total = sizes.sum()
    overall = {math.floor(total * p), math.ceil(total * p), total - math.ceil(total * (1 - p))}
    return overall | {np.floor(sizes * p).sum(), np.rint(sizes * p).sum()}


def _split_rounding(case: Case) -> Match | None:
    # Folds differ in size by chance, and now and then as a split that was rounded up would.
    if not _are_vectors(case) or re.search(r"create(Multi)?Folds", case.past.code):
        return None
    theirs, ours = (grid.values for grid in case.sides)
    evidence = "R rounds each class's share up, and Python's split is smaller by {:,.0f}."
    for labels, p, origin in _partitions(case) if len(ours) < len(theirs) else ():
        if len(ours) in _rounded_otherwise(_class_sizes(labels), p):
            same_rows = np.isin(ours, theirs - origin).all()
            undone = case.mended() if same_rows else case
            return Match(evidence.format(len(theirs) - len(ours)), undone, proven=len(ours) >= _FEW)
    if len(theirs) != len(ours) or len(ours) > _MOST_CLASSES or ours.sum() >= theirs.sum():
        return None
    for sizes in map(_class_sizes, _labels(case.past)):  # a split's size, or that of each class
        for p in _SHARES:
            up = np.ceil(sizes * p)
            fits = np.array_equal(theirs, up) or np.array_equal(theirs, [up.sum()])
            if fits and ours.sum() in _rounded_otherwise(sizes, p):
                return Match(evidence.format(theirs.sum() - ours.sum()))
    return None


def _stream(seed: np.ndarray, offset: int = 0, other_kind: bool = False) -> RandomStream:
    stream = RandomStream(0)
    # The second integer is the position in the block of 624 words, so a few draws can be undone.
    stream.random_seed = np.array([seed[0], max(seed[1] + min(offset, 0), 0), *seed[2:]])
    stream.uniforms(max(offset, 0))
    if other_kind:
        stream.sample_kind = "Rounding" if stream.sample_kind == "Rejection" else "Rejection"
    return stream


def _draws(case: Case) -> Iterator[tuple[Draw, int | None]]:
    """Calls that may have made R's value, each with the number of rows that it drew from."""
    values, size = case.r.values, case.r.shape[0]
    if not whole_numbers(values):
        yield from ((partial(draw, size), None) for draw in (runif, rnorm))
        return
    for labels, p, _ in _partitions(case):
        yield partial(create_data_partition, labels, p=p, list=False), len(labels)
    top = int(values.max())
    rounder = (math.ceil(max(top, 1) / unit) * unit for unit in (10, 100, 1000))
    counts = (int(v.array[0]) for v in case.past.vectors if len(v) == 1 and v.type != "character")
    for n in sorted({*case.past.sizes, *counts, *rounder, top, top + 1}):
        if max(top, 1) <= n <= 100 * _MOST_REPLAYED:
            for again in (False, True) if size <= n else (True,):
                yield partial(sample_int, n, size, again), n


def _seed_of(state: np.ndarray) -> int | None:
    """The argument of set.seed, if nothing has been drawn since: it runs 69069 x + 1 from there."""
    word, inverse = int(state[2]) % 2**32, pow(69069, -1, 2**32)
    for _ in range(52):
        word = (word - 1) * inverse % 2**32
    fresh = word < 2**31 and np.array_equal(RandomStream(word).random_seed[1:], state[1:])
    return word if fresh else None


def _python_draws(seed: int, size: int, n: int | None) -> Iterator[tuple[str, Any]]:
    for make in (np.random.RandomState, np.random.default_rng):
        if n is None:
            yield from (
                ("NumPy's", x) for x in (make(seed).random(size), make(seed).normal(size=size))
            )
        elif size <= n:
            yield "NumPy's", make(seed).choice(n, size, replace=False)
            order = make(seed).permutation(n)
            yield from (("NumPy's", rows) for rows in (order[:size], order[-size:]))
    if n is not None and size <= n:
        yield "the random module's", random.Random(seed).sample(range(n), size)


def _replays(draw: Draw, state: np.ndarray, size: int, n: int | None) -> Iterator[tuple[str, Any]]:
    other = _stream(state, other_kind=True)
    yield f"R's stream under sample_kind={other.sample_kind!r}", draw(random_state=other)
    for offset in _OFFSETS:
        where = f"{abs(offset)} draw(s) {'later' if offset > 0 else 'earlier'}"
        yield f"R's stream, {where}", draw(random_state=_stream(state, offset))
    if (seed := _seed_of(state)) is not None:
        for name, values in _python_draws(seed, size, n):
            yield f"{name} generator with R's seed", values


def _same_draws(a: np.ndarray, b: Any) -> bool:
    return np.array_equal(a, b) or np.array_equal(a, np.sort(b))


def _replayed(case: Case) -> Match | None:
    if case.past.seed.is_null or not _are_vectors(case) or case.r.shape != case.python.shape:
        return None
    theirs, ours, state = case.r.values, case.python.values, case.past.seed.array
    for draw, n in _draws(case) if len(theirs) <= _MOST_REPLAYED else ():
        try:
            again = draw(random_state=_stream(state))
        except UnsupportedError:  # another RNGkind
            return None
        origin = next((k for k in (0, 1) if _same_draws(theirs, again + k)), None)
        for source, values in () if origin is None else _replays(draw, state, len(ours), n):
            shift = next((k for k in (0, 1) if _same_draws(ours, np.add(values, k))), None)
            if shift is not None:
                evidence = f"R's draw, replayed with {source}, gives Python's values."
                python = replace(case.python, values=theirs - (origin or 0) + shift)
                return Match(evidence, case.having(python=python), weak=len(ours) < _FEW)
    return None


def _by_chance(case: Case) -> Match | None:
    r, python = case.sides
    if not case.past.drew or r.kind != python.kind or len(r.shape) != len(python.shape):
        return None
    if not np.allclose(r.shape, python.shape, 0.05, 2) or r.is_sparse or python.is_sparse:
        return None
    if case.aligned and 4 * len(case.differing[0]) < r.values.size:
        return None
    return Match("R drew random numbers here, and Python's result is alike only in size.")


def _forest(whole: Whole) -> Match | None:
    if whole.kind == "forest" and hasattr(whole.python, "estimators_"):
        return Match("scikit-learn draws its rows and columns from NumPy's stream, not R's.")
    return None


OTHER_STATE = Match("The two sides made other draws, or another number of them.")
STREAM = Declared(
    "random-stream",
    "The same seed gives other numbers in NumPy, under R's old sampler, or after an extra draw.",
    "Draw with parity.port (sample, create_data_partition) in R's order of calls, and call "
    "set_seed wherever R sets a seed. Scripts from before R 3.6 need sample_kind='Rounding'.",
    (_replayed, _by_chance),
    _forest,
)
CAUSES = (
    Declared(
        "split-rounding",
        "caret rounds each class's share up; scikit-learn rounds the total.",
        "Split with parity.port.caret.create_data_partition.",
        (_split_rounding,),
    ),
    STREAM,
)
