"""Draw the columns that a node tries, passing over those that cannot matter."""

from typing import Any, NamedTuple

import numpy as np

from parity.port.base.mersenne import next_word, rounded_down, upcoming
from parity.port.jit import fused_kernel
from parity.port.random_forest.nonzeros import Nonzeros


class Pool(NamedTuple):
    """Every column's number, in order between nodes, and the slots that a node's picks took."""

    columns: np.ndarray
    picks: np.ndarray


def new_pool(columns: int, mtry: int) -> Pool:
    return Pool(np.arange(columns, dtype=np.uint32), np.zeros(mtry, np.uint32))


@fused_kernel
def _take(pool: Pool, made: int, word: int) -> Any:
    """One of the columns left after `made` picks. The last of them takes its place."""
    live = len(pool.columns) - made
    slot = pool.picks[np.uint64(made)] = np.uint32(rounded_down(word, live))
    column, pool.columns[slot] = pool.columns[slot], pool.columns[np.uint64(live - 1)]
    return column


@fused_kernel
def next_column(pool: Pool, made: int, state: np.ndarray) -> tuple[Any, int]:
    """Return the next column, and the picks made."""
    return np.int64(_take(pool, made, next_word(state))), made + 1


@fused_kernel
def next_in_reach(
    pool: Pool, made: int, state: np.ndarray, reach: np.ndarray, needed: float
) -> tuple[Any, int]:
    """Pick until a column may gain what is `needed`. Return it or -1, and the picks made."""
    while made < len(pool.picks):
        words = state[upcoming(state) :][: len(pool.picks) - made]
        for i in range(len(words)):
            column = _take(pool, made + i, words[i])
            if reach[column] >= needed:
                state[0] += i + 1
                return np.int64(column), made + i + 1
        state[0] += len(words)
        made += len(words)
    return -1, made


@fused_kernel
def next_with_nonzeros(
    pool: Pool, made: int, state: np.ndarray, nonzeros: Nonzeros, owner: np.ndarray, tag: int
) -> tuple[Any, int]:
    """Pick until a column has a non-zero in the node. Return it or -1, and the picks made."""
    starts = nonzeros.starts
    while made < len(pool.picks):
        column, made = next_column(pool, made, state)
        for entry in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            if owner[nonzeros.rows[entry]] == tag:
                return column, made
    return -1, made


@fused_kernel
def put_back(pool: Pool) -> None:
    for i in range(len(pool.picks)):
        pool.columns[pool.picks[i]] = pool.picks[i]
