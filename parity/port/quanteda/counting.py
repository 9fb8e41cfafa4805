"""Making a document-feature matrix, and giving it another's columns."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import sparse

from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_strings, require_kind
from parity.port.quanteda.coded import PAD, offsets_of
from parity.port.quanteda.containers import Dfm, Tokens
from parity.port.quanteda.features import dfm_remove, dfm_tolower
from parity.port.quanteda.transform import tokens_tolower
from parity.port.quanteda.unicode import change_each, lower


@checks_flags
def dfm(x: Tokens | Dfm, tolower: bool = True, remove_padding: bool = False) -> Dfm:
    """Count each document's tokens.

    Features are in order of first appearance, after the pad "" if there is any. A dfm is only
    lower-cased and rid of its pad, as asked.
    """
    if isinstance(x, Dfm):
        x = dfm_tolower(x) if tolower else x
        return dfm_remove(x, "", valuetype="fixed") if remove_padding else x
    require_kind(x, Tokens)
    coded = (tokens_tolower(x) if tolower and not x.keyed else x).coded
    if tolower and x.keyed:  # dfm() keeps a dictionary's keys apart, and those that are not in use
        coded = replace(coded, strings=change_each(coded.strings, lower))
    index = sparse.get_index_dtype(maxval=len(coded.codes))
    ones = np.ones(len(coded.codes), index)
    strings = [*coded.strings, ""] if x.blank_type else coded.strings
    shape = (len(coded), len(strings))
    counts = sparse.csr_array((ones, coded.codes, coded.offsets.astype(index)), shape).tocsc()
    counts.sum_duplicates()
    first = PAD + int(remove_padding or counts.indptr[PAD + 1] == 0)
    start = counts.indptr[first]
    parts = (
        counts.data[start:].astype(float),
        counts.indices[start:],
        counts.indptr[first:] - start,
    )
    matrix = sparse.csc_array(parts, (shape[0], shape[1] - first))
    return Dfm(
        matrix,
        features=strings[first:],
        concatenator=x.concatenator,
        ngram=x.ngram,
        **x.documents_and_variables,
    )


def dfm_match(x: Dfm, features: str | Iterable[str]) -> Dfm:
    """Exactly these columns, in this order. Those that `x` lacks are zero."""
    require_kind(x, Dfm)
    wanted = as_strings(features, "features")
    columns = x.feature_axis.find(wanted)
    if columns.min(initial=0) < 0:
        x.require_distinct_names("add features")
    present = x.matrix[:, columns[columns >= 0]]
    starts = present.indptr[offsets_of(columns >= 0)]
    matrix = sparse.csc_array((present.data, present.indices, starts), (x.shape[0], len(wanted)))
    return replace(x, matrix=matrix, features=wanted)
