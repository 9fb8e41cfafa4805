"""Matching types against quanteda's patterns."""

import re
from collections import defaultdict
from collections.abc import Iterable

import icu
import numpy as np

from parity.port.errors import UnsupportedError, require_choice
from parity.port.quanteda.arguments import as_r_string
from parity.port.quanteda.unicode import change_each, lower, nfc

_WILDCARD = re.compile("[*?]")
_READ_AS_REGEX = re.compile(r"[+()\[\]{}^$|\\]")


def match_types(
    strings: list[str], patterns: list[str], valuetype: str, case_insensitive: bool
) -> np.ndarray:
    """Which of `strings` match a pattern as a whole. Only the pattern "" matches the pad."""
    require_choice("valuetype", valuetype, ("glob", "fixed"))

    def comparable(text: str) -> str:
        return lower(nfc(text)) if case_insensitive else nfc(text)

    patterns = [as_r_string(pattern, "pattern") for pattern in patterns]
    keys = change_each(strings, comparable)
    literals: set[str] = set()
    by_wildcard: dict[tuple[str, bool, int], set[str]] = defaultdict(set)
    matched = np.zeros(len(strings), bool)
    for pattern, key in zip(patterns, change_each(patterns, comparable), strict=True):
        wildcards = len(_WILDCARD.findall(key)) if valuetype == "glob" else 0
        if not wildcards or key == "?":  # in R a lone ? is no wildcard
            literals.add(key)
        elif wildcards == 1 and key[-1] in "*?":
            by_wildcard[key[-1], True, len(key) - 1].add(key[:-1])
        elif wildcards == 1 and key[0] in "*?":
            by_wildcard[key[0], False, len(key) - 1].add(key[1:])
        else:
            matched |= _match_glob(strings, nfc(pattern), case_insensitive)
    matched |= _flags(map(literals.__contains__, keys))
    for (wildcard, at_start, size), affixes in by_wildcard.items():
        part = slice(size) if at_start else slice(-size, None)
        matched |= _flags(
            key[part] in affixes and (wildcard == "*" or len(key) == size + 1) for key in keys
        )
    matched[0] = "" in literals
    return matched


def _match_glob(strings: list[str], glob: str, case_insensitive: bool) -> np.ndarray:
    """R hands these to ICU's regular expressions, which fold case rather than lower it."""
    if found := _READ_AS_REGEX.search(glob):
        raise UnsupportedError(
            f"pattern {glob!r} is not supported: with an inner or a second wildcard, R may read "
            f"{found[0]!r} as part of a regular expression. Write ? in its place."
        )
    expression = glob.replace(".", r"\.").replace("?", ".").replace("*", ".*")
    flags = icu.URegexpFlag.CASE_INSENSITIVE if case_insensitive else 0
    matcher = icu.RegexMatcher(f"^{expression}$", flags)
    return _flags(matcher.reset(text).find() for text in change_each(strings, nfc))


def _flags(values: Iterable[bool]) -> np.ndarray:
    return np.fromiter(values, bool)
