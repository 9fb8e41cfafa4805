"""Selecting and renaming the features of a dfm."""

import warnings
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.base.extended import extended_sum
from parity.port.errors import InputError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_number, require_kind, require_one_of
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.grouping import renamed
from parity.port.quanteda.patterns import Patterns, as_sequences, match_each, matches_empty
from parity.port.quanteda.stemming import stem_types
from parity.port.quanteda.sums import row_totals
from parity.port.quanteda.transform import lowered_types


@checks_flags
def dfm_select(
    x: Dfm,
    pattern: Patterns | None = None,
    selection: str = "keep",
    valuetype: str = "glob",
    case_insensitive: bool = True,
    min_nchar: int | None = None,
    max_nchar: int | None = None,
    padding: bool = False,
) -> Dfm:
    """Keep or remove the features that match, as `tokens_select` does. Their order stays.

    Features shorter than `min_nchar` or longer than `max_nchar` go under both selections.
    `padding` adds what goes to a first column called "".
    """
    require_kind(x, Dfm)
    require_one_of("selection", selection, ("keep", "remove"))
    columns = np.arange(len(x.features))
    if pattern is not None:
        single = [words[0] for words in as_sequences(pattern, x.concatenator) if len(words) == 1]
        matched = np.zeros(len(x.features), bool)
        found = matching_columns(x, list(filter(None, single)), valuetype, case_insensitive)
        matched[list(chain(*found))] = True
        first = pad_column(x.features) if "" in single else []
        if selection == "keep":
            columns = np.append(np.array(first, np.int64), np.flatnonzero(matched))
        else:
            matched[first] = True
            columns = np.flatnonzero(~matched)
    if min_nchar is not None or max_nchar is not None:
        columns = np.unique(columns)  # only here does dfm_select() not take the first one twice
        lengths = np.fromiter(map(len, x.features), np.int64, len(x.features))[columns]
        least = 0 if min_nchar is None else int(as_number(min_nchar, "min_nchar", 0, 2**31 - 1))
        most = np.inf if max_nchar is None else int(as_number(max_nchar, "max_nchar", 0, 2**31 - 1))
        columns = columns[(lengths >= least) & (lengths <= most)]
    return _padded(x, columns) if padding else x.columns_taken(columns)


def dfm_keep(x: Dfm, pattern: Patterns | None = None, *args: Any, **options: Any) -> Dfm:
    """`dfm_select`, which takes the other arguments, keeping what matches."""
    return dfm_select(x, pattern, "keep", *args, **options)


def dfm_remove(x: Dfm, pattern: Patterns | None = None, *args: Any, **options: Any) -> Dfm:
    """`dfm_select`, which takes the other arguments, removing what matches."""
    return dfm_select(x, pattern, "remove", *args, **options)


def dfm_wordstem(x: Dfm, language: str = "english") -> Dfm:
    """Stem the features as `tokens_wordstem` would, and add up those that become equal."""
    require_kind(x, Dfm)
    return renamed(x, stem_types(x.features, language, None if x.ngram == (1,) else x.concatenator))


@checks_flags
def dfm_tolower(x: Dfm, keep_acronyms: bool = False) -> Dfm:
    """Lower-case the features as `tokens_tolower` would, and add up those that become equal."""
    require_kind(x, Dfm)
    return renamed(x, lowered_types(x.features, keep_acronyms))


def pad_column(features: list[str]) -> list[int]:
    """dfm_select() takes the pattern "" to mean the first column, where dfm() puts a pad."""
    if "" not in features:
        return []
    if features[0]:
        warnings.warn("As in R, the first column is taken in place of a later pad.", stacklevel=4)
    return [0]


def matching_columns(
    x: Dfm, patterns: list[str], valuetype: str, case_insensitive: bool
) -> list[list[int]]:
    """Each pattern's matches. Here, unlike among tokens, the pad is a string like any other."""
    found = match_each(x.features, patterns, valuetype, case_insensitive)
    if valuetype == "fixed" or "" not in x.features:
        return found
    pads = [at for at, feature in enumerate(x.features) if not feature]
    return [
        sorted(places + pads) if matches_empty(pattern, valuetype) else places
        for pattern, places in zip(patterns, found, strict=True)
    ]


def _padded(x: Dfm, columns: np.ndarray) -> Dfm:
    rest = x.columns_taken(columns)
    with np.errstate(invalid="ignore"):
        pads = row_totals(x.matrix) - row_totals(rest.matrix)  # as dfm_select() has it, to the bit
    total = extended_sum(pads)
    if np.isnan(total):
        raise InputError("x holds NaN or Inf, so its pads have no total; select before weighting.")
    if total == 0:
        return rest
    x.require_distinct_names("add a pad")
    if rest.features[:1] == [""]:
        pads, rest = row_totals(rest.matrix[:, :1]) + pads, rest[:, 1:]
    matrix = sparse.hstack([sparse.csc_array(pads[:, None]), rest.matrix], "csc")
    matrix.eliminate_zeros()  # as in R, where a later weighting would change a stored zero
    return replace(rest, matrix=matrix, features=["", *rest.features])
