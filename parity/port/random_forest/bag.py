"""The rows that one tree is grown on."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.random_forest.draws import index_below
from parity.port.random_forest.nodes import Node

OUT_OF_BAG = -1
ATTEMPTS = 31


class Sampling(NamedTuple):
    """Stratum `s` is ``rows[starts[s]:starts[s + 1]]``, and gives `sizes[s]` rows to each bag."""

    rows: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray
    replace: bool
    pool: np.ndarray


class Bag(NamedTuple):
    """By row: how often it was drawn, its class, its weight and the tag of the node it is in.

    `label` and `weight` go on past the last row. The further entries are lumps, each of which
    stands for several rows of one class. `members` lists the rows in the bag, node by node, and
    `others` those out of it. `grouped` and `group_starts` are room for `group_by_class`.
    """

    repeats: np.ndarray
    label: np.ndarray
    weight: np.ndarray
    owner: np.ndarray
    members: np.ndarray
    others: np.ndarray
    grouped: np.ndarray
    group_starts: np.ndarray
    class_weights: np.ndarray


def new_bag(labels: np.ndarray, class_weights: np.ndarray, lumps: int) -> Bag:
    n = len(labels)
    return Bag(
        repeats=np.zeros(n, np.uint32),
        label=np.concatenate([labels, np.zeros(lumps)]).astype(np.uint32),
        weight=np.zeros(n + lumps),
        owner=np.zeros(n, np.int32),
        members=np.zeros(n, np.uint32),
        others=np.zeros(n, np.uint32),
        grouped=np.zeros(n, np.uint32),
        group_starts=np.zeros(len(class_weights) + 2, np.int64),
        class_weights=class_weights,
    )


@inner_kernel
def _draw_rows(bag: Bag, sampling: Sampling, totals: np.ndarray, state: np.ndarray) -> None:
    pool = sampling.pool
    for row in range(len(bag.repeats)):
        bag.repeats[row], bag.weight[row], pool[row] = 0, 0.0, sampling.rows[row]
    for label in range(len(totals)):
        totals[label] = 0.0
    for stratum in range(len(sampling.sizes)):
        start = sampling.starts[stratum]
        size = sampling.starts[stratum + 1] - start
        for _ in range(sampling.sizes[stratum]):
            slot = start + index_below(state, size)
            row = pool[slot]
            if not sampling.replace:
                size -= 1
                pool[slot] = pool[start + size]
            weight = bag.class_weights[bag.label[row]]
            bag.repeats[row] += 1
            bag.weight[row] += weight
            totals[bag.label[row]] += weight


@inner_kernel
def fill_bag(bag: Bag, sampling: Sampling, totals: np.ndarray, state: np.ndarray) -> int:
    """Draw a bag and its class `totals`. Return its distinct rows, or 0 if it has only one class.

    randomForest draws such a bag again a few times, and does not check a stratified one.
    """
    for _ in range(ATTEMPTS):
        _draw_rows(bag, sampling, totals, state)
        classes = 0
        for total in totals:
            classes += total > 0
        if classes > 1 or len(sampling.sizes) > 1:
            size = 0
            for row in range(len(bag.repeats)):
                drawn = bag.repeats[row] > 0
                bag.members[size] = bag.others[row - size] = row
                bag.owner[row] = 0 if drawn else OUT_OF_BAG
                size += drawn
            return size
    return 0


@inner_kernel
def group_by_class(bag: Bag, node: Node) -> None:
    """List the node's rows in `grouped`, with each class from its entry in `group_starts`."""
    rows, starts = bag.members[node.start : node.start + node.size], bag.group_starts
    for label in range(len(starts)):
        starts[label] = 0
    for row in rows:
        starts[bag.label[row] + 2] += 1
    for label in range(2, len(starts)):
        starts[label] += starts[label - 1]
    for row in rows:
        bag.grouped[starts[bag.label[row] + 1]] = row
        starts[bag.label[row] + 1] += 1
