"""Install a pinned R and rpy2 from conda-forge into the user's cache."""

import asyncio
import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from parity.errors import InputError, RUnavailableError

PINS = (
    "python=3.12",
    "rpy2=3.6.8",
    "r-base=4.5.3",
    "r-quanteda=4.4",
    "r-caret=7.0_1",
    "r-irlba=2.3.7",
    "r-randomforest=4.7_1.2",
    "r-rpart=4.1.27",
    "r-e1071=1.7_17",
    "r-glmnet=5.0",
    "r-sparsem=1.84_2",
    "r-dosnow=1.0.20",
    "r-dplyr=1.2.1",
    "r-ggplot2=4.0.3",
    "r-matrix=1.7_6",
    "r-stringi=1.8.9",
    "r-snowballc=0.7.1",
    "r-stopwords=2.3",
    "r-jsonlite=2.0.0",
    "r-lsa=0.73.4",
    "icu=78.3",
    "libopenblas=0.3.34",
)
# For scripts older than quanteda 4. The pinned rpy2 does not start this R, so Rscript hosts it.
QUANTEDA3_PINS = (
    "r-base=4.4",
    "r-quanteda=3.3.1",
    "r-rcppparallel=5.1.9",
    *(f"r-{name}" for name in ("caret", "irlba", "randomforest", "rpart", "e1071", "dosnow")),
    *(f"r-{name}" for name in ("dplyr", "ggplot2", "glmnet", "lsa", "sparsem")),
)
_READY = "parity-ready"


def with_packages(pins: Sequence[str], packages: Sequence[str]) -> tuple[str, ...]:
    """Add R packages, named as in R (``SnowballC``) or on conda-forge (``r-snowballc=0.7.1``)."""
    for package in packages:
        if not re.fullmatch(r"[\w.-]+(=[\w.]+)?", package):
            raise InputError(f"--r-package {package}: give a package's name, or NAME=VERSION.")
    added = {f"r-{package.lower().removeprefix('r-')}" for package in packages}
    return (*pins, *sorted(added - {pin.partition("=")[0] for pin in pins} - set(pins)))


def cache_folder() -> Path:
    """Where R and its finished stages are kept; ``PARITY_CACHE`` overrides it."""
    return Path(os.environ.get("PARITY_CACHE") or user_cache_path("parity")).absolute()


def prefix_for(pins: Sequence[str]) -> Path:
    """The folder of the environment with these pins, whether or not it is installed."""
    digest = hashlib.sha256("\n".join(sorted(pins)).encode()).hexdigest()
    return cache_folder() / f"r-{digest[:12]}"


def is_installed(prefix: Path) -> bool:
    return (prefix / _READY).exists()


def provision(pins: Sequence[str] = PINS, say: Callable[[str], None] = lambda _: None) -> Path:
    """Return the environment with these pins, installing it first if need be."""
    prefix = prefix_for(pins)
    if is_installed(prefix):
        return prefix
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not is_installed(prefix):
            shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted installation left
            try:
                asyncio.run(_install(pins, prefix, say))
            except Exception as error:  # py-rattler's errors share no narrower base
                reason = " ".join(str(error).split())[:300]
                raise RUnavailableError(
                    f"Could not install R from conda-forge ({reason}). Check the network and the "
                    "free space; or use your own R with --r PATH, or no R with "
                    "`parity run --python-only`."
                ) from error
            (prefix / _READY).touch()
    return prefix


async def _install(pins: Sequence[str], prefix: Path, say: Callable[[str], None]) -> None:
    from rattler import VirtualPackage, install, solve

    say("First use: looking up R and its packages on conda-forge.")
    records = await solve(["conda-forge"], list(pins), virtual_packages=VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) / 1e6
    say(f"Downloading {len(records)} packages ({megabytes:.0f} MB) into {prefix}:")
    say(", ".join(pins) + ", and what they need.")
    await install(records, prefix, cache_dir=cache_folder() / "packages", show_progress=False)
    for launcher in (prefix / "bin" / "R", prefix / "lib" / "R" / "bin" / "R"):
        _quote_paths(launcher, prefix)


def _quote_paths(launcher: Path, prefix: Path) -> None:
    """R's shell script leaves its own paths unquoted, so it cannot start below "My Name"."""
    assignment = rf"(?m)^(\w+)=({re.escape(str(prefix))}.*)$"
    script = re.sub(assignment, lambda it: f"{it[1]}={shlex.quote(it[2])}", launcher.read_text())
    launcher.write_text(script.replace("${SED}", '"${SED}"'))
