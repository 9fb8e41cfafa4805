"""How often features occur, and how long documents are."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_number, require_kind, require_one_of
from parity.port.quanteda.coded import PAD, take
from parity.port.quanteda.containers import Dfm, Tokens
from parity.port.quanteda.counting import dfm
from parity.port.quanteda.grouping import dfm_group
from parity.port.quanteda.sums import column_totals, documents_with, features_in, row_totals, whole
from parity.port.quanteda.tokenizer import tokens


@checks_flags
def ntoken(x: Any, remove_padding: bool = False) -> pd.Series:
    """The number of tokens in each document of tokens or a dfm. Texts are tokenized first.

    As in R, the pads of a dfm count even with `remove_padding`.
    """
    x = x if isinstance(x, Tokens | Dfm) else tokens(x)
    if remove_padding and isinstance(x, Dfm) and "" in x.features:
        warnings.warn(
            "As in R, the pads of a dfm are counted; use dfm(x, remove_padding=True) first.",
            stacklevel=3,
        )
    counts = token_counts(x)
    if remove_padding and isinstance(x, Tokens):
        pads = np.flatnonzero(x.coded.codes == PAD)
        counts -= np.diff(np.searchsorted(pads, x.coded.offsets))
    return pd.Series(counts, x.documents)


@checks_flags
def ntype(x: Any, remove_padding: bool = False) -> pd.Series:
    """The number of distinct tokens in each document, as for `ntoken`."""
    x = x if isinstance(x, Tokens | Dfm) else tokens(x)
    counts = dfm(x, tolower=False, remove_padding=remove_padding)
    return pd.Series(features_in(counts.matrix), x.documents)


def token_counts(x: Tokens | Dfm) -> np.ndarray:
    return np.diff(x.coded.offsets) if isinstance(x, Tokens) else whole(row_totals(x.matrix))


def featfreq(x: Dfm) -> pd.Series:
    """Each feature's total: `col_sums`."""
    return col_sums(x)


def col_sums(x: Dfm) -> pd.Series:
    """Each feature's total."""
    require_kind(x, Dfm)
    return pd.Series(column_totals(x.matrix), x.features)


def row_sums(x: Dfm) -> pd.Series:
    """Each document's total."""
    require_kind(x, Dfm)
    return pd.Series(row_totals(x.matrix), x.documents)


def col_means(x: Dfm) -> pd.Series:
    """Each feature's mean."""
    return col_sums(x) / x.shape[0]


def row_means(x: Dfm) -> pd.Series:
    """Each document's mean."""
    return row_sums(x) / x.shape[1]


@checks_flags
def dfm_sort(x: Dfm, decreasing: bool = True, margin: str = "features") -> Dfm:
    """Order the "features", the "documents" or "both" by their totals. Ties keep their order."""
    require_kind(x, Dfm)
    require_one_of("margin", margin, ("features", "documents", "both"))
    if not all(x.shape):
        return x
    matrix = x.matrix  # totals round as in the old order
    if margin != "documents":
        x = x.columns_taken(_order(column_totals(matrix), decreasing))
    return x if margin == "features" else x.taken(_order(row_totals(matrix), decreasing))


@checks_flags
def topfeatures(
    x: Dfm, n: int = 10, decreasing: bool = True, scheme: str = "count", groups: Any = None
) -> Any:
    """The `n` features with the highest "count" or "docfreq", as a Series.

    With `groups`, as for `dfm_group`, a dict of them, for each group taken as one document.
    """
    require_kind(x, Dfm)
    require_one_of("scheme", scheme, ("count", "docfreq"))
    n = int(np.clip(np.floor(as_number(n, "n")), -(2**31), 2**31))
    if not all(x.shape):
        return pd.Series([], dtype=float)
    if groups is None:
        return _top(x.matrix, x.features, n, decreasing, scheme)
    grouped = dfm_group(x, groups, force=True)
    rows = grouped.matrix.tocsr()
    return {
        name: _top(rows[[i]].tocsc(), x.features, n, decreasing, scheme)
        for i, name in enumerate(grouped.documents)
    }


def _top(matrix: Any, features: list[str], n: int, decreasing: bool, scheme: str) -> pd.Series:
    values = column_totals(matrix) if scheme == "count" else documents_with(matrix, 0)
    keys = -values if decreasing else values
    ranked = np.flatnonzero(~np.isnan(keys))  # topfeatures() drops the others
    if 0 < n < len(ranked):
        ranked = np.flatnonzero(keys <= np.partition(keys, n - 1)[n - 1])
    chosen = ranked[_order(values[ranked], decreasing)[:n]]
    return pd.Series(values[chosen], take(features, chosen))


def _order(values: np.ndarray, decreasing: bool) -> np.ndarray:
    return np.argsort(-values if decreasing else values, kind="stable")
