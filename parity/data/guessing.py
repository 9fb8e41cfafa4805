"""How a file of rows to classify is laid out. With no labels to go by, more is in doubt.

Where it is, the reading that loses nothing wins: a whole line is a text, and a first row is data.
"""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from parity.data.delimited import (
    NO_SEPARATOR,
    SAMPLE_LINES,
    SEPARATORS,
    likeliest_separator,
    quotes_every_cell,
    read_delimited,
    read_lines,
    regularity,
    rough_rows,
)
from parity.data.formats import Reader
from parity.data.header import LOWEST_HEADER, find_header
from parity.data.table import Cells, Row, cell, filled, folded, is_empty, some

MOST_TITLES_ABOVE_ONE_COLUMN = 3


@dataclass(frozen=True)
class Clues:
    """What a model and its user say of a file.

    `names` may head a column that is needed, and `classes` are the model's; both are folded.
    `is_table` is set when a column was asked for, so the file cannot be plain lines.
    """

    names: Collection[str]
    classes: Collection[str] = ()
    is_table: bool = False
    needs_header: bool = False

    def reader(self, start: str, is_csv: bool) -> Reader:
        """Columns, one column that may have quotes and a header, or plain lines."""
        lines = (line for line in io.StringIO(start, newline=None) if line.strip())
        sample = some(lines, SAMPLE_LINES, len)
        is_csv = is_csv or self.is_table
        one_column = partial(read_delimited, separator=NO_SEPARATOR)
        is_lone_name = sample and self._is_name(sample[0]) and not sample[0].startswith("\t")
        if is_lone_name and not self._header_separator(sample[1:3], False):
            return one_column
        if separator := self._header_separator(sample[:LOWEST_HEADER], is_csv):
            return partial(read_delimited, separator=separator)
        is_headed = any(map(self._is_name, sample[: MOST_TITLES_ABOVE_ONE_COLUMN + 1]))
        if not (is_csv and is_headed) and self._has_columns(sample, is_csv):
            return read_delimited
        return one_column if is_csv else read_lines

    def header(self, rows: Sequence[Row], wanted: Sequence[str]) -> int | None:
        """The header's position among the rows. `wanted` holds the names that the user gave."""
        if self.needs_header and rows:
            top = rows[:LOWEST_HEADER]
            return max(range(len(top)), key=lambda i: sum(map(self._is_name, top[i][1])))
        is_narrow = all(filled(cells) <= 1 for _, cells in rows)
        lowest = MOST_TITLES_ABOVE_ONE_COLUMN + 1 if is_narrow else LOWEST_HEADER
        for position, (_, cells) in enumerate(rows[:lowest]):
            # pandas and R leave the first column, of row names, without a name.
            could_be = is_narrow or filled(cells) > 1 or not cell(cells, 0).strip()
            if could_be and any(map(self._is_name, cells)) and self._heads(rows, position):
                return position
        found = None if is_narrow or len(rows) < 2 else find_header(rows, wanted)
        return None if found is None or self._looks_like_data(rows[found][1]) else found

    def label_column(self, rows: Sequence[Row]) -> int | None:
        """The first of several columns in which most rows have one of the classes."""
        width = max((len(cells) for _, cells in rows), default=0)
        for column in range(width if width > 1 and self.classes else 0):
            known = sum(folded(cell(cells, column)) in self.classes for _, cells in rows)
            if 2 * known > len(rows):
                return column
        return None

    def _is_name(self, value: str) -> bool:
        return folded(value).strip('"') in self.names

    def _heads(self, rows: Sequence[Row], position: int) -> bool:
        """Whether a row with a known name is a header, and not a text that is only that word."""
        cells, below = rows[position][1], rows[position + 1 : position + 2]
        return not self._looks_like_data(cells) or any(
            folded(name) in self.classes and folded(cell(row, column)) not in self.classes
            for column, name in enumerate(cells)
            for _, row in below
        )

    def _looks_like_data(self, cells: Cells) -> bool:
        return any(folded(value) in self.classes or value.strip().isdecimal() for value in cells)

    def _header_separator(self, top: list[str], is_csv: bool) -> str | None:
        """The separator of the first line that has a known name among its cells.

        In what may be plain lines, the next line must bear that out.
        """
        for position, line in enumerate(top):
            for separator in SEPARATORS:
                (cells,) = rough_rows([line], separator)
                if len(cells) > 1 and any(map(self._is_name, cells)):
                    below = top[position + 1].count(separator) if top[position + 1 :] else None
                    is_bare = not position and f"{separator} " not in line  # unlike a sentence
                    is_borne_out = is_bare if below is None else below >= len(cells) - 1
                    if is_borne_out or (is_csv and (below or not position)):
                        return separator
        return None

    def _has_columns(self, sample: list[str], is_csv: bool) -> bool:
        separator = likeliest_separator(sample)
        parsed = (tuple(cells) for cells in rough_rows(sample, separator))
        rows = list(enumerate(cells for cells in parsed if not is_empty(cells)))
        if self.label_column(rows) is not None or quotes_every_cell(sample, separator):
            return True
        is_regular = 2 * regularity(sample, separator) > len(rows)
        return is_regular and (is_csv or (separator == "\t" and len(rows) > 1))
