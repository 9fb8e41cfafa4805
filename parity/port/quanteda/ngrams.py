"""N-grams and skip-grams."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from parity.port.quanteda.arguments import as_integers, as_r_string, refuse_given, require_kind
from parity.port.quanteda.coded import (
    PAD,
    Coded,
    first_equal,
    lengths_of,
    offsets_of,
    positions_within,
)
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.limits import GROWTH, require_few_characters, require_few_tokens

_REMEDY = "Use a smaller n, or fewer skips."


def tokens_ngrams(
    x: Tokens,
    n: int | Sequence[int] = 2,
    skip: int | Sequence[int] = 0,
    concatenator: str | None = None,
    apply_if: None = None,
) -> Tokens:
    """Join each run of `n` tokens, passing over `skip` tokens between neighbours.

    Each document lists its n-grams for one `n` after another. None reaches across a pad.
    `concatenator` is by default that of `x`.
    """
    require_kind(x, Tokens)
    refuse_given(apply_if=apply_if)
    sizes, skips = as_integers(n, "n", 1), as_integers(skip, "skip", 0)
    glue = x.concatenator if concatenator is None else as_r_string(concatenator, "concatenator")
    if sizes == [1] and skips == [0]:
        return x.recoded(x.coded.compacted()) if x.keyed else x
    _require_modest_growth(x.coded, sizes, skips)
    strings, by_size = _grow(x.coded, set(sizes), skips, glue)
    offsets = offsets_of(reduce(np.add, (by_size[size][1] for size in sizes)))
    codes, filled = np.empty(offsets[-1], np.int32), offsets[:-1].copy()
    for grams, counts in map(by_size.__getitem__, sizes):
        codes[positions_within(filled, filled + counts)] = grams
        filled += counts
    codes = first_equal(strings).take(codes)  # "a_b" is also a joined to b
    coded = Coded(strings, codes, offsets).compacted()
    return replace(x, coded=coded, concatenator=glue, ngram=tuple(sizes), blank_type=False)


def tokens_skipgrams(
    x: Tokens,
    n: int | Sequence[int],
    skip: int | Sequence[int],
    concatenator: str | None = None,
    apply_if: None = None,
) -> Tokens:
    """`tokens_ngrams`, with no default for `n` or `skip`."""
    return tokens_ngrams(x, n, skip, concatenator, apply_if)


def _require_modest_growth(coded: Coded, sizes: list[int], skips: list[int]) -> None:
    """Count the n-grams, and the shorter ones that they grow from, without making them."""
    given = len(coded.codes)
    if (len(sizes) + max(sizes)) * len(skips) ** min(max(sizes) - 1, GROWTH) <= GROWTH:
        return
    ends = np.repeat(coded.offsets[1:], np.diff(coded.offsets))
    ways = (coded.codes != PAD).astype(float)  # how many n-grams end at each token
    made, repeats = 0, Counter(sizes)
    for size in range(1, max(sizes) + 1):
        made += int(ways.sum()) * max(repeats[size], 1)
        require_few_tokens(made, given, _REMEDY)
        last = np.flatnonzero(ways)
        if size == max(sizes) or not len(last):
            break
        before, ways, coming = ways[last], np.zeros(given), made
        for extended, following in _steps(coded, last, ends[last], skips):
            ways[following] += before[extended]
            coming += int(before[extended].sum())
            require_few_tokens(coming, given, _REMEDY)


def _grow(
    coded: Coded, sizes: set[int], skips: list[int], glue: str
) -> tuple[list[str], dict[int, tuple[np.ndarray, np.ndarray]]]:
    """Lengthen all n-grams a token at a time.

    Returns their strings and, for each size, their codes and how many each document has.
    """
    last = np.flatnonzero(coded.codes != PAD)
    grams, known = coded.codes[last], len(coded.strings)
    counts = np.diff(np.searchsorted(last, coded.offsets))
    by_size = dict.fromkeys(sizes, (grams[:0], np.zeros(len(coded), np.int64)))
    levels = []
    for size in range(1, max(sizes) + 1):
        if size > 1:
            ends = np.repeat(coded.offsets[1:], counts)
            extended, last = _depth_first(list(_steps(coded, last, ends, skips)))
            counts = np.diff(np.searchsorted(extended, offsets_of(counts)))
            pairs = grams[extended].astype(np.int64) * len(coded.strings) + coded.codes[last]
            numbers, distinct = pd.factorize(pairs)
            grams, known = (numbers + known).astype(np.int32), known + len(distinct)
            levels.append(np.divmod(distinct, len(coded.strings)))
        if not len(grams):
            break
        if size in sizes:
            by_size[size] = grams, counts
    return _spelt(coded, levels, known, glue), by_size


def _steps(
    coded: Coded, last: np.ndarray, ends: np.ndarray, skips: list[int]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each skip, which n-grams can take one more token, and that token's position."""
    extended = np.arange(len(last))
    for skip in skips:
        following = last + (skip + 1)
        usable = (following < ends) & (coded.codes.take(following, mode="clip") != PAD)
        extended = extended[usable]
        yield extended, following[usable]
        # tokens_ngrams() tries no further skip after one that lands on a pad or past the end.
        if len(skips) == 1 or not len(extended):
            return
        last, ends = last[usable], ends[usable]


def _depth_first(steps: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    if len(steps) == 1:
        return steps[0]
    extended, following = map(np.concatenate, zip(*steps, strict=True))
    order = np.argsort(extended, kind="stable")
    return extended[order], following[order]


def _spelt(
    coded: Coded, levels: list[tuple[np.ndarray, np.ndarray]], size: int, glue: str
) -> list[str]:
    """The types, then each level's n-grams, which are given as a shorter one and a type."""

    def joined(first: np.ndarray, between: Any) -> np.ndarray:
        values, start = np.empty(size, first.dtype), len(first)
        values[:start], endings = first, between + first
        for heads, tails in levels:
            values[start : start + len(heads)] = values.take(heads) + endings.take(tails)
            start += len(heads)
        return values

    characters = int(joined(lengths_of(coded.strings), len(glue)).sum())
    require_few_characters(characters, len(coded.codes), _REMEDY)
    return joined(np.array(coded.strings, object), np.array(glue, object)).tolist()
