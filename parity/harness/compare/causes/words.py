"""The words of a case, wherever they are: in documents, in a vector, or as names of features."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy import sparse

from parity.harness.compare.causes.case import Case, examples
from parity.harness.compare.grid import Grid, documents

Rewrite = Callable[[str], Sequence[str]]  # what takes a word's place: none, one or several


def words_of(grid: Grid) -> list[str] | None:
    """The distinct words, in order of first appearance."""
    if grid.kind == "documents":
        return list(dict.fromkeys(chain.from_iterable(grid.values)))
    found = grid.values.flat if grid.kind == "text" else grid.names[-1]
    return None if found is None else [word for word in dict.fromkeys(found) if word is not None]


def vocabularies(case: Case) -> tuple[list[str], list[str]] | None:
    """The words of both sides, if both have some and they are not the same."""
    if case.r.kind != case.python.kind:
        return None
    r, python = map(words_of, case.sides)
    return (r, python) if r and python and set(r) != set(python) else None


def one_sided(r: Sequence[str], python: Sequence[str]) -> str:
    only_r, only_python = set(r) - set(python), set(python) - set(r)
    return f"Only in R: {examples(only_r)}. Only in Python: {examples(only_python)}."


def mismatch(r: Sequence[str], python: Sequence[str]) -> int:
    return len(set(r) ^ set(python))


def after(words: Sequence[str], rewrite: Rewrite) -> list[str]:
    return list(chain.from_iterable(map(rewrite, words)))


def rewritten(grid: Grid, rewrite: Rewrite) -> Grid:
    """With every word rewritten. Features that get the same name are added up."""
    words = words_of(grid) or []
    new = {word: rewrite(word) for word in words}
    if grid.kind == "documents":
        return documents([after(text, new.__getitem__) for text in grid.values], grid.names[0])
    if grid.kind == "text":
        return _vector(grid, new)
    old = grid.names[-1] or ()
    names = {name: i for i, name in enumerate(dict.fromkeys(chain.from_iterable(new.values())))}
    moves = [(i, names[name]) for i, word in enumerate(old) for name in new.get(word, ())]
    places = tuple(np.array(moves, np.int32).reshape(-1, 2).T)
    values = grid.values @ sparse.csc_array((np.ones(len(moves)), places), (len(old), len(names)))
    if grid.is_sparse:
        values = sparse.csc_array(values)
        values.sort_indices()
    return replace(grid, values=values, names=(*grid.names[:-1], list(names)))


def _vector(grid: Grid, new: dict[str, Sequence[str]]) -> Grid:
    items = [item for word in grid.values.flat for item in new.get(word, [None])]
    if len(new) == grid.values.size and grid.names == (None,):  # a vocabulary has no repeats
        items = list(dict.fromkeys(items))
    values = np.array(items, object)
    if len(items) == grid.values.size:
        return Grid("text", values.reshape(grid.shape), grid.names)
    return Grid("text", values, (None,))


def on_both(case: Case, rewrite: Rewrite) -> Case:
    return case.having(rewritten(case.r, rewrite), rewritten(case.python, rewrite))
