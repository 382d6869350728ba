"""Integer vectors for compiled code, which LLVM maps onto whatever SIMD the processor has.

numba widens small integers and keeps a running sum in memory when it vectorises a loop by itself.
These are values instead, so a whole layer of the network stays in registers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

Vector = Any
_INT32 = ir.IntType(32)


class _VectorType(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        self.llvm = ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"int{bits}x{lanes}")

    def filled(self, value: int) -> Any:
        return ir.Constant(self.llvm, [value] * self.lanes)


register_model(_VectorType)(
    lambda manager, vector: models.PrimitiveModel(manager, vector, vector.llvm)  # type: ignore[no-untyped-call]
)


def _operation(define: Callable[..., Any]) -> Any:
    """`define` takes the arguments' types, and gives the signature and what emits the code."""
    return intrinsic(prefer_literal=True)(define)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    indices = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, indices)


def _address(context: Any, builder: Any, array: Any, values: Any, vector: _VectorType) -> Any:
    data = context.make_array(array)(context, builder, values[0]).data
    start = builder.gep(data, [builder.mul(values[1], values[1].type(vector.lanes))])
    return builder.bitcast(start, vector.llvm.as_pointer())


@_operation
def load(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """A row of a contiguous array whose rows have `lanes` numbers, which must be a constant."""
    vector = _VectorType(array.dtype.bitwidth, lanes.literal_value)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values, vector), align=2)

    return vector(array, types.intp, lanes), emit


@_operation
def store(_: Any, array: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, values, vector), align=2)

    return types.void(array, types.intp, vector), emit


@_operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Starts to bring an item into the processor's cache, and does not wait for it."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), ir.IntType(8).as_pointer())
        signature = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
        builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])  # read, keep, data

    return types.void(array, types.intp), emit


@_operation
def clamp(_: Any, vector: Any, most: Any) -> Any:
    """Each lane held between 0 and `most`."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        low, high = vector.filled(0), vector.filled(most.literal_value)
        raised = builder.select(builder.icmp_signed(">", values[0], low), values[0], low)
        return builder.select(builder.icmp_signed("<", raised, high), raised, high)

    return vector(vector, most), emit


@_operation
def shift_down(_: Any, vector: Any, bits: Any) -> Any:
    """Each lane, taken as unsigned, shifted to the right."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.lshr(values[0], vector.filled(bits.literal_value))

    return vector(vector, bits), emit


@_operation
def multiply_halves(_: Any, vector: Any) -> Any:
    """The first half of the lanes times the second."""
    half = vector.lanes // 2

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        first, second = range(half), range(half, 2 * half)
        return builder.mul(_pick(builder, values[0], first), _pick(builder, values[0], second))

    return _VectorType(vector.bits, half)(vector), emit


@_operation
def weigh_pair(_: Any, array: Any, pair: Any, weights: Any) -> Any:
    """`array[2 * pair] * weights[0::2] + array[2 * pair + 1] * weights[1::2]`, in 32 bits.

    x86 has one instruction for this.
    """
    result, wide = _VectorType(32, weights.lanes // 2), _VectorType(32, weights.lanes).llvm

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _address(context, builder, array, values, _VectorType(16, 2))
        both = builder.load(builder.bitcast(address, _INT32.as_pointer()), align=2)
        first_lane = builder.insert_element(result.filled(0), both, _INT32(0))
        repeated = builder.bitcast(_pick(builder, first_lane, [0] * result.lanes), weights.llvm)
        products = builder.mul(builder.sext(repeated, wide), builder.sext(values[2], wide))
        even, odd = range(0, weights.lanes, 2), range(1, weights.lanes, 2)
        return builder.add(_pick(builder, products, even), _pick(builder, products, odd))

    return result(array, types.intp, weights), emit


@_operation
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes, which must be a power of two in number and 32 bits wide."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        sums = values[0]
        while half := sums.type.count // 2:
            first, second = range(half), range(half, 2 * half)
            sums = builder.add(_pick(builder, sums, first), _pick(builder, sums, second))
        return builder.extract_element(sums, _INT32(0))

    return types.int32(vector), emit


def _define_operator(python_operator: Callable[..., Any], instruction: str) -> None:
    @_operation
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*values)

        return left(left, right), emit

    def choose(left: Any, right: Any) -> Any:
        def run(left: Any, right: Any) -> Any:
            return apply(left, right)

        return run if isinstance(left, _VectorType) and left == right else None

    overload(python_operator, jit_options={"forceinline": True})(choose)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
