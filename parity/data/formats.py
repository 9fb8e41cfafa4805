"""Open a file of any supported format as a table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from parity.data.decoding import as_text
from parity.data.delimited import read_delimited, read_lines
from parity.data.json_lines import read_json_lines
from parity.data.packed import read_parquet, read_workbook
from parity.data.source import Source, name_of, opened, seekable
from parity.data.table import Table
from parity.port.errors import InputError

FORMATS = {
    "csv": (".csv", ".tsv"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "lines": (),
}
NOT_READ = {".xls", ".xlsb", ".ods", ".numbers", ".rds", ".rda", ".rdata", ".zip", ".gz", ".pdf"}
_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}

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
