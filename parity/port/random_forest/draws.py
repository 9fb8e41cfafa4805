"""How randomForest spends draws on finding the best of several scores."""

import numpy as np

from parity.port.base import mersenne
from parity.port.jit import fused_kernel


@fused_kernel
def challenge(
    score: float, best: float, ties: int, state: np.ndarray, single: bool
) -> tuple[bool, int]:
    """Whether `score` replaces `best`, and the new count of `ties`, which starts at 1.

    randomForest breaks ties at random, and also spends a draw on every new best. While it grows
    trees of classes, it holds the chance of winning a tie in `single` precision.
    """
    if not score >= best:
        return False, ties
    word = mersenne.next_word(state)
    if score > best:
        return True, 2
    chance = np.float64(np.float32(1 / (ties + 1))) if single else 1 / (ties + 1)
    return mersenne.uniform_of(word) < chance, ties + 1


@fused_kernel
def running_best(
    scores: np.ndarray, count: int, best: float, state: np.ndarray, single: bool
) -> int:
    """Which of the first `count` scores replaces `best`, or -1 if none does."""
    choice, ties = -1, np.int64(1)
    for i in range(count):
        wins, ties = challenge(scores[i], best, ties, state, single)
        if wins:
            choice, best = i, scores[i]
    return choice
