"""A scratch copy of a script's surroundings, so that it finds its data and overwrites none.

Each file is copied to its own absolute path below one root, which keeps ``../data/x.csv`` working.
"""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

# Files that a script names are always copied. Others around it are, up to these totals.
MAX_BYTES = 500 * 10**6
MAX_FILES = 10_000
# The harness's own temporary folders start so, and are never copied.
SCRATCH_PREFIX = "parity-scratch-"
_SKIPPED = {"__pycache__", "node_modules", "renv", "packrat", "site-packages"}


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_hash(path: Path) -> str | None:
    """A file's hash or, for a pattern such as ``parts/*.csv``, that of the names it matches."""
    if path.is_file():
        return file_hash(path)
    if not (path.name.startswith("*") and path.parent.is_dir()):
        return None
    names = sorted(os.fsencode(file.name) for file in path.parent.glob(path.name))
    return hashlib.sha256(b"/".join(names)).hexdigest()


class Scratch:
    """`folder` is where the script starts: its own, unless it names more files from another."""

    def __init__(
        self, root: Path, script: Path, names: Collection[str], others: Iterable[Path]
    ) -> None:
        self.root = root
        self.folder = max([script.parent, *others], key=lambda base: len(_named(base, names)))
        self.copied: list[Path] = []
        self.complete = True
        named = _named(self.folder, names)
        for file in (script, *filter(Path.is_file, named)):
            self._copy(file)
        # A named folder that holds the script's own, such as "/" or "..", is no folder of data.
        folders = [p for p in named if p.is_dir() and not self.folder.is_relative_to(p)]
        self._copy_folders([self.folder, script.parent, *folders])

    def copy_of(self, path: Path) -> Path:
        return self.root / path.relative_to(path.anchor)

    def _copy(self, file: Path) -> None:
        copy = self.copy_of(file)
        if not copy.exists() and os.access(file, os.R_OK):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            os.utime(copy, (0, file.stat().st_mtime))  # any read will move the access time on
            self.copied.append(file)

    def _copy_folders(self, folders: list[Path]) -> None:
        queue, seen, size, count = deque(folders), set(), 0, 0
        while queue and count < MAX_FILES:
            folder = queue.popleft()
            if folder.resolve() in seen or not os.access(folder, os.R_OK | os.X_OK):
                continue
            seen.add(folder.resolve())
            self.copy_of(folder).mkdir(parents=True, exist_ok=True)
            for path in sorted(folder.iterdir()):
                count += 1
                if path.is_dir() and not _is_skipped(path):
                    queue.append(path)
                elif path.is_file() and not path.name.startswith("."):
                    if count <= MAX_FILES and size + path.stat().st_size <= MAX_BYTES:
                        size += path.stat().st_size
                        self._copy(path)
                    else:
                        self.complete = False
        self.complete &= not queue

    def written_files(self) -> list[str]:
        """The names of the files that are new or changed since they were copied."""

        def is_written(copy: Path) -> bool:
            original = Path("/") / copy.relative_to(self.root)
            return not original.exists() or copy.stat().st_mtime > original.stat().st_mtime + 1e-3

        files = (path for path in self.root.rglob("[!.]*") if path.is_file())
        return sorted({file.name for file in files if is_written(file)})

    def read_files(self) -> list[Path]:
        """The copied files that were read; all of them, where the file system cannot tell."""
        probe = self.root / ".probe"
        probe.write_text("?")
        os.utime(probe, (0, probe.stat().st_mtime))
        probe.read_text()
        tells = probe.stat().st_atime > 0
        copies = ((file, self.copy_of(file)) for file in self.copied)
        return [
            f for f, copy in copies if not (tells and copy.exists() and copy.stat().st_atime == 0)
        ]


def _named(base: Path, names: Iterable[str]) -> list[Path]:
    paths = (os.path.normpath(base / os.path.expanduser(name)) for name in sorted(names))
    return [
        Path(path)
        for path in paths
        if (os.path.isfile(path) or os.path.isdir(path))
        and path != str(base)
        and not path.startswith(("/dev", "/proc", "/sys"))
    ]


def _is_skipped(folder: Path) -> bool:
    is_ours = os.path.exists(folder / "report.json") and os.path.exists(folder / "junit.xml")
    hidden = folder.name.startswith((".", SCRATCH_PREFIX)) or folder.name in _SKIPPED
    return hidden or is_ours or os.path.exists(folder / "pyvenv.cfg")


@contextmanager
def scratch_for(
    script: Path, names: Collection[str], others: Iterable[Path] = ()
) -> Iterator[Scratch]:
    """`names` are strings that may be paths; `others` are folders they may be relative to."""
    with temporary_folder() as root:
        yield Scratch(root, script.resolve(), names, others)


@contextmanager
def temporary_folder(parent: str | None = None) -> Iterator[Path]:
    """A folder for users' data, which goes even if this process is killed."""
    with (
        tempfile.TemporaryDirectory(
            None, SCRATCH_PREFIX, parent, ignore_cleanup_errors=True
        ) as name,
        subprocess.Popen(
            ["/bin/sh", "-c", 'read _; rm -rf -- "$0"', name],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ),
    ):
        yield Path(name).resolve()
