"""Sums and exponentials in the order and manner of glmnet's build for x86-64.

The last bits matter here. Where two columns are equal, as rare words often are, rounding decides
whether the second enters the model, and that changes the order of every later update.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from parity.port.jit import bare_kernel, fused_kernel, inner_kernel

_LANES = 4
_WIDEST = 709.784  # just past where the exponential overflows
_LOG2_E = 1.4426950408889634
# Moshier's rational approximation (Cephes): log(2) in two parts, then the two polynomials.
_LN2_HIGH, _LN2_LOW = 0.693145751953125, 1.42860682030941723212e-6
_P2, _P1 = 1.26177193074810590878e-4, 3.02994407707441961300e-2
_Q3, _Q2, _Q1 = 3.00198505138664455042e-6, 2.52448340349684104192e-3, 2.27265548208155028766e-1

_intrinsic: Callable[..., Any] = extending.intrinsic


@_intrinsic
def _lane_dots(_: Any, a: Any, b: Any, blocks: Any) -> Any:
    """Four running sums of products, one for each position modulo 4, as one vector."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), _LANES)
        sums = cgutils.alloca_once_value(builder, vector([-0.0] * _LANES))
        arrays = (context.make_array(signature.args[i])(context, builder, args[i]) for i in (0, 1))
        starts = [builder.bitcast(array.data, vector.as_pointer()) for array in arrays]
        with cgutils.for_range(builder, args[2]) as loop:
            parts = (builder.load(builder.gep(start, [loop.index]), align=8) for start in starts)
            builder.store(builder.fadd(builder.load(sums), builder.fmul(*parts)), sums)
        total = builder.load(sums)
        lanes = [builder.extract_element(total, ir.IntType(32)(i)) for i in range(_LANES)]
        return context.make_tuple(builder, signature.return_type, lanes)

    if a.layout == b.layout == "C" and a.dtype == b.dtype == types.float64:
        return types.UniTuple(types.float64, _LANES)(a, b, types.int64), generate
    return None


@bare_kernel
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """The sum of products, added in two pairs of lanes. `b` is at least as long as `a`."""
    size = len(a)
    done = size - size % _LANES
    first, second, third, fourth = _lane_dots(a, b, size // _LANES)
    even, odd = first + third, second + fourth
    if size - done >= 2:
        even += a[done] * b[done]
        odd += a[done + 1] * b[done + 1]
    return even + odd + a[size - 1] * b[size - 1] if size % 2 else even + odd


def lane_sum(values: np.ndarray) -> float:
    return dot(values, np.ones(len(values)))


@fused_kernel
def _power_of_two(exponent: int) -> float:
    return np.int64((exponent + 1023) << 52).view(np.float64)


@fused_kernel
def _rational_exp(x: float) -> float:
    twos = np.floor(_LOG2_E * x + 0.5)
    rest = x - twos * _LN2_HIGH - twos * _LN2_LOW
    square = rest * rest
    odd = ((_P2 * square + _P1) * square + 1.0) * rest
    even = ((_Q3 * square + _Q2) * square + _Q1) * square + 2.0
    power = np.int64(np.int32(max(-1024.0, twos)))  # a NaN has no integer
    half = power >> 1  # the whole power may be out of range
    return (2.0 * (odd / (even - odd)) + 1.0) * _power_of_two(half) * _power_of_two(power - half)


@inner_kernel
def exponentiate(values: np.ndarray, limit: float, first: int) -> None:
    """Replace values by their exponentials, after holding them within `limit` of 0.

    Pairs that start at position `first`, 0 or 1, get the rational approximation. A value left
    over at either end gets the C library's exponential.
    """
    head = math.exp(min(max(values[0], -limit), limit))
    tail = math.exp(min(max(values[-1], -limit), limit))
    limit = min(limit, _WIDEST)
    for i in range(len(values)):
        values[i] = _rational_exp(min(max(values[i], -limit), limit))
    if first:
        values[0] = head
    if (len(values) - first) % 2:
        values[-1] = tail
