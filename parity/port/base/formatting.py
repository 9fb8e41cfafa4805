"""Numbers and tables as R writes them."""

import math
import struct
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

LINE_WIDTH = 80
_NA_MARK = struct.pack("<I", 1954)


def format_numbers(values: Iterable[float], digits: int = 7) -> list[str]:
    """R's ``format(values, digits = digits, trim = TRUE)``.

    All values share the fewest decimals that show each to `digits` significant digits, in
    scientific notation if that is narrower.
    """
    numbers = [float(value) for value in values]
    layout = _common_layout([x for x in numbers if math.isfinite(x)], digits)
    return [format(x + 0.0, layout) if math.isfinite(x) else _special(x) for x in numbers]


def format_column(values: Iterable[float], digits: int = 7) -> list[str]:
    """R's ``format(values, digits = digits)``: `format_numbers`, padded to one width."""
    texts = format_numbers(values, digits)
    width = max(map(len, texts), default=0)
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int = 7) -> str:
    """R's ``format`` of one number."""
    return format_numbers([value], digits)[0]


def _common_layout(numbers: list[float], digits: int) -> str:
    decimals = mantissa_decimals = 0
    for number in numbers:
        mantissa, exponent = f"{abs(number):.{digits - 1}e}".split("e")
        needed = len(mantissa[2:].rstrip("0"))
        mantissa_decimals = max(mantissa_decimals, needed)
        decimals = max(decimals, needed - int(exponent))
    layouts = f".{decimals}f", f".{mantissa_decimals}e"
    return min(layouts, key=lambda f: max((len(format(x + 0.0, f)) for x in numbers), default=0))


def _special(value: float) -> str:
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return "NA" if struct.pack("<d", value).startswith(_NA_MARK) else "NaN"


def round_decimals(value: float, digits: int) -> float:
    """R's ``round`` to a few decimals, which settles near ties in doubles and not exactly."""
    if not math.isfinite(value):
        return value
    scale, size = 10.0**digits, abs(value)
    steps = math.floor(size * scale)
    below, above = steps / scale, math.ceil(size * scale) / scale
    nearer_below = (size - below, steps % 2) <= (above - size, 0)
    return math.copysign(below if nearer_below else above, value)


def as_text(value: Any) -> str:
    """R's ``as.character`` of one value: ``TRUE``, ``100000`` for an integer, ``1e+05``."""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return format_number(float(value), 15) if isinstance(value, float | np.floating) else str(value)


def text_width(text: str) -> int:
    """The columns that `text` takes in a terminal: ``nchar(text, "width")``."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def pad(text: str, width: int, *, right: bool = False) -> str:
    """Fill `text` to `width` columns, aligned to the left or to the `right`."""
    filling = " " * (width - text_width(text))
    return filling + text if right else text + filling


def table_lines(
    stub: Sequence[str],
    columns: Iterable[Sequence[str]],
    *,
    right: bool = True,
    gap: int = 1,
    heading: str | None = None,
) -> list[str]:
    """Lay out a table as R prints a matrix, moving columns that do not fit to a block below.

    `stub` holds the row names. It and every column start with their own title, and
    `heading` goes above the titles of each block.
    """
    stub_width = max(map(text_width, stub))
    blocks: list[list[list[str]]] = []
    used = 0
    for column in columns:
        width = max(map(text_width, column))
        if not blocks or used + gap + width >= LINE_WIDTH:
            blocks.append([[pad(name, stub_width) for name in stub]])
            used = stub_width
        blocks[-1].append([pad(cell, width, right=right) for cell in column])
        used += gap + width
    above = [" " * stub_width + heading] if heading is not None else []
    rows = ([(" " * gap).join(row) for row in zip(*block, strict=True)] for block in blocks)
    return [line for block in rows for line in (*above, *block)]
