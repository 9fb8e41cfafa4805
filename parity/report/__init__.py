"""Reports. Each renders a `Result` and computes nothing."""

from pathlib import Path

from parity.files import written_atomically
from parity.harness.result import Result
from parity.report.json_report import render_json
from parity.report.junit import render_junit

RENDERERS = {"report.json": render_json, "junit.xml": render_junit}


def clear_reports(folder: Path) -> None:
    """Remove an earlier run's reports, so that a run that dies cannot be taken for that one."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in RENDERERS:
        (folder / name).unlink(missing_ok=True)


def write_reports(result: Result, folder: Path) -> None:
    for name, render in RENDERERS.items():
        with written_atomically(folder / name) as file:
            file.write(render(result).encode("utf-8", "backslashreplace"))
