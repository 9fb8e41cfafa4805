"""A file or a pipe, opened so that its first bytes can be looked at before it is read."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from parity.port.errors import InputError

Source = str | Path | BinaryIO
HEAD_BYTES = 2**18


@contextmanager
def opened(source: Source) -> Iterator[tuple[BinaryIO, bytes]]:
    """The stream, at its start, and its head. It is seekable unless it is a long pipe."""
    with _open(source) as file:
        head = file.read(HEAD_BYTES)
        if len(head) < HEAD_BYTES:
            yield io.BytesIO(head), head
        elif file.seekable() and file.tell() == len(head):
            file.seek(0)
            yield file, head
        else:
            yield io.BufferedReader(_Rewound(head, file)), head


@contextmanager
def seekable(file: BinaryIO) -> Iterator[BinaryIO]:
    """The file itself, or a pipe's content in a temporary file."""
    if file.seekable():
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put the source's name before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name_of(source)}: {error}") from error.__cause__


def name_of(source: Source) -> str:
    return str(source if isinstance(source, str | Path) else getattr(source, "name", "<stream>"))


def _open(source: Source) -> AbstractContextManager[BinaryIO]:
    if not isinstance(source, str | Path):
        return nullcontext(source)
    if Path(source).is_dir():
        raise InputError("This is a folder; give the path of a file.")
    try:
        return open(source, "rb")
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path and its permissions.") from None


class _Rewound(io.RawIOBase):
    """What was read from a pipe, and then the rest of it."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
