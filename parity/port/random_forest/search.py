"""Find a node's best split, taking the draws that randomForest takes."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inline
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.draws import index_below, running_best
from parity.port.random_forest.histograms import Histograms, shelf_for
from parity.port.random_forest.lanes import WIDTH
from parity.port.random_forest.nodes import LEAF, Node
from parity.port.random_forest.nonzeros import Nonzeros, line_up_nonzeros
from parity.port.random_forest.ordering import Line, Orders, Slots, line_up, sort_column
from parity.port.random_forest.scoring import (
    Contenders,
    rise_clearly,
    rounding_slack,
    score_cuts,
    squares_and_sum,
)
from parity.port.random_forest.screen import (
    Bins,
    Screen,
    bound_bins,
    bound_rare_rows,
    is_small,
    lightest_of,
    line_up_bins,
    line_up_small,
)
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
    histograms: Histograms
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


@fused_kernel
def line_up_rows(search: Search, node: Node, column: int) -> None:
    """Fill the line with all the node's rows, in randomForest's order."""
    if search.slots.slot_of[column] < 0:
        sort_column(search.table, search.orders, search.slots, column)
    line_up(node, search.bag, search.orders, search.slots.slot_of[column], search.line)


@fused_kernel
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


@fused_kernel
def _survey(search: Search, node: Node) -> int:
    """Bound every column's gain. Return the shelf of the node's histogram, or -1 if it is small."""
    if is_small(node, search.bag.class_weights):
        bound_rare_rows(search.screen, search.bag, node)
        return -1
    shelf = shelf_for(search.histograms, search.bag, node)
    bound_bins(
        search.screen, search.histograms.counts[shelf], node.totals, search.bag.class_weights
    )
    return shelf


@fused_kernel
def _pick(pool: np.ndarray, picks: np.ndarray, made: int, state: np.ndarray) -> int:
    """Draw a column from those left after `made` picks. The last of them takes its place."""
    live = len(pool) - made
    slot = picks[np.uint64(made)] = np.uint32(index_below(state, live))
    column, pool[slot] = pool[slot], pool[np.uint64(live - 1)]
    return column


@fused_kernel
def _next_in_reach(
    pool: np.ndarray,
    picks: np.ndarray,
    made: int,
    state: np.ndarray,
    reach: np.ndarray,
    needed: float,
) -> tuple[int, int]:
    """Pick until a column may gain what is `needed`. Return it or -1, and the picks made."""
    for pick in range(made, len(picks)):
        column = _pick(pool, picks, pick, state)
        if reach[column // WIDTH, column % WIDTH] >= needed:
            return np.int64(column), pick + 1  # type: ignore[return-value]
    return -1, len(picks)


@fused_kernel
def _next_with_nonzeros(
    pool: np.ndarray,
    picks: np.ndarray,
    made: int,
    state: np.ndarray,
    nonzeros: Nonzeros,
    owner: np.ndarray,
    tag: int,
) -> tuple[int, int]:
    """Pick until a column has a non-zero in the node. Return it or -1, and the picks made."""
    for pick in range(made, len(picks)):
        column = _pick(pool, picks, pick, state)
        for entry in range(
            np.uint64(nonzeros.starts[column]), np.uint64(nonzeros.starts[column + 1])
        ):
            if owner[nonzeros.rows[entry]] == tag:
                return np.int64(column), pick + 1  # type: ignore[return-value]
    return -1, len(picks)


@inline
def best_split(search: Search, node: Node, way: int, state: np.ndarray) -> Split:
    """Try as many random columns as there are `picks`. The column is `LEAF` if none has a cut.

    A line with lumps is scored first. Only if its rounding leaves doubt which cut is ahead are the
    column and the best so far scored again, row by row.
    """
    bag, line, contenders, pool = search.bag, search.line, search.contenders, search.pool
    screen, histograms = search.screen, search.histograms
    squares, weight = squares_and_sum(node.totals)
    slack = rounding_slack(node.totals, bag.class_weights)
    margin = slack / lightest_of(bag.class_weights)
    shelf = _survey(search, node) if way == SCREENED else -1
    slack = slack if not search.is_whole and (way == NONZEROS or shelf >= 0) else 0.0
    best, needed = Split(LEAF, 0, _NO_SCORE, 0.0), _NO_SCORE
    picks, made = search.picks, np.int64(0)
    while made < len(picks):
        if way == PLAIN:
            column, made = np.int64(_pick(pool, picks, made, state)), made + 1
        elif way == NONZEROS:
            column, made = _next_with_nonzeros(
                pool, picks, made, state, search.nonzeros, bag.owner, node.tag
            )
        else:
            column, made = _next_in_reach(pool, picks, made, state, screen.reach, needed)
        if column < 0:
            break
        block, lane, length = column // WIDTH, column % WIDTH, node.size
        if way == PLAIN:
            line_up_rows(search, node, column)
        elif way == NONZEROS:
            length = line_up_nonzeros(node, bag, search.nonzeros, column, line)
        elif shelf < 0:
            line_up_small(node, bag.members, screen, column, line)
        else:
            counts = histograms.counts[shelf, block, :, :, lane]
            bins = Bins(histograms.edges[column], counts, screen.bounds[block, :, lane])
            length = line_up_bins(node, bag, search.orders, column, bins, needed, margin, line)
        floor = best.score - best.error
        count = score_cuts(line, length, bag, node.totals, floor, slack, contenders)
        if slack and not rise_clearly(contenders, count, best.score + best.error):
            best = settled(search, node, best)
            line_up_rows(search, node, column)
            count = score_cuts(line, node.size, bag, node.totals, best.score, 0.0, contenders)
        i = running_best(contenders.scores, count, best.score, state, np.bool_(True))
        if i >= 0:
            rank = np.int64(contenders.ranks[i])
            best = Split(column, rank, contenders.scores[i], contenders.errors[i])  # type: ignore[arg-type]
            needed = best.score - best.error - squares / weight - margin
    for slot in search.picks:
        pool[slot] = slot
    return best
