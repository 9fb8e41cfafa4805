"""Find the row of column names, if there is one."""

import re
from collections.abc import Callable, Sequence

from parity.data.table import Cells, Row, Table, cell, filled, folded

LABEL_NAMES = ("label", "class", "category", "target")
TEXT_NAMES = ("text", "message")
# R numbers its columns so, and the best-known SMS file kept them.
R_NAMES = {"v1", "v2"}
LOWEST_HEADER = 30
NAME = re.compile(r"[\w#][\w.#/()-]{0,39}(?::? [\w#%&/()-]{1,20}){0,2}(?<!\.)[?:]?")


def find_header(rows: Sequence[Row], wanted: Sequence[str]) -> int | None:
    """The header's position among the rows. `wanted` holds the column names that the user gave."""
    top = [cells for _, cells in rows[:LOWEST_HEADER]]
    for position, cells in enumerate(top):
        if _has_known_names(cells) or _has_wanted_names(rows, position, wanted):
            return position
    for position, cells in enumerate(top):
        if filled(cells) > 1:
            return position if _looks_like_header(rows, position) else None
    return None


def split_at_header(
    table: Table, rows: list[Row], find: Callable[[], int | None]
) -> tuple[list[Row], Cells, list[Row], list[str]]:
    """The rows above the header, its names, the rows below it, and what to say of it."""
    if table.names is not None:
        return [], table.names, rows, []
    if (position := find()) is None:
        return [], (), rows, ["no header"]
    number, names = rows[position]
    return rows[:position], names, rows[position + 1 :], [f"header in {table.unit} {number}"]


def count_titles(rows: Sequence[Row]) -> int:
    """How many rows at the top of a table without a header hold one cell that is no label."""
    for position, (_, cells) in enumerate(rows[:LOWEST_HEADER]):
        if filled(cells[1:]) or _recurs(rows, position, 0):
            return position
    return 0


def _has_known_names(cells: Cells) -> bool:
    names = set(map(folded, cells))
    return names >= R_NAMES or not (names.isdisjoint(LABEL_NAMES) or names.isdisjoint(TEXT_NAMES))


def _has_wanted_names(rows: Sequence[Row], position: int, wanted: Sequence[str]) -> bool:
    names = [folded(name) for name in rows[position][1]]
    return bool(wanted) and all(
        name in names and not _recurs(rows, position, names.index(name))
        for name in map(folded, wanted)
    )


def _looks_like_header(rows: Sequence[Row], position: int) -> bool:
    """Names are short, and unlike a label none of them comes again in its column."""
    names = rows[position][1]
    below = rows[position + 1][1] if position + 1 < len(rows) else ()
    for column, name in enumerate(map(str.strip, names)):
        if not name:
            # pandas and R leave the first column, of row names, without a name.
            if column > 0 and cell(below, column).strip():
                return False
        elif not NAME.fullmatch(name) or _recurs(rows, position, column):
            return False
    return True


def _recurs(rows: Sequence[Row], position: int, column: int) -> bool:
    """Whether a cell comes again in its column, other than in a copy of its whole row."""
    own = rows[position][1]
    value = folded(own[column])
    return any(folded(cell(cells, column)) == value and cells != own for _, cells in rows)
