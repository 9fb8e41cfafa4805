"""Find a node's best split, taking the draws that randomForest takes."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.draws import index_below, running_best
from parity.port.random_forest.lanes import WIDTH
from parity.port.random_forest.nodes import LEAF, Node
from parity.port.random_forest.nonzeros import Nonzeros, line_up_nonzeros, touches
from parity.port.random_forest.ordering import Line, Orders, Slots, line_up, sort_column
from parity.port.random_forest.scoring import (
    Contenders,
    rise_clearly,
    rounding_slack,
    score_cuts,
    squares_and_sum,
)
from parity.port.random_forest.screen import Screen, line_up_bins, survey
from parity.port.random_forest.table import Table

PLAIN, SCREENED, NONZEROS = range(3)  # ways to search, which all give the same bits
_NO_SCORE = -1e25


class Search(NamedTuple):
    """The predictors, prepared in each way, and room to work.

    `pool` holds every column's number, in order between searches. `is_whole` says that all class
    weights are 1, so that sums are exact in any order.
    """

    table: Table
    orders: Orders
    slots: Slots
    nonzeros: Nonzeros
    screen: Screen
    bag: Bag
    line: Line
    contenders: Contenders
    pool: np.ndarray
    picks: np.ndarray
    is_whole: bool


class Split(NamedTuple):
    """Rows up to `rank` go left. randomForest's score is within `error` of `score`."""

    column: int
    rank: int
    score: float
    error: float


@inner_kernel
def line_up_rows(search: Search, node: Node, column: int) -> None:
    """Fill the line with all the node's rows, in randomForest's order."""
    if search.slots.slot_of[column] < 0:
        sort_column(search.table, search.orders, search.slots, column)
    line_up(node, search.bag, search.orders, search.slots.slot_of[column], search.line)


@inner_kernel
def settled(search: Search, node: Node, split: Split) -> Split:
    """The split with randomForest's own score."""
    if split.error == 0:
        return split
    line, contenders = search.line, search.contenders
    line_up_rows(search, node, split.column)
    left = 0
    while line.ranks[left] <= split.rank:
        line.ranks[left] = 0  # so that no other cut is scored
        left += 1
    score_cuts(line, left + 1, search.bag, node.totals, _NO_SCORE, 0.0, contenders)
    return Split(split.column, split.rank, contenders.scores[0], 0.0)


@inner_kernel
def best_split(search: Search, node: Node, way: int, state: np.ndarray) -> Split:
    """Try as many random columns as there are `picks`. The column is `LEAF` if none has a cut."""
    bag, line, contenders, pool = search.bag, search.line, search.contenders, search.pool
    squares, weight = squares_and_sum(node.totals)
    slack = rounding_slack(node.totals, bag.class_weights)
    shelf, margin = -1, 0.0
    if way == SCREENED:
        shelf = survey(search.screen, bag, node)
        margin = slack / min(bag.class_weights[0], bag.class_weights[1])
    slack = 0.0 if search.is_whole else slack
    best, needed = Split(LEAF, 0, _NO_SCORE, 0.0), _NO_SCORE
    for pick in range(len(search.picks)):
        live = len(pool) - pick
        slot = search.picks[pick] = np.uint32(index_below(state, live))
        column = np.int64(pool[slot])
        pool[slot] = pool[np.uint64(live - 1)]
        if way == SCREENED and search.screen.reach[column // WIDTH, column % WIDTH] < needed:
            continue
        length = 0
        if way == NONZEROS:
            if not touches(node, bag.owner, search.nonzeros, column):
                continue
            length = line_up_nonzeros(node, bag, search.nonzeros, column, line)
        elif shelf >= 0:
            screen, orders = search.screen, search.orders
            length = line_up_bins(node, bag, screen, orders, shelf, column, needed, margin, line)
        count = 0
        if length:
            floor = best.score - best.error
            count = score_cuts(line, length, bag, node.totals, floor, slack, contenders)
        if not length or (slack and not rise_clearly(contenders, count, best.score + best.error)):
            best = settled(search, node, best)
            line_up_rows(search, node, column)
            count = score_cuts(line, node.size, bag, node.totals, best.score, 0.0, contenders)
        i = running_best(contenders.scores, count, best.score, state, np.bool_(True))
        if i >= 0:
            rank = np.int64(contenders.ranks[i])
            best = Split(column, rank, contenders.scores[i], contenders.errors[i])
            needed = best.score - best.error - squares / weight - margin
    for slot in search.picks:
        pool[slot] = slot
    return best
