"""What reaches the terminal under `--redact` before there is a result: only what is listed here."""

import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from parity.errors import ParityError, RUnavailableError

# The start of a line of progress. What follows it may quote a script or describe the data.
_PROGRESS = re.compile(
    r"R, line \d+ of \d+"
    r"|Python( again, without checkpoints)?, (replaying )?line \d+"
    r"|Shrinking line \d+"
    r"|Compiling the kernels of [a-z0-9_]+"
    r"|First use: looking up R and its packages on conda-forge\."
    r"|Downloading \d+ packages \(\d+ MB\)"
)


def discreet(tell: Callable[[str], None]) -> Callable[[str], None]:
    def told(text: str) -> None:
        if known := _PROGRESS.match(text):
            tell(known[0])

    return told


@contextmanager
def without_messages() -> Iterator[None]:
    """Drop warnings, and the message of any error: either may quote the data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except RUnavailableError:  # no script has run yet
        raise
    except Exception as error:
        if not isinstance(error, ParityError | OSError):  # a fault in parity
            traceback.print_tb(error.__traceback__)
        print(
            f"parity: stopped by {type(error).__name__}. Its message may quote your data; "
            "run again without --redact to read it.",
            file=sys.stderr,
        )
        raise typer.Exit(2) from None
