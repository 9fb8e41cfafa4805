"""Choose a value's pictures by its kind alone."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare import kind_of
from parity.harness.compare.rules import Rule
from parity.harness.compare.view import Within
from parity.harness.pictures import models, tables, vectors, words
from parity.harness.pictures.model import Figure, Picture
from parity.harness.pictures.sides import Pictures, side_by_side

_MOST_PARTS = 12
_FEWEST_WORDS = 5  # in the longest element of a list; fewer are named scores, not a vocabulary


def pictures_of(
    r: Any, python: Any, *, differs: bool = False, rule: Rule | None = None
) -> tuple[Picture, ...]:
    """R's value beside Python's. With `differs`, a matrix also shows where it breaks `rule`."""
    while isinstance(r, Within):
        r = r.value
    if not isinstance(r, RObject):
        return ()
    kind, found = kind_of(r), list[Picture]()
    sources = [_BY_KIND[kind](r, python)] if kind in _BY_KIND else []
    if differs and kind in ("matrix", "dfm", "table"):
        sources.insert(0, tables.difference_map(r, python, rule))
    for source in sources:
        # A value that cannot be drawn must not cost the run its verdict.
        with suppress(Exception), np.errstate(all="ignore"):
            found.extend(source)
    return tuple(found)


def _confusion_pictures(r: RObject, python: Any) -> Pictures:
    yield from side_by_side("confusion", tables.square_counts, r, python)


def _list_pictures(r: RObject, python: Any) -> Pictures:
    """One of a list of documents; one for each of a named list's square tables or word counts."""
    draw: Callable[[Any], Figure | None]
    if words.are_documents(r):
        yield from words.document_pictures(r, python)
    if not len(r) or not from_r.has_keys(r):
        return
    if all(map(tables.is_square_table, r.data)):
        kind, draw = "confusions", tables.square_counts
    elif max(map(len, r.data)) >= _FEWEST_WORDS and all(map(words.are_word_counts, r.data)):
        kind, draw = "word_counts", words.counts_cloud
    else:
        return
    ours = {str(key): item for key, item in python.items()} if isinstance(python, Mapping) else {}
    for name, item in islice(r.items(), _MOST_PARTS):
        yield from side_by_side(kind, draw, item, ours.get(name), name)


_BY_KIND: dict[str, Callable[[RObject, Any], Pictures]] = {
    "vector": vectors.vector_pictures,
    "factor": vectors.vector_pictures,
    "tokens": words.token_pictures,
    "dfm": words.dfm_pictures,
    "list": _list_pictures,
    "matrix": tables.matrix_pictures,
    "table": tables.table_pictures,
    "confusion": _confusion_pictures,
    "train": models.train_pictures,
    "svd": models.svd_pictures,
    "tree": models.tree_pictures,
    "forest": models.importance_pictures,
    "importance": models.importance_pictures,
}
