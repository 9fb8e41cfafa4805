"""R's side, from a script or from a recording of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from parity.errors import InputError
from parity.harness.options import Options
from parity.harness.recording import store
from parity.harness.recording.model import Recording
from parity.harness.recording.record import recorded
from parity.harness.result import Information


@dataclass(frozen=True)
class RSide:
    recording: Recording
    folder: Path  # the script's
    files: Path  # that folder as R left it, where that is known
    live: bool
    information: tuple[Information, ...] = ()


@contextmanager
def r_side(
    path: Path, options: Options, *, calls: bool = False, until: int | None = None
) -> Iterator[RSide]:
    if not store.is_recording(path):
        with recorded(path, options, calls=calls, until=until) as (recording, files):
            yield RSide(recording, path.resolve().parent, files, live=True)
        return
    given = {"--r": options.r, "--r-package": options.r_packages, "--resume": options.resume}
    if refused := [name for name, value in given.items() if value]:
        raise InputError(f"{refused[0]} needs a script: {path} is a recording, and no R is run.")
    recording, folder = store.load(path)
    absent = store.require_fresh(path, recording, folder, options.params)
    options.params = recording.params
    texts = [f"R's side is the recording {path.name}."]
    if absent:
        texts.append(
            f"Not here, so not checked against the recording's hashes: {', '.join(absent)}."
        )
    information = tuple(Information("recording", text) for text in texts)
    yield RSide(recording, folder, folder, live=False, information=information)
