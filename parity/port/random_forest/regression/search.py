"""Find the best split of a node of numbers, taking the draws that randomForest takes."""

from typing import NamedTuple

import numpy as np

from parity.port.jit import inline, inner_kernel
from parity.port.random_forest.draws import challenge, running_best
from parity.port.random_forest.nodes import LEAF
from parity.port.random_forest.nonzeros import Nonzeros, Presence, mark_columns
from parity.port.random_forest.ordering import (
    Line,
    Orders,
    Ranks,
    are_unequal,
    line_up,
    no_ranks,
    ranks_of,
)
from parity.port.random_forest.picking import Pool, next_column, next_in_reach, put_back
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
    presence: Presence
    sample: Sample
    line: Line
    contenders: Contenders
    pool: Pool
    is_rough: bool


class Cut(NamedTuple):
    """Keys up to `value` go left. Most cuts lose, so reading a column's values is put off.

    If `column` is not `LEAF`, the value lies midway between those of its rows `below` and `above`.
    """

    value: float
    column: int
    below: int
    above: int


class Split(NamedTuple):
    """randomForest's gain is within `error` of `gain`."""

    column: int
    cut: Cut
    gain: float
    error: float


@inner_kernel
def value_of(cut: Cut, table: Table) -> float:
    if cut.column == LEAF:
        return cut.value
    return (value_at(table, cut.column, cut.below) + value_at(table, cut.column, cut.above)) / 2


@inner_kernel
def _score_exactly(
    table: Table,
    column: int,
    sample: Sample,
    node: Totals,
    line: Line,
    ranks: Ranks,
    out: Contenders,
) -> int:
    """List the contenders as randomForest scores them. Count them; -1 if the column is constant."""
    line_up_draws(table, column, sample, node.size, line)
    if line.places[node.size - 1] == 0:
        return -1
    return score_cuts(line, node.size, ranks, sample.ones, sample.y, node, 0.0, out)


@inline
def settled(search: Search, node: Totals, split: Split) -> Split:
    """The split with randomForest's own gain. Its cut is clear of the others, so it is the last."""
    if split.error == 0:
        return split
    out, ranks = search.contenders, no_ranks(search.orders)
    count = _score_exactly(search.table, split.column, search.sample, node, search.line, ranks, out)
    return Split(split.column, split.cut, out.scores[count - 1], 0.0)


@inline
def _score_roughly(search: Search, node: Totals, column: int) -> int:
    """Like `_score_exactly`, but 0 if rounding leaves doubt how the contenders rank."""
    table, sample, line, out = search.table, search.sample, search.line, search.contenders
    ranks, length = no_ranks(search.orders), node.distinct
    if table.ncat[column] > 1:
        length = line_up_levels(table, column, sample, node.size, line)
    elif table.is_sparse:
        length = line_up_nonzeros(search.nonzeros, column, sample, node, line)
    else:
        line_up(sample.members[:length], sample.owner, node.number, search.orders, column, line)
        ranks = ranks_of(search.orders, column)
    count = score_cuts(line, length, ranks, sample.counts, sample.sums, node, node.slack, out)
    first, last = line.places[0], line.places[length - 1]
    if count == 0 and not (first < last and are_unequal(first, last, ranks)):
        return -1
    return count if rise_clearly(out, count, 0.0) else 0


@inline
def _try_column(search: Search, node: Totals, column: int, cut: Cut, state: np.ndarray) -> Split:
    """The column's best split. If no cut gains, randomForest keeps the `cut` of an earlier column.

    A constant column has a gain of -1.
    """
    table, sample, line, out = search.table, search.sample, search.line, search.contenders
    count = _score_roughly(search, node, column) if search.is_rough else 0
    has_keys = count == 0 or table.ncat[column] > 1
    if count == 0:
        count = _score_exactly(table, column, sample, node, line, no_ranks(search.orders), out)
    i = running_best(out.scores, count, 0.0, state, np.bool_(False))
    if i < 0:
        return Split(column, cut, -1.0 if count < 0 else 0.0, 0.0)
    at = out.places[i]
    if has_keys:
        cut = Cut((sample.keys[at] + sample.keys[at + 1]) / 2, LEAF, 0, 0)
    else:  # a lump is 0
        cut = Cut(0.0, column, np.int64(line.rows[at]), np.int64(line.rows[at + 1]))  # type: ignore[arg-type]
    return Split(column, cut, out.scores[i], out.errors[i])


@inline
def best_split(search: Search, node: Totals, state: np.ndarray) -> tuple[Split, int]:
    """The best of the columns that are drawn, with `LEAF` for none, and the last of them."""
    pool, cut = search.pool, Cut(0.0, LEAF, 0, 0)
    best, made, ties = Split(LEAF, cut, 0.0, 0.0), np.int64(0), np.int64(1)
    skips, marks = search.is_rough and search.table.is_sparse, search.presence.marks
    mark = mark_columns(search.presence, search.sample.members[: node.distinct * skips])
    while made < len(pool.picks):
        if skips and made < len(pool.picks) - 1:
            but_last = Pool(pool.columns, pool.picks[:-1])
            column, made = next_in_reach(but_last, made, state, marks, mark)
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
