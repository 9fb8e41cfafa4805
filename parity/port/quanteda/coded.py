"""Lists of strings held as integer codes, so that work on a string is done once per type."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import chain, compress, count
from operator import ne

import numpy as np

PAD = 0
"""The code of the empty string, which holds the place of a removed token."""

BATCH = 500_000
"""About how many characters are worked on at a time."""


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
        return cls(*numbered(chain.from_iterable(lists)), offsets_of(lengths_of(lists)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def decode(self, i: int) -> list[str]:
        codes = self.codes[self.offsets[i] : self.offsets[i + 1]]
        return [self.strings[code] for code in codes.tolist()]

    def renamed(self, strings: list[str]) -> "Coded":
        """Give each type a new string. Those that become equal are merged."""
        strings = ["", *strings]
        first = first_equal(strings)
        is_first = first == np.arange(len(first))
        new_code = (np.cumsum(is_first, dtype=np.int32) - 1).take(first[1:])
        distinct = list(compress(strings, is_first.tolist()))
        return Coded(distinct, new_code.take(self.codes), self.offsets)

    def merged(self) -> "Coded":
        """Make the strings distinct again, after more have been added."""
        return self.renamed(self.strings)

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
        added = new.codes + len(self.strings)
        kept = np.flatnonzero(~dropped)
        codes = np.insert(self.codes.take(kept), np.searchsorted(kept, anchors, "right"), added)
        offsets = np.searchsorted(kept, self.offsets) + np.searchsorted(anchors, self.offsets)
        return Coded([*self.strings, *new.strings], codes, offsets).merged()

    def compacted(self) -> "Coded":
        """Forget unused types, and put the others in order of first appearance."""
        never = len(self.codes)
        first = np.full(len(self.strings), never)
        np.minimum.at(first, self.codes, np.arange(never))
        first[PAD] = -1
        order = np.argsort(first)[: np.count_nonzero(first < never)]
        new_code = np.zeros(len(self.strings), np.int32)
        new_code[order] = np.arange(len(order))
        return Coded(take(self.strings, order), new_code.take(self.codes), self.offsets)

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


def numbered(strings: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The pad and the distinct strings by first appearance, and the code of each string given."""
    code_of = defaultdict(count(PAD + 1).__next__, {"": PAD})
    codes = np.fromiter(map(code_of.__getitem__, strings), np.int32)
    return list(code_of), codes


def first_equal(strings: list[str]) -> np.ndarray:
    """For each string, the position of the first that equals it.

    Where most are distinct, sorting their hashes is several times quicker than filling a dict.
    """
    size, bits = len(strings), len(strings).bit_length()
    keys = np.sort((np.fromiter(map(hash, strings), np.int64, size) << bits) | np.arange(size))
    positions, hashes = keys & ((1 << bits) - 1), keys >> bits
    repeats = np.flatnonzero(hashes[1:] == hashes[:-1]) + 1
    leaders = np.maximum.accumulate(np.where(np.diff(repeats, prepend=-1) > 1, repeats - 1, 0))
    later, first = positions[repeats], np.arange(size, dtype=np.int32)
    first[later] = positions[leaders]
    later.sort()
    differ = map(ne, take(strings, later), take(strings, first[later]))
    collided: dict[str, int] = {}
    for position in compress(later.tolist(), differ):
        first[position] = collided.setdefault(strings[position], position)
    return first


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
