"""Operations that Numba has no fast spelling for. Each is defined by its plain-Python meaning."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

P = ParamSpec("P")
T = TypeVar("T")

SEARCH_WIDTH = 32

_I32 = ir.IntType(32)


class Intrinsic(Generic[P, T]):
    """A plain function, which kernels replace by the machine code given to `lowered`."""

    def __init__(self, meaning: Callable[P, T]) -> None:
        self.meaning = meaning

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.meaning(*args, **kwargs)

    def lowered(self, typer: Callable[..., Any]) -> None:
        self.native = intrinsic(typer)

    @functools.cached_property
    def digest(self) -> str:
        source = Path(self.meaning.__code__.co_filename).read_bytes()
        return self.meaning.__name__ + hashlib.blake2b(source).hexdigest()


@Intrinsic
def borrow(arrays: T) -> T:
    """The same nested tuple of arrays, with no reference counting. The caller keeps it alive."""
    return arrays


@borrow.lowered
def _borrow(_: Any, arrays: Any) -> Any:
    def strip(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            array.meminfo = cgutils.get_null_value(array.meminfo.type)
            array.parent = cgutils.get_null_value(array.parent.type)
            return array._getvalue()
        if isinstance(kind, types.BaseTuple):
            for index, item in enumerate(kind):
                stripped = strip(context, builder, item, builder.extract_value(value, index))
                value = builder.insert_value(value, stripped, index)
        else:
            context.nrt.incref(builder, kind, value)
        return value

    return arrays(arrays), lambda context, builder, _, args: strip(context, builder, arrays, *args)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


@Intrinsic
def view(array: np.ndarray, start: int, size: int) -> np.ndarray:
    """A slice that is not clipped to the array and counts no reference."""
    return array[start : start + size]


@view.lowered
def _view(_: Any, array: Any, start: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        part = context.make_array(array)(context, builder)
        itemsize = context.get_constant(
            types.intp, context.get_abi_sizeof(context.get_data_type(array.dtype))
        )
        data = _address(context, builder, array, *args[:2])
        context.populate_array(part, data=data, shape=[args[2]], strides=[itemsize], itemsize=itemsize, meminfo=None)
        return part._getvalue()

    return array(array, types.intp, types.intp), generate


@Intrinsic
def prefetch(array: np.ndarray, index: int) -> None:
    """Start loading `array[index]` into the processor's cache. Any index is harmless."""


@prefetch.lowered
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, array, *args), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        call = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(call, [address, _I32(0), _I32(3), _I32(1)])  # to read, keep close, data
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


def _repeat(builder: Any, value: Any, width: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, width)(None), value, _I32(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, width)(None))


@Intrinsic
def first_match(array: np.ndarray, start: int, wanted: int) -> int:
    """Where `wanted` first stands among SEARCH_WIDTH int32s from `start`; else SEARCH_WIDTH."""
    return [*array[start : start + SEARCH_WIDTH].tolist(), wanted].index(wanted)


@first_match.lowered
def _first_match(_: Any, array: Any, start: Any, wanted: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        address = _address(context, builder, array, *args[:2])
        vector = ir.VectorType(_I32, SEARCH_WIDTH)
        block = builder.load(builder.bitcast(address, vector.as_pointer()), align=4)
        equal = builder.icmp_signed("==", block, _repeat(builder, args[2], SEARCH_WIDTH))
        first = builder.cttz(builder.bitcast(equal, ir.IntType(SEARCH_WIDTH)), cgutils.false_bit)
        return builder.zext(first, cgutils.intp_t)

    return types.intp(array, types.intp, types.int32), generate
