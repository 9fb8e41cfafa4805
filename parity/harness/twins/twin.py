"""An R function paired with its port."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from parity.errors import UnsupportedError
from parity.harness.bridge.from_r import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.views import rebuild

Arguments = dict[str, Any]
DOTS = "..."
"""Among a twin's `arguments`: all the others, in a list, for the port to take by position."""


def snake_case(name: str) -> str:
    """R's `tuneLength` or `sample.kind` as `tune_length` or `sample_kind`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\.", "_", name).lower()


@dataclass(frozen=True)
class Twin:
    """The one declaration behind a function's property test, its audit and its row in the docs.

    Attributes
    ----------
    r : such as "caret::createFolds", or "stats::predict" with `on`.
    python : the port. It is given every argument by keyword, and `random_state` if it takes one.
        For a method, use the plain function, such as ``RpartFit.predict``, and rename to "self".
    arguments : R's names for the supported arguments, in R's order. Others are refused.
    strategy : the function in `parity.testing.calls` that gives a Hypothesis strategy of `Call`s
        to this function, such as "caret.create_folds_calls". Where R refuses a call, so must we.
    on : for a generic, the class of the first argument.
    rename : Python's name for an argument, where it is not R's in snake_case.
    convert : how to convert an argument, where `argument` will not do; see `positions`.
    prepare : rewrites R's arguments before they are converted, such as `formula.with_formula`.
        What it leaves as an RObject is converted; anything else is passed as it is.
    result : R's result as it is to be compared, given that and R's arguments; see `view.Positions`.
    ignored : whether R takes no notice of an argument of this name that is not in `arguments`.
    dots : the names that unnamed arguments take, in order, when R passes ``...`` on.
    fixed : keywords that the port is always given.
    equivalent : the parts of the result that meet a rule and no more, in a few words for the
        docs. If it is empty, the property demands that every result be identical.
    examples : how many calls the property draws in the test suite.
    unpinned : a package that the calls need and the pinned R lacks. The property then runs only
        under ``pytest --own-r PATH``, and the port needs tests on R's recorded answers.
    """

    r: str
    python: Callable[..., Any]
    arguments: tuple[str, ...]
    strategy: str
    on: str | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    convert: Mapping[str, Callable[[RObject], Any]] = field(default_factory=dict)
    prepare: Callable[[Arguments], Arguments] = dict
    result: Callable[[RObject, Arguments], Any] = lambda result, _: result
    ignored: Callable[[str], bool] = lambda _: False
    dots: tuple[str, ...] = ()
    equivalent: str = ""
    examples: int = 50
    fixed: Mapping[str, Any] = field(default_factory=dict)
    unpinned: str = ""

    @property
    def name(self) -> str:
        return self.r if self.on is None else f"{self.r}.{self.on}"

    @cached_property
    def draws(self) -> bool:
        return "random_state" in inspect.signature(self.python).parameters

    @property
    def takes_positions(self) -> set[str]:
        """Python's names for the arguments that count from 1 in R, and from 0 in Python."""
        counted = (name for name, how in self.convert.items() if how in (positions, position))
        return {self.python_name(name) for name in counted if name in self.arguments}

    def python_name(self, name: str) -> str:
        return name if name == DOTS else self.rename.get(name, snake_case(name))

    def python_arguments(self, given: Arguments) -> Arguments:
        """R's arguments, under the names that R matched them to, as the port's keywords."""
        if refused := [name for name in given if name not in self.arguments]:
            names = ", ".join(name or "an unnamed argument" for name in refused)
            raise UnsupportedError(f"{self.name} is not supported with {names}.")
        return {
            self.python_name(name): (
                self.convert.get(name, argument)(value) if isinstance(value, RObject) else value
            )
            for name, value in self.prepare(given).items()
        } | dict(self.fixed)


def argument(value: RObject) -> Any:
    """An R value as a Python user would pass it: R's ``10`` is a double, but theirs is an int."""
    result = rebuild(value)
    if isinstance(result, float) and result.is_integer() and str(result) != "-0.0":
        return int(result) if abs(result) < 2**53 else result
    return result


def position(value: RObject) -> Any:
    """One name, or one position counted from 0."""
    if len(value) != 1:
        raise UnsupportedError("Give one name or one position.")
    return value.scalar if value.type == "character" else int(value.scalar) - 1


def positions(value: RObject) -> Any:
    """R's positions, or a list of them, counted from 0."""
    if value.is_null:
        return None
    if value.type != "list":
        return value.array.astype(np.int64) - 1
    items = [positions(item) for item in value.data]
    return (
        items
        if isinstance(from_r(value), list)
        else dict(zip(value.names or (), items, strict=True))
    )
