"""tokens_lookup(): a dictionary's keys in place of its values."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.port.errors import UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_r_string, refuse_given, require_kind, require_one_of
from parity.port.quanteda.coded import Coded, lengths_of, positions_within
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.dictionaries import Dictionary, require_dictionary
from parity.port.quanteda.patterns import match_each, matches_empty, value_sequences
from parity.port.quanteda.sequences import Matches, covered, find_sequences
from parity.port.quanteda.unicode import change_each, upper


@checks_flags
def tokens_lookup(
    x: Tokens,
    dictionary: Dictionary,
    levels: int | Sequence[int] = (1, 2, 3, 4, 5),
    valuetype: str = "glob",
    case_insensitive: bool = True,
    capkeys: bool | None = None,
    exclusive: bool = True,
    nomatch: str | None = None,
    *,
    nested_scope: str = "key",
    apply_if: None = None,
) -> Tokens:
    """Put a key in place of each match of its values.

    Keys at these `levels`, of which the top is 1, are joined by dots. With `exclusive`, other
    tokens go, or become `nomatch`, and every key is a type even if nothing matched. Without it,
    they stay, and `capkeys` is on by default. A match that overlaps a longer or earlier one of the
    same key does not count; with `nested_scope` "dictionary", nor does one within any key's.
    """
    require_kind(x, Tokens)
    require_dictionary(dictionary)
    require_one_of("nested_scope", nested_scope, ("key", "dictionary"))
    refuse_given(apply_if=apply_if)
    entries = dictionary.flattened(levels)
    by_key = [value_sequences(values, x.concatenator) for values in entries.values()]
    sequences = [words for group in by_key for words in group]
    codes = np.repeat(np.arange(1, len(by_key) + 1), lengths_of(by_key))
    found = find_sequences(x, sequences, valuetype, case_insensitive)
    found = _counted(replace(found, numbers=codes[found.numbers]), nested_scope == "dictionary")
    found = found.sorted_by(found.starts, found.numbers)
    matched = covered(found.starts, found.stops, len(x.coded.codes))

    capitals = not exclusive if capkeys is None else capkeys
    keys = change_each(list(entries), upper) if capitals else list(entries)
    if exclusive:
        return _only_keys(x, found, matched, keys, nomatch)
    if nomatch is not None:
        warnings.warn("As in R, nomatch applies only if exclusive=True.", stacklevel=3)
    put = Coded(["", *keys], found.numbers, np.array([0, len(found.numbers)]))
    coded = x.coded.spliced(matched, found.starts, put).compacted()
    blank = len(coded.strings) == 1 and _has_one_type(x, by_key, valuetype, case_insensitive)
    return replace(x, coded=coded, blank_type=blank)


def _has_one_type(
    x: Tokens, by_key: list[list[list[str]]], valuetype: str, ignore_case: bool
) -> bool:
    """tokens_lookup() adds a type for each key that could match, before `blank_type` is decided."""
    if len(x.types) > 1:
        return False
    words = list({word for group in by_key for sequence in group for word in sequence})
    found = match_each(["", *x.types], words, valuetype, ignore_case)
    known = {
        word
        for word, places in zip(words, found, strict=True)
        if places or (x.blank_type and matches_empty(word, valuetype))
    }
    return len(x.types) + sum(any(map(known.issuperset, group)) for group in by_key) == 1


def _only_keys(
    x: Tokens, found: Matches, matched: np.ndarray, keys: list[str], nomatch: str | None
) -> Tokens:
    anchors, codes = found.starts, found.numbers
    if nomatch is not None:
        keys = [*keys, as_r_string(nomatch, "nomatch")]
        others = np.flatnonzero(~matched)
        places = np.searchsorted(anchors, others)
        anchors, codes = np.insert(anchors, places, others), np.insert(codes, places, len(keys))
    strings = ["", *keys]
    name, times = Counter(strings).most_common(1)[0]
    if times > 1:
        raise UnsupportedError(f"With capkeys or nomatch, {name!r} is no distinct key; rename it.")
    coded = Coded(strings, codes.astype(np.int32), np.searchsorted(anchors, x.coded.offsets))
    return replace(x, coded=coded, keyed=True, blank_type=False)


def _counted(found: Matches, across_keys: bool) -> Matches:
    """The matches that count. Their numbers are those of their keys."""
    found = found.longest_first()
    found = found[found.opens_span() | (np.diff(found.numbers, prepend=0) != 0)]
    contested = _contested(found, across_keys)
    counts = np.ones(len(contested), bool)
    counts[contested] = _winners(found[contested], across_keys)
    return found[counts]


def _contested(found: Matches, across_keys: bool) -> np.ndarray:
    """Which matches may share a token with a rival. The others count, and hide none."""
    lengths = found.stops - found.starts
    long = found[lengths > 1]
    near = covered(long.starts, long.stops, int(found.stops.max(initial=0)))[found.starts]
    owners = np.repeat(np.flatnonzero(near), lengths[near])
    claims = positions_within(found.starts[near], found.stops[near])
    if not across_keys:
        claims = claims * (found.numbers.max(initial=0) + 1) + found.numbers[owners]
    shared = pd.Index(claims).duplicated(keep=False)
    return np.bincount(owners[shared], minlength=len(lengths)) > 0


def _winners(found: Matches, across_keys: bool) -> list[bool]:
    """Go through the matches in order. Those of the very same tokens do not hide one another."""
    used: set[int] = set()
    used_by: dict[int, set[int]] = defaultdict(set)
    wins, hidden = [], False
    columns = (found.starts, found.stops, found.numbers, found.opens_span())
    for start, stop, key, opens_span in zip(*(part.tolist() for part in columns), strict=True):
        span = range(start, stop)
        if across_keys and opens_span:
            hidden = used.issuperset(span)
        wins.append(not hidden and used_by[key].isdisjoint(span))
        if wins[-1]:
            used_by[key].update(span)
            used.update(span)
    return wins
