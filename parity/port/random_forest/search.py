"""Find the best split of a node of classes, taking the draws that randomForest takes.

`screen`, `nonzeros` and `subsets` are None where the data has no use for them. numba then leaves
out the branches that test for them, so a job compiles only the ways that it may take.
"""

from typing import Any, NamedTuple

import numpy as np

from parity.port.jit import fused_kernel, inline
from parity.port.random_forest.bag import Bag
from parity.port.random_forest.bins import bins_of, line_up_bins
from parity.port.random_forest.draws import running_best
from parity.port.random_forest.nodes import LEAF, Node
from parity.port.random_forest.nonzeros import Nonzeros, line_up_nonzeros
from parity.port.random_forest.ordering import (
    Line,
    Orders,
    Slots,
    append_owned,
    count_up_to,
    line_up,
    no_ranks,
    order_by_position,
    ranks_of,
    sort_column,
)
from parity.port.random_forest.picking import (
    Pool,
    next_column,
    next_in_reach,
    next_with_nonzeros,
    put_back,
)
from parity.port.random_forest.scoring import (
    NO_SCORE,
    Contenders,
    rise_clearly,
    rounding_slack,
    score_after,
    score_cuts,
)
from parity.port.random_forest.screen import Screen, lightest_of, survey
from parity.port.random_forest.subsets import NO_SUBSET, Subsets, best_subset
from parity.port.random_forest.table import Table

PLAIN, SCREENED, NONZEROS = range(3)  # ways to search, which all give the same bits
_EARLY = 4  # passing over this many rows costs about as much as sorting and scoring one


class Search(NamedTuple):
    """The predictors, the rows of the tree, and room to work."""

    table: Table
    orders: Orders
    slots: Slots
    bag: Bag
    line: Line
    contenders: Contenders
    pool: Pool


class Split(NamedTuple):
    """Rows up to `place` go left; for a factor, it is the subset of levels that do.

    randomForest's score is within `error` of `score`.
    """

    column: int
    place: int
    score: float
    error: float


@fused_kernel
def line_up_rows(search: Search, node: Node, column: int, last: int) -> int:
    """Fill the line with the node's rows in randomForest's order, and return its length.

    If only the cuts up to the place `last` are wanted, it may end with a blank after that.
    """
    if search.slots.slot_of[column] < 0:
        sort_column(search.table, search.orders, search.slots, column)
    bag, line, slot = search.bag, search.line, search.slots.slot_of[column]
    if last < min(_EARLY * node.size, search.table.height - 1):
        rows, start = search.orders.row[slot, : last + 1], np.int64(0)
        length = append_owned(rows, start, bag.owner, node.tag, line, start)
        line.places[length] = search.table.height
        return length + 1
    rows = bag.members[node.start : node.start + node.size]
    line_up(rows, bag.owner, node.tag, search.orders, slot, line)
    return node.size


@inline
def _settled(search: Search, node: Node, split: Split) -> Split:
    """The split with randomForest's own score."""
    if split.error == 0:
        return split
    length = line_up_rows(search, node, split.column, split.place)
    left, ranks = count_up_to(search.line, length, split.place), no_ranks(search.orders)
    score = score_after(search.line, left, ranks, search.bag, node, search.contenders)
    return Split(split.column, split.place, score, 0.0)


@inline
def best_split(
    search: Search,
    screen: Screen | None,
    nonzeros: Nonzeros | None,
    subsets: Subsets | None,
    node: Node,
    way: int,
    state: np.ndarray,
) -> Split:
    """Try as many random columns as the pool has picks. The column is `LEAF` if none has a cut.

    A line with lumps is scored first. Only if its rounding leaves doubt which cut is ahead are the
    column and the best so far scored again, row by row.
    """
    bag, line, contenders, pool = search.bag, search.line, search.contenders, search.pool
    slack = rounding_slack(node, bag.class_weights) if way != PLAIN else 0.0
    shelf, margin = -1, 0.0
    if screen is not None and way == SCREENED:
        shelf, margin = survey(screen, bag, node), slack / lightest_of(bag.class_weights)
    slack = slack if not node.is_whole and (way == NONZEROS or shelf >= 0) else 0.0
    best, needed = Split(LEAF, 0, NO_SCORE, 0.0), NO_SCORE
    column: Any = np.int64(0)
    last: Any = np.int64(0)
    made, is_in_doubt = np.int64(0), False
    while is_in_doubt or made < len(pool.picks):
        if is_in_doubt:
            pass
        elif screen is not None and way == SCREENED:
            column, made = next_in_reach(pool, made, state, screen.reach, needed)
        elif nonzeros is not None and way == NONZEROS:
            column, made = next_with_nonzeros(pool, made, state, nonzeros, bag.owner, node.tag)
        else:
            column, made = next_column(pool, made, state)
        if column < 0:
            break
        if subsets is not None and search.table.ncat[column] > 1:
            best = _settled(search, node, best)
            subset, score = best_subset(search.table, column, bag, node, subsets, best.score, state)
            best = best if subset == NO_SUBSET else Split(column, subset, score, 0.0)
            continue
        length, error = node.size, 0.0 if is_in_doubt else slack
        if screen is not None and way == SCREENED and not is_in_doubt:
            ranks = ranks_of(search.orders, column)
            if shelf < 0:  # by the table that `survey` has just had in the cache
                rows = bag.members[node.start : node.start + node.size]
                order_by_position(rows, screen.positions[:, column], line)
            else:
                ordered, bins = search.orders.row[column], bins_of(screen, shelf, column)
                length = line_up_bins(node, bag, ordered, bins, needed, margin, line)
        elif nonzeros is not None and way == NONZEROS and not is_in_doubt:
            length = line_up_nonzeros(node, bag, nonzeros, column, line)
            ranks = no_ranks(search.orders)
        else:
            length = line_up_rows(
                search, node, column, last if is_in_doubt else search.table.height
            )
            ranks = ranks_of(search.orders, search.slots.slot_of[column])
        floor = best.score - best.error
        count = score_cuts(line, length, ranks, bag, node, floor, error, contenders)
        is_in_doubt = error > 0 and not rise_clearly(contenders, count, best.score + best.error)
        if is_in_doubt:
            last = np.int64(contenders.places[count - 1])
            best = _settled(search, node, best)
            continue
        i = running_best(contenders.scores, count, best.score, state, np.bool_(True))
        if i >= 0:
            place = np.int64(contenders.places[i])
            best = Split(column, place, contenders.scores[i], contenders.errors[i])  # type: ignore[arg-type]
            needed = best.score - best.error - node.squares / node.weight - margin
    put_back(pool)
    return best
