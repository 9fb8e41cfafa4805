"""dfm_lookup(): counting features under a dictionary's keys."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_r_string, require_kind
from parity.port.quanteda.binding import cbind
from parity.port.quanteda.coded import take
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.counting import dfm_match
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
    if exclusive and any("" in values for values in entries.values()):
        raise InputError("dictionary has an empty value, which cannot be counted; remove it.")
    capitals = not exclusive if capkeys is None else capkeys
    keys = change_each(list(entries), upper) if capitals else list(entries)
    sources, targets = _matches(x, list(entries.values()), valuetype, case_insensitive)
    others = np.flatnonzero(np.bincount(sources, minlength=len(x.features)) == 0)
    if not exclusive:
        return _among_features(x, keys, sources, targets, others) if len(sources) else x
    if nomatch is not None:
        nomatch = as_r_string(nomatch, "nomatch")
        if not len(sources):  # dfm_lookup() then leaves out the keys, and counts as ntoken() does
            return cbind(x[:, :0], pd.Series(whole(row_totals(x.matrix)), name=nomatch))
        if nomatch in keys:
            raise UnsupportedError(
                f"nomatch={nomatch!r} is also a key, whose counts R adds to it; rename one."
            )
        sources = np.append(sources, others)
        targets = np.append(targets, np.full(len(others), len(keys)))
        keys = [*keys, nomatch]
    if not len(sources):
        x.require_distinct_names("look up keys that match nothing")
    return dfm_match(_summed(x, sources, take(keys, targets)), keys)


def _matches(
    x: Dfm, entries: list[list[str]], valuetype: str, case_insensitive: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a feature and a key that it counts under, once, in order of the patterns."""
    owned = [
        (key, words[0])
        for key, values in enumerate(entries)
        for words in value_sequences(values, x.concatenator)
        if len(words) == 1 and words[0]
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
    return _summed(x, sources[order], labels[order].tolist())


def _summed(x: Dfm, sources: np.ndarray, labels: list[str]) -> Dfm:
    """A column for each distinct label, to which the columns that have it are added in turn."""
    names = Origins.of(labels)
    matrix = merged_columns(x.matrix, sources, names.codes, len(names.names))
    return replace(x, matrix=matrix, features=names.names)
