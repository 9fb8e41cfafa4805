"""R values in their natural Python forms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import NA_INTEGER, MostlyZero, RObject
from parity.port.base.matrix import NamedMatrix

_SPARSE_TABLE_CELLS = 10**7


def from_r(value: RObject) -> Any:
    """Convert an R value.

    A vector of length one becomes a scalar, a longer one an array (a masked pandas array if
    integers or logicals are missing; None is a missing string) and a named one a Series. A factor
    becomes a Categorical, a data.frame a DataFrame, a list a list or dict. For matrices, see
    `matrix`.
    """
    if value.is_null:
        return None
    if is_code(value):
        raise UnsupportedError(f"An R {value.classes[1]} has no form in Python.")
    if "data.frame" in value.classes:
        return table(value)
    if is_matrix(value):
        return matrix(value)
    if any(name.startswith("@") for name in value.attrs):
        raise UnsupportedError(f"An S4 object of class {value.classes[0]} has no form in Python.")
    if value.type == "list":
        items = [from_r(item) for item in value.data]
        return dict(zip(value.names or (), items, strict=True)) if has_keys(value) else items
    values, names = vector(value), axis_names(value)[0]
    if len(shape(value)) > 2:
        return np.asarray(values).reshape(shape(value), order="F")
    if isinstance(values, pd.Categorical):
        return values
    if names is not None:
        return pd.Series(values, index=names, dtype=values.dtype)
    if len(values) != 1:
        return values
    return None if values[0] is pd.NA else values.tolist()[0]


def is_code(value: RObject) -> bool:
    """Whether this stands for a function, formula, environment or the like."""
    return "parity_opaque" in value.classes


def has_keys(value: RObject) -> bool:
    names = value.names
    return names is not None and all(names) and len(set(names)) == len(names)


def is_matrix(value: RObject) -> bool:
    return {"@i", "@p", "@x"} <= value.attrs.keys() or (
        value.type != "list" and len(shape(value)) == 2
    )


def shape(value: RObject) -> tuple[int, ...]:
    dim = value.attrs.get("dim") or value.attrs.get("@Dim")
    return (len(value),) if dim is None else tuple(dim.array.astype(int).tolist())


def shaped(value: RObject) -> np.ndarray:
    """The stored numbers, dense and in the shape of the value. R fills columns first."""
    return value.array.reshape(shape(value), order="F")


def axis_names(value: RObject) -> tuple[list[str] | None, ...]:
    """The names along each axis, or None for an axis without."""
    axes = value.attrs.get("dimnames") or value.attrs.get("@Dimnames")
    if axes is not None:
        return tuple(None if axis.is_null else axis.data for axis in axes.data)
    return (value.names,) if len(shape(value)) == 1 else (None,) * len(shape(value))


def vector(value: RObject) -> Any:
    """The elements of an atomic vector, flat and without names."""
    if value.type == "character":
        return np.array(value.data, dtype=object)
    data = value.array
    if "factor" in value.classes:
        return _factor(value)
    if "Date" in value.classes or "POSIXct" in value.classes:
        numbers = np.where(data == NA_INTEGER, np.nan, data)
        return pd.to_datetime(numbers, unit="D" if "Date" in value.classes else "s").to_numpy()
    if value.type not in ("integer", "logical"):
        return data
    missing = data == NA_INTEGER
    if value.type == "logical":
        return pd.arrays.BooleanArray(data != 0, missing) if missing.any() else data != 0
    numbers = data.astype(np.int64)
    return pd.arrays.IntegerArray(numbers, missing) if missing.any() else numbers


def _factor(value: RObject) -> pd.Categorical:
    levels = value.attr("levels").data
    if None in levels or len(set(levels)) < len(levels):
        raise UnsupportedError("A factor with a missing or repeated level has no form in Python.")
    codes = np.where(value.array == NA_INTEGER, 0, value.array) - 1
    return pd.Categorical.from_codes(codes, list(levels), ordered="ordered" in value.classes)


def cells(value: RObject) -> np.ndarray | sparse.csc_array:
    """The cells of a matrix, without names. A large, mostly-zero one stays sparse."""
    if "@p" in value.attrs:
        parts = (value.attr(slot).array for slot in ("@x", "@i", "@p"))
        return sparse.csc_array(tuple(parts), shape=shape(value), dtype=np.float64, copy=True)
    rows, columns = shape(value)
    if isinstance(value.data, MostlyZero):
        starts = np.searchsorted(value.data.positions, np.arange(columns + 1) * rows)
        parts = (value.data.values, value.data.positions % rows, starts)  # type: ignore[assignment]
        return sparse.csc_array(parts, shape=(rows, columns), copy=True)
    flat = vector(value)
    if isinstance(flat, pd.arrays.IntegerArray):
        flat = flat.to_numpy(np.float64, na_value=np.nan)
    return np.asarray(flat).reshape((rows, columns), order="F")


def matrix(value: RObject) -> Any:
    """An array or sparse array; with dimnames, a DataFrame or (if sparse) a NamedMatrix."""
    values, (rows, columns) = cells(value), axis_names(value)
    if rows is None and columns is None:
        return values
    if sparse.issparse(values):
        return NamedMatrix(values, rows, columns)
    return pd.DataFrame(values, index=rows, columns=columns)


def stacked(columns: Sequence[RObject]) -> np.ndarray | sparse.csc_array:
    """Vectors of numbers as the columns of one matrix, which is sparse if most of them are."""

    def doubles(column: RObject) -> np.ndarray:
        data = column.array
        return np.where(data == NA_INTEGER, np.nan, data) if column.type == "integer" else data

    if 2 * sum(isinstance(column.data, MostlyZero) for column in columns) <= len(columns):
        return np.column_stack([doubles(column) for column in columns])
    parts = [
        c.data if isinstance(c.data, MostlyZero) else MostlyZero.of(doubles(c)) for c in columns
    ]
    values = np.concatenate([part.values for part in parts])
    rows = np.concatenate([part.positions for part in parts])
    starts = np.cumsum([0, *(len(part.values) for part in parts)])
    return sparse.csc_array((values, rows, starts), shape=(len(columns[0]), len(columns)))


def row_names(value: RObject) -> list[str] | None:
    """A data.frame's row names, unless they are only numbers."""
    names = value.attr("row.names")
    return names.data if names.type == "character" else None


def row_count(value: RObject) -> int:
    names = value.attr("row.names")
    compact = names.type == "integer" and len(names) == 2 and names.data[0] == NA_INTEGER
    return abs(int(names.data[1])) if compact else len(names)


def table(value: RObject) -> pd.DataFrame:
    """A data.frame as a DataFrame. In a very large one, mostly-zero columns stay sparse."""
    large = row_count(value) * len(value) > _SPARSE_TABLE_CELLS
    columns = {}
    for position, (name, column) in enumerate(value.items()):
        if column.type == "list" or len(column) != row_count(value):
            raise UnsupportedError(f"Column {name!r} of the data.frame is not a plain vector.")
        values = vector(column)
        if large and isinstance(column.data, MostlyZero):
            values = pd.arrays.SparseArray(values, fill_value=0.0)
        columns[position] = values
    result = pd.DataFrame(columns, index=row_names(value) or pd.RangeIndex(row_count(value)))
    result.columns = pd.Index(value.names or [])
    return result
