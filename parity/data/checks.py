"""Refuse a table whose rows were misread, or whose labels cannot train a classifier."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from parity.data.delimited import unbalanced_quote
from parity.data.table import Cells, Row, cell, filled, folded, listed, places, shown
from parity.port.errors import InputError

SMALLEST_CLASS = 2
UNWRITABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Body:
    """The data rows of a table, and the two columns taken from them."""

    rows: Sequence[Row]
    unit: str
    label_column: int
    text_column: int
    labels: list[str]
    texts: list[str]

    def where(self, *labels: str) -> str:
        """The rows that have one of these labels."""
        wanted = set(labels)
        pairs = zip(self.rows, self.labels, strict=True)
        return places(self.unit, [number for (number, _), label in pairs if label in wanted])


def check_cells(body: Body, header: Cells, separator: str) -> None:
    """Refuse delimited rows that were cut at a separator or a line end, or joined by a quote."""
    shape = Shape.of(body.rows, header, separator)
    shape.check_widths(body.rows, max(body.label_column, body.text_column), body.text_column)
    shape.check_quotes(body.rows, body.label_column, body.text_column, set(body.labels))


@dataclass(frozen=True)
class Shape:
    """How many cells the rows of a delimited file have: `width`, or `usual` with empty ones."""

    separator: str
    width: int
    usual: int

    @classmethod
    def of(cls, rows: Sequence[Row], header: Cells, separator: str) -> "Shape":
        fewest = min((len(cells) for _, cells in rows), default=0)
        return cls(separator, len(header) or fewest, max(len(header), fewest))

    def check_widths(self, rows: Sequence[Row], last_needed: int, text_column: int) -> None:
        if short := [number for number, cells in rows if len(cells) <= last_needed]:
            raise InputError(
                f"There are too few cells in {places('line', short)}; give each row all its "
                "cells, and put quotes around a text of several lines."
            )
        if long := [n for n, row in rows if len(row) > self.width and self._cut(row, text_column)]:
            raise InputError(
                f"There are more than {self.width} cells in {places('line', long)}; put quotes "
                f"around each text that contains {self.separator!r}, or name every column."
            )

    def check_quotes(
        self, rows: Sequence[Row], label_column: int, text_column: int, classes: set[str]
    ) -> None:
        # Count from the side of the row where separators inside the text cannot shift the label.
        at = label_column if label_column < text_column else label_column - self.width
        if joined := [n for n, cells in rows if _holds_rows(cells, self.separator, at, classes)]:
            raise unbalanced_quote(f"{places('line', joined)}, where it takes in the next rows")

    def _cut(self, cells: Cells, text_column: int) -> bool:
        """Whether a row is too long other than by separators left at its end."""
        spills = len(cells) > self.usual and filled(cells[text_column + 1 :])
        return bool(filled(cells[self.width :]) or spills)


def _holds_rows(cells: Cells, separator: str, at: int, classes: set[str]) -> bool:
    """Whether a row spans several lines, each of which would be a labelled row on its own."""
    source = separator.join(cells)
    if "\n" not in source:
        return False
    lines = [line.split(separator) for line in source.split("\n") if line.strip()]
    return len(lines) > 1 and all(
        len(line) > max(1, at, -at - 1) and line[at].strip() in classes for line in lines
    )


def check_header(body: Body, header: Cells, above: Sequence[Row]) -> None:
    """Refuse what joining files leaves: data above the header, or the header among the data."""
    classes = set(body.labels) - {""}
    check_titles(above, body.unit, body.label_column, classes)
    check_repeats(body.rows, body.unit, header)


def check_titles(above: Sequence[Row], unit: str, label_column: int, classes: set[str]) -> None:
    if lost := [number for number, cells in above if cell(cells, label_column) in classes]:
        raise InputError(
            f"There is data above the header ({places(unit, lost)}); move the header up."
        )


def check_repeats(rows: Sequence[Row], unit: str, header: Cells) -> None:
    if again := [number for number, cells in rows if cells == header]:
        raise InputError(f"The header comes again in {places(unit, again)}; remove it there.")


def check_texts(body: Body) -> None:
    """Refuse a column without texts, and characters that cannot be handed to R."""
    if not any(map(str.strip, body.texts)):
        raise InputError("Every text is empty; choose another column with --text.")
    triples = zip(body.rows, body.labels, body.texts, strict=True)
    if bad := [number for (number, _), label, text in triples if UNWRITABLE.search(label + text)]:
        raise InputError(
            f"R cannot hold a NUL character or invalid Unicode ({places(body.unit, bad)}); "
            "remove it."
        )


def check_labels(body: Body) -> None:
    """Refuse missing labels, two spellings of one label, a single class and tiny classes."""
    sizes = Counter(body.labels)
    if blank := [label for label in sizes if not label.strip()]:
        raise InputError(f"There is no label in {body.where(*blank)}; add one or remove the row.")
    _check_spellings(body, sizes)
    if len(sizes) == 1:
        raise InputError(
            f"Every row has the label {shown(body.labels[0])}; "
            "add rows of another class, or choose another column with --label."
        )
    if small := [label for label, size in sizes.items() if size < SMALLEST_CLASS]:
        fix = "add rows, relabel or remove them, or choose another column with --label"
        if body.labels[0] in small:
            fix += "; if one is the header, give its names to --label and --text"
        raise InputError(
            f"A class needs at least {SMALLEST_CLASS} rows to be split, unlike "
            f"{listed([shown(label) for label in small])} ({body.where(*small)}); {fix}."
        )


def _check_spellings(body: Body, sizes: Counter[str]) -> None:
    commonest: dict[str, str] = {}
    for label, _ in sizes.most_common():
        usual = commonest.setdefault(unicodedata.normalize("NFC", folded(label)), label)
        if usual != label:
            raise InputError(
                f"The label {shown(label)} ({body.where(label)}) differs from {shown(usual)} "
                "only by case, spaces or how an accent is stored; spell them alike."
            )
