"""Recordings on disk: a zip of a JSON manifest and R's values. Nothing in it is code."""

import dataclasses
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from parity.archives import Format, is_archive
from parity.errors import InputError, ParityError
from parity.harness.bridge import codec
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.soundness import require_sound
from parity.harness.recording.model import Recording
from parity.harness.scratch import input_hash

_RECORDING = "parity recording"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 16 * 10**9

is_recording = is_archive


def _format(kind: str) -> Format:
    return Format(
        name=kind,
        version=FORMAT_VERSION,
        remedy="Record it again.",
        most_bytes=MAX_UNPACKED_BYTES,
        most_manifest_bytes=MAX_UNPACKED_BYTES,
        marker="$r",
        value_type=RObject,
        encode=lambda value: (codec.write(value, for_r=False),),
        decode=_decode,
        may_lack_digest=True,
    )


def _decode(data: bytes) -> RObject:
    value = codec.read(io.BytesIO(data))
    require_sound(value)
    return value


def write_archive(path: Path, kind: str, content: dict[str, Any], *, compress: bool = True) -> None:
    """Save JSON data, dataclasses and R values."""
    _format(kind).write(path, content, compress=compress)


def read_archive(path: Path, kind: str, shape: type[Any]) -> Any:
    """Load what `write_archive` saved, as the dataclass `shape`."""
    return _format(kind).read(path, shape)


@dataclasses.dataclass(frozen=True)
class Saved:
    recording: Recording
    script_folder: str  # from the folder of the file

    def __post_init__(self) -> None:
        steps, assignments = self.recording.steps, self.recording.assignments
        places = range(len(assignments))
        for made in assignments:
            if made.step not in range(len(steps)) or not all(i in places for i in made.sources):
                raise ValueError("an assignment refers to something that was not recorded")


def save(recording: Recording, script: Path, path: Path, *, compress: bool = True) -> None:
    folder = os.path.relpath(script.resolve().parent, path.resolve().parent)
    content = {"recording": recording, "script_folder": folder}
    write_archive(path, _RECORDING, content, compress=compress)


def load(path: Path) -> tuple[Recording, Path]:
    """The recording, and the folder where its script should be."""
    saved = read_archive(path, _RECORDING, Saved)
    return saved.recording, Path(os.path.normpath(path.resolve().parent / saved.script_folder))


def may_replace(path: Path) -> bool:
    """Whether nothing but a recording would be lost. Models and workbooks are archives too."""
    return not path.exists() or _format(_RECORDING).may_have_written(path)


@contextmanager
def suspecting(path: Path) -> Iterator[None]:
    """Refuse a recording whose values are well formed, yet not what R's functions take or give."""
    try:
        yield
    except Exception as error:
        if isinstance(error, ParityError | OSError) or not is_recording(path):
            raise
        raise InputError(
            f"{path} cannot be replayed ({type(error).__name__}: {error}). Record it again; "
            "if that does not help, this is a fault in parity."
        ) from error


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
