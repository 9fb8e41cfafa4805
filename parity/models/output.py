"""Predictions as lines of CSV or TSV, which a spreadsheet or a terminal shows and never obeys."""

import re
from collections.abc import Iterable

import numpy as np
from pydantic_core import to_json

from parity.printable import printable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile('[",;\t\n]')


def text_cell(text: str) -> str:
    """An apostrophe goes before what would be a formula, and control characters are escaped."""
    text = printable(text)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def number_cells(cells: np.ndarray, separator: str) -> list[str]:
    """Each row's numbers, in the fewest digits that read back to the same bits."""
    rows = to_json(cells.tolist()).decode()[2:-2].replace("NaN", "").replace("Infinity", "Inf")
    return rows.replace(",", separator).split(f"]{separator}[")


def lines(columns: Iterable[Iterable[str]], separator: str) -> bytes:
    """A row of one empty cell is written so that it is not taken for a blank line."""
    rows = map(separator.join, zip(*columns, strict=True))
    return "".join([f"{row}\n" if row else '""\n' for row in rows]).encode()
