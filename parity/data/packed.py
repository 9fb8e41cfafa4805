"""Read xlsx and Parquet, which are compressed and need optional libraries."""

import importlib
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import repeat
from types import ModuleType
from typing import Any, BinaryIO

from parity.data.table import (
    HELD_AT_ONCE,
    LONGEST_TEXT,
    MOST_COLUMNS,
    Row,
    Table,
    as_cell,
    row_size,
    too_long,
    too_wide,
)
from parity.port.errors import InputError, missing_extra

LARGEST_WORKBOOK_GB = 2
LAST_SHEET_ROW = 2**20  # Excel's own
LARGEST_ROW_GROUP_GB = 4
MOST_PARQUET_GROWTH, ALWAYS_UNPACKED_MB = 200, 500
_PARQUET_ROWS = 1024
# What XML cannot hold. Other such spellings are text, since not every program protects them.
_ESCAPED = re.compile(r"_x(00[01][\dA-F]|005F|D[89A-F][\dA-F]{2}|FFF[EF])_", re.IGNORECASE)


def read_workbook(file: BinaryIO) -> Table:
    """Read the first visible sheet of an xlsx file."""
    openpyxl = _extra("openpyxl", "xlsx")

    def open_sheet(data_only: bool) -> tuple[Any, list[Any]]:
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=data_only).worksheets
        sheet = next(sheet for sheet in sheets if sheet.sheet_state == "visible")
        # Some programs record too small a size, which would cut rows off.
        sheet.reset_dimensions()
        return sheet, sheets

    with _refusing_damage("xlsx"):
        parts = zipfile.ZipFile(file).infolist()
        _require_workbook_size(sum(part.file_size for part in parts))
        sheet, sheets = open_sheet(data_only=False)

    def saved_rows() -> Iterator[tuple[int, Any]]:
        """openpyxl gives formulas or their values, so a sheet that has any is read twice."""
        yield from enumerate(open_sheet(data_only=True)[0].rows, 1)

    def rows() -> Iterator[Row]:
        size, saved = 0, saved_rows()  # cells may share a text, so rows can outgrow the parts
        with _refusing_damage("xlsx"):
            for number, cells in enumerate(sheet.rows, 1):
                if number > LAST_SHEET_ROW:
                    raise InputError(f"The sheet goes past row {LAST_SHEET_ROW:,}; save it as CSV.")
                if any(cell.data_type == "f" for cell in cells):
                    values = next(row for place, row in saved if place == number)
                    cells = tuple(map(_result_or_formula, values, cells))
                row = _bounded(number, [_unescaped(as_cell(cell.value)) for cell in cells])
                _require_workbook_size(size := size + row_size(row))
                yield row

    description = f"xlsx, sheet {sheets.index(sheet) + 1} of {len(sheets)}"
    return Table(rows(), description, has_other_sheets=len(sheets) > 1)


def _result_or_formula(result: Any, formula: Any) -> Any:
    """pandas saves a text such as "=) see you" as a formula that has no result."""
    has_none = result.value is None and result.data_type == "n"
    return formula if has_none and isinstance(formula.value, str) else result


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    halves = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _require_workbook_size(size: int) -> None:
    if size > LARGEST_WORKBOOK_GB * 10**9:
        raise InputError(
            f"The workbook unpacks to more than {LARGEST_WORKBOOK_GB} GB; save it as CSV."
        )


def read_parquet(file: BinaryIO) -> Table:
    """Read a Parquet file batch by batch."""
    parquet = _extra("pyarrow.parquet", "parquet")
    most = max(ALWAYS_UNPACKED_MB * 10**6, MOST_PARQUET_GROWTH * file.seek(0, io.SEEK_END))
    options = {"buffer_size": 2**20, "pre_buffer": False}
    is_nested = importlib.import_module("pyarrow.types").is_nested
    with _refusing_damage("Parquet"):
        source = parquet.ParquetFile(file, **options)
        names, kinds = tuple(source.schema_arrow.names), source.schema_arrow.types
        coded = parquet.ParquetFile(file, read_dictionary=range(len(source.schema)), **options)
    nested = frozenset(j for j, kind in enumerate(kinds) if is_nested(kind))

    def values() -> Iterator[tuple[str, ...]]:
        for group in range(source.num_row_groups):
            if source.metadata.row_group(group).total_byte_size > LARGEST_ROW_GROUP_GB * 10**9:
                raise InputError(
                    f"A row group unpacks to more than {LARGEST_ROW_GROUP_GB} GB; "
                    "save the file with a smaller row_group_size."
                )
            size = _batch_size(coded.iter_batches(1, [group], use_threads=False))
            for batch in source.iter_batches(size, [group], use_threads=False):
                columns = (
                    repeat("", len(batch)) if j in nested else map(as_cell, column.to_pylist())
                    for j, column in enumerate(batch.columns)
                )
                yield from zip(*columns, strict=True)

    def rows() -> Iterator[Row]:
        size = 0
        with _refusing_damage("Parquet"):
            for number, cells in enumerate(values(), 1):
                if (size := size + sum(map(len, cells))) > most:
                    raise InputError(
                        f"The file unpacks to over {MOST_PARQUET_GROWTH} times its size; "
                        "save it as CSV."
                    )
                yield _bounded(number, cells)

    width = sum(not name.startswith("__index_level_") for name in names)
    return Table(rows(), "Parquet", names=names, nested=nested, width=width)


def _batch_size(coded_rows: Iterator[Any]) -> int:
    """How many rows are safe to unpack at once, if each repeats the longest coded texts."""
    compute = importlib.import_module("pyarrow.compute")
    columns: list[Any] = next((row.columns for row in coded_rows), [])
    coded = (column.dictionary for column in columns if hasattr(column, "dictionary"))
    texts = (values for values in coded if str(values.type).endswith(("string", "binary")))
    longest = sum(compute.max(compute.binary_length(values)).as_py() or 0 for values in texts)
    return min(max(HELD_AT_ONCE // (longest or 1), 1), _PARQUET_ROWS)


def _bounded(number: int, values: Iterable[str]) -> Row:
    cells = tuple(values)
    if max(map(len, cells), default=0) > LONGEST_TEXT:
        raise too_long(f"row {number}")
    if len(cells) > MOST_COLUMNS:
        raise too_wide(f"row {number}")
    return number, cells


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
