"""Lists of strings held as integer codes, so that work on a string is done once per type."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

PAD = 0
"""The code of the empty string, which holds the place of a removed token."""

BATCH = 500_000
"""About how many characters are worked on at a time."""


class Vocabulary:
    """Numbers strings by first appearance, after the pad and any distinct `known` strings."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        numbers = count(PAD + 1)
        self._codes = defaultdict(numbers.__next__, {"": PAD})
        self._codes.update(zip(known, numbers, strict=False))

    def encode(self, strings: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self._codes.__getitem__, strings), np.int32, len(strings))

    @property
    def strings(self) -> list[str]:
        return list(self._codes)


@dataclass(frozen=True, eq=False)
class Coded:
    """List i is ``strings[code] for code in codes[offsets[i]:offsets[i + 1]]``.

    The strings are distinct, and ``strings[PAD]`` is "".
    """

    strings: list[str]
    codes: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]]) -> "Coded":
        vocabulary = Vocabulary()
        codes = vocabulary.encode(list(chain.from_iterable(lists)))
        return cls(vocabulary.strings, codes, offsets_of(lengths_of(lists)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def decode(self, i: int) -> list[str]:
        codes = self.codes[self.offsets[i] : self.offsets[i + 1]]
        return [self.strings[code] for code in codes.tolist()]

    def renamed(self, strings: list[str]) -> "Coded":
        """Give each type a new string. Those that become equal are merged."""
        vocabulary = Vocabulary()
        new_code = vocabulary.encode(strings)
        return Coded(vocabulary.strings, new_code[self.codes], self.offsets)

    def without(self, dropped: np.ndarray, padding: bool = False) -> "Coded":
        """Drop the tokens marked in `dropped`, or turn them into pads."""
        if padding:
            return Coded(self.strings, np.where(dropped, np.int32(PAD), self.codes), self.offsets)
        kept = np.flatnonzero(~dropped)
        return Coded(self.strings, self.codes.take(kept), np.searchsorted(kept, self.offsets))

    def spliced(self, dropped: np.ndarray, anchors: np.ndarray, new: "Coded") -> "Coded":
        """Drop the marked tokens, and put each of `new` after the position of its anchor.

        The anchors are in order.
        """
        vocabulary = Vocabulary(self.strings[1:])
        added = vocabulary.encode(new.strings)[new.codes]
        kept = np.flatnonzero(~dropped)
        codes = np.insert(self.codes.take(kept), np.searchsorted(kept, anchors, "right"), added)
        offsets = np.searchsorted(kept, self.offsets) + np.searchsorted(anchors, self.offsets)
        return Coded(vocabulary.strings, codes, offsets)

    def compacted(self) -> "Coded":
        """Forget unused types, and put the others in order of first appearance."""
        never = len(self.codes)
        first = np.full(len(self.strings), never)
        np.minimum.at(first, self.codes, np.arange(never))
        first[PAD] = -1
        order = np.argsort(first)[: np.count_nonzero(first < never)]
        new_code = np.zeros(len(self.strings), np.int32)
        new_code[order] = np.arange(len(order))
        return Coded(take(self.strings, order), new_code[self.codes], self.offsets)

    def taken(self, lists: np.ndarray) -> "Coded":
        """The lists at these positions, which may repeat."""
        return self.ranges(self.offsets[lists], self.offsets[lists + 1])

    def ranges(self, starts: np.ndarray, stops: np.ndarray) -> "Coded":
        """A list for each range of positions among all the tokens."""
        codes = self.codes.take(positions_within(starts, stops))
        return Coded(self.strings, codes, offsets_of(stops - starts))

    def joined(self, lists: np.ndarray, offsets: np.ndarray) -> "Coded":
        """New list i joins those at the positions ``lists[offsets[i]:offsets[i + 1]]``."""
        parts = self.taken(lists)
        return Coded(self.strings, parts.codes, parts.offsets[offsets])


def lengths_of(items: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64, len(items))


def batches(lengths: np.ndarray) -> Iterator[slice]:
    """Consecutive texts of about `BATCH` characters in all, to bound the memory in use."""
    ends = np.cumsum(lengths + 1)
    start = 0
    while start < len(ends):
        stop = int(np.searchsorted(ends, ends[start] + BATCH))
        yield slice(start, stop)
        start = stop


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each list starts, and where the last ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def positions_within(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """All the positions of one range after another."""
    lengths = stops - starts
    positions = np.repeat(stops - np.cumsum(lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def take(strings: Sequence[str], positions: np.ndarray) -> list[str]:
    if 4 * len(positions) < len(strings):
        return [strings[position] for position in positions.tolist()]
    return np.fromiter(strings, object, len(strings)).take(positions).tolist()
