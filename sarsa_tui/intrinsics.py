"""The LLVM code behind `either`, `rarely`, `prefetch` and `scratch` in `compiling`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from sarsa_tui import compiling

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


@intrinsic
def _select(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        options = values[1:]
        if isinstance(yes, types.Integer):
            # An empty instruction forces both to be loaded first, or LLVM would add a branch.
            identity = ir.FunctionType(_INT64, [_INT64])
            options = [builder.asm(identity, "", "=r,0", [each], False) for each in options]
        chosen = builder.select(values[0], *options)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return yes(condition, yes, yes), emit


@intrinsic
def _expect_false(typing: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.if_then(values[0], likely=False):  # empty, it would be optimised away
            _call(builder, "llvm.sideeffect", ir.VoidType())
        return values[0]

    return types.boolean(types.boolean), emit


@intrinsic
def _prefetch(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.inttoptr(values[0], cgutils.voidptr_t)
        for_reading, every_level, data = _INT32(0), _INT32(3), _INT32(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, for_reading, every_level, data)

    return types.void(types.uintp), emit


@type_callable(compiling.scratch)
def _scratch_type(context: Any) -> Any:
    return lambda dtype: types.Array(dtype.dtype, 1, "C")


@lower_builtin(compiling.scratch, types.NumberClass)
def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Emitted in the caller itself, on whose stack the numbers have to be."""
    kind, length = signature.return_type, compiling.SCRATCH_LENGTH
    item = context.get_data_type(kind.dtype)
    array, size = context.make_array(kind)(context, builder), context.get_abi_sizeof(item)
    data, shape = cgutils.alloca_once(builder, item, length), [cgutils.intp_t(length)]
    strides = [cgutils.intp_t(size)]
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return array._getvalue()


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


COMPILED_FORMS: dict[Callable[..., Any], Callable[..., Any]] = {
    compiling.either: lambda condition, yes, no: _select(condition, yes, no),
    compiling.rarely: lambda condition: _expect_false(condition),
    compiling.prefetch: lambda array, index: _prefetch(
        array.ctypes.data + index * types.uintp(array.strides[0])
    ),
}
