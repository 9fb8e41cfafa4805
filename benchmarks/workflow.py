"""The whole LSA workflow at full size, through the command, on all cores."""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def time_workflow(data: Path) -> tuple[float, int]:
    """Seconds on the clock, and the most bytes that the command and its children held at once."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "parity", "run", data, "--full", "--python-only"]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([*command, "--out", out], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return time.perf_counter() - started, peak
