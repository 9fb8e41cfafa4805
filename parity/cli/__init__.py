"""The `parity` command. The heavy modules are imported by the commands that need them."""

import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from parity.cli import models
from parity.cli.common import (
    Encoding,
    Label,
    Out,
    Params,
    R,
    Redact,
    RPackages,
    Text,
    Timeout,
    reporting,
    session,
)
from parity.cli.interrupts import stop_promptly
from parity.errors import InputError
from parity.workflows import BUNDLED_CORPUS, WORKFLOWS

app = typer.Typer(
    help="Move R text-classification pipelines to Python, and prove that nothing changed.\n\n"
    "Exit status: 0 same, 1 different, 2 incomplete or bad input.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_OUT = Path("parity-report")
Script = Annotated[Path, typer.Argument(help="An .R, .Rmd or .qmd file, or a recording of one.")]


@app.command()
def run(
    data: Annotated[
        Path | None, typer.Argument(help="Labelled texts; by default, a bundled sample.")
    ] = None,
    workflow: Annotated[str, typer.Option(help=f"One of: {', '.join(WORKFLOWS)}.")] = "lsa",
    full: Annotated[
        bool,
        typer.Option("--full", help="Full sizes. R's finished stages are kept, so a run resumes."),
    ] = False,
    python_only: Annotated[
        bool, typer.Option("--python-only", help="Run no R, and claim no verdict.")
    ] = False,
    label: Label = None,
    text: Text = None,
    encoding: Encoding = None,
    param: Params = None,
    r: R = None,
    timeout: Timeout = None,
    out: Out = _OUT,
    redact: Redact = False,
) -> None:
    """Run a built-in workflow in R and in Python, and compare every stage."""
    with reporting(out, param, r, None, timeout, resume=full, redact=redact) as (options, finish):
        from parity.data import read_messages

        if workflow not in WORKFLOWS:
            raise InputError(
                f"There is no workflow {workflow}; choose from {', '.join(WORKFLOWS)}."
            )
        chosen = WORKFLOWS[workflow]
        chosen.require_extra()
        chosen.require_params(options.arguments)
        messages = read_messages(data or BUNDLED_CORPUS, label=label, text=text, encoding=encoding)
        chosen.require_usable(messages.labels, messages.texts)
        options.say(
            f"{data}: {messages.description}"
            if data
            else "No DATA: using the bundled messages, which are model-written and model-labelled."
        )
        options.r_packages = () if r else chosen.r_packages
        if full:
            options.params = chosen.full | options.params
            if not python_only:
                options.say(
                    f"{chosen.full_warning} If interrupted, the same command resumes.".strip()
                )
        from parity.harness import run as harness

        finish(
            harness.run(chosen, messages, data or BUNDLED_CORPUS, options, python_only=python_only)
        )


@app.command()
def check(
    script: Script,
    port: Annotated[Path, typer.Argument(help="The Python script.")],
    param: Params = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep R's slow statements, and reuse them.")
    ] = False,
    r: R = None,
    r_package: RPackages = None,
    timeout: Timeout = None,
    out: Out = _OUT,
    redact: Redact = False,
) -> None:
    """Run an R script and its port, and compare the variables of the same name."""
    command = reporting(out, param, r, r_package, timeout, resume=resume, redact=redact)
    with command as (options, finish):
        from parity.harness import check as harness
        from parity.harness.recording.store import suspecting

        with suspecting(script):
            finish(harness.check(script, port, options))


@app.command()
def audit(
    script: Script,
    until: Annotated[
        int | None,
        typer.Option(metavar="LINE", min=1, help="Stop after the statement on this line."),
    ] = None,
    param: Params = None,
    r: R = None,
    r_package: RPackages = None,
    timeout: Timeout = None,
    out: Out = _OUT,
    redact: Redact = False,
) -> None:
    """Replay each of an R script's calls in Python. Needs no port."""
    with reporting(out, param, r, r_package, timeout, redact=redact) as (options, finish):
        from parity.harness import audit as harness
        from parity.harness.recording.store import suspecting

        with suspecting(script):
            finish(harness.audit(script, options, until))


@app.command()
def record(
    script: Annotated[Path, typer.Argument(help="An .R, .Rmd or .qmd file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The recording to write.")],
    param: Params = None,
    r: R = None,
    r_package: RPackages = None,
    timeout: Timeout = None,
) -> None:
    """Save R's side, so that check and audit can run where there is no R."""
    with session(param, r, r_package, timeout) as options:
        from parity.harness.recording import store
        from parity.harness.recording.record import record
        from parity.harness.verdict import failures

        if not store.may_replace(output):
            raise InputError(f"{output} exists and is not a recording; choose another name.")
        output.parent.mkdir(parents=True, exist_ok=True)
        recording = record(script, options, calls=True)
        for problem in failures(recording):
            raise InputError(f"{problem.text} {problem.detail}".strip() + " Nothing was saved.")
        store.save(recording, script, output)
        options.say(
            f"Saved {len(recording.last_assignments())} variables and "
            f"{len(recording.calls)} calls in {output}."
        )


app.command()(models.train)
app.command()(models.predict)
app.command("import")(models.import_)


@app.command()
def doctor() -> None:
    """Say what is installed, what is missing, and what to do."""
    from parity.cli.doctor import diagnose

    raise typer.Exit(diagnose())


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    stop_promptly()
    try:
        app()
    except Exception:  # Python would exit with status 1, which here means `different`
        traceback.print_exc()
        print("parity: this is a fault in parity, not a verdict on your scripts.", file=sys.stderr)
        sys.exit(2)
