"""Recordings on disk: a zip of a JSON manifest and R's values. Nothing in it is code."""

import dataclasses
import hashlib
import io
import json
import os
import struct
import zipfile
import zlib
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from parity.errors import InputError, WorkerError
from parity.files import written_atomically
from parity.harness.bridge import codec
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.soundness import require_sound
from parity.harness.recording.model import Recording
from parity.harness.scratch import input_hash

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 16 * 10**9
_MANIFEST = "manifest.json"
_VALUE = "$r"  # {"$r": [member]} stands for the R value in that member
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


def is_recording(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def write_archive(path: Path, kind: str, content: dict[str, Any], *, compress: bool = True) -> None:
    """Save JSON data, dataclasses and R values. A value that recurs is stored once."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with written_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:

        def add(member: str, data: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(member), data, method, compresslevel=1)

        def reduce(value: Any) -> Any:
            if not isinstance(value, RObject):
                return {
                    field.name: getattr(value, field.name) for field in dataclasses.fields(value)
                }
            data = codec.write(value, for_r=False)
            member = f"values/{hashlib.sha256(data).hexdigest()[:32]}"
            if member not in archive.NameToInfo:
                add(member, data)
            return {_VALUE: [member]}

        manifest = {"format": kind, "format_version": FORMAT_VERSION, **content}
        add(_MANIFEST, json.dumps(manifest, default=reduce).encode())


def read_archive(path: Path, kind: str, shape: type[Any]) -> Any:
    """Load what `write_archive` saved, as the dataclass `shape`."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB.")
            text = archive.read(_MANIFEST)
            _require_format(path, kind, json.loads(text))
            values: dict[str, RObject] = {}

            def restore(item: dict[str, Any]) -> Any:
                if not isinstance(item.get(_VALUE), list):
                    return item
                (member,) = item[_VALUE]
                if member not in values:
                    values[member] = codec.read(io.BytesIO(archive.read(member)))
                    require_sound(values[member])
                return values[member]

            return TypeAdapter(shape).validate_python(json.loads(text, object_hook=restore))
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a {kind}. Record it again.") from error


def _require_format(path: Path, kind: str, manifest: dict[str, Any]) -> None:
    if manifest["format"] != kind:
        raise InputError(f"{path} is not a {kind}.")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was made by a later version of parity. Upgrade to open it.")


@dataclasses.dataclass(frozen=True)
class Saved:
    recording: Recording
    script_folder: str  # from the folder of the file


def save(recording: Recording, script: Path, path: Path, *, compress: bool = True) -> None:
    folder = os.path.relpath(script.resolve().parent, path.resolve().parent)
    content = {"recording": recording, "script_folder": folder}
    write_archive(path, "parity recording", content, compress=compress)


def load(path: Path) -> tuple[Recording, Path]:
    """The recording, and the folder where its script should be."""
    saved = read_archive(path, "parity recording", Saved)
    return saved.recording, Path(os.path.normpath(path.resolve().parent / saved.script_folder))


def require_fresh(
    path: Path, recording: Recording, folder: Path, params: dict[str, str]
) -> list[str]:
    """Refuse a recording whose script, data or parameters have changed.

    Returns the files that could not be checked, because they are not here.
    """
    hashes = {recording.script.name: recording.script.sha256, **recording.inputs}
    present = {name: found for name in hashes if (found := input_hash(folder / name))}
    changed = [name for name, found in present.items() if found != hashes[name]]
    changed += [f"--param {name}" for name in params if params[name] != recording.params.get(name)]
    if changed:
        raise InputError(
            f"{path} is stale: {', '.join(changed)} changed since it was recorded. Record it again."
        )
    return [name for name in hashes if name not in present]
