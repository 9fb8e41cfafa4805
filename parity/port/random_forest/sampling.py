"""Draw the rows that one tree is grown on."""

from typing import NamedTuple

import numpy as np

from parity.port.base import mersenne
from parity.port.jit import inner_kernel


class Sampling(NamedTuple):
    """Stratum `s` is ``rows[starts[s]:starts[s + 1]]``, and gives `sizes[s]` rows to each bag.

    `drawn` lists the rows of the last bag as they were drawn. The rest is room to work.
    """

    rows: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray
    replace: bool
    drawn: np.ndarray
    pool: np.ndarray
    uniforms: np.ndarray


def new_sampling(strata: np.ndarray, sizes: np.ndarray, replace: bool) -> Sampling:
    rows = np.argsort(strata, kind="stable").astype(np.uint32)
    starts = np.concatenate([[0], np.cumsum(np.bincount(strata))])
    drawn = np.zeros(sizes.sum(), np.uint32)
    return Sampling(rows, starts, sizes, replace, drawn, rows.copy(), np.zeros(len(drawn)))


@inner_kernel
def draw_rows(sampling: Sampling, state: np.ndarray) -> None:
    """randomForest rounds an index down whatever the sample kind is."""
    mersenne.fill(state, sampling.uniforms)
    for i in range(0 if sampling.replace else len(sampling.pool)):
        sampling.pool[i] = sampling.rows[i]
    drawn, uniforms = sampling.drawn, sampling.uniforms
    for stratum in range(len(sampling.sizes)):
        pool = sampling.pool[sampling.starts[stratum] : sampling.starts[stratum + 1]]
        size, count = len(pool), sampling.sizes[stratum]
        for i in range(count):
            slot = np.uint32(uniforms[i] * size)
            drawn[i] = pool[slot]
            if not sampling.replace:
                size -= 1
                pool[slot] = pool[size]
        drawn, uniforms = drawn[count:], uniforms[count:]
