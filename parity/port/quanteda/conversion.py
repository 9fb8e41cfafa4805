"""A dfm or a corpus as a table, and a matrix as a dfm."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.matrix import as_matrix
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.quanteda.arguments import as_r_string, require_kind
from parity.port.quanteda.coded import take
from parity.port.quanteda.containers import Corpus, Dfm
from parity.port.quanteda.variables import docvars, naming

MOST_CELLS = 2**31 - 1
"""The largest dense table that `convert` makes: 17 GB."""


def convert(x: Dfm | Corpus, to: str, docid_field: str = "doc_id") -> Any:
    """A dfm in another form, or a corpus as a "data.frame".

    "matrix" is a dense DataFrame with the documents as its index, and "lsa" its transpose.
    "data.frame" has them in a first column, `docid_field`. "tripletlist" is a dict of the document,
    feature and frequency of each stored cell. Models take a dfm as it is, which keeps it sparse.
    """
    if isinstance(x, Corpus):
        require_choice("to", to, ("data.frame",))
        require_choice("docid_field", docid_field, ("doc_id",))
        return pd.concat(
            [pd.DataFrame({"doc_id": x.documents, "text": x.texts}), docvars(x)], axis=1
        )
    require_kind(x, Dfm)
    require_choice("to", to, ("matrix", "data.frame", "tripletlist", "lsa"))
    if to == "tripletlist":
        cells = x.matrix.tocoo()
        documents, features = take(x.documents, cells.row), take(x.features, cells.col)
        return {"document": documents, "feature": features, "frequency": cells.data.copy()}
    if to == "data.frame":
        return _table(x, as_r_string(docid_field, "docid_field"))
    table = pd.DataFrame(_dense(x.matrix), x.documents, x.features, copy=False)
    return table.T if to == "lsa" else table


def as_dfm(x: Any) -> Dfm:
    """A matrix of any kind as a dfm. Unnamed rows are text1, text2 and columns feat1, feat2."""
    if isinstance(x, Dfm):
        return x
    matrix = as_matrix(x)
    rows, columns = matrix.shape
    names = None if matrix.rows is None else list(matrix.rows)
    if names is None and isinstance(x, pd.DataFrame):
        if not x.index.equals(pd.RangeIndex(rows)):
            raise UnsupportedError("The index of x must hold names, or count from 0.")
        names = list(map(str, range(1, rows + 1)))  # the row names of R's data.frame
    features = list(matrix.columns or (f"feat{j + 1}" for j in range(columns)))
    return Dfm(sparse.csc_array(matrix.values, copy=True), features=features, **naming(names, rows))


def _table(x: Dfm, docid_field: str) -> pd.DataFrame:
    if docid_field in x.features:
        raise InputError(f"{docid_field!r} is also a feature; choose another docid_field.")
    names = [feature or f"V{j + 1}" for j, feature in enumerate(x.features)]
    table = pd.DataFrame(_dense(x.matrix), columns=names, copy=False)
    table.insert(0, docid_field, x.documents, allow_duplicates=True)
    return table


def _dense(matrix: sparse.csc_array) -> np.ndarray:
    rows, columns = matrix.shape
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"{rows:,} documents by {columns:,} features are too many for a dense table. "
            "Pass the dfm as it is, or use dfm_trim() first."
        )
    cells, values = matrix.tocoo(), np.zeros(matrix.shape, order="F")
    values[cells.row, cells.col] = cells.data  # toarray() adds, which would lose a -0
    return values
