"""Whether a value holds predictions, and how many of them changed."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare import kind_of
from parity.harness.compare.elements import conform, unequal
from parity.harness.compare.grid import Grid, as_grid
from parity.harness.compare.view import Positions, Within
from parity.harness.result import Predictions

_NAMES = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "yhat"}
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CALL = re.compile(r"^[^#]*(?<![\w.])predict(\.\w+)?\s*\(", re.MULTILINE)
_MODELS = ("tree", "forest", "train")


def predictions_of(name: str, code: str, r: Any, python: Any, agrees: bool) -> Predictions | None:
    """None if R's value holds no predictions. `code` is the statement that assigned it.

    A model holds those of its own training rows. Any other value holds predictions if `code`
    calls predict(), or `name` says so.
    """
    while isinstance(r, Within):
        r = r.value
    kind = kind_of(r)
    unknown = None if agrees else Predictions(None, None)
    if kind == "confusion":
        return unknown  # equal tables may hide changes, and unequal ones may only be transposed
    said = _CALL.search(code) or _NAMES & {word.lower() for word in _WORD.findall(name)}
    if isinstance(r, Positions):
        return unknown if said else None
    if kind == "list" and from_r.has_keys(r):
        return _within_list(name, r, python if isinstance(python, Mapping) else {}, agrees)
    if kind not in _MODELS and not (said and kind in ("vector", "factor", "matrix", "table")):
        return None
    try:
        theirs, ours = conform(
            *map(as_grid, _fitted(r, python) if kind in _MODELS else (r, python))
        )
    except (UnsupportedError, AttributeError, LookupError, TypeError, ValueError):
        return unknown
    if not _are_labels(theirs) or (theirs.shape, theirs.kind) != (ours.shape, ours.kind):
        return unknown
    _, before, after = unequal(theirs, ours)
    return Predictions(int(np.count_nonzero(before != after)), theirs.shape[0])


def _within_list(
    name: str, r: RObject, python: Mapping[str, Any], agrees: bool
) -> Predictions | None:
    """The sum over the elements that hold predictions, by their own names or by the list's."""
    parts = (
        predictions_of(f"{name} {k}", "", item, python.get(k), agrees) for k, item in r.items()
    )
    found = [part for part in parts if part]
    changed = sum(part.changed or 0 for part in found)
    if not changed and any(part.changed is None for part in found):
        return Predictions(None, None)
    return Predictions(changed, sum(part.total or 0 for part in found)) if found else None


def _are_labels(grid: Grid) -> bool:
    if len(grid.shape) != 1 or grid.shape[0] < 2:
        return False
    return not grid.is_numeric or np.array_equal(grid.values, np.rint(grid.values), equal_nan=True)


def _fitted(r: RObject, python: Any) -> tuple[Any, Any]:
    """A forest's out-of-bag classes, or a tree's fitted ones."""
    if "train" in r.classes:
        return _fitted(r["finalModel"], python.final_model)
    if "rpart" not in r.classes:
        return from_r.vector(r["predicted"]), python.predicted
    theirs = r["frame"]["yval"].array.astype(int)[r["where"].array.astype(int) - 1] - 1
    ours = python.frame["yval"].to_numpy()[python.where]
    return np.array(r.attr("ylevels").data, object)[theirs], np.array(python.levels, object)[ours]
