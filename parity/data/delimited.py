"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import Literal, TextIO

from parity.data.table import Table, not_empty
from parity.port.errors import InputError

# On a tie the first wins: it is the least likely to be part of every text.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
SAMPLE_LINES = 1000
LONGEST_CELL = 2**31 - 1

Quoting = Literal[0, 1, 2, 3]


def read_delimited(file: TextIO, encoding: str) -> Table:
    """Read a seekable text stream, opened with universal newlines, in constant memory."""
    csv.field_size_limit(LONGEST_CELL)
    sample = list(islice(file, SAMPLE_LINES))
    separator = max(SEPARATORS, key=lambda separator: _regularity(sample, separator))
    padded = _is_padded(sample, separator)
    file.seek(0)
    quoted = separator != "\t" or _quotes_every_cell(sample) or _obeys_quoting(file)
    file.seek(0)
    description = f"{encoding}, {SEPARATORS[separator]}"
    if padded:
        description += " followed by spaces"
    if not quoted:
        description += ", quotes are data"
    rows = not_empty(_parse(file, separator, quoted, padded))
    return Table(rows, description, unit="line", separator=separator)


def _split(sample: list[str], separator: str) -> list[list[str]]:
    """The rows that have several cells. Quotes in a TSV file may be data, so they join no lines."""
    quoting: Quoting = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    rows = csv.reader(sample, delimiter=separator, quoting=quoting)
    # A tab inside a quoted CSV cell leaves that cell's quote open.
    return [cells for cells in rows if len(cells) > 1 and not _opens_csv_cell(cells[0])]


def _opens_csv_cell(start: str) -> bool:
    return start.count('"') % 2 == 1 and (',"' in start or ';"' in start)


def _regularity(sample: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    return max(Counter(map(len, _split(sample, separator))).values(), default=0)


def _is_padded(sample: list[str], separator: str) -> bool:
    """Whether the separator comes with a space in every row, as people type it."""
    seconds = [cells[1] for cells in _split(sample, separator) if cells[1]]
    # A cell that needed quotes may follow the separator directly.
    plain = [second for second in seconds[1:] if not {separator, '"', "\n"} & set(second)]
    return bool(seconds) and all(second.startswith(" ") for second in [seconds[0], *plain])


def _quotes_every_cell(sample: list[str]) -> bool:
    return 2 * sum('"\t"' in line for line in sample) > len(sample)


def _obeys_quoting(file: Iterable[str]) -> bool:
    """Whether every quote in a TSV file is where a program that quotes cells would put it."""
    lines, copies = tee(file)
    reader = csv.reader(lines, delimiter="\t", strict=True)
    done = 0
    try:
        for cells in reader:
            source = "".join(islice(copies, reader.line_num - done))
            done = reader.line_num
            if '"' in source and any(cell.replace('"', '""') not in source for cell in cells):
                return False
    except csv.Error:
        return False
    return True


def _parse(
    file: Iterable[str], separator: str, quoted: bool, padded: bool
) -> Iterator[tuple[int, list[str]]]:
    quoting: Quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        file, delimiter=separator, quoting=quoting, skipinitialspace=padded, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise unbalanced_quote(f"line {line}") from None


def unbalanced_quote(where: str) -> InputError:
    """The error for a quote that does not end with its cell."""
    return InputError(
        f"A quote is not closed at the end of its cell ({where}); "
        'put the whole text in quotes, and write each quote inside it as "".'
    )
