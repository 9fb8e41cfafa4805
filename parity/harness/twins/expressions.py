"""The simpler of R's expressions, as noted by `r/spelling.R`, written in Python."""

import inspect
import keyword
from collections.abc import Callable, Collection
from typing import Any

from parity.harness.bridge.from_r import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.twins import all_twins
from parity.harness.twins.twin import Twin, snake_case
from parity.port.quanteda import docvars

_INFIX = ("==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "&", "|")
_TRUTHS = {"T": "True", "F": "False"}


class NoSpelling(Exception):
    """The expression has no plain counterpart."""


def variable(name: str) -> str:
    text = snake_case(name).strip("_")
    if not text.isidentifier() or keyword.iskeyword(text) or name.startswith(".."):
        raise NoSpelling
    return text


def placeholder(name: str) -> str:
    """For the user to fill in. It is not valid Python, so it cannot pick up a variable."""
    return f"<{name}>"


class Speller:
    """Writes expressions, and gathers the imports that they need."""

    def __init__(self, avoided: Collection[str] = ()) -> None:
        self._avoided = avoided  # R's functions that mean something else in the port
        self._imports: dict[str, set[str]] = {}
        self.owner = placeholder("x")  # the object whose docvars are meant

    @property
    def imports(self) -> list[str]:
        packages = sorted(self._imports.items())
        return [f"from {package} import {', '.join(sorted(names))}" for package, names in packages]

    def name(self, function: Callable[..., Any]) -> str:
        path = function.__module__.split(".")
        package = ".".join(path[:3]) if path[0] == "parity" else path[0]
        self._imports.setdefault(package, set()).add(function.__name__)
        return function.__name__

    def spell(self, tree: RObject) -> str:
        """Raises NoSpelling, and then imports nothing."""
        before = {package: set(names) for package, names in self._imports.items()}
        try:
            return self._text(tree)
        except NoSpelling:
            self._imports = before
            raise

    def _text(self, tree: RObject) -> str:
        if not tree["variable"].is_null:
            return _TRUTHS.get(tree["variable"].scalar) or variable(tree["variable"].scalar)
        if not tree["docvar"].is_null:
            return f"{self.name(docvars)}({self.owner}, {tree['docvar'].scalar!r})"
        if not tree["constant"].is_null:
            return _constant(tree["constant"])
        if tree.is_null:
            raise NoSpelling
        return self._call(tree)

    def _call(self, tree: RObject) -> str:
        head, parts = tree["call"].scalar, tree["arguments"].data
        if head == "(":
            return self._text(parts[0])
        if head in _INFIX and len(parts) == 2:
            return f" {head} ".join(map(self._operand, parts))
        if head == "!":
            return "~" + self._operand(parts[0])
        if head == "-" and not parts[0]["constant"].is_null:
            return "-" + self._text(parts[0])
        if head == "%in%" and (_head(parts[0]) in ("$", "docvars") or parts[0]["docvar"].data):
            values = self._text(parts[1])
            several = values if parts[1]["constant"].is_null else f"[{values}]"
            return f"{self._text(parts[0])}.isin({several})"
        if head in ("nrow", "ncol") and len(parts) == 1:
            return f"{self._operand(parts[0])}.shape[{int(head == 'ncol')}]"
        if head == "$":
            return self._field(tree["classes"].data, *parts)
        if head == "c" and not tree["arguments"].names:
            return f"[{', '.join(map(self._element, parts))}]"
        return self._twinned(head, tree["arguments"])

    def _operand(self, tree: RObject) -> str:
        if _head(tree) == "(":
            return self._operand(tree["arguments"].data[0])
        return f"({self._text(tree)})" if _head(tree) in _INFIX else self._text(tree)

    def _element(self, tree: RObject) -> str:
        if _head(tree) == "stopwords":
            return "*" + self._text(tree)
        return _constant(tree["constant"])

    def _field(self, classes: list[str], owner: RObject, field: RObject) -> str:
        name = field["variable" if field["docvar"].is_null else "docvar"].data
        if name and "data.frame" in classes:
            return f"{self._text(owner)}[{name[0]!r}]"
        if name and {"corpus", "tokens", "dfm"} & set(classes):
            return f"{self.name(docvars)}({self._text(owner)}, {name[0]!r})"
        raise NoSpelling

    def _twinned(self, head: str, arguments: RObject) -> str:
        """Only where the port takes the arguments as they are: no formula, docvars or positions."""
        twins = [twin for twin in all_twins() if twin.r.partition("::")[2] == head]
        if head in self._avoided or len(twins) != 1 or not _is_direct(twins[0]):
            raise NoSpelling
        names = arguments.names or [""] * len(arguments)
        given = list(zip(names, map(self._text, arguments.data), strict=True))
        leading = [text for name, text in given if not name]
        named = {twins[0].python_name(name): text for name, text in given if name}
        try:
            inspect.signature(twins[0].python).bind(*leading, **named)
        except TypeError:
            raise NoSpelling from None
        listed = [*leading, *(f"{name}={text}" for name, text in named.items())]
        return f"{self.name(twins[0].python)}({', '.join(listed)})"


def _is_direct(twin: Twin) -> bool:
    if {"subset", "groups", "by"} & set(twin.arguments):
        return False
    return twin.on is None and twin.prepare is dict and not twin.takes_positions


def _head(tree: RObject) -> str:
    return "" if tree["call"].is_null else tree["call"].scalar


def _constant(value: RObject) -> str:
    if value.is_null or (item := from_r(value)) is None or item != item or item == float("inf"):
        raise NoSpelling
    return repr(int(item) if isinstance(item, float) and item.is_integer() else item)
