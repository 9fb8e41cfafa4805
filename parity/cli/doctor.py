"""`parity doctor`."""

import platform
from importlib import metadata
from importlib.util import find_spec

from parity.errors import ParityError
from parity.harness.bridge.provision import PINS, cache_folder, is_installed, prefix_for

_ICU = "78.3"  # as in the pinned R
_EXTRAS = {"dask": "distributed", "parquet": "pyarrow", "xlsx": "openpyxl", "zoo": "xgboost"}


def diagnose() -> int:
    """Print a line for each thing that parity needs, and return the exit status."""
    findings = [_platform(), _icu(), _stemmer(), _extras(), _r()]
    print(f"parity {metadata.version('rparity')} on Python {platform.python_version()}")
    print(f"Cache: {cache_folder()} (set PARITY_CACHE to move it; delete it to free the space)")
    for state, text in findings:
        print(f"{state:8}{text}")
    return 2 if any(state == "fault" for state, _ in findings) else 0


def _platform() -> tuple[str, str]:
    name = f"{platform.system()} on {platform.machine()}"
    if name == "Linux on x86_64":
        return "ok", name
    return "note", f"{name} is untested: R itself may round differently here."


def _icu() -> tuple[str, str]:
    import icu

    if icu.ICU_VERSION == _ICU:
        return "ok", f"ICU {_ICU}, as in the pinned R"
    return (
        "note",
        f"ICU {icu.ICU_VERSION}, but the pinned R has {_ICU}: rare characters may differ.",
    )


def _stemmer() -> tuple[str, str]:
    version = metadata.version("PyStemmer")
    if version.startswith("2.2."):
        return "ok", f"PyStemmer {version}, which stems as R's SnowballC does"
    return (
        "fault",
        f"PyStemmer {version} stems differently from R. Run: pip install 'PyStemmer==2.2.*'",
    )


def _extras() -> tuple[str, str]:
    if missing := [extra for extra, module in _EXTRAS.items() if find_spec(module) is None]:
        return "note", f"Extras that are not installed: {', '.join(missing)}. `all` has them all."
    return "ok", f"Extras: {', '.join(_EXTRAS)}"


def _r() -> tuple[str, str]:
    if not is_installed(prefix_for(PINS)):
        return (
            "note",
            "R is not installed yet. `parity run` fetches it from conda-forge "
            "(430 MB; 1.8 GB on disk). The port needs no R.",
        )
    from parity.harness.bridge.session import RSession

    code = (
        'paste(c("R", p), c(format(getRversion()), sapply(p, \\(name) getNamespaceVersion(name))))'
    )
    try:
        with RSession() as r:
            versions = r.eval(code, p=["quanteda", "caret", "irlba", "rpart", "randomForest"])
    except ParityError as error:
        return "fault", str(error)
    return "ok", ", ".join(versions.data)
