"""A call for R that depends on no earlier one: it carries its arguments and the random stream."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from parity.errors import InputError
from parity.harness.bridge import codec
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.to_r import Call, to_r
from parity.harness.compare import compare
from parity.harness.compare.views import all_views
from parity.harness.scratch import file_hash
from parity.testing.oracle.values import Origin, natural, origin_of

_DEFINITION = re.compile(r"\s*(function|\\)\s*\(")


@dataclass(frozen=True)
class Question:
    function: str
    stream: RObject  # the call that sets the random stream
    call: RObject
    key: str  # equal for equal questions, on any machine


@dataclass(frozen=True)
class Answer:
    value: RObject = field(default=NULL)
    stream: RObject = field(default=NULL)
    error: str | None = None

    def agrees_with(self, other: "Answer") -> bool:
        """Whether R said the same twice, but for what is never compared, such as a time stamp."""
        if self.error != other.error or _bytes(self.stream) != _bytes(other.stream):
            return False
        if _bytes(self.value) == _bytes(other.value):
            return True
        again = natural(Origin(other.value, "", Call("base::list")))
        return compare(self.value, again).verdict.passes


def seeded(seed: int, sample_kind: str = "Rejection") -> Call:
    return Call("base::set.seed", seed, "Mersenne-Twister", "Inversion", sample_kind)


def resumed(stream: RObject) -> Call:
    return Call("base::assign", ".Random.seed", stream, pos=1)


def r_name(keyword: str) -> str:
    """Python has no dots in keywords, so two underscores stand for one."""
    return keyword.replace("__", ".")


def question(
    function: str, args: Sequence[Any], kwargs: Mapping[str, Any], stream: Call
) -> Question:
    if not isinstance(function, str) or not function.strip():
        raise InputError(f"Name the R function as text, such as 'base::rev', not {function!r}.")
    named = {r_name(name): value for name, value in kwargs.items()}
    if len(named) < len(kwargs):
        raise InputError(f"An argument of {function} is given twice: {', '.join(kwargs)}.")

    def call(for_key: bool) -> RObject:
        given = _list(args, named, for_key)
        if not _DEFINITION.match(function):
            return to_r(Call(function, *given.args, **given.kwargs))
        defined = Call("base::eval", Call("base::str2lang", function), Call("base::globalenv"))
        return to_r(Call("base::do.call", defined, given, quote=True))

    key = hashlib.sha256(_bytes(to_r(stream)) + _bytes(call(for_key=True))).hexdigest()[:32]
    return Question(function, to_r(stream), call(for_key=False), key)


def _bytes(value: RObject) -> bytes:
    return codec.write(value, for_r=False)


def _list(items: Sequence[Any], named: Mapping[Any, Any], for_key: bool) -> Call:
    return Call(
        "base::list",
        *(_argument(item, for_key) for item in items),
        **{str(name): _argument(item, for_key) for name, item in named.items()},
    )


def _argument(value: Any, for_key: bool) -> Any:
    if origin := origin_of(value):
        return Call("answer", origin.key) if for_key else origin.whole
    if isinstance(value, os.PathLike):
        path = Path(value).absolute()
        if not for_key:
            return str(path)
        return Call("file", path.name, file_hash(path) if path.is_file() else None)
    if isinstance(value, Mapping):
        return _list((), value, for_key)
    if isinstance(value, list | tuple) and not all(v is None or np.isscalar(v) for v in value):
        return _list(value, {}, for_key)
    if isinstance(value, tuple(view.python_type for view in all_views())):
        raise InputError(
            f"This {type(value).__name__} has no form in R. Make it with r(...), and pass it "
            "on unchanged."
        )
    return value
