"""Adding up documents by group, and features by name."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import require_kind, require_one_of
from parity.port.quanteda.coded import offsets_of
from parity.port.quanteda.containers import Dfm, Tokens
from parity.port.quanteda.documents import Origins
from parity.port.quanteda.sums import merged_columns, merged_rows
from parity.port.quanteda.variables import docid, naming, per_document

Grouped = TypeVar("Grouped", Dfm, Tokens)


@checks_flags
def dfm_group(x: Dfm, groups: Any = None, fill: bool = False, force: bool = False) -> Dfm:
    """One document for each level of `groups`, which is the sum of those in it.

    `groups` has a value for each document, or names a docvar; by default it is `docid`. Documents
    whose group is missing are dropped, and so are docvars that vary within a group. `fill` keeps
    the levels that have no document. TF-IDF weights are added up only with `force`.
    """
    require_kind(x, Dfm)
    if x.scheme_df != "unary" and not force:
        raise InputError(f"x is weighted ({x.scheme_df}). Pass force=True to add it up even so.")
    return _by_level(x, groups, fill) if x.documents else x


@checks_flags
def tokens_group(x: Tokens, groups: Any = None, fill: bool = False) -> Tokens:
    """One document for each level of `groups`, as in `dfm_group`, with its members' tokens."""
    require_kind(x, Tokens)
    return _by_level(x, groups, fill)


def dfm_compress(x: Dfm, margin: str = "both") -> Dfm:
    """Add up the "features" that share a name, the "documents" that do, or "both"."""
    require_kind(x, Dfm)
    require_one_of("margin", margin, ("both", "documents", "features"))
    if not all(x.shape):
        return x
    if margin != "documents":
        x = renamed(x, x.features)
    if margin == "features":
        return x
    names = Origins.of(x.documents)
    return _grouped(x, names.codes, names.names)


def renamed(x: Dfm, features: list[str]) -> Dfm:
    """Give each feature a new name. Those that become equal are added up, in the first's place."""
    names = Origins.of(features)
    # dfm_compress() leaves a dfm without documents as it is.
    if len(names.names) == len(features) or not x.documents:
        return replace(x, features=list(features))
    matrix = merged_columns(x.matrix, np.arange(len(features)), names.codes, len(names.names))
    return replace(x, matrix=matrix, features=names.names)


def _by_level(x: Grouped, groups: Any, fill: bool) -> Grouped:
    factor = docid(x) if groups is None else as_factor(per_document(x, groups, "groups"))
    levels = factor if fill else used_levels(factor)
    if isinstance(x, Dfm) and len(levels.categories) and levels.isna().all():
        raise UnsupportedError(
            "fill=True is not supported when every group is missing: R then makes a broken dfm."
        )
    names = naming(levels.categories.tolist(), len(levels.categories))["documents"]
    grouped = _grouped(x, levels.codes.astype(np.int64), names)
    if fill and isinstance(groups, str) and grouped.docvars is not None:
        every = pd.Categorical(levels.categories, dtype=levels.dtype)
        return replace(grouped, docvars=grouped.docvars.assign(**{groups: every}))
    return grouped


def used_levels(factor: pd.Categorical) -> pd.Categorical:
    sizes = np.bincount(factor.codes.astype(np.int64) + 1, minlength=len(factor.categories) + 1)
    return factor if sizes[1:].all() else factor.remove_unused_categories()


def members(codes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions that have a group, by group, and where each group starts among them."""
    sizes = np.bincount(codes + 1, minlength=count + 1)
    narrow = codes.astype(np.min_scalar_type(-count - 1))  # which NumPy sorts by radix
    return np.argsort(narrow, kind="stable")[sizes[0] :], offsets_of(sizes[1:])


def _grouped(x: Grouped, codes: np.ndarray, names: list[str]) -> Grouped:
    if isinstance(x, Dfm):
        merged = replace(x, matrix=merged_rows(x.matrix, codes, len(names)))
    else:
        merged = x.recoded(x.coded.joined(*members(codes, len(names))).compacted())
    table = None if x.docvars is None else _shared(x.docvars, codes, len(names))
    return replace(merged, documents=names, docvars=table, origins=None)


def _shared(table: pd.DataFrame, codes: np.ndarray, count: int) -> pd.DataFrame | None:
    """The variables that are the same throughout each group, with a row for each."""
    grouped = np.flatnonzero(codes >= 0)
    first = np.full(count, -1)
    first[codes[grouped[::-1]]] = grouped[::-1]
    leaders = first[codes[grouped]]

    def is_shared(column: pd.Series) -> bool:
        values = pd.factorize(_rounded(column) if column.dtype.kind == "f" else column)[0]
        return np.array_equal(values[grouped], values[leaders])

    kept = [name for name, column in table.items() if is_shared(column)]
    return table[kept].reindex(first).reset_index(drop=True) if kept else None


def _rounded(column: pd.Series) -> np.ndarray:
    """To dfm_group(), numbers are the same if they agree to six decimals. Large ones have fewer."""
    numbers = column.to_numpy(float, na_value=np.nan)
    with np.errstate(all="ignore"):
        return np.where(np.abs(numbers) < 2**33, numbers.round(6), numbers)
