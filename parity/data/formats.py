"""Open a file of any supported format as a table."""

import importlib
import io
import json
import math
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from parity.data.decoding import decode
from parity.data.delimited import read_delimited
from parity.data.table import Table, not_empty, places
from parity.port.errors import InputError

JSON_LINES = {".jsonl", ".ndjson", ".json"}
NOT_READ = {".xls", ".xlsb", ".ods", ".numbers", ".rds", ".rda", ".rdata", ".zip", ".gz", ".pdf"}
SAMPLE_RECORDS = 1000
LARGEST_WORKBOOK_GB = 2


@contextmanager
def open_table(path: Path, encoding: str | None = None) -> Iterator[Table]:
    """Choose the format by the file's extension; an unknown one means CSV or TSV."""
    suffix = path.suffix.lower()
    with _open(path) as file:
        if suffix in NOT_READ:
            raise InputError(f"{suffix} files are not read; save the table as CSV or xlsx.")
        if suffix in BINARY_READERS:
            if encoding is not None:
                raise InputError(f"--encoding does not apply to {suffix} files; leave it out.")
            yield BINARY_READERS[suffix](file)
        else:
            read = read_json_lines if suffix in JSON_LINES else read_delimited
            yield read(*_as_text(file.read(), encoding))


def _open(path: Path) -> BinaryIO:
    if path.is_dir():
        raise InputError("This is a folder; give the path of a file.")
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path and its permissions.") from None


def _as_text(data: bytes, encoding: str | None) -> tuple[io.StringIO, str]:
    content, encoding = decode(data, encoding)
    file = io.StringIO(content, newline=None)
    if "\0" in content:
        lines = [number for number, line in enumerate(file, 1) if "\0" in line]
        raise InputError(
            f"R cannot hold the NUL character ({places('line', lines)}); remove it, "
            "or give --encoding utf-16-le if the file is UTF-16 without a byte-order mark."
        )
    return file, encoding


def read_json_lines(file: Iterable[str], encoding: str) -> Table:
    """Read one object a line. The keys of the first objects are the columns."""
    records = _json_records(file)
    sample = list(islice(records, SAMPLE_RECORDS))
    names = tuple(dict.fromkeys(key for _, record in sample for key in record))
    rows = (
        (number, tuple([_as_cell(record.get(name)) for name in names]))
        for number, record in chain(sample, records)
    )
    return Table(rows, f"{encoding}, JSON Lines", unit="line", names=names)


def _json_records(file: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    for number, line in enumerate(file, 1):
        if line.isspace():
            continue
        try:
            record = decoder.decode(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"Line {number} is not a JSON object; "
                'write one a line, such as {"label": "spam", "text": "Win now"}.'
            )
        if record:
            yield number, record


def read_workbook(file: BinaryIO) -> Table:
    """Read the first visible sheet of an xlsx file."""
    openpyxl = _extra("openpyxl", "xlsx")
    with _refusing_damage("xlsx"):
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > (
            LARGEST_WORKBOOK_GB * 10**9
        ):
            raise InputError(
                f"The workbook unpacks to more than {LARGEST_WORKBOOK_GB} GB; save it as CSV."
            )
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        sheet = next(sheet for sheet in sheets if sheet.sheet_state == "visible")
        # Some programs record too small a size, which would cut rows off.
        sheet.reset_dimensions()
    unescape = importlib.import_module("openpyxl.utils.escape").unescape

    def rows() -> Iterator[tuple[int, list[str]]]:
        with _refusing_damage("xlsx"):
            for number, values in enumerate(sheet.values, 1):
                yield number, [unescape(_as_cell(value)) for value in values]

    return Table(not_empty(rows()), f"xlsx, sheet {sheets.index(sheet) + 1} of {len(sheets)}")


def read_parquet(file: BinaryIO) -> Table:
    """Read a Parquet file batch by batch."""
    parquet = _extra("pyarrow.parquet", "parquet")
    with _refusing_damage("Parquet"):
        source = parquet.ParquetFile(file)

    def rows() -> Iterator[tuple[str, ...]]:
        with _refusing_damage("Parquet"):
            for batch in source.iter_batches():
                columns = (map(_as_cell, column.to_pylist()) for column in batch.columns)
                yield from zip(*columns, strict=True)

    names = tuple(source.schema_arrow.names)
    return Table(not_empty(enumerate(rows(), 1)), "Parquet", names=names)


BINARY_READERS = {
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
    ".parquet": read_parquet,
    ".pq": read_parquet,
}


def _as_cell(value: object) -> str:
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
        raise InputError(
            f"Reading this file needs {package}; in parity's folder, run: pip install '.[{extra}]'"
        ) from None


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
