"""The Numba type of the vectors in a kernel's NamedTuples.

They count no references, which Numba does atomically even inside loops, so they must not outlive
the call. And they take no negative index, which spares three instructions at each access.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox

from learning.compiler.intrinsics import address_of


class Borrowed(types.Array):
    pass


def borrowed(kind: Any) -> Any:
    if not isinstance(kind, types.Array):
        return kind
    if (kind.ndim, kind.layout) != (1, "C"):
        raise TypeError(f"The arrays of a kernel's NamedTuple must be flat, not {kind}.")
    return Borrowed(kind.dtype, 1, "C", readonly=not kind.mutable, name=f"borrowed {kind}")


@register_model(Borrowed)
class _Uncounted(models.ArrayModel):
    def traverse(self, builder: Any) -> list:
        return []


@unbox(Borrowed)
def _unbox(kind: Any, array: Any, c: Any) -> Any:
    ordinary = kind.copy()
    unboxed = c.unbox(ordinary, array)
    c.context.nrt.decref(c.builder, ordinary, unboxed.value)
    native = c.context.make_array(kind)(c.context, c.builder, unboxed.value)
    native.meminfo = cgutils.get_null_value(native.meminfo.type)
    return NativeValue(native._getvalue(), is_error=unboxed.is_error)


def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return address_of(context, builder, signature.args[0], args[0], index)


@lower_builtin(operator.getitem, Borrowed, types.Integer)
def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    dtype = signature.args[0].dtype
    return context.unpack_value(builder, dtype, _item(context, builder, signature, args))


@lower_builtin(operator.setitem, Borrowed, types.Integer, types.Any)
def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    dtype = signature.args[0].dtype
    value = context.cast(builder, args[2], signature.args[2], dtype)
    context.pack_value(builder, dtype, value, _item(context, builder, signature, args))
    return context.get_dummy_value()
