"""lsa: cosine similarity."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.matrix import as_matrix
from parity.port.errors import InputError

NO_DIRECTION = 1e-10
"""In `mean_similarity`, a vector no longer than this is only rounding error."""


def cosine(x: Any, y: Any = None) -> Any:
    """The cosine of two vectors, of a vector with each column of `y`, or of all columns of `x`.

    A vector of zeros gives NaN, except with itself in `x`. Named columns give a Series or a
    DataFrame.
    """
    if y is None:
        return _among_columns(x)
    if _axes(x) != 1:
        raise InputError("Give one matrix, two vectors, or a vector and then a matrix.")
    vector, others = _columns(x, "x"), _columns(y, "y")
    if vector.shape[0] != others.shape[0]:
        raise InputError(f"x has {vector.shape[0]} values, but y has {others.shape[0]}.")
    cosines = _cosines(vector.values, others.values)[0]
    if _axes(y) == 1:
        return float(cosines[0])
    return cosines if others.columns is None else pd.Series(cosines, others.columns)


def mean_similarity(vectors: np.ndarray, targets: np.ndarray, is_target: Any = False) -> np.ndarray:
    """The mean cosine of each row of `vectors` with the rows of `targets`, in linear time.

    A row of zeros counts as 0. One marked by `is_target` is left out of its own mean.
    """
    unit = directions(vectors)
    total = unit @ directions(targets).sum(axis=0)
    return (total - is_target * (unit**2).sum(axis=1)) / (len(targets) - is_target)


def directions(vectors: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1, or zeros if it has no direction."""
    lengths = _lengths(vectors.T)[:, None]
    return vectors / np.where(lengths > NO_DIRECTION, lengths, np.inf)


def _among_columns(x: Any) -> Any:
    if _axes(x) != 2:
        raise InputError("x must be a matrix when there is no y.")
    matrix = as_matrix(x)
    if matrix.shape[1] < 2:
        raise InputError("x must have at least two columns to compare.")
    cosines = _cosines(matrix.values, matrix.values)
    np.fill_diagonal(cosines, 1)
    names = matrix.columns
    return cosines if names is None else pd.DataFrame(cosines, names, names, copy=False)


def _axes(x: Any) -> int:
    return len(x.shape) if hasattr(x, "shape") else np.ndim(x)


def _columns(x: Any, name: str) -> Any:
    return as_matrix(np.asarray(x)[:, None] if _axes(x) == 1 else x, name)


def _lengths(columns: Any) -> np.ndarray:
    return np.sqrt((columns * columns).sum(axis=0))


def _cosines(a: Any, b: Any) -> np.ndarray:
    unit, undefined = _unit(a)
    other, other_undefined = (unit, undefined) if b is a else _unit(b)
    product = unit.T @ other
    cosines = product.toarray() if sparse.issparse(product) else product
    cosines[undefined] = cosines[:, other_undefined] = np.nan
    return cosines


def _unit(columns: Any) -> tuple[Any, np.ndarray]:
    """The columns scaled to length 1, and which of them have no length to scale by."""
    lengths = _lengths(columns)
    undefined = ~((lengths > 0) & np.isfinite(lengths))
    return columns / np.where(undefined, 1, lengths), undefined
