"""Cutting delimited text into fields and records, by the rules of R's ``scan``."""

from dataclasses import dataclass

import numpy as np

from parity.port.jit import kernel

_NEWLINE = ord("\n")
_ENDS_LINE, _QUOTED = 1, 2


@dataclass(frozen=True, eq=False)
class Lines:
    """The fields of the lines that are not empty, in one run, without their quotes."""

    fields: np.ndarray  # of str
    quoted: np.ndarray  # for each field
    widths: np.ndarray  # the number of fields in each line
    open_quote: bool  # whether the text ended inside quotes

    def without_first(self) -> "Lines":
        start = self.widths[0]
        return Lines(self.fields[start:], self.quoted[start:], self.widths[1:], self.open_quote)

    def records(self, width: int, starts_typed: bool) -> tuple[np.ndarray, np.ndarray]:
        """The fields and their `quoted` flags as tables of `width` columns.

        A short line is filled with empty fields, and a long one spills into further rows.
        `starts_typed` says that the first column is not read as text, so spaces count for nothing.
        """
        ends = self.widths.cumsum()
        # An empty field that ends its line starts no row of its own.
        last = self.fields[ends - 1]
        empty = last == ""
        if starts_typed:
            empty = (
                np.array([not field.strip(" \t") for field in last], bool) & ~self.quoted[ends - 1]
            )
        idle = ((self.widths - 1) % width == 0) & empty
        if not idle.any() and np.all(self.widths == width):
            return self.fields.reshape(-1, width), self.quoted.reshape(-1, width)
        cells = -((idle - self.widths) // width) * width
        shifts = (cells.cumsum() - cells) - (ends - self.widths)
        places = np.arange(len(self.fields)) + shifts.repeat(self.widths)
        kept = np.ones(len(places), bool)
        kept[ends[idle] - 1] = False
        fields, quoted = np.full(cells.sum(), "", object), np.zeros(cells.sum(), bool)
        fields[places[kept]], quoted[places[kept]] = self.fields[kept], self.quoted[kept]
        return fields.reshape(-1, width), quoted.reshape(-1, width)


def split_lines(text: bytes, sep: str, quote: str, header: bool) -> Lines:
    """Split UTF-8 `text` with no zero byte. A `header` loses the spaces around its fields."""
    if b"\r" in text:
        # R's connections take the byte after a CR without looking further: CR CR LF is three ends.
        text = text.replace(b"\r\r", b"\n\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    is_quote = np.zeros(256, bool)
    is_quote[list(quote.encode())] = True
    out = np.empty(len(text) + 1, np.uint8)
    flags = np.zeros(len(text) + 1, np.uint8)
    size, count, open_quote = _split(
        np.frombuffer(text, np.uint8), ord(sep), is_quote, header, out, flags
    )
    fields = np.fromiter(str(out[:size].data, "utf-8").split("\0"), object, count)
    line_ends = np.flatnonzero(flags[:count] & _ENDS_LINE)
    return Lines(fields, flags[:count] & _QUOTED > 0, np.diff(line_ends, prepend=-1), open_quote)


@kernel
def _split(
    text: np.ndarray,
    sep: int,
    is_quote: np.ndarray,
    strip: bool,
    out: np.ndarray,
    flags: np.ndarray,
) -> tuple[int, int, bool]:
    """Write each field and a zero byte to `out`.

    Returns the number of bytes and of fields, and whether a quote was left open.
    """
    size = count = i = line_start = field_start = field_end = 0
    quote = -1
    while i <= len(text):
        byte = text[i] if i < len(text) else _NEWLINE
        if quote >= 0 and i < len(text):
            doubled = byte == quote and i + 1 < len(text) and text[i + 1] == quote
            if byte == quote and not doubled:
                quote = -1
            else:
                out[size] = byte
                size += 1
                i += doubled
            field_end = size
        elif is_quote[byte]:  # anywhere in a field, not only at its start
            quote = byte
            flags[count] |= _QUOTED
        elif byte == _NEWLINE and i == line_start:
            line_start += 1
        elif byte in (sep, _NEWLINE):
            out[field_end] = 0
            size = field_start = field_end = field_end + 1
            if byte == _NEWLINE:
                flags[count] |= _ENDS_LINE
                line_start, strip = i + 1, False
            count += 1
        elif not (strip and byte in (9, 32)):
            out[size] = byte
            size = field_end = size + 1
        elif size > field_start:
            out[size] = byte
            size += 1
        i += 1
    return size, count, quote >= 0
