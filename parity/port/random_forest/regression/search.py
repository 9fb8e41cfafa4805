"""Find the best split of a node of numbers, taking the draws that randomForest takes."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inline, inner_kernel
from parity.port.random_forest.draws import challenge, running_best
from parity.port.random_forest.nodes import LEAF
from parity.port.random_forest.nonzeros import Nonzeros
from parity.port.random_forest.ordering import Line, Orders, line_up, rank_at
from parity.port.random_forest.picking import Pool, next_column, next_with_nonzeros, put_back
from parity.port.random_forest.regression.cuts import (
    Sample,
    Totals,
    line_up_draws,
    line_up_levels,
    line_up_nonzeros,
    score_cuts,
)
from parity.port.random_forest.scoring import Contenders, rise_clearly
from parity.port.random_forest.table import Table, value_at


class Search(NamedTuple):
    """The predictors and room to work. Without `is_rough`, every column is sorted in every node."""

    table: Table
    orders: Orders
    nonzeros: Nonzeros
    sample: Sample
    line: Line
    contenders: Contenders
    pool: Pool
    is_rough: bool


class Split(NamedTuple):
    """Keys up to `cut` go left. randomForest's gain is within `error` of `gain`."""

    column: int
    cut: float
    gain: float
    error: float


@inner_kernel
def _score_exactly(
    table: Table,
    column: int,
    sample: Sample,
    node: Totals,
    line: Line,
    no_ranks: np.ndarray,
    out: Contenders,
) -> int:
    """List the contenders as randomForest scores them. Count them; -1 if the column is constant."""
    line_up_draws(table, column, sample, node.size, line)
    if line.places[node.size - 1] == 0:
        return -1
    return score_cuts(line, node.size, no_ranks, sample.ones, sample.y, node, 0.0, out)


@inline
def settled(search: Search, node: Totals, split: Split) -> Split:
    """The split with randomForest's own gain. Its cut is clear of the others, so it is the last."""
    if split.error == 0:
        return split
    out, no_ranks = search.contenders, search.orders.rank[0, :0]
    count = _score_exactly(
        search.table, split.column, search.sample, node, search.line, no_ranks, out
    )
    return Split(split.column, split.cut, out.scores[count - 1], 0.0)


@inline
def _score_roughly(search: Search, node: Totals, column: int) -> int:
    """Like `_score_exactly`, but 0 if rounding leaves doubt how the contenders rank."""
    table, sample, line, out = search.table, search.sample, search.line, search.contenders
    ranks, length = search.orders.rank[0, :0], node.distinct
    if table.ncat[column] > 1:
        length = line_up_levels(table, column, sample, node.size, line)
    elif table.is_sparse:
        length = line_up_nonzeros(search.nonzeros, column, sample, node, line)
    else:
        line_up(sample.members[:length], sample.owner, node.number, search.orders, column, line)
        ranks = search.orders.rank[column]
    count = score_cuts(line, length, ranks, sample.counts, sample.sums, node, node.slack, out)
    if count == 0 and rank_at(line, np.int64(0), ranks) >= line.places[length - 1]:
        return -1
    return count if rise_clearly(out, count, 0.0) else 0


@inline
def _try_column(search: Search, node: Totals, column: int, cut: float, state: np.ndarray) -> Split:
    """The column's best split. If no cut gains, randomForest keeps the `cut` of an earlier column.

    A constant column has a gain of -1.
    """
    table, sample, line, out = search.table, search.sample, search.line, search.contenders
    count = _score_roughly(search, node, column) if search.is_rough else 0
    has_keys = count == 0 or table.ncat[column] > 1
    if count == 0:
        count = _score_exactly(table, column, sample, node, line, search.orders.rank[0, :0], out)
    i = running_best(out.scores, count, 0.0, state, np.bool_(False))
    if i < 0:
        return Split(column, cut, -1.0 if count < 0 else 0.0, 0.0)
    at = out.ranks[i]
    if has_keys:
        ends = sample.keys[at] + sample.keys[at + 1]
    else:  # a lump is 0
        ends = value_at(table, column, line.rows[at]) + value_at(table, column, line.rows[at + 1])
    return Split(column, ends / 2, out.scores[i], out.errors[i])


@inline
def best_split(search: Search, node: Totals, state: np.ndarray) -> tuple[Split, int]:
    """The best of the columns that are drawn, with `LEAF` for none, and the last of them."""
    pool, best = search.pool, Split(LEAF, 0.0, 0.0, 0.0)
    made, ties, cut = np.int64(0), np.int64(1), 0.0
    while made < len(pool.picks):
        if search.is_rough and search.table.is_sparse and made < len(pool.picks) - 1:
            but_last = Pool(pool.columns, pool.picks[:-1])
            owner, nonzeros = search.sample.owner, search.nonzeros
            column, made = next_with_nonzeros(but_last, made, state, nonzeros, owner, node.number)
            if column < 0:
                continue
        else:
            column, made = next_column(pool, made, state)
        split = _try_column(search, node, column, cut, state)
        if abs(split.gain - best.gain) <= split.error + best.error and split.gain >= 0:
            split, best = settled(search, node, split), settled(search, node, best)
        wins, ties = challenge(split.gain, best.gain, ties, state, np.bool_(False))
        best, cut = split if wins else best, split.cut
    put_back(pool)
    return best, column
