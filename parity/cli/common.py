"""What the commands share: options, live progress, and how they end."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parity.cli.discretion import discreet, without_messages
from parity.compiling import telling_of_compilation
from parity.errors import InputError, ParityError
from parity.harness.options import Options
from parity.printable import printable

if TYPE_CHECKING:
    from parity.harness.result import Result

Params = Annotated[
    list[str] | None,
    typer.Option(
        "--param", metavar="NAME=VALUE", help="Passed to the scripts as a command-line argument."
    ),
]
R = Annotated[
    str | None,
    typer.Option("--r", metavar="PATH", help="Your own R (with its renv library), or 'quanteda3'."),
]
RPackages = Annotated[
    list[str] | None,
    typer.Option("--r-package", metavar="NAME", help="An R package to add from conda-forge."),
]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0, help="Stop the scripts after this long.")
]
Label = Annotated[str | None, typer.Option(help="The column of labels: a name or a number.")]
Text = Annotated[str | None, typer.Option(help="The column of texts: a name or a number.")]
Encoding = Annotated[str | None, typer.Option(help="The encoding of DATA, if it is not found.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the reports go.")]
Redact = Annotated[
    bool,
    typer.Option(
        "--redact", help="Leave your data's texts and values out of the reports and the terminal."
    ),
]


def _parsed(params: list[str]) -> dict[str, str]:
    if wrong := [param for param in params if "=" not in param or param.startswith(("=", "-"))]:
        raise InputError(f"--param {wrong[0]}: write it as NAME=VALUE.")
    return dict(param.split("=", 1) for param in params)


@contextmanager
def session(
    params: list[str] | None,
    r: str | None,
    packages: list[str] | None,
    timeout: float | None,
    *,
    live: bool = True,
) -> Iterator[Options]:
    """Show progress, and turn a deliberate error into one line and status 2."""
    from parity.cli.progress import progress

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files are removed
    try:
        with progress(live) as (say, show), telling_of_compilation(say):
            yield Options(
                _parsed(params or []), r, tuple(packages or ()), timeout, say=say, show=show
            )
    except (ParityError, OSError) as error:
        print(f"parity: {printable(' '.join(str(error).splitlines()))}", file=sys.stderr)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        print("parity: interrupted.", file=sys.stderr)
        raise typer.Exit(130) from None


@contextmanager
def reporting(
    out: Path,
    params: list[str] | None,
    r: str | None,
    packages: list[str] | None,
    timeout: float | None,
    *,
    resume: bool = False,
    redact: bool = False,
) -> Iterator[tuple[Options, Callable[["Result"], None]]]:
    """A `session` for a command that hands one result to the function that this yields."""
    results: list[Result] = []
    guard = without_messages() if redact else nullcontext()
    with session(None, r, packages, timeout) as options, guard:
        from parity.report import clear_reports, redaction, write_reports

        clear_reports(out)  # before anything can be refused
        options.params, options.resume = _parsed(params or []), resume
        if redact:
            options.say, options.show = discreet(options.say), discreet(options.show)
        else:
            options.logs = out.resolve()
        yield options, results.append
        result = redaction.redact(results[0]) if redact else results[0]
        write_reports(result, out)
    _print(result, out)
    raise typer.Exit(result.exit_code)


def _print(result: "Result", out: Path) -> None:
    from rich.console import Console

    from parity.report.terminal import print_result

    print_result(result, Console(highlight=False))
    kept = (
        "The redacted reports" if result.redacted else "The reports, and what the scripts printed,"
    )
    print(f"{kept} are in {out}/; open report.html.")
