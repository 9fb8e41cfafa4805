"""Arithmetic on 64 numbers at once, inside kernels.

`Lanes` are LLVM's portable vectors: each processor runs them with the widest instructions it has.
They add, subtract, multiply and divide with lanes of their own type, or with a number on the right.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 64
_HUGE_PAGE = 2**21

# An intrinsic is called without its first parameter, which type checkers cannot follow.
intrinsic: Callable[..., Any] = extending.intrinsic
lowest_bit: Any = numbers.trailing_zeros


class Lanes(types.Type):
    """The type of `WIDTH` floats or unsigned integers."""

    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


def aligned_empty(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two.

    A large one lies on whole huge pages, which NumPy asks for, so that reads at random are quicker.
    """
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    unit = _HUGE_PAGE if size > _HUGE_PAGE // 4 else 64
    raw = np.empty(size + 2 * unit, np.uint8)
    return raw[-raw.ctypes.data % unit :][:size].view(dtype).reshape(shape)


def in_blocks(by_column: np.ndarray) -> np.ndarray:
    """A table indexed by column and row, as one by row and column, in whole blocks of lanes."""
    columns, rows = by_column.shape
    blocks = -(-columns // WIDTH)
    by_row = aligned_empty((rows, blocks * WIDTH), by_column.dtype)
    by_row[:, :columns], by_row[:, columns:] = by_column.T, 0
    return by_row


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where ``array[index]`` starts, given the array and a tuple."""
    array_type, index_type = signature.args[:2]
    parts = zip(cgutils.unpack_tuple(builder, args[1]), index_type, strict=True)
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    index += [context.get_constant(types.intp, 0)] * (array_type.ndim - len(index))
    array = context.make_array(array_type)(context, builder, args[0])
    first = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(first, context.get_value_type(Lanes(array_type.dtype)).as_pointer())


def _as_lanes(context: Any, builder: Any, value: Any, kind: types.Type, lanes: Lanes) -> Any:
    if kind == lanes:
        return value
    blank = ir.Constant(context.get_value_type(lanes), None)
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(blank, number, cgutils.int32_t(0))
    everywhere = ir.Constant(ir.VectorType(cgutils.int32_t, WIDTH), None)
    return builder.shuffle_vector(first, blank, everywhere)


def _operands(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    pairs = zip(args, signature.args, strict=True)
    return [_as_lanes(context, builder, *pair, signature.return_type) for pair in pairs]


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The `WIDTH` numbers from the start of ``array[index]``, in a contiguous array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=1)

    return Lanes(array.dtype)(array, index), build


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Put `lanes` where `load` would read them."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=1)

    return types.none(array, index, Lanes(array.dtype)), build


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching ``array[index]`` into the cache."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        read, keep_close, data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, read, keep_close, data])

    return types.none(array, index), build


@intrinsic
def zeros_like(_: Any, array: Any) -> Any:
    """Zeros of the type that `array` holds."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ir.Constant(context.get_value_type(signature.return_type), None)

    return Lanes(array.dtype)(array), build


@intrinsic
def widen_like(_: Any, lanes: Any, array: Any) -> Any:
    """Integer lanes, as the wider integers or the floats that `array` holds."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convert = builder.uitofp if isinstance(array.dtype, types.Float) else builder.zext
        return convert(args[0], context.get_value_type(signature.return_type))

    return Lanes(array.dtype)(lanes, array), build


@intrinsic
def where_at_most(_: Any, keys: Any, limit: Any, amount: Any) -> Any:
    """`amount` in the lanes whose integer key is at most `limit`, and 0 in the others."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right, chosen = _operands(context, builder, signature, args)
        zeros = ir.Constant(chosen.type, None)
        return builder.select(builder.icmp_unsigned("<=", left, right), chosen, zeros)

    return keys(keys, limit, amount), build


@intrinsic
def maximum(_: Any, lanes: Any, other: Any) -> Any:
    """The larger float in each lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = _operands(context, builder, signature, args)
        return builder.select(builder.fcmp_ordered(">", left, right), left, right)

    return lanes(lanes, other), build


@intrinsic
def either(_: Any, condition: Any, one: Any, other: Any) -> Any:
    """``one if condition else other`` for two floats, with no branch to mispredict."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(*args)

    return types.float64(types.boolean, types.float64, types.float64), build


@intrinsic
def bit_count(_: Any, word: Any) -> Any:
    """How many bits of an unsigned word are set."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.uint64(types.uint64), build


def _define(operation: Callable[..., Any], on_integers: str, on_floats: str) -> None:
    @type_callable(operation)
    def result_type(_: Any) -> Callable[[Any, Any], Any]:
        return lambda lanes, other: lanes if isinstance(lanes, Lanes) else None

    @lower_builtin(operation, Lanes, types.Any)
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = on_floats if isinstance(signature.return_type.dtype, types.Float) else on_integers
        return getattr(builder, name)(*_operands(context, builder, signature, args))


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "udiv", "fdiv")
