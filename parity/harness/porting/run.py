"""Run a port in a child process, and gather what it reports."""

import os
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from parity.errors import WorkerError
from parity.harness.bridge.child import Child
from parity.harness.options import Options
from parity.harness.porting.job import Compiling, Finished, Job, Judged, Ran, Started
from parity.harness.recording.script import read_text, string_literals
from parity.harness.result import Information, Problem
from parity.harness.scratch import file_hash, scratch_for
from parity.harness.settings import Settings

_COMMAND = (sys.executable, "-P", "-c", "from parity.harness.porting.host import main; main()")


@dataclass
class PortRun:
    steps: list[Ran] = field(default_factory=list)
    judged: list[Judged] = field(default_factory=list)
    information: list[Information] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    environment: dict[str, Any] = field(default_factory=dict)


def run_port(
    port: Path,
    options: Options,
    settings: Settings,
    recording: Path | None = None,
    *,
    folders: Iterable[Path] = (),
    checkpoints: bool = True,
) -> PortRun:
    """`folders` are where its data may be, besides its own folder and the current one."""
    names = string_literals(read_text(port)) | set(options.params.values())
    port, run, line = port.resolve(), PortRun(), None
    title = "Python" if checkpoints else "Python again, without checkpoints"
    log = options.log("python.log" if checkpoints else "python-alone.log")
    with scratch_for(port, names, [Path.cwd(), *folders]) as scratch:
        job = Job(port, scratch.root, options.arguments, recording, settings, checkpoints)
        env = os.environ | {"MPLBACKEND": "Agg", "PYTHONUNBUFFERED": "1"}
        with Child(
            "Python", _COMMAND, env=env, cwd=scratch.copy_of(scratch.folder), log=log
        ) as child:
            child.deadline = options.deadline()
            pickle.dump(job, child.requests)
            child.requests.flush()
            try:
                while not isinstance(event := pickle.load(child.replies), Finished):
                    if isinstance(event, Started):
                        line = event.line
                        options.show(f"{title}, line {line}")
                    elif isinstance(event, Compiling):
                        options.say(event.text)
                    else:
                        lists: dict[type, list[Any]] = {
                            Ran: run.steps,
                            Judged: run.judged,
                            Information: run.information,
                            Problem: run.problems,
                        }
                        lists[type(event)].append(event)
                run.environment = event.environment
            except WorkerError as error:
                run.problems.append(
                    Problem(f"{error} at line {line} of {port.name}." if line else f"{error}.")
                )
    run.environment["script"] = {port.name: file_hash(port)}
    return run
