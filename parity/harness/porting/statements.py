"""Run a Python script as ``__main__``, one top-level statement at a time."""

import __future__

import ast
import sys
import time
import traceback
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from parity.harness.porting.job import Ran, Started
from parity.harness.result import Problem, Source

_NOT_DATA = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, type)


class PortScript:
    def __init__(self, path: Path, copy: Path) -> None:
        """Runs `path`, which believes that it is `copy`."""
        self.path = path
        self.module = types.ModuleType("__main__")
        self.module.__file__ = str(copy)
        self.current: Source | None = None
        self.sources: dict[str, Source] = {}  # the statement that last assigned each variable
        self.unfinished: set[str] = set()  # what it had yet to assign when it stopped
        self.problem: Problem | None = None
        self.harness_seconds = 0.0  # spent within the current statement, but not by the port

    def variables(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self.module).items()
            if not name.startswith("__") and not isinstance(value, _NOT_DATA)
        }

    def run(self, report: Callable[[Started | Ran], None]) -> None:
        sys.modules["__main__"] = self.module
        pending: list[ast.stmt] = []
        try:
            text = self.path.read_bytes()
            pending = ast.parse(text, self.module.__file__ or "").body
            lines = text.decode(errors="replace").replace("\r\n", "\n").split("\n")
            flags = 0
            while pending:
                statement = pending[0]
                code = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
                self.current = Source(statement.lineno, code)
                report(Started(statement.lineno))
                flags, seconds = self._execute(statement, self.current, flags)
                report(Ran(statement.lineno, seconds))
                pending.pop(0)
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            traceback.print_exc()
            self.unfinished = {name for statement in pending for name in _assigned(statement)}
            self.problem = self._problem(error)

    def _execute(self, statement: ast.stmt, source: Source, flags: int) -> tuple[int, float]:
        tree = ast.Module([statement], [])
        code = compile(tree, self.module.__file__ or "", "exec", flags, dont_inherit=True)
        before = {name: id(value) for name, value in vars(self.module).items()}
        self.harness_seconds, started = 0.0, time.perf_counter()
        exec(code, vars(self.module))
        seconds = time.perf_counter() - started - self.harness_seconds
        changed = [
            name for name, value in vars(self.module).items() if before.get(name) != id(value)
        ]
        self.sources |= dict.fromkeys([*changed, *_assigned(statement)], source)
        return code.co_flags & __future__.annotations.compiler_flag, seconds

    def _problem(self, error: BaseException) -> Problem:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.module.__file__]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        place = f"at line {line} of {self.path.name}" if line else f"in {self.path.name}"
        if isinstance(error, SystemExit):
            return Problem(
                f"The port called sys.exit() {place}.",
                "" if error.code in (0, None) else str(error.code),
            )
        return Problem(f"The port raised {type(error).__name__} {place}.", str(error))


def _assigned(node: ast.AST) -> Iterator[str]:
    """The variables that a statement assigns, whole or in part."""
    if isinstance(getattr(node, "ctx", None), ast.Store):
        target = node
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _assigned(child)
