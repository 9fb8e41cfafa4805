"""Read and write the data subset of R's serialisation format (R Internals, section 1.8).

Version 2, native binary. `r/plain.R` has removed everything but data before a value is sent.
Recordings use the same format, with one type of our own for mostly-zero vectors.
"""

import struct
from typing import BinaryIO

import numpy as np

from parity.errors import InputError, WorkerError
from parity.harness.bridge.robject import NULL, MostlyZero, RObject

_SYMBOL, _PAIRLIST, _CHAR, _STRINGS, _LIST, _NIL, _REFERENCE = 1, 2, 9, 16, 19, 254, 255
_MOSTLY_ZERO = 200
_NUMBERS = {
    10: ("logical", np.int32),
    13: ("integer", np.int32),
    14: ("double", np.float64),
    15: ("complex", np.complex128),
    24: ("raw", np.uint8),
}
_CODES = {name: code for code, (name, _) in _NUMBERS.items()} | {
    "character": _STRINGS,
    "list": _LIST,
}
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG = 1 << 8, 1 << 9, 1 << 10
_LATIN1, _UTF8, _ASCII = 4 << 12, 8 << 12, 64 << 12
_HEADER = b"B\n" + struct.pack("=3i", 2, 0x040000, 0x020300)
_INT, _PAIR = struct.Struct("=i"), struct.Struct("=2i")
_BLOCK = 1 << 20  # doubles read at a time
_SPARSE_FROM = 1000  # shorter vectors always stay dense


def read(stream: BinaryIO) -> RObject:
    """Read one value."""
    if stream.read(len(_HEADER))[:2] != _HEADER[:2]:
        raise WorkerError("R sent something that is not a value")
    return _Reader(stream).value()


class _Reader:
    def __init__(self, stream: BinaryIO) -> None:
        self._read = stream.read
        self._symbols: list[str] = []

    def _int(self) -> int:
        return _INT.unpack(self._read(4))[0]

    def _length(self) -> int:
        length = self._int()
        return length if length >= 0 else self._int() << 32 | self._int() & 0xFFFFFFFF

    def _string(self) -> str | None:
        flags, size = _PAIR.unpack(self._read(8))
        if size < 0:
            return None
        # R reads text that is marked as latin1 as Windows-1252.
        return self._read(size).decode("cp1252" if flags & _LATIN1 else "utf-8", "surrogateescape")

    def _symbol(self) -> str:
        flags = self._int()
        if flags & 0xFF == _REFERENCE:
            return self._symbols[(flags >> 8 or self._int()) - 1]
        self._symbols.append(self._string() or "")
        return self._symbols[-1]

    def _array(self, dtype: type, length: int) -> np.ndarray:
        return np.frombuffer(self._read(length * np.dtype(dtype).itemsize), dtype, length)

    def _long_doubles(self, length: int) -> np.ndarray | MostlyZero:
        """Read block by block, so that a mostly-zero matrix is never held dense."""
        positions, values = [], []
        for start in range(0, length, _BLOCK):
            block = MostlyZero.of(self._array(np.float64, min(_BLOCK, length - start)))
            positions.append(block.positions + start)
            values.append(block.values)
        vector = MostlyZero(length, np.concatenate(positions), np.concatenate(values))
        return vector if 4 * len(vector.values) < length else vector.dense()

    def _mostly_zero(self, count: int) -> MostlyZero:
        (size,) = self._array(np.int64, 1)
        positions = self._array(np.int64, count)
        if np.any(np.diff(positions, prepend=-1, append=size) <= 0):
            raise WorkerError("a sparse vector's positions are out of order")
        return MostlyZero(int(size), positions, self._array(np.float64, count))

    def value(self) -> RObject:
        flags = self._int()
        code = flags & 0xFF
        if code == _NIL:
            return NULL
        length = self._length()
        data: object
        if code == _STRINGS:
            kind, data = "character", [self._string() for _ in range(length)]
        elif code == _LIST:
            kind, data = "list", [self.value() for _ in range(length)]
        elif code == _MOSTLY_ZERO:
            kind, data = "double", self._mostly_zero(length)
        elif code in _NUMBERS:
            kind, dtype = _NUMBERS[code]
            long = kind == "double" and length >= _SPARSE_FROM
            data = self._long_doubles(length) if long else self._array(dtype, length)
        else:
            raise WorkerError(f"R sent a value of unknown type {code}")
        attrs = {}
        while flags & _HAS_ATTRIBUTES and self._int() & 0xFF != _NIL:
            name = self._symbol()
            attrs[name] = self.value()
        return RObject(kind, data, attrs)


def write(value: RObject, *, for_r: bool = True) -> bytes:
    """The bytes from which `read` rebuilds the value, and R's ``unserialize`` too if `for_r`."""
    parts = [_HEADER]
    _write_value(value, parts, for_r)
    return b"".join(parts)


def _write_value(value: RObject, parts: list[bytes], for_r: bool) -> None:
    if value.is_null:
        parts.append(_INT.pack(_NIL))
        return
    code = _MOSTLY_ZERO if isinstance(value.data, MostlyZero) and not for_r else _CODES[value.type]
    flags = code | _IS_OBJECT * ("class" in value.attrs) | _HAS_ATTRIBUTES * bool(value.attrs)
    parts.append(_PAIR.pack(flags, len(value.data.values if code == _MOSTLY_ZERO else value)))
    if code == _MOSTLY_ZERO:
        parts.append(np.insert(value.data.positions.astype(np.int64), 0, len(value)).tobytes())
        parts.append(value.data.values.tobytes())
    elif code == _STRINGS:
        parts.extend(map(_string_bytes, value.data))
    elif code == _LIST:
        for item in value.data:
            _write_value(item, parts, for_r)
    else:
        parts.append(value.array.astype(_NUMBERS[code][1], copy=False).tobytes())
    for name, attribute in value.attrs.items():
        parts.append(_PAIR.pack(_PAIRLIST | _HAS_TAG, _SYMBOL) + _string_bytes(name))
        _write_value(attribute, parts, for_r)
    if value.attrs:
        parts.append(_INT.pack(_NIL))


def _string_bytes(text: str | None) -> bytes:
    if text is None:
        return _PAIR.pack(_CHAR, -1)
    if "\0" in text:
        raise InputError(f"R's strings cannot hold a NUL character: {text[:40]!r}")
    data = text.encode("utf-8", "surrogateescape")
    return _PAIR.pack(_CHAR | (_ASCII if data.isascii() else _UTF8), len(data)) + data
