"""Pictures of tables and matrices: counts, scores, first rows, and where cells differ."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.elements import Pair, unequal
from parity.harness.compare.grid import as_grid, labels
from parity.harness.compare.rules import Rule
from parity.harness.compare.walk import Place, walk
from parity.harness.pictures.model import Bars, Counts, Map, Picture, Rows, Series
from parity.harness.pictures.sides import Pictures, clipped, side_by_side
from parity.harness.pictures.vectors import MOST_BARS

_MOST_CLASSES = 20
_MOST_COLUMNS = 6
_MOST_ROWS = 12
_NAME_WIDTH = 30  # a longer text is a message, not the name of a score
_TEXT_WIDTH = 200
_FEWEST_MAPPED = 100
_BLOCKS = (24, 60)


def is_square_table(value: RObject) -> bool:
    if "confusionMatrix" in value.classes:
        return is_square_table(value["table"])
    if value.type not in ("integer", "double") or not from_r.is_matrix(value):
        return False
    (rows, columns), names = from_r.shape(value), from_r.axis_names(value)
    if rows != columns or not 2 <= rows <= _MOST_CLASSES:
        return False
    counts = value.array
    by_class = "table" in value.classes or (names[0] is not None and names[0] == names[1])
    return by_class and np.array_equal(counts, np.abs(np.rint(counts)))


def square_counts(value: Any) -> Counts | None:
    if isinstance(value, RObject):
        table = value["table"] if value.type == "list" else value
        titles = table.attr("dimnames").names or ("", "")
    else:
        table = value if isinstance(value, pd.DataFrame) else getattr(value, "table", value)
        titles = [axis.name or "" for axis in getattr(table, "axes", ())] or ("", "")
    grid = as_grid(table)
    if grid.kind != "number" or len(grid.shape) != 2 or max(grid.shape) > _MOST_CLASSES:
        return None
    rows, columns = (
        tuple(map(clipped, names or range(1, size + 1)))
        for names, size in zip(grid.names, grid.shape, strict=True)
    )
    cells = tuple(map(tuple, grid.dense().tolist()))
    return Counts(rows, columns, cells, clipped(titles[0]), clipped(titles[1]))


def matrix_pictures(r: RObject, python: Any) -> Pictures:
    if is_square_table(r):
        yield from side_by_side("confusion", square_counts, r, python)
    elif r.type != "list" and _is_small(*from_r.shape(r)) and all(from_r.axis_names(r)):
        yield from side_by_side("scores", _scores, from_r.matrix(r), python)


def table_pictures(r: RObject, python: Any) -> Pictures:
    if isinstance(python, Mapping) and all(np.ndim(column) == 1 for column in python.values()):
        python = pd.DataFrame({name: pd.Series(column) for name, column in python.items()})
    if _is_small(from_r.row_count(r), len(r) - 1) and _scores(table := from_r.table(r)):
        yield from side_by_side("scores", _scores, table, python)
    elif any(column.type == "character" for column in r.data):
        yield from side_by_side("rows", _first_rows, r, python)


def _is_small(rows: int, columns: int) -> bool:
    return 0 < rows <= MOST_BARS and columns <= _MOST_COLUMNS


def _scores(table: pd.DataFrame) -> Bars | None:
    """Columns of numbers, whose rows are named by the index or by the only other column."""
    numbers, others = table.select_dtypes("number"), table.select_dtypes(exclude="number")
    if numbers.empty or others.shape[1] > 1 or not _is_small(*numbers.shape):
        return None
    names = list(map(str, others.iloc[:, 0])) if others.shape[1] else labels(table.index)
    if not names or len(set(names)) < len(names) or max(map(len, names)) > _NAME_WIDTH:
        return None
    series = (
        Series(clipped(name), tuple(column.to_numpy(float, na_value=np.nan).tolist()))
        for name, column in numbers.items()
    )
    return Bars(tuple(names), tuple(series))


def _first_rows(table: RObject | pd.DataFrame) -> Rows:
    """The columns of text are shown before any other is."""
    if isinstance(table, RObject):
        names, total = table.names or [], from_r.row_count(table)
        is_text = [column.type == "character" for column in table.data]
    else:
        names, total = list(table.columns), len(table)
        is_text = [dtype.kind == "O" and dtype.name != "category" for dtype in table.dtypes]
    kept = sorted(sorted(range(len(names)), key=lambda i: not is_text[i])[:_MOST_COLUMNS])
    columns = (
        from_r.vector(table.data[i]) if isinstance(table, RObject) else table.iloc[:, i].array
        for i in kept
    )
    rows = zip(*(map(_cell, column[:_MOST_ROWS]) for column in columns), strict=True)
    return Rows(tuple(clipped(names[i]) for i in kept), tuple(rows), total)


def _cell(value: Any) -> str:
    if pd.isna(value) is True:
        return "NA"
    return f"{value:.7g}" if isinstance(value, float) else clipped(value, _TEXT_WIDTH)


def difference_map(r: RObject, python: Any, rule: Rule | None) -> Pictures:
    """Where the first matrix of a value differs by more than its rule allows."""
    parts = walk(r, python, Place(rule=rule))
    pair = next((p for p in parts if isinstance(p, Pair) and len(p.r.shape) == 2), None)
    if pair is None or (pair.r.shape, pair.r.kind) != (pair.python.shape, pair.python.kind):
        return
    rows, columns = pair.r.shape
    places, theirs, ours = unequal(pair.r, pair.python)
    if pair.r.is_numeric:
        bound = pair.rule or Rule("", "")
        places = places[~np.isclose(ours, theirs, bound.relative, bound.absolute)]
    if len(places) and rows * columns >= _FEWEST_MAPPED:
        height, width = ceil(rows / _BLOCKS[0]), ceil(columns / _BLOCKS[1])
        down, across = ceil(rows / height), ceil(columns / width)
        block = places // columns // height * across + places % columns // width
        blocks = np.bincount(block, minlength=down * across).reshape(down, across)
        yield Picture("differences", both=Map(rows, columns, tuple(map(tuple, blocks.tolist()))))
