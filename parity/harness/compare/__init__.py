"""Two values in, one outcome out."""

from typing import Any

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.elements import Pair, judge
from parity.harness.compare.outcome import Outcome, Verdict
from parity.harness.compare.rules import Rule
from parity.harness.compare.view import Positions, Within
from parity.harness.compare.views import view_of
from parity.harness.compare.walk import Place, walk

__all__ = ["Outcome", "Verdict", "compare", "kind_of"]


def compare(r: Any, python: Any, *, rule: Rule | None = None, positions: bool = False) -> Outcome:
    """Compare R's value with Python's.

    Numbers that meet `rule` are equivalent. With `positions`, R's start at 1 and Python's at 0.
    """
    parts = walk(r, python, Place(rule=rule, positions=positions))
    findings = tuple(judge(part) if isinstance(part, Pair) else part for part in parts)
    return Outcome(kind_of(r), findings)


def kind_of(value: Any) -> str:
    if isinstance(value, Within | Positions):
        return kind_of(value.value)
    if not isinstance(value, RObject):
        return "value"
    if view := view_of(value):
        return view.kind
    if "data.frame" in value.classes:
        return "table"
    if from_r.is_matrix(value):
        return "matrix"
    if "factor" in value.classes:
        return "factor"
    return "list" if value.type == "list" else "vector"
