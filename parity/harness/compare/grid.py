"""The one form to which every vector, factor, matrix and corpus is reduced for comparing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.port.base import as_factor
from parity.port.base.matrix import NamedMatrix, as_matrix

Names = Sequence[str] | None
_READ = frozenset(("names", "dim", "dimnames", "levels", "class", "tzone"))
_NUMBERS = ("integer", "floating", "mixed-integer-float")


@dataclass(frozen=True, eq=False)
class Grid:
    """Elements of one `kind`, with the names along each axis.

    "number", "logical" and "time" (seconds) are doubles, dense or sparse, with NaN for missing.
    "text" is an object array with None for missing; "documents" one of tuples of str.
    """

    kind: str
    values: Any
    names: tuple[Names, ...]
    levels: Names = None
    ordered: bool = False
    has_more: bool = False  # whether R's value has other attributes, such as scale()'s centre

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def is_sparse(self) -> bool:
        return sparse.issparse(self.values)

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    def dense(self) -> np.ndarray:
        if not self.is_sparse:
            return self.values
        cells = self.values.tocoo()  # assigned rather than added up, which would lose a -0
        values = np.zeros(self.shape)
        values[cells.row, cells.col] = cells.data
        return values


def as_grid(value: Any) -> Grid:
    """Reduce an R or Python value, or raise UnsupportedError if it is not made of like elements."""
    if isinstance(value, Grid):
        return value
    if isinstance(value, RObject):
        others = (name for name in value.attrs if not name.startswith("@"))
        return replace(_r_grid(value), has_more=not _READ.issuperset(others))
    if isinstance(value, pd.DataFrame):
        return _table_grid(value)
    if isinstance(value, NamedMatrix) or hasattr(value, "features") or sparse.issparse(value):
        matrix = as_matrix(value)
        return Grid("number", matrix.values, (matrix.rows, matrix.columns))
    if isinstance(value, Mapping):
        keys = pd.Index(list(value), tupleize_cols=False)
        return _elements(list(value.values()), (keys.map(str).tolist(),))
    if isinstance(value, pd.Series):
        return _elements(value.array, (labels(value.index),))
    if isinstance(value, set | frozenset):
        raise UnsupportedError("a set has no order")
    return _elements(value)


def labels(index: pd.Index) -> Names:
    """The names in an index. Numbers are only positions, left over from a larger table."""
    if isinstance(index, pd.CategoricalIndex):
        index = index.astype(object)
    return index.tolist() if index.inferred_type == "string" else None


def documents(texts: Sequence[Sequence[str]], names: Names = None) -> Grid:
    return Grid("documents", np.fromiter(map(tuple, texts), object, len(texts)), (names,))


def _r_grid(value: RObject) -> Grid:
    names = from_r.axis_names(value)
    if from_r.is_matrix(value):
        cells = from_r.cells(value)
        return Grid("number", cells, names) if sparse.issparse(cells) else _elements(cells, names)
    elements = from_r.vector(value)
    if len(names) > 2:
        elements = np.asarray(elements).reshape(from_r.shape(value), order="F")
    return _elements(elements, names, "text" if value.type == "character" else "number")


def _table_grid(table: pd.DataFrame) -> Grid:
    names = (labels(table.index), labels(table.columns))
    if len(table.columns) and all(isinstance(d, pd.SparseDtype) for d in set(table.dtypes)):
        return Grid("number", as_matrix(table).values, names)
    exact = len(set(table.dtypes)) == 1  # otherwise pandas would round integers to a common type
    return _elements(table.to_numpy(None if exact else object), names)


def _elements(value: Any, names: tuple[Names, ...] | None = None, if_empty: str = "number") -> Grid:
    if isinstance(value, pd.Categorical):
        factor = as_factor(value)
        texts = np.append(np.asarray(factor.categories, object), [None])[factor.codes]
        return Grid("text", texts, names or (None,), list(factor.categories), bool(factor.ordered))
    if isinstance(value, np.ma.MaskedArray):
        value = np.where(np.ma.getmaskarray(value), None, value.data.astype(object))  # type: ignore[call-overload]
    if isinstance(value, pd.api.extensions.ExtensionArray | pd.Index):
        value = np.asarray(value) if value.dtype.kind in "fM" else np.asarray(value, object)
    array = np.atleast_1d(np.asarray(value, None if hasattr(value, "dtype") else object))
    names = names if names and len(names) == array.ndim else (None,) * array.ndim
    if array.dtype.kind == "M":
        return Grid("time", (array - np.datetime64(0, "s")) / np.timedelta64(1, "s"), names)
    if array.dtype.kind in "biuf":
        return Grid("logical" if array.dtype.kind == "b" else "number", _doubles(array), names)
    array = array.astype(object)
    missing = pd.isna(array)
    found = pd.api.types.infer_dtype(array[~missing])
    if found == "string" or (found == "empty" and if_empty == "text"):
        return Grid("text", np.where(missing, None, array), names)  # type: ignore[call-overload]
    if found in (*_NUMBERS, "boolean", "empty"):
        numbers = _doubles(np.where(missing, np.nan, array))
        return Grid("logical" if found == "boolean" else "number", numbers, names)
    if found in ("date", "datetime") and array.ndim == 1:
        return _elements(pd.to_datetime(array, utc=True).tz_localize(None).to_numpy(), names)
    raise UnsupportedError(f"a {type(value).__name__} is not a vector of numbers or of text")


def _doubles(array: np.ndarray) -> np.ndarray:
    doubles = array.astype(np.float64, copy=False)
    if array.dtype != np.float64:
        large = np.abs(doubles) >= 2**53 if array.dtype.kind != "f" else np.isfinite(doubles)
        exact = array[large] if array.dtype.kind == "f" else array[large].astype(object)
        if not np.all(exact == doubles[large].astype(exact.dtype)):
            raise UnsupportedError("it holds numbers that R's doubles cannot")
    return doubles
