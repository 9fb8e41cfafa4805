"""R's recorded answers: an archive for each test file, in a folder beside it."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from parity.errors import FlakyRError, InputError, MissingAnswerError
from parity.harness.recording.store import read_archive, write_archive
from parity.harness.scratch import file_hash, input_hash
from parity.testing.oracle.question import Answer, Question
from parity.testing.oracle.run import Asker, Run

_KIND = "parity answer file"
_REMEDY = "Where R is installed, run the test with --parity-mode=record, and commit the file."


@dataclass(frozen=True)
class Sheet:
    """All that R told one test."""

    sources: dict[str, str]  # the hash of each R file that was sourced
    answers: dict[str, Answer]


@dataclass(frozen=True)
class _Archive:
    sheets: dict[str, Sheet]


@dataclass(frozen=True)
class _Parcel:
    files: dict[str, dict[str, Sheet]]


def archive_of(test_file: Path) -> Path:
    return test_file.parent / "parity-answers" / f"{test_file.stem}.zip"


def _load(path: Path) -> dict[str, Sheet]:
    return read_archive(path, _KIND, _Archive).sheets if path.is_file() else {}


class Answers:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._sources = {name: file_hash(run.root / name) for name in run.sources}
        self._saved: dict[Path, dict[str, Sheet]] = {}
        self._new: dict[Path, dict[str, Sheet]] = defaultdict(dict)

    def find(self, question: Question) -> Answer:
        asker = self._asker()
        path = archive_of(asker.file)
        if path not in self._saved:
            try:
                self._saved[path] = _load(path)
            except InputError as error:
                raise self._missing(str(error)) from None
        sheet = self._saved[path].get(asker.name)
        if sheet is None:
            raise self._missing(f"No answers for {asker.name} are recorded in {path}. {_REMEDY}")
        now = {name: input_hash(self._run.root / name) for name in {*sheet.sources, *self._sources}}
        if changed := {name for name in now if now[name] != sheet.sources.get(name)}:
            names = ", ".join(sorted(changed))
            raise self._missing(f"{path} is stale: {names} changed since. {_REMEDY}")
        if question.key not in sheet.answers:
            raise self._missing(
                f"{path} has no answer to this call to {question.function} by {asker.name}: "
                f"its arguments or the random stream are not as they were recorded. {_REMEDY}"
            )
        return sheet.answers[question.key]

    def keep(self, question: Question, answer: Answer) -> None:
        asker = self._asker()
        sheet = self._new[archive_of(asker.file)].setdefault(asker.name, Sheet(self._sources, {}))
        if not sheet.answers.setdefault(question.key, answer).agrees_with(answer):
            raise FlakyRError(
                f"R gave two answers to the same call to {question.function}, "
                "so a recording cannot stand in for it."
            )

    def _asker(self) -> Asker:
        if self._run.asker is None:
            raise self._missing("Only calls to R from a test or a fixture can be recorded.")
        return self._run.asker

    def _missing(self, message: str) -> MissingAnswerError:
        self._run.unanswered.append(message)
        return MissingAnswerError(message)

    def save(self) -> None:
        """Replace the answers of the tests that ran, and keep those of the others."""
        for path, sheets in self._new.items():
            try:
                earlier = _load(path)
            except InputError:  # recording again is the remedy for a damaged file
                earlier = {}
            path.parent.mkdir(exist_ok=True)
            write_archive(path, _KIND, {"sheets": dict(sorted((earlier | sheets).items()))})

    def packed(self) -> bytes:
        """The new answers, for a worker to hand to the one process that saves them."""
        with tempfile.TemporaryDirectory() as folder:
            parcel = Path(folder, "parcel")
            files = {str(path): sheets for path, sheets in self._new.items()}
            write_archive(parcel, _KIND, {"files": files}, compress=False)
            return parcel.read_bytes()

    def unpack(self, data: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            parcel = Path(folder, "parcel")
            parcel.write_bytes(data)
            files = read_archive(parcel, _KIND, _Parcel).files
        for path, sheets in files.items():
            for name, sheet in sheets.items():
                self._new[Path(path)].setdefault(name, sheet).answers.update(sheet.answers)
