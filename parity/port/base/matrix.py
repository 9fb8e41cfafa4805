"""One form for everything that is accepted as a matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.errors import InputError, UnsupportedError


@dataclass(frozen=True, eq=False)
class NamedMatrix:
    """Doubles, dense or in canonical compressed columns, with names if there were any.

    `factors` has the levels of the columns that are factors, by position. As in R's
    ``data.matrix``, such a column holds 1 for the first level, and NaN for a missing value.
    """

    values: np.ndarray | sparse.csc_array
    rows: Sequence[str] | None = None
    columns: Sequence[str] | None = None
    factors: Mapping[int, pd.CategoricalDtype] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape


def as_matrix(x: Any, name: str = "x") -> NamedMatrix:
    """Take a NumPy array, DataFrame, SciPy sparse matrix or dfm. Sparse stays sparse.

    The values may share memory with `x`, so treat them as read-only.
    """
    if isinstance(x, NamedMatrix):
        if x.factors:
            position = min(x.factors)
            raise _not_numeric(x.columns[position] if x.columns else position, name)
        return x
    if isinstance(x, pd.DataFrame):
        return _from_table(x, name)
    if hasattr(x, "features") and hasattr(x, "documents"):
        return NamedMatrix(_compressed(x.matrix), x.documents, x.features)
    values = x if sparse.issparse(x) else np.asarray(x)
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be a matrix of numbers, not {values.ndim}-dimensional {values.dtype}."
        )
    if sparse.issparse(values):
        return NamedMatrix(_compressed(values))
    return NamedMatrix(values.astype(np.float64, copy=False))


def as_predictors(x: Any, name: str = "x") -> NamedMatrix:
    """Like `as_matrix`, for the models that also take a table's factors."""
    if isinstance(x, NamedMatrix):
        return x
    types = x.dtypes if isinstance(x, pd.DataFrame) else ()
    factors = {j: kind for j, kind in enumerate(types) if isinstance(kind, pd.CategoricalDtype)}
    if not factors:
        return as_matrix(x, name)
    coded = x.copy(deep=False)
    for j in factors:
        codes = x.iloc[:, j].cat.codes.to_numpy()
        coded.isetitem(j, np.where(codes < 0, np.nan, codes + 1.0))
    return replace(_from_table(coded, name), factors=factors)


def dense(values: Any) -> np.ndarray:
    """A sparse matrix as an array; an array as it is."""
    return values.toarray() if sparse.issparse(values) else values


def column_names(x: NamedMatrix) -> Sequence[str]:
    """The matrix's own names, or V1, V2, ... as R's ``as.data.frame`` gives."""
    return [f"V{i + 1}" for i in range(x.shape[1])] if x.columns is None else x.columns


def _not_numeric(column: object, name: str) -> UnsupportedError:
    return UnsupportedError(
        f"Column {column!r} of {name} is not numeric; only numbers are supported."
    )


def _compressed(x: Any) -> sparse.csc_array:
    if hasattr(x, "check_format"):  # SciPy's constructors and our kernels both trust the indices
        try:
            x.check_format(full_check=True)
        except ValueError as error:
            raise InputError(f"The sparse matrix is malformed: {error}.") from None
    matrix = sparse.csc_array(x, dtype=np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def _from_table(table: pd.DataFrame, name: str) -> NamedMatrix:
    dtypes = set(table.dtypes)
    if others := {dtype for dtype in dtypes if not pd.api.types.is_numeric_dtype(dtype)}:
        column = next(column for column, dtype in table.dtypes.items() if dtype in others)
        raise _not_numeric(column, name)
    rows = list(table.index) if table.index.inferred_type == "string" else None
    columns = None if isinstance(table.columns, pd.RangeIndex) else list(map(str, table.columns))
    if dtypes and all(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in dtypes):
        return NamedMatrix(_compressed(table.sparse.to_coo()), rows, columns)
    return NamedMatrix(table.to_numpy(np.float64, na_value=np.nan), rows, columns)
