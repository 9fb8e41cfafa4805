"""What every file format is read into, and how errors point into it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from parity.port.errors import InputError

T = TypeVar("T")

Cells = tuple[str, ...]
Row = tuple[int, Cells]
"""A row's number as an editor or a spreadsheet shows it, and its cells."""

MOST_LISTED = 5
LONGEST_SHOWN = 40
LONGEST_TEXT = 20_000_000
"""The most characters in a line or a cell."""
MOST_COLUMNS = 100_000
HELD_AT_ONCE = 4_000_000
"""About how many characters of a file are in memory while it is sampled or streamed."""


@dataclass(frozen=True)
class Table:
    """The rows of a file, produced one at a time."""

    rows: Iterator[Row]
    description: str
    unit: str = "row"
    """What the rows' numbers count: rows or lines."""
    names: Cells | None = None
    """The column names, where the format keeps them apart from the rows."""
    separator: str | None = None
    has_other_sheets: bool = False
    nested: frozenset[int] = frozenset()
    """The columns that hold lists or records. Their cells are left empty."""
    width: int | None = None
    """How many columns are the table's own, where pandas has put its row numbers after them."""


def as_cell(value: object) -> str:
    """A typed value as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return str(value).removesuffix(".0")


def is_empty(cells: Cells) -> bool:
    """Whether a row holds nothing but spaces."""
    return not any(map(str.strip, cells))


def some(items: Iterable[T], most: int, size: Callable[[T], int]) -> list[T]:
    """The next `most` items, or fewer if they are large."""
    taken, room = [], HELD_AT_ONCE
    for item in islice(items, most):
        taken.append(item)
        if (room := room - size(item)) <= 0:
            break
    return taken


def row_size(row: Row) -> int:
    return sum(map(len, row[1])) + 8 * len(row[1])


def too_long(where: str) -> InputError:
    return InputError(
        f"A line or a cell has more than {LONGEST_TEXT:,} characters ({where}); "
        "shorten it, or look for a quote that is not closed."
    )


def too_wide(where: str) -> InputError:
    return InputError(f"There are more than {MOST_COLUMNS:,} columns ({where}); keep fewer.")


def cell(cells: Cells, column: int) -> str:
    """One cell of a row; it is empty if the row ends sooner."""
    return cells[column] if column < len(cells) else ""


def filled(cells: Cells) -> int:
    """How many cells are not empty."""
    return sum(bool(value.strip()) for value in cells)


def folded(value: str) -> str:
    """A name or label without regard to case and spaces."""
    return "".join(value.split()).casefold()


def shown(value: str) -> str:
    """A value from the file, short and safe to print on one line."""
    return repr(value[:LONGEST_SHOWN]) + ("..." if len(value) > LONGEST_SHOWN else "")


def listed(items: Sequence[object], most: int = MOST_LISTED) -> str:
    """The first few items, and how many follow."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def places(unit: str, numbers: Sequence[int]) -> str:
    """Such as "line 3" or "rows 3, 8"."""
    return f"{unit}{'s' if len(numbers) > 1 else ''} {listed(numbers)}"


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "5,572 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
