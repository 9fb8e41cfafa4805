"""Open a file of any supported format as a table."""

import importlib
import json
import math
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, TextIO

from parity.data.decoding import as_text, lines_of
from parity.data.delimited import read_delimited, read_lines
from parity.data.source import Source, name_of, opened, seekable
from parity.data.table import (
    LONGEST_TEXT,
    MOST_COLUMNS,
    Row,
    Table,
    row_size,
    some,
    too_long,
    too_wide,
)
from parity.port.errors import InputError, missing_extra

FORMATS = {
    "csv": (".csv", ".tsv"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "lines": (),
}
NOT_READ = {".xls", ".xlsb", ".ods", ".numbers", ".rds", ".rda", ".rdata", ".zip", ".gz", ".pdf"}
SAMPLE_RECORDS = 1000
DEEPEST_RECORD = 100
LARGEST_WORKBOOK_GB = 2
LAST_SHEET_ROW = 2**20  # Excel's own
_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}
_PARQUET_ROWS = 1024

Reader = Callable[[TextIO, str], Table]
Choice = Callable[[str, bool], Reader]
"""Picks the reader of a text file, given its start and whether it is said to be CSV or TSV."""


@contextmanager
def open_table(
    source: Source,
    encoding: str | None = None,
    format: str | None = None,
    choose: Choice = lambda start, is_csv: read_delimited,
) -> Iterator[Table]:
    """Without `format`, go by the file's extension, or else by how it starts."""
    with opened(source) as (file, head):
        format = _format_of(source, format, head)
        if format in ("xlsx", "parquet"):
            if encoding is not None:
                raise InputError(f"--encoding does not apply to {format} files; leave it out.")
            with seekable(file) as whole:
                yield read_workbook(whole) if format == "xlsx" else read_parquet(whole)
            return
        with as_text(file, head, encoding) as (text, start, encoding):
            if format == "jsonl" or (format is None and start.lstrip().startswith('{"')):
                yield read_json_lines(text, encoding)
            elif format == "lines":
                yield read_lines(text, encoding)
            else:
                yield choose(start, format == "csv")(text, encoding)


def format_by_name(name: str) -> str | None:
    """The format that a file's extension stands for."""
    suffix = Path(name).suffix.lower()
    return next((format for format, suffixes in FORMATS.items() if suffix in suffixes), None)


def _format_of(source: Source, given: str | None, head: bytes) -> str | None:
    if given is not None:
        if given not in FORMATS:
            raise InputError(f"--format is one of {', '.join(FORMATS)}, not {given!r}.")
        return given
    if (suffix := Path(name_of(source)).suffix.lower()) in NOT_READ:
        raise InputError(f"{suffix} files are not read; save the table as CSV or xlsx.")
    signed = (format for signature, format in _SIGNATURES.items() if head.startswith(signature))
    return format_by_name(name_of(source)) or next(signed, None)


def read_json_lines(file: TextIO, encoding: str) -> Table:
    """Read one object a line. The first objects' keys are the columns, if not nested."""
    records = _json_records(lines_of(file))
    sample = some(records, SAMPLE_RECORDS, lambda record: record[2])
    cells = [cell for _, record, _ in sample for cell in record.items()]
    nested = {key for key, value in cells if isinstance(value, dict | list)}
    nested -= {key for key, value in cells if isinstance(value, str)}
    names = tuple(dict.fromkeys(key for key, _ in cells if key not in nested))
    if nested and not names:
        raise InputError(
            "The file holds whole columns, not an object for each row; with pandas, save it by "
            'to_json(orient="records", lines=True).'
        )
    if len(names) > MOST_COLUMNS:
        raise too_wide(f"by line {sample[-1][0]}")
    rows = (
        (number, tuple([as_cell(record.get(name)) for name in names]))
        for number, record, _ in chain(sample, records)
    )
    return Table(rows, f"{encoding}, JSON Lines", unit="line", names=names)


def _json_records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any], int]]:
    """Each object, between the number and the length of its line."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            record = decoder.decode(line)
        except (ValueError, RecursionError):
            record = None
        may_be_deep = line.count("[") + line.count("{") > DEEPEST_RECORD
        if not isinstance(record, dict) or (may_be_deep and _is_too_deep(record)):
            raise InputError(
                f"Line {number} is not a JSON object of at most {DEEPEST_RECORD} levels; "
                'write one a line, such as {"label": "spam", "text": "Win now"}.'
            )
        yield number, record, len(line)


def _is_too_deep(record: dict[str, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(DEEPEST_RECORD):
        inside = (one.values() if isinstance(one, dict) else one for one in level)
        level = [item for item in chain.from_iterable(inside) if isinstance(item, dict | list)]
    return bool(level)


def read_workbook(file: BinaryIO) -> Table:
    """Read the first visible sheet of an xlsx file."""
    openpyxl = _extra("openpyxl", "xlsx")
    with _refusing_damage("xlsx"):
        parts = zipfile.ZipFile(file).infolist()
        _require_workbook_size(sum(part.file_size for part in parts))
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        sheet = next(sheet for sheet in sheets if sheet.sheet_state == "visible")
        # Some programs record too small a size, which would cut rows off.
        sheet.reset_dimensions()
    unescape = importlib.import_module("openpyxl.utils.escape").unescape

    def rows() -> Iterator[Row]:
        size = 0  # cells may share a text, so the rows can be larger than the parts
        with _refusing_damage("xlsx"):
            for number, values in enumerate(sheet.values, 1):
                if number > LAST_SHEET_ROW:
                    raise InputError(f"The sheet goes past row {LAST_SHEET_ROW:,}; save it as CSV.")
                row = _bounded(number, [unescape(as_cell(value)) for value in values])
                _require_workbook_size(size := size + row_size(row))
                yield row

    description = f"xlsx, sheet {sheets.index(sheet) + 1} of {len(sheets)}"
    return Table(rows(), description, has_other_sheets=len(sheets) > 1)


def _require_workbook_size(size: int) -> None:
    if size > LARGEST_WORKBOOK_GB * 10**9:
        raise InputError(
            f"The workbook unpacks to more than {LARGEST_WORKBOOK_GB} GB; save it as CSV."
        )


def read_parquet(file: BinaryIO) -> Table:
    """Read a Parquet file batch by batch."""
    parquet = _extra("pyarrow.parquet", "parquet")
    with _refusing_damage("Parquet"):
        source = parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        schema = source.schema_arrow
    names = tuple(schema.names)
    is_nested = importlib.import_module("pyarrow.types").is_nested
    nested = frozenset(j for j, kind in enumerate(schema.types) if is_nested(kind))
    width = sum(not name.startswith("__index_level_") for name in names)

    def values() -> Iterator[tuple[str, ...]]:
        with _refusing_damage("Parquet"):
            for batch in source.iter_batches(_PARQUET_ROWS, use_threads=False):
                columns = (map(as_cell, column.to_pylist()) for column in batch.columns)
                yield from zip(*columns, strict=True)

    rows = (_bounded(number, cells) for number, cells in enumerate(values(), 1))
    return Table(rows, "Parquet", names=names, nested=nested, width=width)


def _bounded(number: int, values: Iterable[str]) -> Row:
    cells = tuple(values)
    if max(map(len, cells), default=0) > LONGEST_TEXT:
        raise too_long(f"row {number}")
    if len(cells) > MOST_COLUMNS:
        raise too_wide(f"row {number}")
    return number, cells


def as_cell(value: object) -> str:
    """A typed value as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return str(value).removesuffix(".0")


def _extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise missing_extra("Reading this file", package, extra) from None


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    """The libraries raise errors of many unrelated classes on a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"The file is empty, damaged, encrypted or not {kind}; save it again, or as CSV."
        ) from error
