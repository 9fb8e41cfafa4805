"""How randomForest uses the random stream."""

import numpy as np

from parity.port.base import mersenne
from parity.port.jit import fused_kernel, inner_kernel


@inner_kernel
def index_below(state: np.ndarray, size: int) -> int:
    """randomForest rounds down whatever the sample kind is."""
    return int(mersenne.uniform(state) * size)


@fused_kernel
def running_best(
    scores: np.ndarray, count: int, best: float, state: np.ndarray, single: bool
) -> int:
    """Which of the first `count` scores replaces `best`, or -1 if none does.

    randomForest breaks ties at random, and also spends a draw on every new best. While it grows
    trees, it holds the chance of winning a tie in `single` precision.
    """
    choice, ties = -1, 1
    for i in range(count):
        if scores[i] > best:
            choice, best, ties = i, scores[i], 2
            mersenne.skip(state, 1)
        elif scores[i] == best:
            ties += 1
            chance = np.float64(np.float32(1 / ties)) if single else 1 / ties
            choice = i if mersenne.uniform(state) < chance else choice
    return choice
