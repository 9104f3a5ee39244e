"""Intrinsics that create, reduce and transform vectors."""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.polynomial import Chebyshev, Polynomial

from .memory import intrinsic
from .target import LANES
from .vector_type import FMA_FLAGS, VectorType, broadcast_arguments, find_vector_type

_FLOAT64_VECTOR = VectorType(types.float64, LANES)


@intrinsic
def broadcast_scalar(_: Any, value: Any) -> Any:
    """Return a float64 vector with ``value`` in every lane."""
    return _FLOAT64_VECTOR(value), broadcast_arguments(lambda builder, vector: vector)


@intrinsic
def get_lane_indices(_: Any) -> Any:
    """Return the float64 vector 0, 1, 2, ..."""
    indices = list(range(LANES))
    return _FLOAT64_VECTOR(), lambda context, *_: context.get_value_type(_FLOAT64_VECTOR)(indices)


@intrinsic
def select_lanes(_: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    """``numpy.where`` for vectors. Two scalars give float64."""
    result_type = find_vector_type(if_true, if_false, _FLOAT64_VECTOR)
    return result_type(mask, if_true, if_false), broadcast_arguments(ir.IRBuilder.select)


@intrinsic
def reduce_max(_: Any, vector: Any) -> Any:
    """Return the largest lane of a float64 vector that holds no NaN."""

    def emit_code(builder: Any, vector: Any) -> Any:
        prototype = ir.FunctionType(ir.DoubleType(), [vector.type])
        name = f"llvm.vector.reduce.fmax.v{LANES}f64"
        function = cgutils.get_or_insert_function(builder.module, prototype, name)
        return builder.call(function, [vector], fastmath=("nnan", "nsz"))

    return types.float64(_FLOAT64_VECTOR), broadcast_arguments(emit_code)


@intrinsic
def reduce_sum(_: Any, vector: Any) -> Any:
    """Return the sum of the lanes of a float64 vector."""

    def emit_code(builder: Any, vector: Any) -> Any:
        lanes = (builder.extract_element(vector, ir.IntType(32)(k)) for k in range(LANES))
        return functools.reduce(builder.fadd, lanes)

    return types.float64(_FLOAT64_VECTOR), broadcast_arguments(emit_code)


@intrinsic
def compute_exp2(_: Any, vector: Any) -> Any:
    """Return 2^t for t ≤ 100, by range reduction and a Chebyshev polynomial.

    t is clamped from below at half the smallest exponent, because subnormal products are slow.
    """
    bit_count = vector.element.bitwidth
    limits = np.finfo(vector.element.name)
    # 2^f = 1 + f p(f) for |f| ≤ 1/2
    degree = {32: 5, 64: 9}[bit_count]
    p = Chebyshev.interpolate(lambda f: np.expm1(np.log(2) * f) / f, degree, (-0.5, 0.5))
    coefficients = [1.0, *p.convert(kind=Polynomial).coef]

    def emit_code(builder: Any, t: Any) -> Any:
        def make_constant(value: float) -> Any:
            return t.type([float(value)] * vector.lanes)

        min_exponent = make_constant(limits.minexp // 2)
        t = builder.select(builder.fcmp_ordered(">", t, min_exponent), t, min_exponent)
        # Adding this constant leaves round(t), plus the exponent bias, in the lowest bits.
        rounding_constant = make_constant(2.0**limits.nmant + limits.maxexp - 1)
        rounded = builder.fadd(t, rounding_constant)
        fraction = builder.fsub(t, builder.fsub(rounded, rounding_constant))
        value = make_constant(coefficients[-1])
        for coefficient in coefficients[-2::-1]:
            product = builder.fmul(value, fraction, flags=FMA_FLAGS)
            value = builder.fadd(product, make_constant(coefficient), flags=FMA_FLAGS)
        integer_type = ir.VectorType(ir.IntType(bit_count), vector.lanes)
        shift = integer_type([limits.nmant] * vector.lanes)
        power = builder.shl(builder.bitcast(rounded, integer_type), shift)
        return builder.fmul(value, builder.bitcast(power, t.type))

    return vector(vector), broadcast_arguments(emit_code)
