"""`extended_mean` and `extended_sd` in compiled loops, for those who need them of many columns.

numba has no long double, so this gives it the 80-bit one of x86 processors.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, overload, register_model

from parity.port.base.extended import extended_mean, extended_sd
from parity.port.jit import kernel

intrinsic: Any = extending.intrinsic  # its annotations keep the typing context as an argument

IS_NATIVE = np.finfo(np.longdouble).nmant == 63  # whether it is this platform's long double
_SAFE_SUM = 1e300


def mean(values: np.ndarray) -> float:
    """R's ``mean`` of contiguous doubles."""
    if IS_NATIVE and len(values) and abs(quick := float(_mean(values))) * len(values) < _SAFE_SUM:
        return quick
    return extended_mean(values)  # which has R's rule for a sum that overflows


def sd(values: np.ndarray) -> float:
    """R's ``sd`` of contiguous doubles, none of them missing."""
    return _sd(values) if IS_NATIVE and len(values) > 1 else extended_sd(values)


class _Register(ir.Type):
    def _to_string(self) -> str:
        return "x86_fp80"


class _LongType(types.Type):
    pass


_REGISTER, _LONG = _Register(), _LongType("x87")
register_model(_LongType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _REGISTER))


@intrinsic
def _long(_: Any, value: Any) -> Any:
    return _LONG(types.float64), lambda _, builder, __, given: builder.fpext(*given, _REGISTER)


@intrinsic
def _double(_: Any, value: Any) -> Any:
    double = ir.DoubleType()
    return types.float64(_LONG), lambda _, builder, __, given: builder.fptrunc(*given, double)


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        signature = _LONG(_LONG, _LONG)
        return signature, lambda _, builder, __, given: getattr(builder, instruction)(*given)

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _LONG else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@kernel
def _mean(values: np.ndarray) -> float:
    total = residual = _long(0.0)
    for value in values:
        total = total + _long(value)
    first = total / _long(len(values))
    if not math.isfinite(_double(first)):
        return _double(first)
    for value in values:
        residual = residual + (_long(value) - first)
    return _double(first + residual / _long(len(values)))


@kernel
def _sd(values: np.ndarray) -> float:
    centre, total = _long(_mean(values)), _long(0.0)
    for value in values:
        deviation = _long(value) - centre
        total = total + deviation * deviation
    return math.sqrt(_double(total / _long(len(values) - 1)))
