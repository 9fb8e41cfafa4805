"""The tree that is being grown."""

from typing import NamedTuple

import numpy as np

LEAF = -1


class Trees(NamedTuple):
    """By node, as in `Forest`: its variable or `LEAF`, its cut, and its left child or class."""

    variable: np.ndarray
    cut: np.ndarray
    target: np.ndarray


class Nodes(NamedTuple):
    """By node: where its rows start in `Bag.members`, how many they are, and their class totals.

    A node's rows carry its `tag` in `Bag.owner`. One child keeps its parent's tag, so a split
    touches only the rows of the other.
    """

    start: np.ndarray
    size: np.ndarray
    tag: np.ndarray
    totals: np.ndarray
    is_open: np.ndarray


class Node(NamedTuple):
    """One entry of `Nodes`."""

    number: int
    start: int
    size: int
    tag: int
    totals: np.ndarray


def new_trees(size: int) -> Trees:
    return Trees(np.empty(size, np.int32), np.empty(size), np.empty(size, np.int32))


def new_nodes(size: int, classes: int) -> Nodes:
    start, count, tag = np.zeros((3, size), np.int64)
    return Nodes(start, count, tag, np.zeros((size, classes)), np.zeros(size, np.bool_))
