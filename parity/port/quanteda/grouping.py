"""Adding up documents by group, and features by name."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor
from parity.port.errors import InputError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import require_kind, require_one_of
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.documents import Origins
from parity.port.quanteda.sums import merged_columns, merged_rows
from parity.port.quanteda.variables import docid, per_document


@checks_flags
def dfm_group(x: Dfm, groups: Any = None, fill: bool = False, force: bool = False) -> Dfm:
    """One document for each level of `groups`, which is the sum of those in it.

    `groups` has a value for each document, or names a docvar; by default it is `docid`. Documents
    whose group is missing are dropped, and so are docvars that vary within a group. `fill` keeps
    the levels that have no document. TF-IDF weights are added up only with `force`.
    """
    require_kind(x, Dfm)
    factor = docid(x) if groups is None else as_factor(per_document(x, groups, "groups"))
    if x.scheme_df != "unary" and not force:
        raise InputError(f"x is weighted ({x.scheme_df}). Pass force=True to add it up even so.")
    levels = factor if fill else factor.remove_unused_categories()
    grouped = _grouped(x, levels.codes.astype(np.int64), levels.categories.tolist())
    if fill and isinstance(groups, str) and grouped.docvars is not None:
        every = pd.Categorical(levels.categories, dtype=levels.dtype)
        return replace(grouped, docvars=grouped.docvars.assign(**{groups: every}))
    return grouped


def dfm_compress(x: Dfm, margin: str = "both") -> Dfm:
    """Add up the "features" that share a name, the "documents" that do, or "both"."""
    require_kind(x, Dfm)
    require_one_of("margin", margin, ("both", "documents", "features"))
    if margin != "documents":
        x = renamed(x, x.features)
    if margin == "features":
        return x
    names = Origins.of(x.documents)
    return _grouped(x, names.codes, names.names)


def renamed(x: Dfm, features: list[str]) -> Dfm:
    """Give each feature a new name. Those that become equal are added up, in the first's place."""
    names = Origins.of(features)
    if len(names.names) == len(features):
        return replace(x, features=names.names)
    matrix = merged_columns(x.matrix, np.arange(len(features)), names.codes, len(names.names))
    return replace(x, matrix=matrix, features=names.names)


def _grouped(x: Dfm, codes: np.ndarray, names: list[str]) -> Dfm:
    return replace(
        x,
        matrix=merged_rows(x.matrix, codes, len(names)),
        documents=names,
        docvars=None if x.docvars is None else _shared(x.docvars, codes, len(names)),
        origins=None,
    )


def _shared(table: pd.DataFrame, codes: np.ndarray, count: int) -> pd.DataFrame | None:
    """The variables that are the same throughout each group, with a row for each."""
    members = np.flatnonzero(codes >= 0)
    first = np.full(count, -1)
    first[codes[members[::-1]]] = members[::-1]
    leaders = first[codes[members]]

    def is_shared(column: pd.Series) -> bool:
        values = pd.factorize(column)[0]
        return np.array_equal(values[members], values[leaders])

    kept = [name for name, column in table.items() if is_shared(column)]
    return table[kept].reindex(first).reset_index(drop=True) if kept else None
