"""corpus(): texts with their names and variables."""

from dataclasses import replace
from typing import Any

import pandas as pd

from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.containers import Corpus
from parity.port.quanteda.texts import cleaned_texts, unpacked
from parity.port.quanteda.variables import as_docvars, naming


@checks_flags
def corpus(
    x: Any,
    docnames: Any = None,
    docvars: Any = None,
    *,
    docid_field: str | int | None = None,
    text_field: str | int | None = None,
    unique_docnames: bool = True,
) -> Corpus:
    """Make a corpus from texts, in any form that `tokens` takes, or from a DataFrame.

    For texts, `docvars` is a DataFrame or a dict of columns, matched to them by position.

    In a DataFrame the texts are in `text_field`, by default "text". The names are in `docid_field`,
    by default "doc_id" if there is one, or else the index if it holds strings. The other columns
    become the variables.

    Without `unique_docnames`, names may repeat, and all are numbered: a.1, a.2, b.1.
    """
    if isinstance(x, pd.DataFrame):
        if docnames is not None or docvars is not None:
            raise InputError("A table holds its own docnames and docvars; see docid_field.")
        x, docnames, docvars = _parts(x, docid_field, "text" if text_field is None else text_field)
    elif docid_field is not None or text_field is not None:
        raise InputError("docid_field and text_field name columns, so x must be a DataFrame.")
    names: list[str] | None
    if isinstance(x, Corpus):
        docvars = x.docvars if docvars is None else docvars
        names, texts = x.documents, x.texts
    else:
        names, texts = unpacked(x)
    named = naming(names if docnames is None else docnames, len(texts), unique_docnames)
    # corpus() passes a text through two stringi functions, and each strips a byte-order mark.
    made = Corpus(cleaned_texts(named["documents"], texts, marks=2), **named)
    return made if docvars is None else replace(made, docvars=as_docvars(docvars, len(texts)))


def _parts(
    table: pd.DataFrame, docid_field: str | int | None, text_field: str | int
) -> tuple[list[Any], Any, pd.DataFrame]:
    """The texts, the names and the variables."""
    text = _position(table, text_field, "text_field")
    texts = table.iloc[:, text]
    if pd.api.types.infer_dtype(texts) not in ("string", "empty") and texts.notna().any():
        raise InputError(f"text_field must be a column of strings, not of {texts.dtype}.")
    names = table.index if table.index.inferred_type == "string" else None
    used = {text}
    if docid_field == "row.names":
        if names is None:
            raise UnsupportedError("docid_field='row.names' needs an index of strings.")
    elif docid_field is not None or "doc_id" in table:
        docid = _position(table, "doc_id" if docid_field is None else docid_field, "docid_field")
        names = table.iloc[:, docid]
        if isinstance(names.dtype, pd.CategoricalDtype):  # whose levels corpus() forgets here
            names = names.tolist()
        used.add(docid)
    return texts.tolist(), names, table.iloc[:, [j for j in range(table.shape[1]) if j not in used]]


def _position(table: pd.DataFrame, field: str | int, name: str) -> int:
    columns = list(table.columns)
    if isinstance(field, str) and columns.count(field) == 1:
        return columns.index(field)
    if not isinstance(field, str) and field in range(len(columns)):
        return int(field)
    raise InputError(f"{name}={field!r} must pick one of the columns {columns}.")
