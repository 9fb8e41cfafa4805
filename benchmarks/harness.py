"""What the harness itself costs: recording a script, and comparing large matrices."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scipy import sparse

from benchmarks.corpora import Corpora
from parity.harness.bridge.installation import provisioned
from parity.harness.bridge.session import RSession
from parity.harness.compare import compare
from parity.harness.options import Options
from parity.harness.recording.record import record
from parity.harness.twins import all_twins
from parity.workflows import BUNDLED_CORPUS, WORKFLOWS

NON_ZEROS = 10**7


def lines(_: Corpora) -> Iterator[str]:
    yield from ("| Work | Time |", "|---|---|", *recording(), *comparing())


def recording() -> Iterator[str]:
    """The LSA script on the bundled messages, on the clock, with R's start-up."""
    r = provisioned()
    all_twins()  # imported before anything is timed
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(BUNDLED_CORPUS, folder)
        script = Path(shutil.copy(WORKFLOWS["lsa"].r_script, folder))
        command = [f"{r.prefix}/bin/Rscript", "--vanilla", script]
        quietly = {"capture_output": True, "check": True}
        ways = {
            "Rscript": partial(subprocess.run, command, cwd=folder, env=r.variables, **quietly),
            "recording its variables": partial(record, script, Options()),
            "recording its calls too": partial(record, script, Options(), calls=True),
        }
        for name, way in ways.items():
            started = time.perf_counter()
            way()
            yield f"| lsa.R, {name} | {time.perf_counter() - started:.1f} s |"


def comparing() -> Iterator[str]:
    def matrix(seed: int) -> sparse.csc_array:
        return sparse.random_array((10**6, 10**5), density=NON_ZEROS / 1e11, format="csc", rng=seed)

    same = matrix(0)
    with RSession() as r:
        theirs = r.eval("x", x=same)
    for name, ours in (("identical", same), ("unrelated", matrix(1))):
        started = time.perf_counter()
        compare(theirs, ours)
        seconds = time.perf_counter() - started
        yield f"| Comparing {name} matrices of {NON_ZEROS:,} non-zeros | {seconds:.2f} s |"
