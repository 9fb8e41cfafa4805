"""One example for each twin, with the inputs that they share made only once."""

import hashlib
import pickle
import traceback
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import pytest

from parity.errors import ParityError
from parity.harness.bridge.installation import Installation
from parity.harness.bridge.session import RSession
from parity.harness.bridge.to_r import Call
from parity.harness.twins import all_twins
from parity.testing.properties import forget_local_constants
from parity.testing.soak.examples import drawn
from parity.testing.twins import Example, assert_twins_agree

_KEEP = "assign(key, value, globalenv()); NULL"
# quanteda stamps each object with its version, which R reads from disk every time.
_REMEMBER_VERSIONS = """
read <- utils::packageVersion
known <- list()
unlockBinding("packageVersion", asNamespace("utils"))
assign("packageVersion", envir = asNamespace("utils"), function(pkg, ...) {
  if (is.null(known[[pkg]])) known[[pkg]] <<- read(pkg, ...)
  known[[pkg]]
})
"""


@dataclass(frozen=True)
class Trial:
    twin: str
    number: int
    digest: str  # of the call
    answered: bool  # by R, and so compared
    mismatch: str | None


class Oracle:
    """An R that is started again when a call kills it."""

    def __init__(self, installation: Installation) -> None:
        forget_local_constants(pytest.MonkeyPatch())
        self._installation = installation
        self._start()

    def round(self, twins: list[str], number: int) -> list[Trial]:
        trials = [self._trial(twin, number) for twin in twins]
        self._r.eval("rm(list = ls(globalenv()), envir = globalenv())")
        self._kept.clear()
        return trials

    def ask(self, example: Example) -> tuple[bool, str | None]:
        """Whether R answered, and how the port's answer differs."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return assert_twins_agree(self._r, *example), None
        except Exception as error:
            if not self._r.running:
                self._r.close()
                self._start()
            last = 0 if isinstance(error, AssertionError) else -1
            return False, "".join(traceback.format_exception(error, limit=last, chain=False))

    def close(self) -> None:
        self._r.close()

    def _start(self) -> None:
        self._r = RSession(self._installation)
        self._r.eval(_REMEMBER_VERSIONS)
        self._kept: set[str] = set()

    def _trial(self, twin: str, number: int) -> Trial:
        call, seed, sample_kind = drawn(twin, number)
        try:
            shared = self._with_inputs_made(call)
        except ParityError:  # R refuses an input, so the port must too
            shared = call
        return Trial(twin, number, _digest(call), *self.ask((shared, seed, sample_kind)))

    def _with_inputs_made(self, call: Call) -> Call:
        """The call, on quanteda's objects that R has kept. Their makers have their own examples."""

        def argument(value: Any) -> Any:
            if not isinstance(value, Call):
                return value
            if _draws(value) or not value.name.startswith("quanteda::"):
                return self._with_inputs_made(value)
            if (key := _digest(value)) not in self._kept:
                self._r.eval(_KEEP, key=key, value=self._with_inputs_made(value))
                self._kept.add(key)
            return Call("base::get", key)

        named = {name: argument(value) for name, value in call.kwargs.items()}
        return Call(call.name, *map(argument, call.args), **named)


def _digest(call: Call) -> str:
    return hashlib.sha256(pickle.dumps(call)).hexdigest()[:16]


def _draws(value: Any) -> bool:
    if not isinstance(value, Call):
        return False
    return value.name in _drawing() or any(map(_draws, (*value.args, *value.kwargs.values())))


@cache
def _drawing() -> set[str]:
    return {twin.r for twin in all_twins() if twin.draws}
