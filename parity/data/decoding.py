"""Bytes to text."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, TextIO

from parity.data.source import HEAD_BYTES
from parity.data.table import LONGEST_TEXT, too_long
from parity.port.errors import InputError

# In order of preference. Left to choose among all encodings, the detector takes Western text for
# other code pages; left to rank these three, it takes some short UTF-8 files for CP1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Nearly any bytes are valid CP1252, so it must also look like text. This is the detector's default.
MOST_CHAOS = 0.2
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z")


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, without a byte-order mark, and the name of its encoding."""
    encoding = encoding or _detect(data)
    with _decoding(encoding):
        return data.decode(encoding).removeprefix("\ufeff"), encoding


@contextmanager
def as_text(file: BinaryIO, head: bytes, encoding: str | None) -> Iterator[tuple[TextIO, str, str]]:
    """The stream as text with universal newlines, the text of its head, and its encoding."""
    encoding = encoding or _detect_in_stream(file, head)
    with _decoding(encoding):
        if codecs.lookup(encoding).name == "utf-16" and not head.startswith(_UTF16_MARKS):
            encoding = "utf-16-le"
        text = io.TextIOWrapper(file, encoding)
        start = head.decode(encoding, "replace").removeprefix("\ufeff")
    try:
        yield text, start, encoding
    finally:
        text.detach()


def lines_of(file: TextIO) -> Iterator[str]:
    """The lines of a text stream, without a byte-order mark."""
    with _decoding(file.encoding):
        for number, line in enumerate(iter(partial(file.readline, LONGEST_TEXT + 1), ""), 1):
            if len(line) > LONGEST_TEXT:
                raise too_long(f"line {number}")
            if "\0" in line:
                raise InputError(
                    f"R cannot hold the NUL character (line {number}); remove it, "
                    "or give --encoding utf-16-le if the file is UTF-16 without a byte-order mark."
                )
            yield line if number > 1 else line.removeprefix("\ufeff")


@contextmanager
def _decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(
            f"{encoding!r} is not an encoding; give --encoding a name such as utf-8 or cp1252."
        ) from None
    except UnicodeError as error:
        near = str(error)
        if isinstance(error, UnicodeDecodeError):
            near = f"near {error.object[max(0, error.start - 20) : error.start + 20]!r}"
        raise InputError(f"The file is not {encoding} ({near}); give another --encoding.") from None


def _detect_in_stream(file: BinaryIO, head: bytes) -> str:
    """Judge by the first block that is not ASCII. Of a pipe, only the head can be seen."""
    if head.startswith(_UTF16_MARKS):
        return "utf-16"
    block = head
    if file.seekable():
        blocks = iter(partial(file.read, HEAD_BYTES), b"")
        block = next((block for block in blocks if not block.isascii()), b"")
        file.seek(0)
    return _detect(_LAST_CHARACTER.sub(b"", block) if len(block) == HEAD_BYTES else block)


def _detect(data: bytes) -> str:
    if data.isascii():
        return "utf-8"
    import charset_normalizer

    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos >= MOST_CHAOS):
        raise InputError(
            "The file does not look like UTF-8, UTF-16 or CP1252 text; "
            "save it as UTF-8, or give its --encoding."
        )
    return match.encoding.replace("_", "-")
