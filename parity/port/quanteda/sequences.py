"""Finding sequences of patterns in tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from parity.port.quanteda.coded import Coded, offsets_of
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.limits import require_few_tokens
from parity.port.quanteda.patterns import match_each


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
        return self[np.lexsort((self.numbers, self.starts, self.starts - self.stops))]

    def opens_span(self) -> np.ndarray:
        """Which are of other tokens than the match before."""
        return (np.diff(self.starts, prepend=-1) != 0) | (np.diff(self.stops, prepend=-1) != 0)


def find_sequences(
    x: Tokens, sequences: Sequence[Sequence[str]], valuetype: str, case_insensitive: bool
) -> Matches:
    """Every match within a document, nested and overlapping ones too.

    The sequences form a tree of prefixes, and all partial matches go down it a token at a time.
    """
    coded = x.coded
    elements = {element: i for i, element in enumerate(dict.fromkeys(chain(*sequences)))}
    types = match_each(["", *x.types], list(elements), valuetype, case_insensitive)
    elements_of_type = _inverted(types, len(x.types) + 1)
    edges: dict[int, int] = {}
    last_nodes = []
    for sequence in sequences:
        node = 0
        for element in sequence:
            node = edges.setdefault(node * len(elements) + elements[element], len(edges) + 1)
        last_nodes.append([node])
    ending_at = _inverted(last_nodes, len(edges) + 1)
    labels = np.fromiter(edges, np.int64, len(edges))
    by_label = np.argsort(labels)
    has_edges = np.bincount(labels // max(len(elements), 1), minlength=len(edges) + 1) > 0
    is_boundary = np.zeros(len(coded.codes) + 1, bool)
    is_boundary[coded.offsets] = True

    can_start = np.zeros(len(x.types) + 1, bool)
    for first in {sequence[0] for sequence in sequences if sequence}:
        can_start[types[elements[first]]] = True
    starts = np.flatnonzero(can_start[coded.codes])
    nodes, length = np.zeros(len(starts), np.int64), 0
    found = [(starts[:0], starts[:0], starts[:0])]
    while len(starts):
        rows, matched = _pairs(elements_of_type, coded.codes[starts + length], len(coded.codes))
        wanted = nodes[rows] * len(elements) + matched
        edge = by_label.take(np.searchsorted(labels, wanted, sorter=by_label), mode="clip")
        exists = labels[edge] == wanted
        starts, nodes, length = starts[rows[exists]], edge[exists] + 1, length + 1
        rows, numbers = _pairs(ending_at, nodes, len(coded.codes))
        found.append((starts[rows], starts[rows] + length, numbers))
        goes_on = has_edges[nodes] & ~is_boundary[starts + length]
        starts, nodes = starts[goes_on], nodes[goes_on]
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def covered(starts: np.ndarray, stops: np.ndarray, size: int) -> np.ndarray:
    """Which of `size` positions lie in some range."""
    change = np.zeros(size + 1, np.int32)
    np.add.at(change, starts, np.int32(1))
    np.add.at(change, stops, np.int32(-1))
    return np.cumsum(change[:-1], dtype=np.int32) > 0


def _inverted(lists: list[list[int]], size: int) -> Coded:
    """For each number below `size`, the positions of the lists that hold it."""
    members = np.fromiter(chain(*lists), np.int64)
    owners = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
    offsets = offsets_of(np.bincount(members, minlength=size))
    return Coded([], owners[np.argsort(members, kind="stable")], offsets)


def _pairs(lists: Coded, chosen: np.ndarray, given: int) -> tuple[np.ndarray, np.ndarray]:
    """Each member of the chosen lists, after its list's position in `chosen`."""
    made = int(np.diff(lists.offsets)[chosen].sum())
    require_few_tokens(made, given, "Too many patterns match the same tokens; use fewer.")
    taken = lists.taken(chosen)
    return np.repeat(np.arange(len(chosen)), np.diff(taken.offsets)), taken.codes
