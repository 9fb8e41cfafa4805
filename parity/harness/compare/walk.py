"""Walk R's value and Python's together, down to the pairs of grids that they are made of.

R's value leads: it says what Python's must be able to stand for.
"""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare import foreign
from parity.harness.compare.elements import Pair
from parity.harness.compare.grid import Grid, Names, as_grid, documents, labels
from parity.harness.compare.outcome import Finding, Verdict
from parity.harness.compare.rules import RULES, Rule
from parity.harness.compare.view import IfKept, Positions, View, Within
from parity.harness.compare.views import view_of
from parity.port.base import factor

Parts = Iterator[Pair | Finding]


@dataclass(frozen=True)
class Place:
    path: str = ""
    rule: Rule | None = None
    positions: bool = False

    def inside(self, step: str) -> "Place":
        return replace(self, path=self.path + step)

    def finding(self, verdict: Verdict, problem: str = "") -> Finding:
        return Finding(verdict, self.path, problem)

    def mismatch(self, what: str, python: Any) -> Finding:
        found = "None" if python is None else f"a {type(python).__name__}"
        return self.finding(Verdict.DIFFERENT, f"R holds {what} and Python {found}")


def walk(r: Any, python: Any, place: Place) -> Parts:
    try:
        yield from _parts(r, python, place)
    except UnsupportedError as error:
        yield place.finding(Verdict.NOT_COMPARED, str(error))


def _parts(r: Any, python: Any, place: Place) -> Parts:
    if isinstance(r, Within):
        yield from walk(r.value, python, replace(place, rule=place.rule or RULES[r.rule]))
    elif isinstance(r, Positions):
        yield from walk(r.value, python, replace(place, positions=True))
    elif isinstance(r, IfKept):
        if python is None:
            yield Finding(Verdict.IDENTICAL, place.path, unchecked=r.unchecked)
        else:
            yield from walk(r.value, python, place)
    elif r is None or (isinstance(r, RObject) and r.is_null):
        yield place.finding(Verdict.IDENTICAL) if python is None else place.mismatch("NULL", python)
    elif isinstance(r, RObject):
        yield from _r_object(r, python, place)
    elif isinstance(r, pd.DataFrame) and isinstance(python, pd.DataFrame):
        columns = [column.array for _, column in r.items()]
        yield from _table(labels(r.index), labels(r.columns), columns, python, place)
    elif isinstance(r, Mapping):
        yield from _list(list(r), list(r.values()), python, place)
    elif isinstance(r, list | tuple) and not all(item is None or np.isscalar(item) for item in r):
        yield from _list(None, r, python, place)
    else:
        yield _pair(as_grid(r), python, place)


def _r_object(r: RObject, python: Any, place: Place) -> Parts:
    if view := view_of(r):
        yield from _viewed(view, r, python, place)
    elif from_r.is_code(r):
        raise UnsupportedError(f"an R {r.classes[1]} cannot be compared")
    elif "data.frame" in r.classes:
        yield from _table(from_r.row_names(r), r.names, r.data, python, place)
    elif r.type != "list" or from_r.is_matrix(r):
        if "table" in r.classes or len(r.attr("dimnames")) == 1:
            python = _keyed_by_text(python, from_r.axis_names(r))
        yield _pair(as_grid(r), python, place)
    elif any(name.startswith("@") for name in r.attrs):
        raise UnsupportedError(f"an S4 object of class {r.classes[0]} cannot be compared")
    else:
        yield from _list(r.names, r.data, python, place)


def _keyed_by_text(python: Any, names: tuple[Names, ...]) -> Any:
    """In a table of counts or groups, numbers in the index are values and not positions."""
    if isinstance(python, pd.Series | pd.DataFrame):
        for axis, (index, keys) in enumerate(zip(python.axes, names, strict=False)):
            # pandas holds evenly spaced keys as a range, just as it does mere positions.
            are_numbers = all(key and key.lstrip("-").isdigit() for key in keys or [""])
            if index.dtype.kind in "biuf" and (are_numbers or not isinstance(index, pd.RangeIndex)):
                python = python.set_axis(list(factor(index)), axis=axis)
    return python


def _viewed(view: View, r: RObject, python: Any, place: Place) -> Parts:
    if python is None:
        yield place.mismatch(f"a {view.kind}", python)
    elif not isinstance(python, view.python_type):
        reading = foreign.read(view, r, python)
        yield from walk(reading.r, reading.python, place)
        if reading.lacks:
            yield Finding(Verdict.IDENTICAL, place.path, unchecked=", ".join(reading.lacks))
    elif view.judge:
        if place.rule and place.rule.name != view.kind:
            raise UnsupportedError(
                f"a tolerance cannot apply to an {view.kind}, which has its own rule"
            )
        yield from (replace(f, path=place.path + f.path) for f in view.judge(r, python))
    else:
        assert view.r_fields
        assert view.python_fields
        r_fields, python_fields = view.r_fields(r), view.python_fields(python)
        yield from _list(list(r_fields), list(r_fields.values()), python_fields, place)


def _pair(r: Grid, python: Any, place: Place) -> Pair | Finding:
    if place.positions and r.kind == "number":
        r = replace(r, values=r.dense() - 1)
    try:
        return Pair(place.path, r, as_grid(python), place.rule)
    except UnsupportedError as error:
        return place.finding(Verdict.DIFFERENT, f"R holds {r.kind}; in Python, {error}")


def _names(path: str, r: Names, python: Names) -> Parts:
    if r is not None and python is not None:
        yield Pair(path, as_grid(np.array(r, object)), as_grid(np.array(python, object)))
    elif r is not None:
        yield Finding(Verdict.IDENTICAL, path, unchecked="names")


def _table(rows: Names, names: Names, columns: Sequence[Any], python: Any, place: Place) -> Parts:
    if isinstance(python, Mapping):
        yield from _list(names, columns, python, place)
    elif not isinstance(python, pd.DataFrame) or (
        len(columns) > 1 and _all_numbers(columns) and _numeric_table(python)
    ):
        yield _pair(_stacked(rows, names, columns), python, place)
    else:
        yield from _names(f"{place.path} (row names)", rows, labels(python.index))
        arrays = [column.array for _, column in python.items()]
        yield from _items(names, columns, labels(python.columns), arrays, place)


def _all_numbers(columns: Sequence[Any]) -> bool:
    return all(
        isinstance(column, RObject) and column.type in ("double", "integer") and not column.attrs
        for column in columns
    )


def _numeric_table(table: pd.DataFrame) -> bool:
    return all(dtype.kind in "iuf" for dtype in set(table.dtypes))


def _stacked(rows: Names, names: Names, columns: Sequence[Any]) -> Grid:
    """A table as one matrix."""
    if columns and _all_numbers(columns):
        return Grid("number", from_r.stacked(columns), (rows, names))
    arrays = [from_r.vector(c) if isinstance(c, RObject) else c for c in columns]
    return replace(as_grid(pd.DataFrame(dict(enumerate(arrays)))), names=(rows, names))


def _entries(python: Any) -> tuple[Names, list[Any]] | None:
    """The names and items of whatever can stand for a list."""
    if dataclasses.is_dataclass(python) and not isinstance(python, type):
        python = {field.name: getattr(python, field.name) for field in dataclasses.fields(python)}
    elif hasattr(python, "_asdict"):
        python = python._asdict()
    if isinstance(python, pd.DataFrame):
        return labels(python.columns), [column.array for _, column in python.items()]
    if isinstance(python, Mapping):
        return list(map(str, python)), list(python.values())
    if isinstance(python, pd.Series):
        return labels(python.index), list(python)
    if isinstance(python, list | tuple) or (isinstance(python, np.ndarray) and python.ndim):
        return None, list(python)
    return None


def _words(item: Any) -> Sequence[str] | None:
    """The strings of a list element that is a plain character vector."""
    if isinstance(item, RObject):
        return item.data if item.type == "character" and not item.attrs else None
    is_vector = isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim == 1)
    return item if is_vector and all(isinstance(word, str) for word in item) else None


def _corpus(items: Sequence[Any]) -> list[Sequence[str]] | None:
    texts = list(takewhile(lambda words: words is not None, map(_words, items)))
    return texts if len(texts) == len(items) else None  # type: ignore[return-value]


def _list(names: Names, items: Sequence[Any], python: Any, place: Place) -> Parts:
    entries = _entries(python)
    if entries is None:
        yield place.mismatch("a list", python)
        return
    python_names, python_items = entries
    r_words, python_words = _corpus(items), _corpus(python_items)
    if r_words is not None and python_words is not None:
        yield Pair(place.path, documents(r_words, names), documents(python_words, python_names))
    else:
        yield from _items(names, items, python_names, python_items, place)


def _items(
    names: Names, items: Sequence[Any], python_names: Names, python_items: list[Any], place: Place
) -> Parts:
    yield from _names(f"{place.path} (names)", names, python_names)
    if names is not None and python_names is not None and list(names) != list(python_names):
        # The names have told of a difference; still compare what both sides have.
        by_name = dict(zip(python_names, python_items, strict=True))
        shared = [
            (n, item, by_name[n]) for n, item in zip(names, items, strict=True) if n in by_name
        ]
    elif len(items) != len(python_items):
        problem = f"R has {len(items)} elements and Python {len(python_items)}"
        yield place.finding(Verdict.DIFFERENT, problem)
        return
    else:
        shared = list(zip(names or [""] * len(items), items, python_items, strict=True))
    for position, (name, item, other) in enumerate(shared):
        yield from walk(item, other, place.inside(f"${name}" if name else f"[[{position + 1}]]"))
