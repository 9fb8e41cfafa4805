"""How kernels are compiled: on first use, cached on disk, without the GIL, never with fast-math."""

import contextlib
import hashlib
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event

njit: Any = numba.njit  # its annotations leave out some of the options below
logger = logging.getLogger(__name__)
_PORT = Path(__file__).parent


@cache
def _stamp(package: Path) -> str:
    """Covers all that a kernel may call or read: its own package, `base`, and these options."""
    files = {*package.rglob("*.py"), *(_PORT / "base").glob("*.py"), Path(__file__)}
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()


class _Cache(caching.FunctionCache):
    """numba's own cache would outlive an upgrade of a kernel's callee in another file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        folders = Path(function.__code__.co_filename).parents
        stamp = _stamp(next((each for each in folders if each.parent == _PORT), folders[0]))
        self._cache_file = caching.IndexDataCacheFile(
            self._cache_path, self._impl.filename_base, stamp
        )

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only another compilation
            super().save_overload(sig, data)


def _cached(**options: Any) -> Any:
    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = njit(nogil=True, error_model="numpy", **options)(function)
        # numba tries the package's folder, then the user's cache; it raises if both are read-only.
        with contextlib.suppress(RuntimeError):
            dispatcher._cache = _Cache(function)
        return dispatcher

    return compiled


@cache
def _announce(package: str) -> None:
    logger.warning("Compiling the kernels of %s for this job. They are kept for the next.", package)


class _Announcer(event.Listener):
    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("parity.port."):
            _announce(module.split(".")[2])

    def on_end(self, ended: Any) -> None:
        """The job goes on."""


event.register("numba:compile", _Announcer())

kernel = _cached()
inline = _cached(inline="always")
# For kernels that allocate nothing: they pass arrays to one another without counting references.
bare_kernel = _cached(_nrt=False)
# For bare kernels that only other kernels call. They are cached within their callers, and having
# no entry from Python makes them much quicker to compile.
inner_kernel = njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# For inner kernels that take many arrays: LLVM copies them into their callers, so that a call does
# not have to put seven words on the stack for each array.
fused_kernel = njit(
    error_model="numpy",
    _nrt=False,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
    forceinline=True,
)
