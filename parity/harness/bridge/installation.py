"""Which R to run, and how to start it."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from parity.errors import InputError
from parity.harness.bridge.provision import PINS, QUANTEDA3_PINS, provision, with_packages

_HERE = Path(__file__).parent
_MAIN = _HERE / "r" / "main.R"


@dataclass(frozen=True)
class Installation:
    """`command`, followed by a script's arguments, starts the bridge in this R."""

    command: tuple[str, ...]
    variables: Mapping[str, str]
    prefix: Path | None = None  # of a provisioned R; None for the user's own


def provisioned(
    pins: Sequence[str] = PINS, say: Callable[[str], None] = lambda _: None
) -> Installation:
    """An R from conda-forge, installed on first use and shut off from the user's own settings."""
    prefix = provision(pins, say)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("R_", "LC_"))}
    variables = inherited | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "R_HOME": str(prefix / "lib" / "R"),
        "R_ENVIRON_USER": os.devnull,
        "R_PROFILE_USER": os.devnull,
        "R_LIBS_USER": "NULL",
        "LANG": "C.UTF-8",
        "OPENBLAS_NUM_THREADS": "1",  # irlba's bits change with the number of threads
    }
    if any(pin.startswith("rpy2") for pin in pins):
        command = (prefix / "bin" / "python", "-Iu", _HERE / "rpy2_host.py", _MAIN)
    else:
        command = (prefix / "bin" / "Rscript", "--vanilla", _MAIN)  # type: ignore[assignment]
    return _installation(command, variables, prefix)


def own(path: str) -> Installation:
    """The user's R, given its `R` or `Rscript` program or its folder.

    Rscript hosts it, since rpy2 starts only the R that it was built for.
    """
    place = Path(shutil.which(path) or path).absolute()
    candidates = (
        (place / "Rscript", place / "bin" / "Rscript")
        if place.is_dir()
        else (place.with_name("Rscript"),)
    )
    rscript = next((found for found in candidates if shutil.which(found)), None)
    if rscript is None or not place.exists():
        raise InputError(f"--r {path}: no R is there. Give the path of Rscript, or 'quanteda3'.")
    return _installation((rscript, _MAIN), dict(os.environ), None)


def _installation(
    command: Sequence[str | Path], variables: dict[str, str], prefix: Path | None
) -> Installation:
    ours = {"PARITY_R_CODE": str(_MAIN.parent), "LANGUAGE": "en"}
    return Installation(tuple(map(str, command)), variables | ours, prefix)


def choose(r: str | None, packages: Sequence[str], say: Callable[[str], None]) -> Installation:
    """The R that the options ``--r`` and ``--r-package`` ask for."""
    if r in (None, "quanteda3"):
        return provisioned(with_packages(QUANTEDA3_PINS if r else PINS, packages), say)
    if packages:
        raise InputError("--r-package cannot add to your own R; install the package there.")
    return own(str(r))
