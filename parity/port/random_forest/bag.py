"""The rows that one tree of classes is grown on."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.random_forest.nodes import Node
from parity.port.random_forest.sampling import Sampling, draw_rows

OUT_OF_BAG = -1
ATTEMPTS = 31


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
        grouped=np.zeros(n + 1, np.uint32),
        group_starts=np.zeros(len(class_weights) + 1, np.int64),
        class_weights=class_weights,
    )


@inner_kernel
def _weigh(bag: Bag, drawn: np.ndarray, totals: np.ndarray) -> None:
    for row in range(len(bag.repeats)):
        bag.repeats[row], bag.weight[row] = 0, 0.0
    for label in range(len(totals)):
        totals[label] = 0.0
    for i in range(len(drawn)):
        row = drawn[i]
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
        draw_rows(sampling, state)
        _weigh(bag, sampling.drawn, totals)
        classes = 0
        for label in range(len(totals)):
            classes += totals[label] > 0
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
    end = np.uint64(0)
    for label in range(len(node.totals)):
        starts[label] = end
        for i in range(len(rows) if node.totals[label] else 0):
            bag.grouped[end] = rows[i]
            end += np.uint64(bag.label[rows[i]] == label)
    starts[len(node.totals)] = end
