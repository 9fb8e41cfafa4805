"""`parity run`: `parity check` on a built-in pair of scripts and the user's data."""

import shutil
from dataclasses import replace
from pathlib import Path

from parity.data import Messages, write_messages
from parity.harness.options import Options
from parity.harness.porting.run import run_port
from parity.harness.result import Information, Result, Stage
from parity.harness.scratch import file_hash, temporary_folder
from parity.harness.settings import Settings, read_settings
from parity.harness.verdict import stamp
from parity.workflows import Workflow

_DATA = "messages.csv"


def run(
    workflow: Workflow,
    messages: Messages,
    data: Path,
    options: Options,
    *,
    python_only: bool = False,
) -> Result:
    """Both scripts read `messages`, which came from the file `data`, from the same clean table."""
    options.params = {"data": _DATA} | options.params
    original = file_hash(data) if data.is_file() else None  # a pipe cannot be read again
    with temporary_folder() as folder:
        write_messages(messages, folder / _DATA)
        script, port = (
            Path(shutil.copy(file, folder)) for file in (workflow.r_script, workflow.port)
        )
        if python_only:
            result = _python_only(port, options)
        else:
            from parity.harness.check import check  # brings in all that R's side needs

            result = check(script, port, options, read_settings(workflow.settings))
    hashes = {
        data.name: original,
        "the table read from it": result.environment["data"].get(_DATA),
    }
    return replace(
        result,
        command="run",
        environment=result.environment | {"data": {k: v for k, v in hashes.items() if v}},
        information=(
            Information("data", f"{data.name}: {messages.description}"),
            *result.information,
        ),
    )


def _python_only(port: Path, options: Options) -> Result:
    ran = run_port(port, options, Settings())
    environment = stamp() | {"data": {}, "params": options.params, "python": ran.environment}
    log = options.log("python.log")
    printed = log.read_text(errors="replace") if log else ""
    stage = Stage(port.name, None, None, sum(step.seconds for step in ran.steps))
    return Result(
        "run",
        None,
        environment,
        stages=(stage,),
        problems=tuple(ran.problems),
        printout=printed.partition("Traceback (most recent call last):")[0],  # see `problems`
    )
