"""R's side, from a script or from a recording of one."""

from dataclasses import dataclass
from pathlib import Path

from parity.archives import has_digest
from parity.errors import InputError
from parity.harness.options import Options
from parity.harness.recording import store
from parity.harness.recording.model import Recording
from parity.harness.recording.record import record
from parity.harness.result import Information


@dataclass(frozen=True)
class RSide:
    recording: Recording
    folder: Path  # the script's
    live: bool
    information: tuple[Information, ...] = ()


def r_side(path: Path, options: Options, *, calls: bool = False, until: int | None = None) -> RSide:
    if not store.is_recording(path):
        recording = record(path, options, calls=calls, until=until)
        return RSide(recording, path.resolve().parent, live=True)
    given = {"--r": options.r, "--r-package": options.r_packages, "--resume": options.resume}
    if refused := [name for name, value in given.items() if value]:
        raise InputError(f"{refused[0]} needs a script: {path} is a recording, and no R is run.")
    recording, folder = store.load(path)
    absent = store.require_fresh(path, recording, folder, options.params)
    options.params = recording.params
    texts = [f"R's side is the recording {path.name}."]
    if not has_digest(path):
        texts.append("It has no digest, so an edit would not show. Record it again to add one.")
    if absent:
        texts.append(
            f"Not here, so not checked against the recording's hashes: {', '.join(absent)}."
        )
    information = tuple(Information("recording", text) for text in texts)
    return RSide(recording, folder, live=False, information=information)
