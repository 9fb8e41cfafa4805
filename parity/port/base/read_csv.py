"""R's ``read.csv``."""

import bz2
import codecs
import gzip
import lzma
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.column_types import convert, guess_type, stumbles_on_latin1
from parity.port.base.csv_fields import Lines, split_lines
from parity.port.base.factor import factor
from parity.port.base.names import make_names
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags

ColumnClasses = str | Sequence[str | None] | Mapping[str, str | None] | None

_TYPED = ("logical", "integer", "numeric")
_CLASSES = (None, "character", "factor", *_TYPED, "NULL")
_LINES_THAT_SET_WIDTH = 5
_BYTE_ORDER_MARK = "\ufeff"
_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
}


@checks_flags
def read_csv(
    file: str | os.PathLike[str],
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    *,
    na_strings: str | Sequence[str] = "NA",
    col_classes: ColumnClasses = None,
    check_names: bool = True,
    strings_as_factors: bool = False,
    file_encoding: str = "",
    encoding: str = "unknown",
) -> pd.DataFrame:
    """R's ``read.csv``, which differs from pandas' in ways that change texts and row counts.

    A quote opens anywhere in a field, only `na_strings` are missing in text, the first five
    lines fix the number of columns, and a header one field short makes the first column the
    index. `col_classes` is one class, one for each column (None guesses), or a dict by name.
    The file is UTF-8 unless an encoding is named, and may be compressed.
    """
    _check_delimiters(sep, quote)
    lines = split_lines(_utf8(Path(file), file_encoding, encoding), sep, quote, header)
    _check_lines(lines, file)
    names, has_row_names = _column_names(lines, header, check_names)
    body = lines.without_first() if header else lines
    classes = _classes(col_classes, names, has_row_names)
    skipped = " \t" if classes[0] in _TYPED else ""
    body.fields[:1] = [f.lstrip(skipped).removeprefix(_BYTE_ORDER_MARK) for f in body.fields[:1]]
    fields, quoted = body.records(len(names), classes[0] in _TYPED)
    missing = [na_strings] if isinstance(na_strings, str) else list(na_strings)
    columns = {}
    for j, kind in enumerate(classes):
        try:
            is_guessed = kind is None and encoding == "latin1"
            if is_guessed and stumbles_on_latin1(_marked(fields[:, j].copy(), missing)):
                raise InputError("R cannot guess its type; give file_encoding, not encoding.")
            if kind != "NULL":
                columns[j] = _column(fields[:, j], quoted[:, j], kind, missing, strings_as_factors)
        except (InputError, UnsupportedError) as error:
            raise type(error)(f"Column {names[j]!r} of {file}: {error}") from None
    index = _row_names(columns.pop(0)) if has_row_names else None
    table = pd.DataFrame(columns, index=index, copy=False)
    table.columns = pd.Index([names[j] for j in columns], dtype=str)
    return table


def _check_delimiters(sep: str, quote: str) -> None:
    if len(sep) != 1 or not sep.isascii() or sep in "\0\r\n":
        raise UnsupportedError(f"sep={sep!r} is not supported; use one ASCII character.")
    if not quote.isascii() or not set(quote).isdisjoint(sep + "\0\r\n"):
        raise UnsupportedError(f"quote={quote!r} is not supported; use ASCII other than sep.")


def _utf8(path: Path, file_encoding: str, encoding: str) -> bytes:
    require_choice("encoding", encoding, ("unknown", "UTF-8", "latin1"))
    if file_encoding and encoding == "latin1":
        raise UnsupportedError("encoding='latin1' is not supported along with file_encoding.")
    try:
        data = path.expanduser().read_bytes()
        for start, decompress in _DECOMPRESSORS.items():
            if data.startswith(start):
                return _recoded(decompress(data), file_encoding, encoding, path)
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', 0) or error}.") from None
    return _recoded(data, file_encoding, encoding, path)


def _recoded(data: bytes, file_encoding: str, encoding: str, path: Path) -> bytes:
    # R takes text that is only marked as latin1 to be Windows-1252.
    name = file_encoding or ("CP1252" if encoding == "latin1" else "UTF-8")
    try:
        codec = codecs.lookup("utf-8-sig" if name == "UTF-8-BOM" else name).name
        text = data.decode(codec)
    except LookupError:
        raise UnsupportedError(f"file_encoding={name!r} is not supported.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line} of {path} is not {name}; name the file's encoding in file_encoding."
        ) from None
    if "\0" in text:
        raise UnsupportedError(f"{path} has zero bytes; if it is UTF-16, say so in file_encoding.")
    return data if codec == "utf-8" else text.encode()


def _check_lines(lines: Lines, file: object) -> None:
    if len(lines.widths) == 0:
        raise InputError(f"{file} is empty.")
    if lines.widths[0] == 1 and not lines.fields[0].strip(" \t" + _BYTE_ORDER_MARK):
        raise UnsupportedError(f"The first line of {file} holds only spaces; remove it.")
    if lines.open_quote:
        message = f'{file} ends inside quotes; if its quotes are part of the text, pass quote="".'
        if len(lines.widths) <= _LINES_THAT_SET_WIDTH:  # here R loses or repeats rows
            raise UnsupportedError(message)
        warnings.warn(message, stacklevel=4)


def _column_names(lines: Lines, header: bool, check_names: bool) -> tuple[list[str], bool]:
    """The name of every column of the file, and whether the first holds the row names."""
    widths = lines.widths[:_LINES_THAT_SET_WIDTH]
    if not header:
        return [f"V{j + 1}" for j in range(widths.max())], False
    names = list(lines.fields[: widths[0]])
    names[:1] = [name.removeprefix(_BYTE_ORDER_MARK) for name in names[:1]]
    if check_names:
        names = make_names(names, unique=True)
    if widths.max() > len(names) + 1:
        raise InputError("The file has more columns than names; check sep, quote and header.")
    return (["row.names", *names], True) if widths.max() > len(names) else (names, False)


def _classes(col_classes: ColumnClasses, names: list[str], has_row_names: bool) -> list[str | None]:
    if isinstance(col_classes, Mapping):
        if unknown := [name for name in col_classes if name not in names]:
            warnings.warn(f"col_classes names no column: {unknown}", stacklevel=4)
        given = [
            col_classes.get(name) if names.index(name) == j else None
            for j, name in enumerate(names)
        ]
    elif col_classes is None or isinstance(col_classes, str):
        given = [col_classes]
    else:
        given = list(col_classes) or [None]
    if len(given) > len(names):
        raise UnsupportedError(f"col_classes has {len(given)} entries for {len(names)} columns.")
    for kind in given:
        require_choice("col_classes", kind, _CLASSES)
    classes = [given[j % len(given)] for j in range(len(names))]
    if has_row_names:
        if classes[0] == "NULL":
            raise InputError("The first column names the rows, so its class cannot be NULL.")
        classes[0] = classes[0] or "character"
    return classes


def _column(
    fields: np.ndarray, quoted: np.ndarray, kind: str | None, missing: list[str], as_factor: bool
) -> Any:
    if kind in _TYPED:
        if quoted.any():
            raise InputError(f"R reads no quoted value as {kind}; leave it out of col_classes.")
        # R's scan drops every space from such a field: "1 2" is 12.
        bare = np.array([field.replace(" ", "").replace("\t", "") for field in fields], object)
        return convert(_marked(bare, missing), kind)
    texts = _marked(fields.copy(), missing)
    if kind is None and (guessed := guess_type(texts)) is not None:
        return guessed
    if kind == "factor" or (kind is None and as_factor):
        return factor(texts)
    return pd.Series(texts, dtype=str).array


def _marked(fields: np.ndarray, missing: list[str]) -> np.ndarray:
    for text in missing:
        fields[fields == text] = None
    return fields


def _row_names(column: Any) -> pd.Index:
    keeps_numbers = pd.api.types.is_integer_dtype(column)  # R makes any other row names text
    index = pd.Index(column if keeps_numbers else np.asarray(factor(column), object))
    if index.hasnans or not index.is_unique:
        raise InputError(
            "The header is one field short, so the first column names the rows, but its values "
            "are missing or repeated; check sep and quote."
        )
    return index
