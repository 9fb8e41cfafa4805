"""Compiled sums for kernel values and decision values, in libsvm's order of adding.

libsvm adds one pair of rows feature by feature. Here `LANES` rows lie side by side in a dense
*block*, with a row for each feature, and each lane makes that same sum. The terms that libsvm
passes over are zeros, which change no bit.

Sparse rows come as a tuple of starts, features and values.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from parity.port.jit import bare_kernel, inner_kernel

LANES = 32
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def _summing(term: Callable[[Any, Any, Any], Any]) -> Any:
    """A function that sets `sums` to the sum of ``term(block[features[i]], values[i])``.

    It is written for LLVM, because numba would keep the sums in memory and not in registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, block, features, values = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], arguments, strict=False)
        )
        start, stop = arguments[4:]
        rows = builder.bitcast(block, _VECTOR.as_pointer())
        total = cgutils.alloca_once_value(builder, _VECTOR(None))
        with cgutils.for_range(builder, stop, start) as loop:
            feature = builder.load(builder.gep(features, [loop.index]))
            row = builder.load(builder.gep(rows, [feature]), align=8)
            value = builder.load(builder.gep(values, [loop.index]))
            first = builder.insert_element(_VECTOR(None), value, cgutils.int32_t(0))
            spread = builder.shuffle_vector(
                first, first, ir.VectorType(cgutils.int32_t, LANES)(None)
            )
            builder.store(builder.fadd(builder.load(total), term(builder, row, spread)), total)
        builder.store(builder.load(total), builder.bitcast(sums, _VECTOR.as_pointer()), align=8)
        return context.get_dummy_value()

    def typed(
        _: Any, sums: Any, block: Any, features: Any, values: Any, start: Any, stop: Any
    ) -> Any:
        return types.void(sums, block, features, values, types.intp, types.intp), generate

    return intrinsic(typed)


def _squared_gap(builder: Any, row: Any, value: Any) -> Any:
    gap = builder.fsub(row, value)
    return builder.fmul(gap, gap)


_sum_products = _summing(lambda builder, row, value: builder.fmul(row, value))
_sum_squared_gaps = _summing(_squared_gap)


@inner_kernel
def _lay(block: np.ndarray, rows: Rows, chosen: np.ndarray, factor: float) -> None:
    """Put rows in the lanes, or with a factor of 0 take them out again."""
    starts, features, values = rows
    for lane, row in enumerate(chosen):
        for i in range(starts[row], starts[row + 1]):
            block[features[i], lane] = values[i] * factor


@inner_kernel
def _radial(square: float, other_square: float, product: float, gamma: float) -> float:
    return math.exp(-gamma * (square + other_square - 2 * product))


@bare_kernel
def fill_gram(
    gram: np.ndarray,
    rows: Rows,
    chosen: np.ndarray,
    squares: np.ndarray,
    gamma: float,
    firsts: np.ndarray,
    block: np.ndarray,
    sums: np.ndarray,
) -> None:
    """The kernel of the `chosen` rows with one another, for the blocks that begin at `firsts`.

    A negative `gamma` stands for the linear kernel.
    """
    starts, features, values = rows
    for first in firsts:
        lanes = chosen[first : first + LANES]
        _lay(block, rows, lanes, 1.0)
        for i in range(first, len(chosen)):
            row = chosen[i]
            _sum_products(sums, block, features, values, starts[row], starts[row + 1])
            for lane, other in enumerate(lanes):
                value = sums[lane]
                if gamma >= 0:
                    value = _radial(squares[row], squares[other], value, gamma)
                gram[i, first + lane] = gram[first + lane, i] = value
        _lay(block, rows, lanes, 0.0)


@bare_kernel
def kernel_by_products(
    kernel: np.ndarray,
    vectors: Rows,
    vector_squares: np.ndarray,
    rows: Rows,
    lanes: np.ndarray,
    squares: np.ndarray,
    gamma: float,
    block: np.ndarray,
) -> None:
    """The kernel of each of `vectors` with the rows `lanes`, as `fill_gram` computes it."""
    starts, features, values = vectors
    _lay(block, rows, lanes, 1.0)
    for i in range(len(kernel)):
        sums = kernel[i]
        _sum_products(sums, block, features, values, starts[i], starts[i + 1])
        if gamma >= 0:
            for lane, row in enumerate(lanes):
                sums[lane] = _radial(vector_squares[i], squares[row], sums[lane], gamma)
    _lay(block, rows, lanes, 0.0)


@bare_kernel
def kernel_by_gaps(
    kernel: np.ndarray,
    vectors: Rows,
    rows: Rows,
    lanes: np.ndarray,
    used: np.ndarray,
    gamma: float,
    block: np.ndarray,
    merged: tuple[np.ndarray, np.ndarray],
) -> None:
    """The radial kernel as libsvm computes it to predict. `used` lists the lanes' features."""
    starts, features, values = vectors
    _lay(block, rows, lanes, 1.0)
    for i in range(len(kernel)):
        sums, start, stop = kernel[i], starts[i], starts[i + 1]
        if stop - start == len(block):
            _sum_squared_gaps(sums, block, features, values, start, stop)
        else:
            count = _merge(features[start:stop], values[start:stop], used, merged)
            _sum_squared_gaps(sums, block, merged[0], merged[1], 0, count)
        for lane in range(len(lanes)):
            sums[lane] = math.exp(-gamma * sums[lane])
    _lay(block, rows, lanes, 0.0)


@inner_kernel
def _merge(
    features: np.ndarray, values: np.ndarray, used: np.ndarray, merged: tuple[np.ndarray, ...]
) -> int:
    """A sparse row, with a zero stored for each other feature in `used`. Returns its length."""
    merged_features, merged_values = merged
    count = position = 0
    for i in range(len(features) + 1):
        while position < len(used) and (i == len(features) or used[position] < features[i]):
            merged_features[count], merged_values[count] = used[position], 0.0
            count, position = count + 1, position + 1
        if i < len(features):
            merged_features[count], merged_values[count] = features[i], values[i]
            count += 1
            position += position < len(used) and used[position] == features[i]
    return count


@bare_kernel
def decide(
    decisions: np.ndarray, kernel: np.ndarray, coefs: Rows, rho: np.ndarray, sums: np.ndarray
) -> None:
    """Each lane's decision value for each pair of classes, which has a row of `coefs`."""
    starts, vectors, values = coefs
    for pair in range(len(rho)):
        _sum_products(sums, kernel, vectors, values, starts[pair], starts[pair + 1])
        for lane in range(len(decisions)):
            decisions[lane, pair] = sums[lane] - rho[pair]


@bare_kernel
def count_votes(votes: np.ndarray, decisions: np.ndarray) -> None:
    """Each pair votes for its first class if its decision value is above 0."""
    for row in range(len(votes)):
        start = 0
        for first in range(votes.shape[1] - 1):
            others = votes[row, first + 1 :]
            values, wins = decisions[row, start : start + len(others)], 0
            for i in range(len(others)):
                wins += values[i] > 0
                others[i] += values[i] <= 0
            votes[row, first] += wins
            start += len(others)
