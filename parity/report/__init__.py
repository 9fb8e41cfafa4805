"""Reports. Each renders a `Result` and computes nothing."""

from contextlib import ExitStack
from pathlib import Path

from parity.files import written_atomically
from parity.harness.result import Result
from parity.report.abridge import abridge
from parity.report.html import render_html
from parity.report.json_report import render_json
from parity.report.junit import render_junit

RENDERERS = {"report.json": render_json, "junit.xml": render_junit, "report.html": render_html}
_LOGS = ("r.log", "python.log", "python-alone.log")


def clear_reports(folder: Path) -> None:
    """Remove an earlier run's reports and logs, so that they cannot be taken for this run's."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in (*RENDERERS, *_LOGS):
        (folder / name).unlink(missing_ok=True)


def write_reports(result: Result, folder: Path) -> None:
    result = abridge(result)
    with ExitStack() as stack:  # none takes its name until all are written
        for name, render in RENDERERS.items():
            file = stack.enter_context(written_atomically(folder / name))
            file.write(render(result).encode("utf-8", "backslashreplace"))
            file.flush()
