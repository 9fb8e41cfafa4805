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
    needed = max(body.label_column, body.text_column) + 1
    if short := [number for number, cells in body.rows if len(cells) < needed]:
        raise InputError(
            f"There are too few cells in {places(body.unit, short)}; give each row a label and "
            "a text, and put quotes around a text of several lines."
        )
    width = len(header) or min(len(cells) for _, cells in body.rows)
    if long := _cut_at_separator(body, width):
        raise InputError(
            f"There are more than {width} cells in {places(body.unit, long)}; "
            f"put quotes around each text that contains {separator!r}, or name every column."
        )
    classes = set(body.labels)
    # Count from the side of the row where separators inside the text cannot shift the label.
    at = body.label_column if body.label_column < body.text_column else body.label_column - width
    if joined := [n for n, cells in body.rows if _holds_rows(cells, separator, at, classes)]:
        raise unbalanced_quote(f"{places(body.unit, joined)}, where it takes in the next rows")


def _cut_at_separator(body: Body, width: int) -> list[int]:
    """The rows that are too long, other than by separators left at their end."""
    usual = max(width, min(len(cells) for _, cells in body.rows))
    return [
        number
        for number, cells in body.rows
        if len(cells) > width
        and (
            filled(cells[width:]) or (len(cells) > usual and filled(cells[body.text_column + 1 :]))
        )
    ]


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
    if lost := [number for number, cells in above if cell(cells, body.label_column) in classes]:
        raise InputError(
            f"There is data above the header ({places(body.unit, lost)}); move the header up."
        )
    if again := [number for number, cells in body.rows if cells == header]:
        raise InputError(f"The header comes again in {places(body.unit, again)}; remove it there.")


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
