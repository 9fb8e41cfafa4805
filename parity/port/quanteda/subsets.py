"""Choosing documents by a condition, or at random."""

from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor, as_vector
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_integers, as_number, refuse_given, require_kind
from parity.port.quanteda.containers import Corpus, Dfm, Tokens
from parity.port.quanteda.documents import Documents
from parity.port.quanteda.frequencies import token_counts
from parity.port.quanteda.grouping import members, used_levels
from parity.port.quanteda.variables import D, docvars, per_document


def corpus_subset(x: Corpus, subset: Any = True) -> Corpus:
    """The documents for which the mask `subset` is true, and not missing.

    R's ``corpus_subset(x, year > 1990)`` is ``corpus_subset(x, docvars(x, "year") > 1990)``.
    """
    require_kind(x, Corpus)
    return x.taken(np.flatnonzero(_mask(x, subset)))


def tokens_subset(
    x: Tokens, subset: Any = True, min_ntoken: int | None = None, max_ntoken: int | None = None
) -> Tokens:
    """Like `corpus_subset`, with inclusive bounds on the number of tokens."""
    require_kind(x, Tokens)
    return x.taken(np.flatnonzero(_mask(x, subset) & _sized(x, min_ntoken, max_ntoken)))


def dfm_subset(
    x: Dfm, subset: Any = True, min_ntoken: int | None = None, max_ntoken: int | None = None
) -> Dfm:
    """Like `corpus_subset`, with inclusive bounds on the number of tokens. All features stay."""
    require_kind(x, Dfm)
    return x.taken(np.flatnonzero(_mask(x, subset) & _sized(x, min_ntoken, max_ntoken)))


@checks_flags
def corpus_sample(
    x: Corpus,
    size: Any = None,
    replace: bool = False,
    prob: None = None,
    by: Any = None,
    *,
    random_state: RandomState = None,
) -> Corpus:
    """Draw `size` documents, by default as many as there are.

    `by` has a group for each document, or names a docvar. `size` is then drawn from each group in
    the order of the levels, and may have a number for each.
    """
    require_kind(x, Corpus)
    return _sampled(x, size, replace, prob, by, random_state)


@checks_flags
def tokens_sample(
    x: Tokens,
    size: Any = None,
    replace: bool = False,
    prob: None = None,
    by: Any = None,
    *,
    random_state: RandomState = None,
) -> Tokens:
    """Draw documents, as `corpus_sample` does."""
    require_kind(x, Tokens)
    return _sampled(x, size, replace, prob, by, random_state)


@checks_flags
def dfm_sample(
    x: Dfm,
    size: Any = None,
    replace: bool = False,
    prob: None = None,
    by: Any = None,
    *,
    random_state: RandomState = None,
) -> Dfm:
    """Draw documents, as `corpus_sample` does."""
    require_kind(x, Dfm)
    return _sampled(x, size, replace, prob, by, random_state)


def _mask(x: Documents, subset: Any) -> np.ndarray:
    values = as_vector(docvars(x, subset) if isinstance(subset, str) else subset, "subset")
    is_logical = pd.api.types.infer_dtype(values) == "boolean" or pd.isna(values).all()
    if not is_logical or len(values) not in (1, len(x.documents)):
        raise UnsupportedError(
            f"subset must be a mask of {len(x.documents)} truth values; for positions, use x[rows]."
        )
    return np.broadcast_to(
        pd.array(values, "boolean").to_numpy(bool, na_value=False), len(x.documents)
    )


def _sized(x: Tokens | Dfm, low: int | None, high: int | None) -> Any:
    if low is None and high is None:
        return True
    counts = token_counts(x)
    if np.isnan(counts).any():
        raise InputError(
            "x holds NaN or Inf, so its tokens have no count; subset before weighting."
        )
    least = 0 if low is None else int(as_number(low, "min_ntoken", 0, 2**31 - 1))
    most = np.inf if high is None else int(as_number(high, "max_ntoken", 0, 2**31 - 1))
    return (counts >= least) & (counts <= most)


def _sampled(x: D, size: Any, replace: bool, prob: None, by: Any, random_state: RandomState) -> D:
    refuse_given(prob=prob)
    groups = [np.arange(len(x.documents))] if by is None else _members(per_document(x, by, "by"))
    sizes = list(map(len, groups)) if size is None else as_integers(size, "size", 0)
    if len(sizes) not in (1, len(groups)):
        raise InputError(f"size must be one number, or one for each of {len(groups)} groups.")
    if not groups and isinstance(x, Dfm):  # corpus_sample() and tokens_sample() draw nothing
        raise InputError("by must put at least one document in a group.")
    stream = get_stream(random_state)
    drawn = [
        group[stream.positions(len(group), int(count), replace)]
        for group, count in zip(groups, np.broadcast_to(sizes, len(groups)), strict=True)
    ]
    return x.taken(np.concatenate([np.empty(0, np.int64), *drawn]))


def _members(by: Any) -> list[np.ndarray]:
    """The positions in each level that has any."""
    groups = used_levels(as_factor(by))
    positions, starts = members(groups.codes.astype(np.int64), len(groups.categories))
    return np.split(positions, starts)[1:-1]
