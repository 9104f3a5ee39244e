"""Intrinsics that access a C-contiguous array by flat index. None of them checks bounds."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types

from .target import LANES, WIDE_LANES
from .vector_type import VectorType

# Untyped, because compiled code calls an intrinsic without its first parameter.
intrinsic: Callable[..., Any] = extending.intrinsic


@intrinsic
def load_scalar(_: Any, array: Any, index: Any) -> Any:
    """Return ``array.flat[index]``, without the test for a negative index."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_emit_address(context, builder, signature, arguments))

    return array.dtype(array, types.intp), emit_code


@intrinsic
def store_scalar(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Set ``array.flat[index] = value``."""
    return types.void(array, types.intp, array.dtype), _emit_store


@intrinsic
def get_lane_count(_: Any, array: Any) -> Any:
    """Return the number of elements that `load_vector` reads from ``array``."""
    return types.intp(array), lambda *_: cgutils.intp_t(_get_vector_type(array, LANES).lanes)


@intrinsic
def load_vector(_: Any, array: Any, index: Any) -> Any:
    """Return the vector that starts at ``array.flat[index]``."""
    return _get_vector_type(array, LANES)(array, types.intp), _emit_vector_load


@intrinsic
def load_wide_vector(_: Any, array: Any, index: Any) -> Any:
    """`load_vector`, with ``WIDE_LANES // LANES`` times the lanes."""
    return _get_vector_type(array, WIDE_LANES)(array, types.intp), _emit_vector_load


@intrinsic
def load_as_float64(_: Any, array: Any, index: Any) -> Any:
    """Return LANES elements from ``array.flat[index]`` on, converted to float64."""
    return VectorType(types.float64, LANES)(array, types.intp), _emit_vector_load


@intrinsic
def store_vector(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Set ``array.flat[index : index + len(vector)] = vector``."""
    if vector.element != array.dtype:
        return None
    return types.void(array, types.intp, vector), _emit_store


@intrinsic
def prefetch_element(_: Any, array: Any, index: Any) -> Any:
    """Start loading the cache line of ``array.flat[index]``."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _emit_address(context, builder, signature, arguments)
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # read, high locality, data cache
        operands = [builder.bitcast(address, ir.IntType(8).as_pointer()), *flags]
        prototype = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        builder.call(function, operands)

    return types.void(array, types.intp), emit_code


def _get_vector_type(array: Any, float64_lanes: int) -> VectorType:
    return VectorType(array.dtype, float64_lanes * 64 // array.dtype.bitwidth)


def _emit_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index, *_ = arguments
    return builder.gep(context.make_array(signature.args[0])(context, builder, array).data, [index])


def _emit_vector_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    stored_type = VectorType(signature.args[0].dtype, signature.return_type.lanes)
    llvm_type = context.get_value_type(stored_type)
    address = _emit_address(context, builder, signature, arguments)
    vector = builder.load(builder.bitcast(address, llvm_type.as_pointer()), align=4, typ=llvm_type)
    return builder.fpext(vector, context.get_value_type(signature.return_type))


def _emit_store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    *_, value = arguments
    address = _emit_address(context, builder, signature, arguments)
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=4)
