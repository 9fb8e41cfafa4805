"""Labelled texts: read from a user's file, and written as one clean table."""

import csv
from dataclasses import dataclass
from pathlib import Path

from parity.data.checks import Body, check_cells, check_header, check_labels, check_texts
from parity.data.columns import Columns, is_number
from parity.data.formats import open_table
from parity.data.header import count_titles, find_header, split_at_header
from parity.data.source import Source, naming
from parity.data.table import Cells, Row, Table, cell, counted, is_empty
from parity.port.errors import InputError


@dataclass(frozen=True)
class Messages:
    """Texts, their labels, and one line that says how the file was read."""

    labels: list[str]
    texts: list[str]
    description: str


def read_messages(
    path: Source,
    *,
    label: str | None = None,
    text: str | None = None,
    encoding: str | None = None,
) -> Messages:
    """Read labelled texts from a CSV, TSV, xlsx, Parquet or JSON Lines file.

    `label` and `text` choose a column by name, or by number from 1. They and `encoding` are found
    when left out. A file that is ambiguous or cannot train a classifier raises `InputError`.
    """
    with naming(path), open_table(path, encoding) as table:
        return _read(table, label, text)


def write_messages(messages: Messages, path: str | Path) -> None:
    """Write the clean table that both R and Python read."""
    labels, texts = map(_with_line_feeds, messages.labels), map(_with_line_feeds, messages.texts)
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(["label", "text"])
        writer.writerows(zip(labels, texts, strict=True))


def _read(table: Table, label: str | None, text: str | None) -> Messages:
    rows = [row for row in table.rows if not is_empty(row[1][: table.width])]
    if not rows:
        raise InputError("The file is empty; give one that has a label and a text in each row.")
    wanted = [choice for choice in (label, text) if choice is not None and not is_number(choice)]
    above, names, rows, layout = split_at_header(table, rows, lambda: find_header(rows, wanted))
    if not rows:
        raise InputError("There are no rows below the header; add a label and a text in each.")
    columns = Columns(names, rows, table.nested)
    label_column, text_column = columns.choose(label, text)
    # Where texts come first, a lone first cell may be a text that lacks its label.
    if not names and label_column == 0:
        titles = count_titles(rows)
        above, rows = rows[:titles], rows[titles:]
    labels, texts = column_of(rows, label_column), column_of(rows, text_column)
    body = Body(rows, table.unit, label_column, text_column, labels, texts)
    _check(body, table, names, above)
    chosen = [f"labels in {columns.title(label_column)}", f"texts in {columns.title(text_column)}"]
    facts = [table.description, *layout, *chosen, counted(len(rows), "row")]
    return Messages(labels, texts, ", ".join(facts + _remarks(body, names, above)))


def column_of(rows: list[Row], column: int) -> list[str]:
    """One cell of each row."""
    return [_with_line_feeds(cell(cells, column)) for _, cells in rows]


def _with_line_feeds(value: str) -> str:
    """Line ends as R's read.csv leaves them, even inside quotes."""
    return value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value


def _check(body: Body, table: Table, names: Cells, above: list[Row]) -> None:
    if table.separator is not None:
        check_cells(body, names, table.separator)
    check_header(body, names, above)
    check_texts(body)
    check_labels(body)


def _remarks(body: Body, names: Cells, above: list[Row]) -> list[str]:
    """Count whatever was left out or may be missing, so that nothing goes unsaid."""
    after = body.text_column + 1
    spills = after != body.label_column and not cell(names, after).strip()
    spilled = sum(bool(cell(cells, after).strip()) for _, cells in body.rows) if spills else 0
    counts = [
        (len(above), "title row", " skipped"),
        (sum(not text.strip() for text in body.texts), "empty text", ""),
        (spilled, "unnamed cell", " after a text ignored"),
    ]
    return [counted(count, noun) + rest for count, noun, rest in counts if count]
