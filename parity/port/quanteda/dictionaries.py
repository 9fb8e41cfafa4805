"""Dictionaries, which sort patterns under keys, and phrases, which are sequences of patterns."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

import pandas as pd

from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_integers, as_r_string, as_strings, refuse_given
from parity.port.quanteda.unicode import change_each, lower, ranges, unmarked

DEEPEST = 100
"""How many levels of keys a dictionary may have."""


@dataclass(frozen=True, repr=False)
class Dictionary:
    """Patterns under nested keys.

    ``d["key"]`` is one entry, itself a `Dictionary`. ``d[["a", "b"]]`` keeps those keys, like R's
    ``[``. An entry that has no keys of its own serves as a plain list of patterns, as in R.
    """

    entries: dict[str, "Dictionary"]
    values: tuple[str, ...] | None = None
    """The patterns that belong to no deeper key. Spaces part the words of each."""

    def __getitem__(self, keys: str | Iterable[str]) -> "Dictionary":
        if isinstance(keys, str):
            return self.entries[keys]
        return Dictionary({key: self.entries[key] for key in keys})

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"dictionary({self.to_dict()!r})" if self.entries else repr(self._plain())

    @property
    def is_leaf(self) -> bool:
        """Whether this is an entry of patterns alone, which R's ``[[`` gives as strings."""
        return not self.entries and self.values is not None

    def all_values(self) -> list[str]:
        """The patterns of a leaf, or those under each key in turn."""
        parts = [self] if self.is_leaf else self.entries.values()
        return [value for part in parts for value in chain(*part._lists())]

    def to_dict(self) -> dict[str, Any]:
        """The keys and patterns in the form that `dictionary` takes."""
        return {key: entry._plain() for key, entry in self.entries.items()}

    def flattened(
        self, levels: int | Sequence[int] = range(1, DEEPEST + 1)
    ) -> dict[str, list[str]]:
        """The patterns under each key, named by its keys at these `levels` with dots between.

        The top level is 1.
        """
        flat: dict[str, list[str]] = {}
        for path, values in self._leaves((), 1, set(as_integers(levels, "levels", 1))):
            if path:
                flat.setdefault(".".join(path), []).extend(values)
        return flat

    def _leaves(
        self, path: tuple[str, ...], level: int, levels: Collection[int]
    ) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        for key, entry in self.entries.items():
            yield from entry._leaves((*path, key) if level in levels else path, level + 1, levels)
        if self.values is not None:
            yield path, self.values

    def _lists(self) -> list[tuple[str, ...]]:
        return [values for _, values in self._leaves((), 1, ())]

    def _plain(self) -> Any:
        if self.values is None:
            return self.to_dict()
        return [self.to_dict(), list(self.values)] if self.entries else list(self.values)


@checks_flags
def dictionary(
    x: Mapping[str, Any] | None = None,
    file: None = None,
    format: None = None,
    separator: str = " ",
    tolower: bool = True,
) -> Dictionary:
    """Sort patterns under keys, as in ``{"animal": {"pet": ["cat*", "guinea pig"]}}``.

    A key holds a pattern, a dict of further keys, or a list of either. A pattern of several words,
    parted by `separator`, matches them in sequence and also compounded into one token. As in
    R, a `Dictionary` that is put under a key keeps only its top level of keys.
    """
    refuse_given(file=file, format=format)
    if isinstance(x, Dictionary):
        raise UnsupportedError("x is already a dictionary; use it as it is.")
    if not isinstance(x, Mapping) or not x:
        raise InputError("x must be a dict with at least one key, such as {'pet': ['cat*']}.")
    return _gathered([x], _as_separator(separator), tolower, 0)


def phrase(x: str | Iterable[str] | Dictionary, separator: str = " ") -> list[list[str]]:
    """Split each string into a sequence of patterns, to match as many tokens in a row.

    A dictionary's values are split where its own separator was.
    """
    if isinstance(x, Dictionary) and not x.is_leaf:
        return split_values(x.all_values())
    if len(as_r_string(separator, "separator")) != 1:
        raise InputError(f"separator must be one character, not {separator!r}.")
    strings = x.all_values() if isinstance(x, Dictionary) else as_strings(x, "x")
    as_r_string("".join(strings), "x")
    separator = _as_separator(separator)
    return [string.split(separator) for string in unmarked(strings)]


def split_values(values: Iterable[str]) -> list[list[str]]:
    """The words of each of a dictionary's values."""
    return [value.split(" ") for value in unmarked(list(values))]


def require_dictionary(value: object) -> None:
    if not isinstance(value, Dictionary):
        kind = type(value).__name__
        raise InputError(f"dictionary must be the result of dictionary(), not a {kind}.")
    if value.is_leaf:
        raise InputError("dictionary is an entry without keys; write d[['key']] to keep its key.")


def _as_separator(value: object) -> str:
    (separator,) = unmarked([as_r_string(value, "separator")])
    if not separator:
        raise InputError("separator must not be empty, or U+FEFF.")
    return separator


def _gathered(items: list[Any], separator: str, tolower: bool, depth: int) -> Dictionary:
    """One key's entry, from all that was given for it."""
    children: dict[str, list[Any]] = {}
    lists = []
    for item in _unnested(items, depth):
        if isinstance(item, Mapping):
            for key, value in item.items():
                if not as_r_string(key, "A dictionary's key"):
                    raise InputError("A dictionary's key must not be empty.")
                children.setdefault(key, []).append([value])
        else:
            lists.append(_tidied(item, separator, tolower))
    entries = {
        key: _gathered(given, separator, tolower, depth + 1) for key, given in children.items()
    }
    return Dictionary(entries, tuple(chain(*lists)) if lists or not entries else None)


def _unnested(items: list[Any], depth: int) -> Iterator[Any]:
    """The dicts within `items`, and the strings of each list."""
    if depth > DEEPEST:
        raise InputError(f"A dictionary may be nested at most {DEEPEST} deep.")
    strings = []
    for item in items:
        if isinstance(item, Mapping):
            yield item
        elif isinstance(item, Dictionary):
            top = {key: entry._lists() for key, entry in item.entries.items()}
            yield top or item.all_values()
        elif isinstance(item, Iterable) and not isinstance(item, str | bytes | pd.DataFrame):
            yield from _unnested(list(item), depth + 1)
        elif item is not None:
            strings.append(str(as_r_string(item, "A dictionary's value")))
    if strings or not items:
        yield strings


def _tidied(values: list[str], separator: str, tolower: bool) -> list[str]:
    # dictionary() drops repeats before it lower-cases, so some can remain.
    values = list(dict.fromkeys(value.strip(_white_space()) for value in unmarked(values, 2)))
    values = [value.replace(separator, " ") for value in unmarked(values)]
    return change_each(values, lower) if tolower else values


@cache
def _white_space() -> str:
    spans = ranges(r"[\p{White_Space}]")
    return "".join(chr(point) for low, high in spans for point in range(low, high + 1))
