"""How an R object and its counterpart in the port are reduced to fields that can be compared."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from parity.harness.bridge.robject import RObject
from parity.harness.compare.outcome import Finding


@dataclass(frozen=True)
class Within:
    """Marks a part of R's side that need only meet the named rule of `rules.RULES`."""

    rule: str
    value: Any


@dataclass(frozen=True)
class Positions:
    """Marks a part of R's side as positions: they start at 1 there, and at 0 in Python."""

    value: Any


@dataclass(frozen=True)
class IfKept:
    """Marks a part of R's side that Python may do without. It is then listed as `unchecked`."""

    value: Any
    unchecked: str


@dataclass(frozen=True)
class View:
    """One kind of R object.

    `r_fields` and `python_fields` give mappings with the same keys in the same order. A field is
    anything that `compare` takes: None, a scalar, array, Series, Categorical, DataFrame, sparse
    matrix or NamedMatrix, a list of lists of str (documents), or a list or dict of fields. On R's
    side it may also be an RObject (one with a view of its own is compared through that), `Within`
    or `Positions`. Names along an axis are compared where both sides have them. `r_fields` must
    not lean on the port: a fault there would appear on both sides and cancel.

    `judge` stands in for the fields where they cannot be compared one by one.
    `rebuild` makes the port's object from R's, to serve as an argument or a checkpoint.
    """

    kind: str
    matches: Callable[[RObject], bool]
    python_type: type
    rebuild: Callable[[RObject], Any]
    r_fields: Callable[[RObject], Mapping[str, Any]] | None = None
    python_fields: Callable[[Any], Mapping[str, Any]] | None = None
    judge: Callable[[RObject, Any], Iterable[Finding]] | None = None


def has_class(name: str) -> Callable[[RObject], bool]:
    return lambda value: name in value.classes
