"""Recordings and models on disk: a zip of a JSON manifest and binary values. None of it is code."""

import dataclasses
import hashlib
import json
import struct
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from parity.errors import InputError, WorkerError
from parity.files import written_atomically

_MANIFEST, _DIGEST = "manifest.json", "manifest.sha256"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    struct.error,
    WorkerError,
    EOFError,
    RuntimeError,  # too deep, encrypted, or compressed in an unknown way
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
)


@dataclasses.dataclass(frozen=True)
class Format:
    """One kind of archive.

    A value of `value_type` has a member of its own, and ``{marker: [member, *notes]}`` stands
    for it in the manifest. `encode` gives its bytes and those notes, which `decode` takes.
    Digests show any edit that was not meant to hide.
    """

    name: str
    version: int
    remedy: str
    most_bytes: int
    most_manifest_bytes: int
    marker: str
    value_type: type
    encode: Callable[[Any], tuple[Any, ...]]
    decode: Callable[..., Any]
    may_lack_digest: bool = False

    def write(self, path: Path, content: dict[str, Any], *, compress: bool = True) -> None:
        """Save JSON data, dataclasses and values. A value that recurs is stored once."""
        method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with written_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:

            def add(member: str, data: bytes) -> None:
                archive.writestr(zipfile.ZipInfo(member), data, method, compresslevel=1)

            def reduce(value: Any) -> Any:
                if not isinstance(value, self.value_type):
                    return {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
                data, *notes = self.encode(value)
                if (member := _member(data, notes)) not in archive.NameToInfo:
                    add(member, data)
                return {self.marker: [member, *notes]}

            manifest = {"format": self.name, "format_version": self.version, **content}
            text = json.dumps(manifest, default=reduce).encode()
            add(_MANIFEST, text)
            add(_DIGEST, _digest(text))
            self._require_size(path, archive)

    def read(self, path: Path, shape: type[Any]) -> Any:
        """Load what `write` saved, as the dataclass `shape`."""
        try:
            with zipfile.ZipFile(path) as archive:
                self._require_size(path, archive)
                text = _unpacked(archive, _MANIFEST)
                self._require_format(path, json.loads(text))
                is_excused = self.may_lack_digest and _DIGEST not in archive.NameToInfo
                if not is_excused and _unpacked(archive, _DIGEST) != _digest(text):
                    raise ValueError("the manifest was changed")
                content = json.loads(text, object_hook=self._restorer(archive))
                return TypeAdapter(shape).validate_python(content)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{path} is damaged, or is not a {self.name}. {self.remedy}"
            ) from error

    def may_have_written(self, path: Path) -> bool:
        """Whether a file is an archive of this kind, or what is left of some archive."""
        try:
            with zipfile.ZipFile(path) as archive, archive.open(_MANIFEST) as manifest:
                return json.dumps(self.name).encode() in manifest.read(100)
        except KeyError:
            return False
        except _DAMAGE:
            return is_archive(path)

    def _restorer(self, archive: zipfile.ZipFile) -> Callable[[dict[str, Any]], Any]:
        values: dict[str, tuple[list[Any], Any]] = {}

        def restore(item: dict[str, Any]) -> Any:
            if not isinstance(item.get(self.marker), list):
                return item
            member, *notes = item[self.marker]
            if member not in values:
                if _member(data := _unpacked(archive, member), notes) != member:
                    raise ValueError(f"{member} was changed")
                values[member] = notes, self.decode(data, *notes)
            if values[member][0] != notes:
                raise ValueError(f"{member} is described in two ways")
            return values[member][1]

        return restore

    def _require_size(self, path: Path, archive: zipfile.ZipFile) -> None:
        if sum(member.file_size for member in archive.infolist()) > self.most_bytes:
            raise InputError(f"{path} unpacks to more than {self.most_bytes // 10**9} GB.")
        if archive.getinfo(_MANIFEST).file_size > self.most_manifest_bytes:
            most = self.most_manifest_bytes // 10**6
            raise InputError(f"The manifest of {path} unpacks to more than {most} MB.")

    def _require_format(self, path: Path, manifest: dict[str, Any]) -> None:
        if manifest["format"] != self.name:
            raise InputError(f"{path} is not a {self.name}.")
        if manifest["format_version"] > self.version:
            raise InputError(f"{path} was made by a later version of parity. Upgrade to open it.")
        if manifest["format_version"] not in range(1, self.version + 1):
            raise ValueError("there is no such version")


def has_digest(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return _DIGEST in archive.NameToInfo


def is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).hexdigest().encode()


def _member(data: bytes, notes: list[Any]) -> str:
    digest = hashlib.sha256(data)
    digest.update(json.dumps(notes).encode() if notes else b"")
    return f"values/{digest.hexdigest()[:32]}"


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the member's stated size: `ZipFile.read` would inflate it all first."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        raise zipfile.BadZipFile("only deflate can be stopped at a size")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
