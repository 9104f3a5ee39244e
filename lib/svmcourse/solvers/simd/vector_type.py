"""A Numba type for LLVM vectors, with the operators ``+ - * / < >``.

LLVM does not auto-vectorise an argmax, nor keep the accumulators of a matrix product in registers.
Explicit vectors do both, and compile to AVX2, AVX-512 or NEON from the same source.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

FMA_FLAGS = ("contract",)  # permits a fused multiply-add, and no other fast-math rewrite


class VectorType(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        super().__init__(f"svmcourse.vector({element}, {lanes})")
        self.element = element
        self.lanes = lanes


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        element = manager.lookup(vector_type.element).get_value_type()
        super().__init__(manager, vector_type, ir.VectorType(element, vector_type.lanes))


def find_vector_type(*candidates: Any) -> Any:
    """Return the first floating-point vector type among the candidates, or None."""
    for candidate in candidates:
        if isinstance(candidate, VectorType) and candidate.element != types.boolean:
            return candidate
    return None


def broadcast_arguments(emit_code: Callable[..., Any]) -> Callable[..., Any]:
    """Return a lowering that calls ``emit_code(builder, *vectors)``, broadcasting each scalar."""

    def lower_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector_type = find_vector_type(signature.return_type, *signature.args)
        vectors = []
        for argument, argument_type in zip(arguments, signature.args, strict=True):
            if not isinstance(argument_type, VectorType):
                scalar = context.cast(builder, argument, argument_type, vector_type.element)
                undefined = context.get_value_type(vector_type)(ir.Undefined)
                first_lane = builder.insert_element(undefined, scalar, ir.IntType(32)(0))
                zeros = ir.VectorType(ir.IntType(32), vector_type.lanes)(None)
                argument = builder.shuffle_vector(first_lane, first_lane, zeros)
            vectors.append(argument)
        return emit_code(builder, *vectors)

    return lower_call


def _define_operator(operation: Any, emit_code: Callable[..., Any]) -> None:
    @infer_global(operation)
    class Template(AbstractTemplate):
        def generic(self, operands: Any, _: Any) -> Any:
            result_type = find_vector_type(*operands)
            if result_type and operation in (operator.lt, operator.gt):
                result_type = VectorType(types.boolean, result_type.lanes)
            return result_type and result_type(*operands)

    for operands in (VectorType,) * 2, (VectorType, types.Number), (types.Number, VectorType):
        lower_builtin(operation, *operands)(broadcast_arguments(emit_code))


_define_operator(operator.add, partial(ir.IRBuilder.fadd, flags=FMA_FLAGS))
_define_operator(operator.sub, partial(ir.IRBuilder.fsub, flags=FMA_FLAGS))
_define_operator(operator.mul, partial(ir.IRBuilder.fmul, flags=FMA_FLAGS))
_define_operator(operator.truediv, ir.IRBuilder.fdiv)
_define_operator(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_define_operator(operator.gt, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
