"""Turn a port's writes to files outside its scratch copy back into that copy."""

import builtins
import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from parity.harness.result import Information


def protect_files(scratch: Path, report: Callable[[Information], None]) -> None:
    """The Python counterpart of `r/files.R`, for whatever goes through ``open``."""
    real_open = io.open
    own: set[Path] = set()  # files that the port itself made

    def in_scratch(path: Path, writing: bool) -> Path | None:
        inside = path.is_relative_to(scratch)
        original = Path("/") / path.relative_to(scratch) if inside else path
        copy = scratch / original.relative_to("/")
        if not os.path.isfile(original) or original in own or original.parts[1] in ("proc", "sys"):
            own.update([original] * writing)
            return None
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
            path = Path(os.path.abspath(os.fsdecode(file)))
            file = in_scratch(path, writing=bool(set(mode) & set("wa+"))) or file
        return real_open(file, mode, *args, **kwargs)

    builtins.open = io.open = redirected_open
