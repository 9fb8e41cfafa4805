"""A corpus as its texts, tokens as lists of words, and a dfm as a plain matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.harness.bridge.robject import RObject
from parity.harness.compare.foreign.reading import Reading
from parity.harness.compare.grid import documents, labels
from parity.harness.compare.view import View
from parity.port.base.matrix import NamedMatrix

_SEQUENCES = (list, tuple, np.ndarray)


def read_corpus(view: View, r: RObject, python: Any) -> Reading:
    assert view.r_fields
    fields = view.r_fields(r)
    return Reading(fields["texts"], python, _variables(fields))


def read_tokens(view: View, r: RObject, python: Any) -> Reading | None:
    if isinstance(python, Mapping):
        python = pd.Series(list(python.values()), list(python), object)
    if not isinstance(python, (*_SEQUENCES, pd.Series)):
        return None
    texts = list(python)
    if not all(isinstance(t, _SEQUENCES) and all(isinstance(w, str) for w in t) for t in texts):
        return None
    assert view.r_fields
    fields = view.r_fields(r)
    theirs = fields["documents"]
    names = labels(python.index) if isinstance(python, pd.Series) else None
    return Reading(
        documents(list(theirs.values()), list(theirs)),
        documents(texts, names),
        ("the order of types", "the n-gram settings", *_variables(fields)),
    )


def read_dfm(view: View, r: RObject, python: Any) -> Reading | None:
    if not (sparse.issparse(python) or isinstance(python, np.ndarray | pd.DataFrame | NamedMatrix)):
        return None
    assert view.r_fields
    fields = view.r_fields(r)
    return Reading(fields["matrix"], python, ("the record of weighting", *_variables(fields)))


def _variables(fields: Mapping[str, Any]) -> tuple[str, ...]:
    return () if fields["docvars"].value is None else ("docvars",)
