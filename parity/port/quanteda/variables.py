"""Reading and setting the names and variables of documents."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor, as_vector
from parity.port.base.formatting import as_text
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_strings
from parity.port.quanteda.documents import Documents, Origins, require_documents
from parity.port.quanteda.texts import cleaned_names, default_names, require_unique

D = TypeVar("D", bound=Documents)
RESERVED = ("docname_", "docid_", "segid_")


def docnames(x: Documents) -> list[str]:
    """The names of the documents."""
    require_documents(x)
    return list(x.documents)


def docid(x: Documents) -> pd.Categorical:
    """The name that each document had before any repeats were numbered."""
    require_documents(x)
    origins = x.docids.in_use()
    return pd.Categorical.from_codes(origins.codes, pd.Index(origins.names, dtype=str))


def docvars(x: Documents, field: str | Iterable[str] | None = None) -> Any:
    """The documents' variables as a DataFrame or, if `field` names only one, as a Series."""
    require_documents(x)
    table = _table(x)
    if field is None:
        return table.copy()
    fields = as_strings(field, "field")
    if unknown := [name for name in fields if name not in table]:
        raise InputError(f"There is no docvar {unknown[0]!r}; x has {list(table)}.")
    if len(set(fields)) < len(fields):
        raise UnsupportedError("field must not name a docvar twice.")
    return table[fields[0] if len(fields) == 1 else fields].copy()


def with_docvars(x: D, field: str | Iterable[str] | None, value: Any) -> D:
    """R's ``docvars(x, field) <- value``, as a new object. Values are matched by position.

    A `value` of None removes the fields. With a `field` of None, `value` is a DataFrame or a dict
    of columns, and takes the place of all the variables. A vector for several fields fills one
    after another, as it would a matrix.
    """
    require_documents(x)
    size = len(x.documents)
    if field is None:
        if isinstance(value, pd.DataFrame) and len(value) != size:
            raise InputError(f"value has {len(value)} rows for {size} documents.")
        return replace(x, docvars=None if value is None else as_docvars(value, size))
    fields = _checked(as_strings(field, "field"))
    columns = dict(_table(x).items())
    if value is None:
        columns = {name: column for name, column in columns.items() if name not in fields}
    else:
        given = _columns(value)[1] if _is_table(value) else _dealt(value, fields, size)
        if len(given) != len(fields):
            raise UnsupportedError(f"value must have a column for each of {len(fields)} fields.")
        columns |= zip(fields, given, strict=True)
    return replace(x, docvars=as_docvars(columns, size))


@checks_flags
def with_docnames(x: D, value: Any, unique_docnames: bool = True) -> D:
    """R's ``docnames(x) <- value``, as a new object."""
    require_documents(x)
    if value is None:
        raise UnsupportedError("value must hold a name for each document, and cannot be None.")
    return replace(x, **naming(value, len(x.documents), unique_docnames))


def naming(given: Any, size: int, unique: bool = True) -> dict[str, Any]:
    """The keywords that give `size` documents these names, or the usual ones for None.

    A factor's levels give the order of `docid`.
    """
    names = default_names(size) if given is None else _as_names(given)
    if len(names) != size:
        raise InputError(f"There are {len(names)} names for {size} documents.")
    origins = None
    if isinstance(getattr(given, "dtype", None), pd.CategoricalDtype):
        factor = pd.Categorical(given)
        origins = Origins.of(_as_names(factor.categories)).taken(factor.codes)
    if not unique:
        names, origins = (origins or Origins.of(names)).numbered()
    elif given is not None:
        require_unique(names)
    return {"documents": names, "origins": origins}


def as_docvars(value: Any, size: int) -> pd.DataFrame | None:
    """A DataFrame or a dict of columns, as the variables of `size` documents."""
    if not _is_table(value):
        raise InputError("Give the docvars as a DataFrame or a dict of columns, or name a field.")
    names, columns = _columns(value)
    if not names:
        return None
    filled = (
        _recycled(as_vector(column, name), size, f"docvar {name!r} of {size} documents")
        for name, column in zip(names, columns, strict=True)
    )
    return pd.DataFrame(dict(zip(_checked(names), filled, strict=True)))


def per_document(x: Documents, value: Any, name: str) -> pd.Series | pd.Categorical:
    """An argument that R looks for among the docvars: a value a document, or a docvar's name."""
    values = as_vector(docvars(x, value) if isinstance(value, str) else value, name)
    if len(values) != len(x.documents):
        raise InputError(f"{name} has {len(values)} values for {len(x.documents)} documents.")
    return values


def _table(x: Documents) -> pd.DataFrame:
    if x.docvars is None:
        return pd.DataFrame(index=pd.RangeIndex(len(x.documents)), columns=pd.Index([], str))
    return x.docvars


def _is_table(value: Any) -> bool:
    return isinstance(value, pd.DataFrame | Mapping)


def _columns(table: Any) -> tuple[list[str], list[Any]]:
    return [str(name) for name in table], [column for _, column in table.items()]


def _checked(fields: list[str]) -> list[str]:
    if reserved := [name for name in fields if name in RESERVED]:
        raise InputError(f"quanteda keeps the name {reserved[0]!r} for itself; choose another.")
    if not all(fields) or len(set(fields)) < len(fields):
        raise UnsupportedError("Docvars must have names, and each a different one.")
    return fields


def _dealt(value: Any, fields: list[str], size: int) -> list[Any]:
    """One vector as a column for each field. Among several, a factor becomes text."""
    if len(fields) < 2:
        return [value] * len(fields)
    values, cells = pd.Series(as_vector(value, "value")), size * len(fields)
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = pd.Series(as_factor(values)).astype(object)
    elif values.dtype.kind in "mM":
        raise UnsupportedError("R makes numbers of dates given to several fields; set each alone.")
    if not size:
        raise InputError("Without documents, fields must be set one at a time.")
    filled = _recycled(values.iloc[:cells], cells, f"the {cells} cells of {fields}")
    return [filled.iloc[start : start + size] for start in range(0, cells, size)]


def _recycled(vector: pd.Series | pd.Categorical, size: int, target: str) -> pd.Series:
    values = pd.Series(vector).reset_index(drop=True)
    if len(values) == size:
        return values
    if not 0 < len(values) < size or size % len(values):
        raise InputError(f"{len(values)} values cannot fill {target}.")
    return values.take(np.arange(size) % len(values)).reset_index(drop=True)


def _as_names(given: Any) -> list[str]:
    """Any vector as the names of documents."""
    if type(given) is list and set(map(type, given)) <= {str}:
        return cleaned_names(given)
    values = as_vector(given, "docnames")
    if pd.isna(values).any():
        raise UnsupportedError("A document's name must not be missing.")
    if values.dtype.kind == "M":  # as.character() leaves out a midnight, and zeros at the end
        times = pd.Series(values).dt.round("us").dt.strftime("%Y-%m-%d %H:%M:%S.%f")
        values = times.str.replace(r"( 00:00:00)?\.0+$|0+$", "", regex=True)
    names = values.tolist()
    return cleaned_names(names if set(map(type, names)) <= {str} else list(map(as_text, names)))
