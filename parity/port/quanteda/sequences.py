"""Finding sequences of patterns in tokens."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from parity.port.quanteda.coded import Coded, lengths_of, offsets_of
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.limits import require_few_tokens
from parity.port.quanteda.patterns import match_each

_MARKS = 63
_ANYTHING = 1 << _MARKS


@dataclass(frozen=True)
class Matches:
    """Sequence ``numbers[i]`` matches the tokens ``starts[i]:stops[i]`` of all the documents'."""

    starts: np.ndarray
    stops: np.ndarray
    numbers: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Matches":
        return Matches(self.starts[chosen], self.stops[chosen], self.numbers[chosen])

    def longest_first(self) -> "Matches":
        """In the order in which R considers them: by length, then position, then number."""
        return self.sorted_by(self.starts - self.stops, self.starts, self.numbers)

    def sorted_by(self, *keys: np.ndarray) -> "Matches":
        """Matches come in long ordered runs, which a single key keeps and `lexsort` would not."""
        keys = tuple(key - key.min(initial=0) for key in keys)
        sizes = [int(key.max(initial=0)) + 1 for key in keys]
        if math.prod(sizes) >= 2**63:
            return self[np.lexsort(keys[::-1])]
        return self[np.argsort(np.ravel_multi_index(keys, sizes), kind="stable")]

    def opens_span(self) -> np.ndarray:
        """Which are of other tokens than the match before."""
        return (np.diff(self.starts, prepend=-1) != 0) | (np.diff(self.stops, prepend=-1) != 0)


def find_sequences(
    x: Tokens, sequences: Sequence[Sequence[str]], valuetype: str, case_insensitive: bool
) -> Matches:
    """Every match within a document, nested and overlapping ones too.

    All partial matches go down the tree of the sequences' prefixes together, a token at a time.
    """
    codes, strings, tree = x.coded.codes, ["", *x.types], _Prefixes(sequences)
    types = match_each(strings, list(tree.elements), valuetype, case_insensitive)
    elements_of_type = _inverted(types, len(strings))
    is_boundary = np.zeros(len(codes) + 1, bool)
    is_boundary[x.coded.offsets] = True
    made = 0

    def members(lists: Coded, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each member of the chosen lists, after its list's position in `chosen`."""
        nonlocal made
        lengths = np.diff(lists.offsets).take(chosen)
        made += int(lengths.sum())
        require_few_tokens(made, len(codes), "Too many patterns match the same tokens; use fewer.")
        return _rank_by_rank(lists, chosen, lengths)

    starts = _possible_starts(codes, elements_of_type, sequences, tree.elements)
    nodes, length = np.zeros(len(starts), np.int64), 0
    found = [(starts[:0], starts[:0], starts[:0])]
    while len(starts):
        rows, elements = members(elements_of_type, codes[starts + length])
        nodes = tree.children(nodes[rows], elements)
        alive = np.flatnonzero(nodes > 0)
        starts, nodes, length = starts[rows[alive]], nodes[alive], length + 1
        rows, numbers = members(tree.ending_at, nodes)
        found.append((starts[rows], starts[rows] + length, numbers))
        goes_on = np.flatnonzero(tree.has_children[nodes] & ~is_boundary[starts + length])
        starts, nodes = starts[goes_on], nodes[goes_on]
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _possible_starts(
    codes: np.ndarray,
    elements_of_type: Coded,
    sequences: Sequence[Sequence[str]],
    elements: dict[str, int],
) -> np.ndarray:
    """Where a sequence may start, judged by two tokens.

    Each element has one of `_MARKS` bits. A type offers those of the elements that it matches, and
    wants those of the elements that come second after them.
    """
    marks = [1 << number % _MARKS for number in elements.values()]
    seconds = [0] * len(elements)
    for words in filter(None, sequences):
        seconds[elements[words[0]]] |= marks[elements[words[1]]] if words[1:] else _ANYTHING
    size, matched = len(elements_of_type), elements_of_type.codes
    types = np.repeat(np.arange(size), np.diff(elements_of_type.offsets))
    wants, offers = np.zeros(size, np.uint64), np.full(size, _ANYTHING, np.uint64)
    np.bitwise_or.at(wants, types, np.array(seconds, np.uint64)[matched])
    np.bitwise_or.at(offers, types, np.array(marks, np.uint64)[matched])
    shared = wants.take(codes)
    shared[:-1] &= offers.take(codes[1:])
    return np.flatnonzero(shared != 0)


def _rank_by_rank(
    lists: Coded, chosen: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen lists' first members, then their second, and so on: few lists have several."""
    rows = [np.flatnonzero(lengths > 0)]
    while len(rows[-1]):
        rows.append(rows[-1][lengths[rows[-1]] > len(rows)])
    places = [lists.offsets.take(chosen[some]) + rank for rank, some in enumerate(rows)]
    return np.concatenate(rows), lists.codes[np.concatenate(places)]


class _Prefixes:
    """A tree with a node for each distinct prefix of the sequences. The root is node 0."""

    def __init__(self, sequences: Sequence[Sequence[str]]) -> None:
        self.elements = {element: i for i, element in enumerate(dict.fromkeys(chain(*sequences)))}
        self._width = max(len(self.elements), 1)
        child_of: dict[int, int] = {}
        last_nodes = []
        for sequence in sequences:
            node = 0
            for element in sequence:
                edge = node * self._width + self.elements[element]
                node = child_of.setdefault(edge, len(child_of) + 1)
            last_nodes.append([node])
        edges = np.fromiter(child_of, np.int64)
        self._edges = pd.Index(edges)
        self.has_children = np.bincount(edges // self._width, minlength=len(edges) + 1) > 0
        self.ending_at = _inverted(last_nodes, len(edges) + 1)

    def children(self, nodes: np.ndarray, elements: np.ndarray) -> np.ndarray:
        """Where each element leads from its node, or 0."""
        return self._edges.get_indexer(nodes * self._width + elements) + 1


def covered(starts: np.ndarray, stops: np.ndarray, size: int) -> np.ndarray:
    """Which of `size` positions lie in some range."""
    change = np.zeros(size + 1, np.int32)
    np.add.at(change, starts, np.int32(1))
    np.add.at(change, stops, np.int32(-1))
    return np.cumsum(change[:-1], dtype=np.int32) > 0


def _inverted(lists: list[list[int]], size: int) -> Coded:
    """For each number below `size`, the positions of the lists that hold it."""
    members = np.fromiter(chain(*lists), np.int64)
    owners = np.repeat(np.arange(len(lists)), lengths_of(lists))
    offsets = offsets_of(np.bincount(members, minlength=size))
    return Coded([], owners[np.argsort(members, kind="stable")], offsets)
