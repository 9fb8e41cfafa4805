"""Matching types against quanteda's patterns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, count

import numpy as np
import pandas as pd

from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda.arguments import as_r_string, as_strings, require_one_of
from parity.port.quanteda.coded import lengths_of, offsets_of
from parity.port.quanteda.dictionaries import Dictionary, split_values
from parity.port.quanteda.regexes import Searcher, finds_in_nothing
from parity.port.quanteda.unicode import change_each, code_points, lower, nfc

Patterns = str | Iterable[str | Iterable[str]] | Dictionary
"""One pattern, a list of them, or a dictionary. A list within the list is a phrase."""

_READ_AS_REGEX = re.compile(r"[()\[\]{}^$|\\]")
_SIGNED = 8  # how many of an affix's characters go into its signature


def as_sequences(pattern: Patterns, concatenator: str, name: str = "pattern") -> list[list[str]]:
    """Each pattern as a sequence, with an element for each token that it matches."""
    if isinstance(pattern, Dictionary):
        values = pattern.all_values()
        return [[v] for v in values] if pattern.is_leaf else value_sequences(values, concatenator)
    if isinstance(pattern, Mapping):
        raise InputError(f"{name} is a dict; pass it through dictionary() first.")
    if isinstance(pattern, str | pd.DataFrame) or not isinstance(pattern, Iterable):
        return [as_strings(pattern, name)]
    return [[item] if isinstance(item, str) else _as_phrase(item, name) for item in pattern]


def _as_phrase(words: Iterable[str], name: str) -> list[str]:
    if isinstance(words, Dictionary | Mapping):
        raise InputError(f"{name} holds a dictionary within a list; pass it alone.")
    return as_strings(words, name)


def value_sequences(values: Iterable[str], concatenator: str) -> list[list[str]]:
    """A dictionary's values as sequences. One of several words also matches their compound."""
    sequences = split_values(values)
    return sequences + [[concatenator.join(words)] for words in sequences if len(words) > 1]


def match_types(
    strings: Sequence[str], patterns: Sequence[str], valuetype: str, case_insensitive: bool
) -> np.ndarray:
    """Which of `strings` match any of the patterns."""
    matched = np.zeros(len(strings), bool)
    matched[list(chain(*match_each(strings, patterns, valuetype, case_insensitive)))] = True
    return matched


def match_each(
    strings: Sequence[str], patterns: Sequence[str], valuetype: str, case_insensitive: bool
) -> list[list[int]]:
    """For each pattern, the positions of the strings that match. Only "" matches the pad, ""."""
    require_one_of("valuetype", valuetype, ("glob", "regex", "fixed"))
    patterns = change_each([as_r_string(pattern, "pattern") for pattern in patterns], nfc, 0)
    if not patterns:
        return []
    index = _Index(change_each(strings, nfc, 0), case_insensitive)
    found = [
        index.ask(pattern, key, valuetype)
        for pattern, key in zip(patterns, index.keys_of(patterns), strict=True)
    ]
    index.answer()
    return found


def matches_empty(pattern: str, valuetype: str) -> bool:
    """Whether a pattern other than "" matches an empty string that is not a pad."""
    if not pattern or valuetype == "fixed":
        return False
    return not pattern.strip("*") if valuetype == "glob" else finds_in_nothing(pattern)


class _Index:
    """Gathers patterns by shape, so that all those of one shape take one pass over the types."""

    def __init__(self, strings: list[str], case_insensitive: bool) -> None:
        self._strings = strings
        self._case_insensitive = case_insensitive
        self._search = Searcher(strings, case_insensitive)
        self._literals: dict[str, list[int]] = defaultdict(list)
        self._affixes: dict[tuple[str, bool, int], dict[str, list[int]]] = defaultdict(dict)

    def keys_of(self, strings: list[str]) -> list[str]:
        return change_each(strings, lower) if self._case_insensitive else strings

    def ask(self, pattern: str, key: str, valuetype: str) -> list[int]:
        """The list that holds this pattern's matches once `answer` has run."""
        if valuetype == "regex" and pattern:
            return self._search(pattern)
        wildcards = key.count("*") + key.count("?") if valuetype == "glob" else 0
        if not wildcards or key == "?":  # in R a lone ? is no wildcard
            return self._literals[key]
        if wildcards == 1 and key[-1] in "*?":
            return self._affixes[key[-1], True, len(key) - 1].setdefault(key[:-1], [])
        if wildcards == 1 and key[0] in "*?":
            return self._affixes[key[0], False, len(key) - 1].setdefault(key[1:], [])
        found = self._search_keys(_as_regex(key))
        return sorted(found + self._emptied) if matches_empty(key, valuetype) else found

    def answer(self) -> None:
        if not self._literals and not self._affixes:
            return
        keys = self._keys
        for at in compress(count(), map(self._literals.__contains__, keys)):
            if keys[at] or not self._strings[at]:
                self._literals[keys[at]].append(at)
        if self._affixes:
            self._answer_affixes(keys)

    @cached_property
    def _keys(self) -> list[str]:
        return self.keys_of(self._strings)

    @cached_property
    def _search_keys(self) -> Searcher:
        return Searcher(self._keys, self._case_insensitive)

    @cached_property
    def _emptied(self) -> list[int]:
        """The strings that are a lone U+FEFF, which lower-casing strips."""
        return [at for at, key in enumerate(self._keys) if self._strings[at] and not key]

    def _answer_affixes(self, keys: list[str]) -> None:
        edges = _Edges(keys)
        for (wildcard, at_start, size), affixes in self._affixes.items():
            part = slice(size) if at_start else slice(-size, None)
            wanted = _Edges(list(affixes)).signatures(at_start, size)
            for at in np.flatnonzero(np.isin(edges.signatures(at_start, size), wanted)).tolist():
                key = keys[at]
                fits = self._strings[at] if wildcard == "*" else len(key) == size + 1
                if fits and key[part] in affixes:
                    affixes[key[part]].append(at)


class _Edges:
    """Tells apart most strings that begin or end differently, without slicing each."""

    def __init__(self, strings: list[str]) -> None:
        self._points = code_points("".join([*strings, "\0"]))
        self._offsets = offsets_of(lengths_of(strings))

    def signatures(self, at_start: bool, size: int) -> np.ndarray:
        """Numbers that are equal for strings whose first, or last, `size` characters are."""
        edges, step = (self._offsets[:-1], 1) if at_start else (self._offsets[1:] - 1, -1)
        signatures = np.zeros(len(edges), np.uint32)
        for distance in range(min(size, _SIGNED)):
            signatures = 31 * signatures + self._points.take(edges + step * distance, mode="clip")
        return signatures.astype(np.uint16)


def _as_regex(glob: str) -> str:
    """R hands these to ICU's regular expressions, which also fold the case.

    It leaves + as it is, to mean a repeat. Of the wildcards, only a last * passes a line end.
    """
    if found := _READ_AS_REGEX.search(glob):
        raise UnsupportedError(
            f"pattern {glob!r} is not supported: with an inner or a second wildcard, R may read "
            f"{found[0]!r} as part of a regular expression. Write ? in its place."
        )
    body = glob.replace(".", r"\.").replace("?", ".").replace("*", ".*")
    return f"^{body}$".removesuffix(".*$")
