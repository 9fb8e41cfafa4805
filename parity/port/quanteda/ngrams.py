"""N-grams and skip-grams."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.port.quanteda.arguments import as_integers, as_r_string, refuse_given, require_kind
from parity.port.quanteda.coded import PAD, Coded, offsets_of, take
from parity.port.quanteda.containers import Tokens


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
        return x
    strings, by_size = _grow(x.coded, set(sizes), skips, glue)
    codes = np.concatenate([by_size[size][0] for size in sizes])
    lengths = np.array([by_size[size][1] for size in sizes])
    size_by_size = Coded(strings, codes, offsets_of(lengths.ravel()))
    by_document = np.arange(lengths.size).reshape(lengths.shape).ravel("F")
    coded = size_by_size.joined(by_document, np.arange(len(x) + 1) * len(sizes))
    coded = coded.renamed(strings).compacted()  # "a_b" and a joined to b are one type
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


def _grow(
    coded: Coded, sizes: set[int], skips: list[int], glue: str
) -> tuple[list[str], dict[int, tuple[np.ndarray, np.ndarray]]]:
    """Lengthen all n-grams a token at a time.

    Returns their strings and, for each size, their codes and how many each document has.
    """
    strings = list(coded.strings)
    last = np.flatnonzero(coded.codes != PAD)
    grams = coded.codes[last]
    document = np.repeat(np.arange(len(coded)), np.diff(coded.offsets))
    by_size = dict.fromkeys(sizes, (grams[:0], np.zeros(len(coded), np.int64)))
    for size in range(1, max(sizes) + 1):
        if size > 1:
            extended, last = _steps(coded, last, coded.offsets[document[last] + 1], skips)
            pairs = grams[extended].astype(np.int64) * len(coded.strings) + coded.codes[last]
            numbers, distinct = pd.factorize(pairs)
            grams = (numbers + len(strings)).astype(np.int32)
            heads, tails = (take(strings, part) for part in np.divmod(distinct, len(coded.strings)))
            strings += map(glue.join, zip(heads, tails, strict=True))
        if not len(grams):
            break
        if size in sizes:
            by_size[size] = grams, np.bincount(document[last], minlength=len(coded))
    return strings, by_size


def _steps(
    coded: Coded, last: np.ndarray, ends: np.ndarray, skips: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Every way to take one more token: which n-gram takes it, and the token's position."""
    following = last[:, None] + (np.array(skips) + 1)
    usable = (following < ends[:, None]) & (coded.codes.take(following, mode="clip") != PAD)
    # tokens_ngrams() tries no further skip after one that lands on a pad or past the end.
    usable = np.logical_and.accumulate(usable, axis=1)
    return np.nonzero(usable)[0], following[usable]
