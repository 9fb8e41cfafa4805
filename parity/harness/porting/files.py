"""Keep a port from changing files outside its scratch copy: the counterpart of `r/files.R`."""

import builtins
import io
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from parity.harness.result import Information

# By audit event, how many of its leading arguments are paths that it destroys.
_DESTROYS = {"os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "shutil.rmtree": 1, "os.rename": 2}


def protect_files(scratch: Path, report: Callable[[Information], None]) -> None:
    """Turn writes through ``open`` to a copy, and refuse to remove or replace a user's file."""
    real_open = io.open
    caches = [str(user_cache_path()), *filter(None, [os.environ.get("NUMBA_CACHE_DIR")])]
    own = {*map(Path, ["/dev", "/proc", "/sys", *caches]), scratch}  # and what the port makes
    started = scratch.stat().st_ctime

    def is_users(path: Path) -> bool:
        is_ours = "__pycache__" in path.parts or not own.isdisjoint([path, *path.parents])
        if is_ours or not os.path.lexists(path):
            return False
        return path.is_dir() or path.lstat().st_mtime < started  # or compiled code has made it

    def in_scratch(path: Path, writing: bool) -> Path:
        inside = path.is_relative_to(scratch)
        original = Path("/") / path.relative_to(scratch) if inside else path
        copy = scratch / original.relative_to("/")
        if not (os.path.isfile(original) and is_users(original)):
            return path
        if writing and not inside:
            text = f"The port worked on a copy of {original}, not on the file."
            report(Information("accommodation", text))
        if writing and not os.path.isfile(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with real_open(original, "rb") as source, real_open(copy, "wb") as target:
                shutil.copyfileobj(source, target)
        return copy if os.path.isfile(copy) else original

    def redirected_open(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if isinstance(file, str | os.PathLike) and "opener" not in kwargs:
            path = _absolute(file)
            if (found := in_scratch(path, writing=bool(set(mode) & set("wa+")))) != path:
                file = found
        return real_open(file, mode, *args, **kwargs)

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.mkdir" and not os.path.lexists(arguments[0]):
            own.add(_absolute(arguments[0]))
        for target in arguments[: _DESTROYS.get(event, 0)]:
            if not isinstance(target, int) and is_users(path := _absolute(target)):
                raise PermissionError(f"Under parity, a port may not remove or replace {path}")

    builtins.open = io.open = redirected_open
    sys.addaudithook(guard)


def _absolute(path: Any) -> Path:
    return Path(os.path.abspath(os.fsdecode(path)))
