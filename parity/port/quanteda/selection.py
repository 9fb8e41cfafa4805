"""Keeping or removing the tokens that match a pattern."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import (
    as_number,
    as_window,
    refuse_given,
    require_kind,
    require_one_of,
)
from parity.port.quanteda.coded import PAD, lengths_of, offsets_of
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.patterns import Patterns, as_sequences, match_types
from parity.port.quanteda.sequences import covered, find_sequences


@checks_flags
def tokens_select(
    x: Tokens,
    pattern: Patterns | None = None,
    selection: str = "keep",
    valuetype: str = "glob",
    case_insensitive: bool = True,
    padding: bool = False,
    window: int | Sequence[int] = 0,
    min_nchar: int | None = None,
    max_nchar: int | None = None,
    startpos: None = None,
    endpos: None = None,
    apply_if: None = None,
) -> Tokens:
    """Keep or remove the tokens that match any pattern, phrase or value of a dictionary.

    A "glob" or "fixed" pattern matches a whole token, and a "regex", in ICU's syntax, any part of
    one. In a glob, ``*`` is any run of characters and ``?`` is one. `window` widens each match by
    that many tokens, or by a pair (before, after). Tokens shorter than `min_nchar` or longer than
    `max_nchar` count against both selections. `padding` leaves "" in place of what goes.
    """
    require_kind(x, Tokens)
    require_one_of("selection", selection, ("keep", "remove"))
    refuse_given(startpos=startpos, endpos=endpos, apply_if=apply_if)
    reach = as_window(window)
    keep, strings = selection == "keep", ["", *x.types]
    sequences = [] if pattern is None else as_sequences(pattern, x.concatenator)
    single = [words[0] for words in sequences if len(words) == 1]
    matched = match_types(strings, single, valuetype, case_insensitive)
    if pattern is None:
        matched[PAD + 1 :] = keep
    misfit = _misfits(strings, min_nchar, max_nchar)
    chosen = (matched & ~misfit if keep else matched | misfit).take(x.coded.codes)
    if phrases := [words for words in sequences if len(words) > 1]:
        found = find_sequences(x, phrases, valuetype, case_insensitive)
        if keep and misfit.any():
            misfits_before = offsets_of(misfit[x.coded.codes])
            found = found[misfits_before[found.starts] == misfits_before[found.stops]]
        chosen |= covered(found.starts, found.stops, len(chosen))
    if any(reach):
        chosen = _widened(chosen, x.coded.offsets, *reach)
    return x.recoded(x.coded.without(~chosen if keep else chosen, padding).compacted())


def tokens_keep(x: Tokens, pattern: Patterns | None = None, *args: Any, **options: Any) -> Tokens:
    """`tokens_select`, which takes the other arguments, keeping what matches."""
    return tokens_select(x, pattern, "keep", *args, **options)


def tokens_remove(x: Tokens, pattern: Patterns | None = None, *args: Any, **options: Any) -> Tokens:
    """`tokens_select`, which takes the other arguments, removing what matches."""
    return tokens_select(x, pattern, "remove", *args, **options)


def _misfits(strings: list[str], min_nchar: int | None, max_nchar: int | None) -> np.ndarray:
    misfit = np.zeros(len(strings), bool)
    if min_nchar is None and max_nchar is None:
        return misfit
    lengths = lengths_of(strings)
    if min_nchar is not None:
        misfit |= lengths < int(as_number(min_nchar, "min_nchar", 0, 2**31 - 1))
    if max_nchar is not None:
        misfit |= lengths > int(as_number(max_nchar, "max_nchar", 0, 2**31 - 1))
    misfit[PAD] = False
    return misfit


def _widened(chosen: np.ndarray, offsets: np.ndarray, before: int, after: int) -> np.ndarray:
    """Also choose the neighbours of each chosen token, within its document."""
    positions, lengths = np.arange(len(chosen)), np.diff(offsets)
    first = np.maximum(positions - after, np.repeat(offsets[:-1], lengths))
    stop = np.minimum(positions + before + 1, np.repeat(offsets[1:], lengths))
    chosen_before = offsets_of(chosen)
    return chosen_before[stop] > chosen_before[first]
