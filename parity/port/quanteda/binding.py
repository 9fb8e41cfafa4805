"""Joining dfms by rows or by columns."""

import warnings
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy import sparse

from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda.arguments import require_kind
from parity.port.quanteda.coded import offsets_of
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.conversion import as_dfm
from parity.port.quanteda.counting import dfm_match
from parity.port.quanteda.documents import Origins
from parity.port.quanteda.texts import require_unique
from parity.port.quanteda.variables import docvars

_NUMBERS = {"integer", "floating", "mixed-integer-float"}


def rbind(*parts: Dfm) -> Dfm:
    """The documents of each dfm in turn, under all their features. Names may then repeat."""
    for part in parts or [None]:
        require_kind(part, Dfm)
    if len(parts) == 1:
        return parts[0]
    if any(len(set(part.features)) < len(part.features) for part in parts):
        warnings.warn(
            "As in R, only the first column of each name is bound; see dfm_compress().",
            stacklevel=2,
        )
    features = _all_features(parts)
    matched = [part if part.features == features else dfm_match(part, features) for part in parts]
    return replace(
        parts[0],
        matrix=_one_below_another([part.matrix for part in matched]),
        documents=list(chain(*(part.documents for part in parts))),
        features=features,
        docvars=_stacked([docvars(part) for part in parts]),
        origins=_joined([part.docids.in_use() for part in parts]),
    )


def cbind(*parts: Any) -> Dfm:
    """A dfm followed by more columns: dfms, matrices, vectors or numbers, matched by position.

    A Series gives its name to its column. The names and docvars are those of the first.
    """
    if not parts or not isinstance(parts[0], Dfm):
        raise UnsupportedError("The first thing to bind must be a dfm; see as_dfm().")
    size = parts[0].shape[0]
    blocks = [_block(part, parts[0]) for part in parts[:2]]
    if len(parts) > 2 and not blocks[1].features:  # cbind() then returns its first argument
        warnings.warn("As in R, nothing is bound after a second part of no columns.", stacklevel=2)
        return parts[0]
    blocks += [_block(part, parts[0]) for part in parts[2:]]
    blocks[1:] = [block for block in blocks[1:] if block.features]
    if other := next((block for block in blocks if block.shape[0] != size), None):
        raise InputError(f"Cannot bind {other.shape[0]} rows to {size} documents.")
    matrix = sparse.hstack([block.matrix for block in blocks], "csc")
    return replace(parts[0], matrix=matrix, features=list(chain(*(b.features for b in blocks))))


def _all_features(parts: tuple[Dfm, ...]) -> list[str]:
    features: dict[str, None] = {}
    before: tuple[Dfm, ...] = ()
    for count, part in enumerate(parts):
        known = len(features)
        features.update(dict.fromkeys(part.features))
        before = parts[:count] if len(features) > known else before
    if len(before) > 1:  # rbind() joins two at a time, and adds features only under unique names
        require_unique(list(chain(*(part.documents for part in before))))
    return list(features)


def _one_below_another(blocks: list[sparse.csc_array]) -> sparse.csc_array:
    """As SciPy's vstack(), which would sort every cell: take each block's column in turn."""
    tops = offsets_of(np.array([block.shape[0] for block in blocks])).tolist()
    shape = (tops[-1], blocks[0].shape[1])
    lowered = [
        sparse.csc_array((block.data, block.indices + top, block.indptr), shape)
        for block, top in zip(blocks, tops, strict=False)
    ]
    in_turn = np.arange(len(blocks) * shape[1]).reshape(len(blocks), -1).ravel("F")
    cells = sparse.hstack(lowered, "csc")[:, in_turn]
    return sparse.csc_array((cells.data, cells.indices, cells.indptr[:: len(blocks)].copy()), shape)


def _joined(origins: list[Origins]) -> Origins:
    every = Origins.of(list(chain(*(one.names for one in origins))))
    starts = offsets_of(np.array([len(one.names) for one in origins]))
    places = np.concatenate(
        [one.codes + start for one, start in zip(origins, starts, strict=False)]
    )
    return Origins(
        every.names, every.codes[places], np.concatenate([one.segids for one in origins])
    )


def _block(part: Any, first: Dfm) -> Dfm:
    if isinstance(part, pd.DataFrame):
        return as_dfm(part.reset_index(drop=True))
    if len(part.shape if hasattr(part, "shape") else np.shape(part)) == 2:
        return as_dfm(part)
    first.require_distinct_names("bind a vector")
    values, size = np.ravel(part), first.shape[0]
    if len(values) not in (1, size):
        raise UnsupportedError(
            f"A vector to bind must have one value or {size}, not {len(values)}, which R recycles."
        )
    column = as_dfm(np.broadcast_to(values, size)[:, None])
    name = getattr(part, "name", None)
    return column.with_features(name) if isinstance(name, str) else column


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame | None:
    names = dict.fromkeys(chain(*tables))
    return pd.DataFrame({name: _column(name, tables) for name in names}) if names else None


def _is_missing_text(column: pd.Series) -> bool:
    return column.dtype == object and len(column) > 0 and column.isna().all()


def _column(name: str, tables: list[pd.DataFrame]) -> pd.Series:
    """One variable through all the tables, missing where a table lacks it.

    A table without rows has a say only if the first that has rows lacks the variable.
    """
    filled = [table for table in tables if len(table)]
    first = next(table[name] for table in (*filled[:1], *tables) if name in table)
    columns = [table[name] if name in table else first[:0].reindex(table.index) for table in filled]
    held = [first, *(table[name] for table in filled if name in table)]
    kinds = {"string" if _is_missing_text(column) else infer_dtype(column) for column in held}
    if "categorical" not in kinds:
        kinds.discard("empty")
    if len(kinds) > 1 and not kinds <= _NUMBERS:
        raise UnsupportedError(f"Docvar {name!r} must be of the same kind in every dfm.")
    if kinds == {"categorical"}:
        levels = list(dict.fromkeys(chain(*(column.cat.categories for column in held))))
        ordered = all(column.cat.ordered for column in held)
        columns = [column.cat.set_categories(levels, ordered) for column in columns]
    return pd.concat(columns or [first], ignore_index=True)
