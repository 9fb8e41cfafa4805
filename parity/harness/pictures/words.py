"""Word clouds."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.grid import Grid, as_grid
from parity.harness.compare.views import rebuild
from parity.harness.pictures.model import Cloud
from parity.harness.pictures.sides import Pictures, clipped, readable, side_by_side
from parity.port.quanteda import Tokens

_FEWEST_DOCUMENTS = 20
_MOST_WORDS = 50
_WORD_WIDTH = 24


def token_pictures(r: RObject, python: Any) -> Pictures:
    if len(r) >= _FEWEST_DOCUMENTS:
        yield from side_by_side("words", _token_cloud, rebuild(r), readable(r, python))


def are_documents(value: RObject) -> bool:
    """Whether this is a plain list of each document's words, as strsplit() gives."""
    return len(value) >= _FEWEST_DOCUMENTS and all(item.type == "character" for item in value.data)


def document_pictures(r: RObject, python: Any) -> Pictures:
    if isinstance(python, Mapping):
        python = python.values()
    theirs = [item.data for item in r.data]
    # Reading an iterator would take its words from the port.
    yield from side_by_side(
        "words", _token_cloud, theirs, python if isinstance(python, Collection) else None
    )


def dfm_pictures(r: RObject, python: Any) -> Pictures:
    if from_r.shape(r)[0] >= _FEWEST_DOCUMENTS:
        yield from side_by_side("words", _column_cloud, r, python)


def are_word_counts(value: RObject) -> bool:
    if value.type not in ("integer", "double") or len(from_r.shape(value)) != 1:
        return False
    counts, named = value.array, from_r.axis_names(value)[0] is not None
    return not len(value) or (named and np.array_equal(counts, np.abs(np.rint(counts))))


def counts_cloud(value: Any) -> Cloud | None:
    grid = as_grid(value)
    if grid.shape[0] and grid.names[0] is None:
        return None
    return _cloud(zip(grid.names[0] or (), grid.values.tolist(), strict=True))


def _token_cloud(tokens: Tokens | Grid | Iterable[Any]) -> Cloud:
    if isinstance(tokens, Tokens):
        counts = np.bincount(tokens.coded.codes).tolist()
        return _cloud(zip(tokens.coded.strings, counts, strict=False))
    texts = tokens.values if isinstance(tokens, Grid) else tokens
    words = (
        [text] if isinstance(text, str) else text for text in texts if isinstance(text, Collection)
    )
    return _cloud(Counter(chain.from_iterable(words)).items())


def _column_cloud(matrix: Any) -> Cloud | None:
    grid = as_grid(matrix)
    if grid.names[1] is None:
        return None
    return _cloud(zip(grid.names[1], grid.values.sum(axis=0).tolist(), strict=True))


def _cloud(counts: Iterable[tuple[str, float]]) -> Cloud:
    """Ties go by spelling, so that the order in which a side holds its words does not show."""
    ranked = ((-float(count), word) for word, count in counts if word and 0 < count < np.inf)
    top = heapq.nsmallest(_MOST_WORDS, ranked)
    return Cloud(tuple(clipped(w, _WORD_WIDTH) for _, w in top), tuple(-n for n, _ in top))
