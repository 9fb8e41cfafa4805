"""The R end of an import."""

from pathlib import Path
from typing import Any

from parity.errors import InputError, RError
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.session import RSession

_CODE = Path(__file__).with_name("fit.R")


class Reader:
    """Evaluates code among the functions of `fit.R`, where what it assigns is kept."""

    def __init__(self, r: RSession) -> None:
        self._r = r
        r.eval(
            "assign('.import', new.env(), globalenv()); eval(parse(text = code), .import); NULL",
            code=_CODE.read_text("utf-8"),
        )

    def ask(self, subject: object, code: str, /, **values: Any) -> RObject:
        """An error in R is blamed on `subject`, a file or an option."""
        run = "eval(parse(text = code), list2env(values, .import))"
        try:
            return self._r.eval(run, code=code, values=values)
        except RError as error:
            raise InputError(f"{subject}: {error}") from None


def full_path(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return str(path.resolve())
