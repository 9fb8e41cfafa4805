"""The child process that runs a port. It takes a `Job` and sends back what happens."""

import os
import pickle
import sys
import time
from dataclasses import replace
from typing import Any


def main() -> None:
    started = time.perf_counter()
    # Imported here to be timed: they load the libraries that the port would otherwise pay for.
    from parity import checkpoints
    from parity.compiling import telling_of_compilation
    from parity.harness.porting.files import protect_files
    from parity.harness.porting.job import Compiling, Finished, Job, Ran
    from parity.harness.porting.judge import Judge
    from parity.harness.porting.provenance import python_environment
    from parity.harness.porting.scores import all_python_predictions, all_python_scores
    from parity.harness.porting.statements import PortScript
    from parity.harness.recording import store
    from parity.harness.recording.model import SUPPLIED_SEED
    from parity.port.base import get_stream, set_seed

    imports = [time.perf_counter() - started]
    with open(os.environ["PARITY_REQUESTS"], "rb") as requests:
        job: Job = pickle.load(requests)
    replies = open(os.environ["PARITY_REPLIES"], "wb")  # noqa: SIM115 (open until the process ends)

    def report(event: Any) -> None:
        if isinstance(event, Ran) and imports:
            event = replace(event, seconds=event.seconds + imports.pop())
        replies.write(pickle.dumps(event))  # in one piece, as any thread may compile
        replies.flush()

    script = PortScript(job.port, job.scratch / job.port.relative_to("/"))
    recording = store.load(job.recording)[0] if job.recording else None
    judge = recording and Judge(recording, job.settings, script, report)
    if judge and job.checkpoints:
        checkpoints.handler = judge.checkpoint
    set_seed(SUPPLIED_SEED)
    get_stream().used = False
    sys.argv = [job.port.name, *job.arguments]
    sys.path.insert(0, os.path.dirname(script.module.__file__ or ""))
    protect_files(job.scratch, report)

    with telling_of_compilation(lambda text: report(Compiling(text))):
        script.run(report)

    if script.problem:
        report(script.problem)
    if judge and job.checkpoints:
        judge.finish()
    elif judge and recording:
        values = [(recording.assignments[i], value) for i, _, value in judge.pairs()]
        if scores := all_python_scores((a.name, a.value, value) for a, value in values):
            report(scores)
        stated = (
            (a.name, recording.code_of(a), a.value, value)
            for a, value in values
            if not job.settings.pairing(a.name).positions and a.name not in job.settings.unlike
        )
        if changes := all_python_predictions(stated):
            report(changes)
    sys.stdout.flush()
    report(Finished(python_environment()))
