"""Run an R script, unedited, and gather what `r/record.R` reports."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from parity.errors import RError, WorkerError
from parity.harness.bridge import installation
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.session import RSession
from parity.harness.bridge.trace import TracedCall
from parity.harness.options import Options
from parity.harness.recording.model import SUPPLIED_SEED, Assignment, Failure, Note, Recording, Step
from parity.harness.recording.script import Script, notebook_params, read_script, string_literals
from parity.harness.recording.stages import STAGE_SECONDS, stage_folder
from parity.harness.scratch import Scratch, file_hash, input_hash, scratch_for
from parity.harness.twins import PORTED_PACKAGES, all_twins

_LAST_LINE = 2**31 - 1
_LISTS_FILES = re.compile(r"\b(list\.files|Sys\.glob|dir|dir_ls)\s*\(")


def record(
    path: Path, options: Options, *, calls: bool = False, until: int | None = None
) -> Recording:
    """Record a script's variables and, with `calls`, its calls to the ported packages."""
    script, declared = read_script(path), notebook_params(path, options.params)
    path = path.resolve()
    r = installation.choose(options.r, options.r_packages, options.say)
    names = string_literals(script.code(1, _LAST_LINE)) | set(
        map(str, (declared or options.params).values())
    )
    with scratch_for(path, names, [Path.cwd()]) as scratch:
        listener = _Listener(script, path, scratch, options)
        start = scratch.copy_of(scratch.folder) if r.prefix else project_folder(path)
        with RSession(
            r, arguments=options.arguments, cwd=start, log=options.log("r.log")
        ) as session:
            stages = (
                _stage_folder(session, r, path, scratch, options, names) if options.resume else None
            )
            listener.listen(
                session.events(
                    "record",
                    options.seconds_left(),
                    lines=script.lines,
                    name=script.name,
                    params=declared,
                    scratch=str(scratch.root),
                    script_folder=str(scratch.copy_of(path.parent)),
                    folder=str(scratch.copy_of(scratch.folder)),
                    seed=SUPPLIED_SEED,
                    until=until or _LAST_LINE,
                    stage_folder=stages,
                    stage_seconds=STAGE_SECONDS,
                    twinned=sorted({twin.r for twin in all_twins()}) if calls else [],
                    ported=PORTED_PACKAGES if calls else [],
                )
            )
        return listener.recording(until)


def project_folder(script: Path) -> Path:
    """Where the user's own R starts, so that its .Rprofile selects their renv library."""
    marked = (
        folder
        for folder in script.parents
        if (folder / "renv.lock").exists() or (folder / "renv").is_dir()
    )
    return next(marked, script.parent)


def _stage_folder(
    session: RSession,
    r: installation.Installation,
    path: Path,
    scratch: Scratch,
    options: Options,
    literals: set[str],
) -> str:
    # The port and its settings are what a user edits between runs; R's results owe them nothing.
    files = [
        f for f in scratch.copied if f != path and f.suffix != ".py" and f.name != "pyproject.toml"
    ]
    data = {os.path.relpath(file, path.parent): file_hash(file) for file in files}
    data |= {f"${name}": os.environ[name] for name in literals.intersection(os.environ)}
    identity = r.prefix.name if r.prefix else repr(session.eval(_INSTALLED).data)
    return str(stage_folder(identity, options.params, data))


_INSTALLED = (
    'c(R.version.string, Sys.getlocale(), installed.packages()[, c("Package", "Built", "Version")])'
)


class _Listener:
    def __init__(self, script: Script, path: Path, scratch: Scratch, options: Options) -> None:
        self.script, self.path, self.scratch, self.options = script, path, scratch, options
        self.statements: list[RObject] = []
        self.steps: list[Step] = []
        self.assignments: list[Assignment] = []
        self.latest: dict[str, int] = {}
        self.calls: list[TracedCall] = []
        self.notes: list[Note] = []
        self.inputs: set[Path] = set()
        self.environment: dict[str, Any] = {}
        self.seed = NULL
        self.failure: Failure | None = None

    def listen(self, messages: Iterator[RObject]) -> None:
        try:
            for message in messages:
                getattr(self, f"_on_{message['event'].scalar}")(message)
        except (RError, WorkerError) as error:
            left = self.statements[len(self.steps) :]
            names = {name for statement in left for name in statement["assigns"].data}
            line = left[0]["line"].scalar if left else None
            text = f"R stopped: {error}" if isinstance(error, RError) else str(error)
            self.failure = Failure(line, text, tuple(sorted(names)))

    def _span(self) -> tuple[int, int]:
        statement = self.statements[len(self.steps)]
        return statement["line"].scalar, statement["last_line"].scalar

    def _on_script(self, message: RObject) -> None:
        self.statements = list(message["statements"].data)

    def _on_start(self, _: RObject) -> None:
        line, _last = self._span()
        place = self.script.section_at(line) or self.script.lines[line - 1].strip()[:50]
        last = self.statements[-1]["last_line"].scalar
        self.options.show(f"R, line {line} of {last}: {place}")

    def _on_step(self, message: RObject) -> None:
        changes = message["assignments"].data
        position, placed = len(self.assignments), {}
        for change in changes:
            position += len(change["values"])
            placed[change["name"].scalar] = position - 1
        for change in changes:
            earlier = [self.latest[name] for name in change["earlier"].data if name in self.latest]
            sources = (*earlier, *(placed[name] for name in change["alongside"].data))
            exempt = None if change["exempt"].is_null else change["exempt"].scalar
            name, counted = change["name"].scalar, change["counted"].scalar
            self.assignments += [
                Assignment(name, len(self.steps), value, sources, exempt, counted)
                for value in change["values"].data
            ]
        self.latest |= placed
        seconds, resumed, drew = (message[name].scalar for name in ("seconds", "resumed", "drew"))
        wrote = tuple(self.latest[name] for name in message["wrote"].data if name in self.latest)
        self.steps.append(Step(*self._span(), seconds, resumed, drew, message["seed"], wrote))

    def _line_of(self, message: RObject) -> int:
        """R knows the statement that holds a call; find the call's own line in a long one."""
        line, (first, last) = message["line"].scalar, self._span()
        name = re.escape(message["name"].scalar.rpartition("::")[2])
        lines = range(line, last + 1) if first <= line <= last else ()
        written = (
            n for n in lines if re.search(rf"^[^#]*(?<![\w.]){name}\s*\(", self.script.lines[n - 1])
        )
        return next(written, line)

    def _on_call(self, message: RObject) -> None:
        call = TracedCall.from_message(message)
        self.calls.append(replace(call, line=self._line_of(message)))

    def _on_untwinned(self, message: RObject) -> None:
        self.notes.append(Note("untwinned", self._line_of(message), message["name"].scalar))

    def _on_note(self, message: RObject) -> None:
        kind, text = message["kind"].scalar, message["text"].scalar
        if kind == "input":
            self.inputs.add(Path(text))
        else:
            self.notes.append(Note(kind, message["line"].scalar, text))

    def _on_end(self, message: RObject) -> None:
        self.seed = message["seed"]
        self.environment = {
            name: dict(value.items()) if name == "packages" else value.scalar
            for name, value in message["environment"].items()
        }

    def _on_value(self, _: RObject) -> None:
        """The script has ended."""

    def _relative(self, path: Path) -> str:
        return os.path.relpath(path, self.path.parent)

    def _own_notes(self) -> Iterator[Note]:
        first = next((step for step in self.steps if step.drew), None)
        if first and "set.seed" not in self.script.code(1, first.last_line):
            text = f"No seed was set, so both sides start from set.seed({SUPPLIED_SEED})."
            yield Note("accommodation", first.line, text)
        if written := self.scratch.written_files():
            names = ", ".join(written[:10]) + ", ..." * (len(written) > 10)
            yield Note("files", None, f"Files that R wrote are neither kept nor compared: {names}")
        if not self.scratch.complete:
            text = "The folder is too large to copy whole; files that the script names were copied."
            yield Note("accommodation", None, text)

    def recording(self, until: int | None) -> Recording:
        read = (self.inputs | set(self.scratch.read_files())) - {self.path}
        if _LISTS_FILES.search(self.script.code(1, _LAST_LINE)):  # so a new file matters too
            read |= {file.with_name(f"*{file.suffix}") for file in read}
        return Recording(
            script=self.script,
            params=self.options.params,
            inputs={
                self._relative(path): found for path in sorted(read) if (found := input_hash(path))
            },
            folder=self._relative(self.scratch.folder),
            until=until,
            environment=self.environment,
            steps=self.steps,
            assignments=self.assignments,
            calls=self.calls,
            notes=list(dict.fromkeys([*self.notes, *self._own_notes()])),
            seed=self.seed,
            failure=self.failure,
        )
