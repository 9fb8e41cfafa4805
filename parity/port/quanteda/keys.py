"""dfm_lookup(): counting features under a dictionary's keys."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from parity.port.errors import UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_r_string, require_kind
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.dictionaries import Dictionary, require_dictionary
from parity.port.quanteda.documents import Origins
from parity.port.quanteda.features import matching_columns
from parity.port.quanteda.patterns import value_sequences
from parity.port.quanteda.sums import merged_columns, row_totals, whole
from parity.port.quanteda.unicode import change_each, upper


@checks_flags
def dfm_lookup(
    x: Dfm,
    dictionary: Dictionary,
    levels: int | Sequence[int] = (1, 2, 3, 4, 5),
    exclusive: bool = True,
    valuetype: str = "glob",
    case_insensitive: bool = True,
    capkeys: bool | None = None,
    nomatch: str | None = None,
) -> Dfm:
    """A column for each key of `dictionary`: the sum of the features that match its values.

    `nomatch` names a last column, for the other features. Without `exclusive` those stay as they
    are, and each key takes the place of its first feature, in capitals unless `capkeys` is false.
    """
    require_kind(x, Dfm)
    require_dictionary(dictionary)
    if nomatch is not None and not exclusive:
        raise UnsupportedError("R ignores nomatch unless exclusive is true; leave it out.")
    if not all(x.shape):
        return x
    entries = dictionary.flattened(levels)
    capitals = not exclusive if capkeys is None else capkeys
    keys = change_each(list(entries), upper) if capitals else list(entries)
    sources, targets = _matches(x, list(entries.values()), valuetype, case_insensitive)
    others = np.flatnonzero(np.bincount(sources, minlength=len(x.features)) == 0)
    if not exclusive:
        return _among_features(x, keys, sources, targets, others) if len(sources) else x
    matrix = merged_columns(x.matrix, sources, targets, len(keys))
    if nomatch is not None:
        totals = row_totals(x.matrix[:, others])
        if not len(sources):  # dfm_lookup() then leaves out the keys, and counts as ntoken() does
            matrix, keys, totals = matrix[:, :0], [], whole(totals).astype(float)
        if nomatch in keys:
            raise UnsupportedError(
                f"nomatch={nomatch!r} is also a key, whose counts R adds to it; rename one."
            )
        rest = sparse.csc_array(totals[:, None])
        matrix = sparse.hstack([matrix, rest], "csc")
        keys = [*keys, as_r_string(nomatch, "nomatch")]
    return replace(x, matrix=matrix, features=keys)


def _matches(
    x: Dfm, entries: list[list[str]], valuetype: str, case_insensitive: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a feature and a key that it counts under, once, in order of the patterns."""
    owned = [
        (key, words[0])
        for key, values in enumerate(entries)
        for words in value_sequences(values, x.concatenator)
        if len(words) == 1
    ]
    found = matching_columns(x, [pattern for _, pattern in owned], valuetype, case_insensitive)
    pairs = [(at, key) for (key, _), places in zip(owned, found, strict=True) for at in places]
    sources, targets = np.array(list(dict.fromkeys(pairs)), np.int64).reshape(-1, 2).T
    return sources, targets


def _among_features(
    x: Dfm, keys: list[str], sources: np.ndarray, targets: np.ndarray, others: np.ndarray
) -> Dfm:
    labels = np.array([*keys, *x.features], object)[np.append(targets, len(keys) + others)]
    sources = np.append(sources, others)
    order = np.argsort(sources, kind="stable")
    names = Origins.of(labels[order].tolist())
    matrix = merged_columns(x.matrix, sources[order], names.codes, len(names.names))
    return replace(x, matrix=matrix, features=names.names)
