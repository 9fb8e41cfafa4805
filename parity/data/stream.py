"""Rows to classify, read a batch at a time from a file or a pipe."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from parity.data.checks import Shape, check_repeats, check_titles
from parity.data.columns import Columns, is_number
from parity.data.delimited import NO_SEPARATOR
from parity.data.formats import open_table
from parity.data.guessing import Clues
from parity.data.header import LABEL_NAMES, TEXT_NAMES, count_titles, split_at_header
from parity.data.source import Source, naming
from parity.data.table import (
    Row,
    Table,
    cell,
    counted,
    filled,
    folded,
    is_empty,
    row_size,
    shown,
    some,
)
from parity.port.errors import InputError

SAMPLE_ROWS = 1000


class Stream:
    """A table whose layout was judged from its first rows. Choose its columns, then read it."""

    def __init__(self, table: Table, clues: Clues, wanted: Sequence[str]) -> None:
        self.table, self._clues = table, clues
        self.empty_rows = 0
        self._rest = self._records()
        rows = some(self._rest, SAMPLE_ROWS, row_size)
        self._above, self.names, self._sample, self._facts = split_at_header(
            table, rows, lambda: clues.header(rows, wanted)
        )
        self.columns = Columns(self.names, self._sample, table.nested)
        self.label_column: int | None = None
        self._needed = [0]
        self._text_column: int | None = None

    @property
    def is_blank(self) -> bool:
        """Whether there are no rows to read."""
        return not self._sample

    @property
    def description(self) -> str:
        """How the file is read."""
        titles = [counted(len(self._above), "title row") + " skipped"] if self._above else []
        return ", ".join([self.table.description, *self._facts, *titles])

    def choose_labels(self, label: str) -> int:
        self.label_column = self.columns.given(label, "--label")
        self._facts.append(f"labels in {self.columns.title(self.label_column)}")
        return self.label_column

    def choose_texts(self, text: str | None) -> int:
        if self.label_column is None:
            self.label_column = self._clues.label_column(self._sample)
        used = {j for _, cells in self._sample for j, value in enumerate(cells) if value.strip()}
        if text is not None:
            column = self.columns.given(text, "--text")
        elif filled(self.names) <= 1 and len(used) <= 1:
            column = self.columns.flat(min(used, default=0), "--text")
            self._require_texts(column)
        else:
            column = self.columns.find_texts(taken=self.label_column)
        if not self.names and column > 0 and len(used) > 1:
            titles = count_titles(self._sample)
            self._above, self._sample = self._sample[:titles], self._sample[titles:]
        if self.names != ("",):
            self._facts.append(f"texts in {self.columns.title(column)}")
        self._needed, self._text_column = [column], column
        return column

    def require(self, columns: Sequence[int]) -> None:
        """Refuse any row that ends before these columns."""
        self._needed = list(columns)

    def batches(self, size: int) -> Iterator[list[Row]]:
        """The rows in order, at most `size` at a time."""
        check = self._checker()
        rows = chain(self._sample, self._rest)
        while batch := some(rows, size, row_size):
            check(batch)
            yield batch

    def _require_texts(self, column: int) -> None:
        """Refuse a lone column that is more likely labels, identifiers or a cover sheet."""
        top = cell(self.names or self._sample[0][1], column)
        if folded(top) in (*LABEL_NAMES, "id"):
            raise InputError(f"The only column is {shown(top)}; if it holds texts, give --text 1.")
        if self.table.has_other_sheets and not self.names:
            raise InputError(
                "The first sheet has no column named text; move the sheet of texts to the front, "
                f"or give --text {column + 1}."
            )

    def _records(self) -> Iterator[Row]:
        """A row with nothing in it is a gap, except where the format has no gaps."""
        for row in self.table.rows:
            is_quoted_blank = self.table.separator == NO_SEPARATOR and row[1]
            if self.table.names is not None or is_quoted_blank or not is_empty(row[1]):
                yield row
            else:
                self.empty_rows += 1

    def _checker(self) -> Callable[[list[Row]], None]:
        table, labels, last = self.table, self.label_column, max(self._needed)
        shape = table.separator and Shape.of(self._sample, self.names, table.separator)
        classes: set[str] = set()
        if labels is not None:
            classes = {cells[labels] for _, cells in self._sample if labels < len(cells)} - {""}
            check_titles(self._above, table.unit, labels, classes)

        def check(rows: list[Row]) -> None:
            if shape:
                shape.check_widths(rows, last, last)
                if labels is not None and self._text_column is not None:
                    shape.check_quotes(rows, labels, self._text_column, classes)
            if table.names is None and filled(self.names) > 1:
                check_repeats(rows, table.unit, self.names)

        return check


@contextmanager
def open_stream(
    source: Source,
    *,
    names: Sequence[str] | None = None,
    classes: Collection[str] = (),
    chosen: Sequence[str] = (),
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Stream]:
    """Open rows for a model of these `classes` that reads the columns `names`, or else texts.

    `chosen` are the columns that the user asked for, by name or number.
    """
    wanted = [choice for choice in chosen if not is_number(choice)]
    known = {*map(folded, [*(names or (*TEXT_NAMES, "v2")), *wanted])}
    clues = Clues(known, {*map(folded, classes)}, bool(names or chosen), needs_header=bool(names))
    with naming(source), open_table(source, encoding, format, clues.reader) as table:
        yield Stream(table, clues, wanted)
