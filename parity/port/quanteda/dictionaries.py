"""Dictionaries, which sort patterns under keys, and phrases, which are sequences of patterns."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_integers, as_r_string, as_strings, refuse_given
from parity.port.quanteda.unicode import change_each, lower, ranges

DEEPEST = 100
"""How many levels of keys a dictionary may have."""


@dataclass(frozen=True, repr=False)
class Dictionary:
    """Patterns under nested keys.

    ``d["key"]`` is one entry, itself a `Dictionary`. ``d[["a", "b"]]`` keeps those keys, like R's
    ``[``.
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
    parted by `separator`, matches them in sequence and also compounded into one token.
    """
    refuse_given(file=file, format=format)
    if isinstance(x, Dictionary):
        raise UnsupportedError("x is already a dictionary; use it as it is.")
    if not isinstance(x, Mapping) or not x:
        raise InputError("x must be a dict with at least one key, such as {'pet': ['cat*']}.")
    if not as_r_string(separator, "separator"):
        raise InputError("separator must not be empty.")
    return _gathered([x], separator, tolower, 0)


def phrase(x: str | Iterable[str] | Dictionary, separator: str = " ") -> list[list[str]]:
    """Split each string into a sequence of patterns, to match as many tokens in a row.

    A dictionary's values are split where its own separator was.
    """
    if isinstance(x, Dictionary):
        return [value.split(" ") for values in x.flattened().values() for value in values]
    if len(as_r_string(separator, "separator")) != 1:
        raise InputError(f"separator must be one character, not {separator!r}.")
    return [string.split(separator) for string in change_each(as_strings(x, "x"), str)]


def require_dictionary(value: object) -> None:
    if not isinstance(value, Dictionary):
        kind = type(value).__name__
        raise InputError(f"dictionary must be the result of dictionary(), not a {kind}.")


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
            yield from _unnested([item._plain()], depth + 1)
        elif isinstance(item, Iterable) and not isinstance(item, str | bytes):
            yield from _unnested(list(item), depth + 1)
        elif item is not None:
            strings.append(str(as_r_string(item, "A dictionary's value")))
    if strings or not items:
        yield strings


def _tidied(values: list[str], separator: str, tolower: bool) -> list[str]:
    # dictionary() drops repeats before it lower-cases, so some can remain.
    values = list(dict.fromkeys(value.strip(_white_space()) for value in change_each(values, str)))
    values = change_each([value.replace(separator, " ") for value in values], str)
    return change_each(values, lower) if tolower else values


@cache
def _white_space() -> str:
    spans = ranges(r"[\p{White_Space}]")
    return "".join(chr(point) for low, high in spans for point in range(low, high + 1))
