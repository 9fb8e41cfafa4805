"""CSV, TSV and plain lines."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice, tee
from typing import Literal, TextIO

from parity.data.decoding import lines_of
from parity.data.table import LONGEST_TEXT, MOST_COLUMNS, Row, Table, some, too_long, too_wide
from parity.port.errors import InputError

# On a tie the first wins: it is the least likely to be part of every text.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
SAMPLE_LINES = 1000
NO_SEPARATOR = "\0"  # which no line holds

Quoting = Literal[0, 1, 2, 3]


def read_lines(file: TextIO, encoding: str) -> Table:
    """Every line is a row of one cell, even an empty line."""
    rows = ((number, (line.removesuffix("\n"),)) for number, line in enumerate(lines_of(file), 1))
    return Table(rows, f"{encoding}, plain lines", unit="line", names=("",))


def read_delimited(file: TextIO, encoding: str, separator: str | None = None) -> Table:
    """Read a text stream, opened with universal newlines, in constant memory."""
    csv.field_size_limit(LONGEST_TEXT)
    rest = lines_of(file)
    sample = some(rest, SAMPLE_LINES, len)
    lines: Iterable[str] = chain(sample, rest)
    separator = separator or likeliest_separator(sample)
    padded = _is_padded(sample, separator)
    if separator in ",;" or quotes_every_cell(sample, separator):
        quoted = True
    elif file.seekable():
        quoted = _obeys_quoting(lines, separator)
        file.seek(0)
        lines = lines_of(file)
    else:  # without evidence, take the reading that cannot join rows
        quoted = _shows_quoting(sample, separator)
    description = f"{encoding}, {SEPARATORS.get(separator, 'one column')}"
    if padded:
        description += " followed by spaces"
    if not quoted:
        description += ", quotes are data"
    rows = _parse(lines, separator, quoted, padded)
    return Table(rows, description, unit="line", separator=separator)


def likeliest_separator(sample: list[str]) -> str:
    return max(SEPARATORS, key=lambda separator: regularity(sample, separator))


def rough_rows(sample: list[str], separator: str) -> list[list[str]]:
    """The sample's rows. Quotes in a TSV file may be data, so they join no lines."""
    csv.field_size_limit(LONGEST_TEXT)
    quoting: Quoting = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    try:
        return list(csv.reader(sample, delimiter=separator, quoting=quoting))
    except csv.Error:
        raise too_long(f"by line {len(sample)}") from None


def _split(sample: list[str], separator: str) -> list[list[str]]:
    """The rows that have several cells."""
    rows = rough_rows(sample, separator)
    # A tab inside a quoted CSV cell leaves that cell's quote open.
    return [cells for cells in rows if len(cells) > 1 and not _opens_csv_cell(cells[0])]


def _opens_csv_cell(start: str) -> bool:
    return start.count('"') % 2 == 1 and (',"' in start or ';"' in start)


def regularity(sample: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    return max(Counter(map(len, _split(sample, separator))).values(), default=0)


def _is_padded(sample: list[str], separator: str) -> bool:
    """Whether the separator comes with a space in every row, as people type it."""
    seconds = [cells[1] for cells in _split(sample, separator) if cells[1]]
    # A cell that needed quotes may follow the separator directly.
    plain = [second for second in seconds[1:] if not {separator, '"', "\n"} & set(second)]
    return bool(seconds) and all(second.startswith(" ") for second in [seconds[0], *plain])


def quotes_every_cell(sample: list[str], separator: str) -> bool:
    return 2 * sum(f'"{separator}"' in line for line in sample) > len(sample)


def _shows_quoting(sample: list[str], separator: str) -> bool:
    """Whether there are quotes, all in their places, up to the last line that closes them all."""
    totals = list(accumulate(line.count('"') for line in sample))
    whole = max((i + 1 for i, total in enumerate(totals) if total and total % 2 == 0), default=0)
    return whole > 0 and _obeys_quoting(sample[:whole], separator)


def _obeys_quoting(file: Iterable[str], separator: str) -> bool:
    """Whether every quote is where a program that quotes cells would put it."""
    lines, copies = tee(file)
    reader = csv.reader(lines, delimiter=separator, strict=True)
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


def _parse(file: Iterable[str], separator: str, quoted: bool, padded: bool) -> Iterator[Row]:
    quoting: Quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        file, delimiter=separator, quoting=quoting, skipinitialspace=padded, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise too_wide(f"line {line}")
            yield line, tuple(cells)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = too_long if "field limit" in str(error) else unbalanced_quote
        raise problem(f"line {line}") from None


def unbalanced_quote(where: str) -> InputError:
    """The error for a quote that does not end with its cell."""
    return InputError(
        f"A quote is not closed at the end of its cell ({where}); "
        'put the whole text in quotes, and write each quote inside it as "".'
    )
