"""What every file format is read into, and how errors point into it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

Cells = tuple[str, ...]
Row = tuple[int, Cells]
"""A row's number as an editor or a spreadsheet shows it, and its cells."""

MOST_LISTED = 5
LONGEST_SHOWN = 40


@dataclass(frozen=True)
class Table:
    """The rows of a file that are not empty, produced one at a time."""

    rows: Iterator[Row]
    description: str
    unit: str = "row"
    """What the rows' numbers count: rows or lines."""
    names: Cells | None = None
    """The column names, where the format keeps them apart from the rows."""
    separator: str | None = None


def not_empty(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    """Leave out the rows that hold nothing but spaces."""
    return ((number, tuple(cells)) for number, cells in rows if any(map(str.strip, cells)))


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
