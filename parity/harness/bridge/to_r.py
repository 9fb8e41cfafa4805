"""Python values as R values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import InputError
from parity.harness.bridge.robject import NA_INTEGER, NULL, RObject, named_list, strings

_NA_REAL = np.array([0x7FF00000000007A2], dtype=np.uint64).view(np.float64)[0]


@dataclass(frozen=True, init=False)
class Call:
    """A call for R to make, such as ``Call("quanteda::tokens", texts, remove_punct=True)``.

    Arguments carry R's names and may be calls themselves, which are made first, in order.
    """

    name: str
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    def __init__(self, name: str, /, *args: Any, **kwargs: Any) -> None:
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "args", args)
        object.__setattr__(self, "kwargs", kwargs)

    def __repr__(self) -> str:
        named = (f"{name}={value!r}" for name, value in self.kwargs.items())
        return f"{self.name}({', '.join([*map(repr, self.args), *named])})"


def to_r(value: Any) -> RObject:
    """Convert a Python value.

    Scalars, and lists of scalars of one kind, become vectors (None is NA); other lists and
    dicts become lists; a Series a named vector; a Categorical a factor; a DataFrame a
    data.frame; a 2-D array a matrix; a SciPy sparse matrix a dgCMatrix.
    """
    if value is None:
        return NULL
    if isinstance(value, RObject):
        return value
    if isinstance(value, Call):
        return _call(value)
    if isinstance(value, Mapping):
        return named_list({str(name): to_r(item) for name, item in value.items()})
    if isinstance(value, pd.DataFrame):
        return _data_frame(value)
    if isinstance(value, pd.Series):
        return _with(to_r(value.array), names=_labels(value.index))
    if isinstance(value, pd.Categorical):
        codes = np.where(value.codes < 0, NA_INTEGER, value.codes.astype(np.int32) + 1)
        classes = strings("ordered", "factor") if value.ordered else strings("factor")
        levels = strings(*map(str, value.categories))
        return RObject("integer", codes, {"levels": levels, "class": classes})
    if sparse.issparse(value):
        return _sparse_matrix(value)
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return _with(to_r(value.ravel("F")), dim=to_r(value.shape))
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return _numbers(value.reshape(-1))
    if np.isscalar(value):
        return _sequence([value])
    if isinstance(value, list | tuple | range | np.ndarray | pd.Index):
        return _sequence(list(value))
    if isinstance(value, pd.arrays.BooleanArray | pd.arrays.IntegerArray) and value.isna().all():
        kind = "logical" if value.dtype.kind == "b" else "integer"
        return RObject(kind, np.full(len(value), NA_INTEGER, np.int32))
    if isinstance(value, pd.api.extensions.ExtensionArray):
        numeric = isinstance(value, pd.arrays.NumpyExtensionArray) and value.dtype.kind != "O"
        return to_r(value.to_numpy() if numeric else value.to_numpy(object, na_value=None))
    raise InputError(f"A {type(value).__name__} has no form in R.")


def _with(value: RObject, **attrs: RObject) -> RObject:
    given = {name: attr for name, attr in attrs.items() if not attr.is_null}
    return RObject(value.type, value.data, {**value.attrs, **given})


def _labels(index: pd.Index) -> RObject:
    return strings(*index) if index.inferred_type == "string" else NULL


def _numbers(values: np.ndarray) -> RObject:
    if values.dtype.kind == "b":
        return RObject("logical", values.astype(np.int32))
    if values.dtype.kind in "iu" and np.all((values > NA_INTEGER) & (values < -NA_INTEGER)):
        return RObject("integer", values.astype(np.int32))
    return RObject("double", values.astype(np.float64))


def _sequence(items: list[Any]) -> RObject:
    present = [item for item in items if item is not None]
    if all(isinstance(item, str) for item in present):
        return RObject("character", items)
    if all(isinstance(item, int | float | np.number | np.bool_) for item in present):
        vector = _numbers(np.array(present))
        data = np.full(len(items), _NA_REAL if vector.type == "double" else NA_INTEGER)
        data[[item is not None for item in items]] = vector.data
        return RObject(vector.type, data.astype(vector.data.dtype))
    return RObject("list", [to_r(item) for item in items])


def _data_frame(table: pd.DataFrame) -> RObject:
    rows = _labels(table.index)
    attrs = {
        "names": strings(*map(str, table.columns)),
        "class": strings("data.frame"),
        "row.names": to_r([None, -len(table)]) if rows.is_null else rows,
    }
    return RObject("list", [to_r(column.array) for _, column in table.items()], attrs)


def _sparse_matrix(value: Any) -> RObject:
    matrix = sparse.csc_array(value, dtype=np.float64)
    parts = {"i": matrix.indices, "p": matrix.indptr, "x": matrix.data, "dims": matrix.shape}
    return _call(Call("Matrix::sparseMatrix", **parts, index1=False))


def _call(call: Call) -> RObject:
    names = strings(*[""] * len(call.args), *call.kwargs)
    values = [to_r(value) for value in (*call.args, *call.kwargs.values())]
    parts = {"name": strings(call.name), "arguments": RObject("list", values, {"names": names})}
    return named_list(parts, **{"class": strings("parity_call")})
