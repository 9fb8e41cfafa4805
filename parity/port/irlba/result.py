"""A truncated singular value decomposition."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from parity.port.base.matrix import as_matrix
from parity.port.errors import InputError
from parity.port.threads import one_thread

Matrix: TypeAlias = np.ndarray | sparse.csc_array | sparse.csr_array
Triplets: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]  # d, u, v


@dataclass(frozen=True, eq=False)
class Svd:
    """Singular values `d`, largest first, with left vectors `u` and right vectors `v` as columns.

    `matrix` refers to what was decomposed, if that is known. When the values kept end inside a
    tie, two right answers can have different vectors, and only the matrix can show that both are.
    """

    d: np.ndarray
    u: np.ndarray
    v: np.ndarray
    matrix: Matrix | None = field(default=None, repr=False)

    def project(self, documents: Any) -> np.ndarray:
        """Turn rows of terms into rows like those of `v`: ``t(1/d * crossprod(u, t(documents)))``.

        `documents` is a matrix or dfm with one column for each row of the decomposed matrix, in
        the same order, or a single such row.
        """
        if getattr(documents, "ndim", None) == 1 or isinstance(documents, list | tuple):
            documents = np.atleast_2d(
                documents.toarray() if sparse.issparse(documents) else documents
            )
        rows = as_matrix(documents, "documents").values
        terms, vectors = self.u.shape
        if rows.shape[1] != terms:
            raise InputError(
                f"documents has {rows.shape[1]} columns, but the decomposition has {terms} terms. "
                "Give it the training features, in order, as dfm_match does."
            )
        if vectors < len(self.d):
            raise InputError(
                f"Projecting needs every left vector: call irlba with nu={len(self.d)}."
            )
        with one_thread(), np.errstate(divide="ignore", invalid="ignore"):
            return (rows @ self.u) * (1 / self.d)
