"""The chunk cache: cut texts at white space, so that each distinct piece is tokenized once.

A cut is made only where the rules always put a boundary and no protected span can reach.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from parity.port.jit import inline, kernel
from parity.port.quanteda.coded import Coded, offsets_of
from parity.port.quanteda.unicode import ranges

WHITE_SPACE = " \t\n\v\f\r"

_JOINS_BACK, _JOINS_FORWARD = 1, 2
_KEY, _NUMBER = 0, 1
_KEY_BYTES = 8
_HASHED = np.uint64(0xFF << 56)  # no UTF-8 holds the byte 0xFF, so no short chunk has such a key
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class ChunkCache:
    """Texts as sequences of their distinct chunks, which are numbered by first appearance."""

    def __init__(self, spaces: str, *, keep_spaces: bool = False) -> None:
        """Cut at runs of `spaces`, some of `WHITE_SPACE`. With `keep_spaces` a run is a chunk."""
        self._blanks = sum(1 << ord(space) for space in spaces)
        self._keep_spaces = keep_spaces
        self._count = 0
        self._table = np.zeros((1, 2), np.uint64)
        self._pool = np.zeros(0, np.uint8)  # each distinct chunk, then a NUL
        self._pool_offsets = np.zeros(1, np.int64)
        self._batches: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, texts: Sequence[str]) -> np.ndarray:
        """Take in more texts, and give their chunks' numbers. A NUL ends a text."""
        data = np.frombuffer(b"\0".join([*map(str.encode, texts), b""]), np.uint8)
        bounds, keys = np.empty((len(data), 2), np.int64), np.empty(len(data), np.uint64)
        offsets = np.zeros(np.count_nonzero(data == 0) + 1, np.int64)
        found = _cut(data, _joiners(), self._keep_spaces, self._blanks, bounds, keys, offsets)
        numbers = np.empty(found, np.int32)
        self._pool = _with_room(self._pool, self._pool_offsets[self._count] + len(data) + found)
        self._pool_offsets = _with_room(self._pool_offsets, self._count + found + 1)
        self._make_room_in_table(self._count + found)
        self._count = _intern(
            data, bounds, keys, self._table, self._pool, self._pool_offsets, self._count, numbers
        )
        self._batches.append((numbers, offsets))
        return numbers

    def chunks(self) -> list[str]:
        """The distinct chunks so far."""
        return self._pool[: self._pool_offsets[self._count]].tobytes().decode().split("\0")[:-1]

    def are_letters(self) -> np.ndarray:
        """Which chunks are made of ASCII letters alone."""
        data = self._pool[: self._pool_offsets[self._count]]
        others = np.flatnonzero((data | 32) - np.uint8(ord("a")) >= 26)
        return np.diff(np.flatnonzero(data[others] == 0), prepend=-1) == 1  # only the closing NUL

    def expand(self, by_chunk: Coded) -> Coded:
        """Every text's tokens, given those of each distinct chunk."""
        lengths = [np.empty(len(offsets) - 1, np.int64) for _, offsets in self._batches]
        for (numbers, offsets), part in zip(self._batches, lengths, strict=True):
            _count_tokens(numbers, offsets, by_chunk.offsets, part)
        starts = offsets_of(np.array([part.sum() for part in lengths], np.int64))
        codes = np.empty(starts[-1], np.int32)
        for (numbers, _), start in zip(self._batches, starts, strict=False):
            _copy_tokens(numbers, by_chunk.offsets, by_chunk.codes, codes[start:])
        return Coded(by_chunk.strings, codes, offsets_of(np.concatenate([starts[:0], *lengths])))

    def _make_room_in_table(self, entries: int) -> None:
        if 3 * entries > 2 * len(self._table):
            larger = np.zeros((1 << (2 * entries).bit_length(), 2), np.uint64)
            _move_entries(self._table, larger)
            self._table = larger


def numbered_segments(batches: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """As `coded.numbered`, for the segments between NULs, with no string made for a repeat."""
    segments = ChunkCache("")
    numbers = [segments.add([batch]) for batch in batches]
    return ["", *segments.chunks()], np.concatenate([np.empty(0, np.int32), *numbers]) + 1


def _with_room(array: np.ndarray, size: int) -> np.ndarray:
    if size <= len(array):
        return array
    larger = np.empty(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger


@cache
def _joiners() -> np.ndarray:
    """For each code point, whether it can share a segment with ASCII white space beside it."""
    flags = np.zeros(0x110000, np.uint8)
    for low, high in ranges(r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}\p{GCB=SpacingMark}]"):
        flags[low : high + 1] = _JOINS_BACK
    for low, high in ranges(r"[\p{WB=WSegSpace}\p{GCB=Prepend}]"):
        flags[low : high + 1] = _JOINS_BACK | _JOINS_FORWARD
    return flags


@inline
def _is_space(byte: int, blanks: int) -> bool:
    return byte <= 32 and (blanks >> byte) & 1 != 0


@inline
def _code_point(data: np.ndarray, at: int) -> int:
    """The character that the byte at `at` is part of."""
    while data[at] & 0xC0 == 0x80:
        at -= 1
    lead = np.int64(data[at])
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> size)
    for i in range(1, size):
        point = (point << 6) | (data[at + i] & 0x3F)
    return int(point)


@inline
def _is_joined(data: np.ndarray, joiners: np.ndarray, start: int, end: int) -> bool:
    """Whether a run of white space may belong to a segment with one of its neighbours."""
    if data[end] >= 0x80 and joiners[_code_point(data, end)] & _JOINS_BACK:
        return True
    if start == 0 or data[start - 1] < 0x80:
        return False
    return joiners[_code_point(data, start - 1)] & _JOINS_FORWARD != 0


@inline
def _append(key: np.uint64, byte: int) -> np.uint64:
    return (key << np.uint64(8)) | np.uint64(byte)


@inline
def _hash(data: np.ndarray, start: int, end: int) -> np.uint64:
    key = np.uint64(0)
    for at in range(start, end):
        key = (key ^ (key >> np.uint64(29)) ^ np.uint64(data[at])) * _MIXER
    return key | _HASHED


@kernel
def _cut(
    data: np.ndarray,
    joiners: np.ndarray,
    keep_spaces: bool,
    blanks: int,
    bounds: np.ndarray,
    keys: np.ndarray,
    offsets: np.ndarray,
) -> int:
    """Find the chunks of NUL-terminated texts, and count them.

    A chunk's key is its own bytes if they fit, and otherwise their hash.
    """
    found = start = at = text = 0
    while at < len(data):
        word_start, key = at, np.uint64(0)
        while data[at] > 32 or not (data[at] == 0 or _is_space(data[at], blanks)):
            key = _append(key, data[at])
            at += 1
        end, spaces = at, np.uint64(0)
        while _is_space(data[at], blanks):
            spaces = _append(spaces, data[at])
            at += 1
        if at > end and _is_joined(data, joiners, end, at):
            continue
        if end > start:
            bounds[found, 0], bounds[found, 1] = start, end
            fits = start == word_start and end - start <= _KEY_BYTES
            keys[found] = key if fits else _hash(data, start, end)
            found += 1
        if keep_spaces and at > end:
            bounds[found, 0], bounds[found, 1] = end, at
            keys[found] = spaces if at - end <= _KEY_BYTES else _hash(data, end, at)
            found += 1
        if data[at] == 0:
            at += 1
            text += 1
            offsets[text] = found
        start = at
    return found


@inline
def _first_slot(key: np.uint64, slots: int) -> int:
    return int(np.int64(((key ^ (key >> np.uint64(32))) * _MIXER) >> np.uint64(32)) & (slots - 1))


@inline
def _is_pooled(data: np.ndarray, start: int, end: int, pool: np.ndarray, at: int) -> bool:
    """Whether the pool's chunk at `at` is this one. Its NUL stops the comparison."""
    while start < end and data[start] == pool[at]:
        start += 1
        at += 1
    return start == end and pool[at] == 0


@kernel
def _intern(
    data: np.ndarray,
    bounds: np.ndarray,
    keys: np.ndarray,
    table: np.ndarray,
    pool: np.ndarray,
    pool_offsets: np.ndarray,
    count: int,
    numbers: np.ndarray,
) -> int:
    """Look each chunk up, adding those that are new; return how many are now known."""
    for i in range(len(numbers)):  # no branch here waits on memory, so the table's reads overlap
        slot = _first_slot(keys[i], len(table))
        is_known = (table[slot, _KEY] == keys[i]) & (keys[i] < _HASHED)
        numbers[i] = (np.int64(table[slot, _NUMBER]) + 1) * is_known - 1
    for i in range(len(numbers)):
        if numbers[i] >= 0:
            continue
        key, start, end = keys[i], bounds[i, 0], bounds[i, 1]
        slot = _first_slot(key, len(table))
        while table[slot, _KEY] != 0:
            if table[slot, _KEY] == key and (
                key < _HASHED
                or _is_pooled(data, start, end, pool, pool_offsets[table[slot, _NUMBER]])
            ):
                break
            slot = (slot + 1) & (len(table) - 1)
        if table[slot, _KEY] == 0:
            table[slot, _KEY], table[slot, _NUMBER] = key, count
            at = pool_offsets[count]
            for j in range(end - start):
                pool[at + j] = data[start + j]
            pool[at + end - start] = 0
            count += 1
            pool_offsets[count] = at + end - start + 1
        numbers[i] = table[slot, _NUMBER]
    return count


@kernel
def _move_entries(table: np.ndarray, larger: np.ndarray) -> None:
    for old in range(len(table)):
        key = table[old, _KEY]
        if key != 0:
            slot = _first_slot(key, len(larger))
            while larger[slot, _KEY] != 0:
                slot = (slot + 1) & (len(larger) - 1)
            larger[slot, _KEY], larger[slot, _NUMBER] = key, table[old, _NUMBER]


@kernel
def _count_tokens(
    numbers: np.ndarray, text_offsets: np.ndarray, chunk_offsets: np.ndarray, lengths: np.ndarray
) -> None:
    for text in range(len(lengths)):
        length = 0
        for i in range(text_offsets[text], text_offsets[text + 1]):
            length += chunk_offsets[numbers[i] + 1] - chunk_offsets[numbers[i]]
        lengths[text] = length


@kernel
def _copy_tokens(
    numbers: np.ndarray, chunk_offsets: np.ndarray, chunk_codes: np.ndarray, codes: np.ndarray
) -> None:
    at = 0
    for number in numbers:
        for i in range(chunk_offsets[number], chunk_offsets[number + 1]):
            codes[at] = chunk_codes[i]
            at += 1
