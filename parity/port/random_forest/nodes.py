"""The tree that is being grown."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import fused_kernel

LEAF = -1
NO_CLASS = -1  # rounding can leave a side of a factor's split empty, and its leaf without a class


class Trees(NamedTuple):
    """By node, as in `Forest`: its variable or `LEAF`, its cut, and its left child or class."""

    variable: np.ndarray
    cut: np.ndarray
    target: np.ndarray


class Nodes(NamedTuple):
    """By node: where its rows start in `Bag.members`, how many they are, and their class totals.

    A node's rows carry its `tag` in `Bag.owner`. One child keeps its parent's tag, so a split
    touches only the rows of the other. `ends` are the rows or lumps on either side of its cut.
    """

    start: np.ndarray
    size: np.ndarray
    tag: np.ndarray
    totals: np.ndarray
    is_open: np.ndarray
    ends: np.ndarray


class Node(NamedTuple):
    """One entry of `Nodes`, with the sum of its totals and of their squares.

    `is_whole` says that all its classes have a weight of 1, so that sums are exact in any order.
    """

    number: int
    start: int
    size: int
    tag: int
    totals: np.ndarray
    weight: float
    squares: float
    is_whole: bool


def new_trees(size: int) -> Trees:
    return Trees(np.empty(size, np.int32), np.empty(size), np.empty(size, np.int32))


def new_nodes(size: int, classes: int) -> Nodes:
    start, count, tag = np.zeros((3, size), np.int64)
    totals, ends = np.zeros((size, classes)), np.zeros((size, 2), np.int64)
    return Nodes(start, count, tag, totals, np.zeros(size, np.bool_), ends)


@fused_kernel
def node_at(nodes: Nodes, number: int, class_weights: np.ndarray) -> Node:
    totals, weight, squares, is_whole = nodes.totals[number], 0.0, 0.0, True
    for label in range(len(totals)):
        weight += totals[label]
        squares += totals[label] * totals[label]
        is_whole &= (totals[label] == 0) | (class_weights[label] == 1)
    start, size, tag = nodes.start[number], nodes.size[number], nodes.tag[number]
    return Node(number, start, size, tag, totals, weight, squares, is_whole)


@fused_kernel
def nodes_between(trees: Trees, start: int, stop: int) -> Trees:
    return Trees(trees.variable[start:stop], trees.cut[start:stop], trees.target[start:stop])
