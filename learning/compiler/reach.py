"""Everything that a function reaches: a digest of it, and a frozen copy for Numba to compile.

Numba freezes globals at the first call and keys its disk cache by one file's date, so by itself
it would go on running an old helper or constant. Here both follow the digest instead.
"""

import dis
import enum
import functools
import hashlib
import inspect
import linecache
import pickle
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import is_jitted

from learning.compiler.intrinsics import Intrinsic
from learning.parameters import ParameterError

_KNOWN_TO_NUMBA = {"builtins", "cmath", "math", "numba", "numpy", "operator", "_operator"}


class RuleError(ParameterError):
    """A user's rule cannot be compiled, or misbehaves. The message points at its line."""

    @classmethod
    def at(cls, filename: str, line: int, cause: str) -> "RuleError":
        source = linecache.getline(filename, line).strip()
        return cls(f'{cause}\n  File "{filename}", line {line}' + (f": {source}" if source else ""))


class Names(NamedTuple):
    """What a function's bytecode mentions."""

    outer: dict[str, int]  # globals and enclosed variables, each with a line that uses it
    attributes: dict[str, int]
    digest: str


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()


@functools.lru_cache(maxsize=4096)
def names_in(code: CodeType) -> Names:
    outer, attributes, constants = {}, {}, []
    for step in dis.get_instructions(code):
        line = (step.positions and step.positions.lineno) or code.co_firstlineno
        if step.opname == "LOAD_GLOBAL" or (
            step.opcode in dis.hasfree and step.argval in code.co_freevars
        ):
            outer[step.argval] = line
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            attributes[step.argval] = line
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = names_in(constant)
            outer |= {name: at for name, at in inner.outer.items() if name not in code.co_cellvars}
            attributes |= inner.attributes
            constants.append(inner.digest)
        else:
            constants.append(repr(constant))
    variables = code.co_names, code.co_varnames, code.co_freevars, code.co_argcount
    return Names(
        outer, attributes, digest(code.co_code, code.co_exceptiontable, variables, constants)
    )


def unwrap(value: Any) -> Any:
    """The Python function behind `@numba.njit`, whose compiled form may hold old constants."""
    return value.py_func if is_jitted(value) else value


def is_ours(code: Callable) -> bool:
    """Whether a function or class is built in, and so neither edited nor in need of checks."""
    return (code.__module__ or "").startswith("learning.")


def _outer_values(function: FunctionType) -> Iterator[tuple[str, Any]]:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    for name in names_in(function.__code__).outer:
        if name in cells:
            yield name, cells[name].cell_contents
        elif name in function.__globals__:
            yield name, function.__globals__[name]


def _home(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None)  # `from random import random` gives a bound method
    return getattr(value, "__module__", None) or type(value if owner is None else owner).__module__


def _is_known(value: Any) -> bool:
    """Whether Numba has its own version of this module, function or type."""
    return (
        (isinstance(value, ModuleType) or callable(value))
        and not isinstance(value, np.vectorize | numba.np.ufunc.dufunc.DUFunc)
        and _home(value).partition(".")[0] in _KNOWN_TO_NUMBA
    )


def _is_namespace(value: Any) -> bool:
    """Whether this is a module or class that serves only to hold helpers and constants."""
    return isinstance(value, ModuleType) or (
        isinstance(value, type) and not issubclass(value, tuple | enum.Enum | BaseException)
    )


def _members(namespace: Any, user: FunctionType) -> Iterator[tuple[str, Any]]:
    for name in names_in(user.__code__).attributes:
        if hasattr(namespace, name):
            yield name, getattr(namespace, name)


class Reach:
    """One walk from some functions through every helper and constant that they use."""

    def __init__(self) -> None:
        self.functions: dict[FunctionType, str] = {}  # each one reached, and its digest
        self._open: set[tuple[int, int]] = set()

    def function(self, function: FunctionType) -> str:
        if function not in self.functions:
            self.functions[function] = function.__qualname__  # what a recursive call sees
            names = names_in(function.__code__)
            if "super" in names.outer:
                raise RuleError.at(
                    function.__code__.co_filename,
                    names.outer["super"],
                    "super() cannot be compiled: name the class, as in RothErev.update(self, ...).",
                )
            self.functions[function] = digest(
                names.digest,
                self._value(function.__defaults__, function, function.__code__.co_firstlineno),
                [
                    self._value(value, function, names.outer[name])
                    for name, value in _outer_values(function)
                ],
            )
        return self.functions[function]

    def _value(self, value: Any, user: FunctionType, line: int) -> object:
        value = unwrap(value)
        code = user.__code__
        if isinstance(value, Intrinsic):
            return value.digest
        if value is np and "random" in names_in(code).attributes:
            value, line = np.random, names_in(code).attributes["random"]
        if _home(value).startswith("numpy.random") or _home(value) == "random":
            cause = "A rule cannot draw random numbers of its own: the seed would not replay them."
            raise RuleError.at(code.co_filename, line, cause)
        if _is_known(value):
            return _home(value), getattr(value, "__name__", repr(value))
        if isinstance(value, FunctionType):
            return self.function(value)
        if _is_namespace(value):
            visit = id(value), id(user)
            if visit in self._open:
                return value.__name__
            self._open.add(visit)
            members = [(name, self._value(v, user, line)) for name, v in _members(value, user)]
            self._open.remove(visit)
            return members
        if isinstance(value, tuple):
            return getattr(value, "_fields", ()), [self._value(v, user, line) for v in value]
        if isinstance(value, enum.EnumType):
            return list(map(repr, value))
        if isinstance(value, type):
            return (
                value.__name__,
                getattr(value, "_fields", ()),
                getattr(value, "_field_defaults", ()),
            )
        if isinstance(value, np.ndarray):
            return hashlib.blake2b(pickle.dumps(value)).hexdigest()
        if value is None or isinstance(
            value, int | float | complex | str | np.generic | np.dtype | enum.Enum
        ):
            return repr(value)
        raise RuleError.at(
            code.co_filename,
            line,
            f"{user.__qualname__} uses a {type(value).__name__}, which cannot be compiled: "
            "use numbers, tuples, NumPy arrays and plain functions.",
        )


def jit_options(trusted: bool) -> dict[str, Any]:
    """Users' code is bounds-checked: a stray index would change other robots' weights."""
    checks = {"error_model": "numpy"} if trusted else {"error_model": "python", "boundscheck": True}
    return {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, **checks}


class Freezer:
    """Copies functions with their constants as they are now, and their helpers jitted."""

    def __init__(self, trusts: Callable[[FunctionType], bool]) -> None:
        self.trusts = trusts
        self._helpers: dict[FunctionType, Any] = {}
        self._namespaces: dict[tuple[int, FunctionType], ModuleType] = {}

    def copy(self, function: FunctionType, tag: str) -> FunctionType:
        """`tag` goes into the name, by which Numba tells machine code and cache files apart."""
        return self._fill(self._blank(function, tag), function)

    def _blank(self, function: FunctionType, tag: str) -> FunctionType:
        cells = tuple(CellType(None) for _ in function.__code__.co_freevars)
        scope = {"__name__": function.__module__, "__builtins__": __builtins__}
        blank = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        blank.__qualname__ = f"{function.__name__}_{tag}"
        return blank

    def _fill(self, blank: FunctionType, function: FunctionType) -> FunctionType:
        cells = dict(zip(blank.__code__.co_freevars, blank.__closure__ or (), strict=True))
        for name, value in _outer_values(function):
            if name in cells:
                cells[name].cell_contents = self._freeze(value, function)
            else:
                blank.__globals__[name] = self._freeze(value, function)
        return blank

    def _freeze(self, value: Any, user: FunctionType) -> Any:
        value = unwrap(value)
        if isinstance(value, Intrinsic):
            return value.native
        if _is_known(value):
            return value
        if isinstance(value, FunctionType):
            if value not in self._helpers:
                blank = self._blank(value, Reach().function(value))
                self._helpers[value] = numba.njit(**jit_options(self.trusts(value)))(blank)
                self._fill(blank, value)
            return self._helpers[value]
        if _is_namespace(value):
            if (id(value), user) not in self._namespaces:
                module = self._namespaces[id(value), user] = ModuleType(value.__name__)
                for name, member in _members(value, user):
                    setattr(module, name, self._freeze(member, user))
            return self._namespaces[id(value), user]
        if isinstance(value, tuple):
            return tuple.__new__(type(value), [self._freeze(item, user) for item in value])
        return value.copy() if isinstance(value, np.ndarray) else value


def own_methods(cls: type) -> dict[str, FunctionType]:
    return {
        name: member
        for name, member in vars(cls).items()
        if inspect.isfunction(member) and member.__module__ == cls.__module__ and "__" not in name
    }
