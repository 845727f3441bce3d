"""The shared library: `c.weft_world_step(world)` calls it, and `new("weft_grid")` makes a struct.

Numbers and strings are checked on their way in. Arrays must come from _arguments, with their shapes
checked there. A function's `weft_error *` is left out, and a failure is raised instead.
"""
from __future__ import annotations

import ctypes
import functools
import itertools
import platform
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _headers, errors

AUTO = -1

_FAILURES = {"WEFT_BAD_INPUT": errors.InputError, "WEFT_IO_ERROR": errors.FileError,
             "WEFT_NO_MEMORY": errors.OutOfMemoryError, "WEFT_DIVERGED": errors.DivergedError,
             "WEFT_DEVICE_ERROR": errors.UnavailableError}


def _file() -> Path:
    """A package for several machines has libweft-aarch64.so, say, beside libweft.so."""
    name = {"win32": "weft.dll", "darwin": "libweft.dylib"}.get(sys.platform, "libweft.so")
    own = _headers.FOLDER / name.replace(".", f"-{platform.machine().lower()}.")
    return own if own.exists() else _headers.FOLDER / name


def _load() -> ctypes.CDLL:
    try:
        for dependency in sorted(_headers.FOLDER.glob("libraries/lib*")):
            ctypes.CDLL(str(dependency))
        return ctypes.CDLL(str(_file()))
    except OSError as error:
        raise ImportError(f"Weft's library cannot be loaded: {error}. In a checkout, install the "
                          "package with pip, or put build/python on the path.") from None


def constant(name: str) -> int:
    return _headers.constants()[name]


def flags(prefix: str, bits: int) -> list[str]:
    """The rest of the name of each constant that is among these bits, in lower case."""
    return [name[len(prefix):].lower() for name, bit in _headers.constants().items()
            if name.startswith(prefix) and bits & bit]


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def _pointer(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    return ctypes.byref(value) if isinstance(value, ctypes.Structure) else value


def _converter(declared: _headers.Declaration) -> Callable[[Any], Any]:
    name, ctype = declared.name, declared.ctype
    if declared.is_pointer:
        return _pointer
    if ctype is ctypes.c_char_p:
        return lambda value: (value if isinstance(value, ctypes.Array)
                              else _arguments.text(value, name))
    if ctype is ctypes.c_bool:
        return lambda value: bool(_arguments.real(value, name))
    if ctype in (ctypes.c_double, ctypes.c_float):
        return lambda value: _arguments.real(value, name)
    return lambda value: _arguments.integer(value, name, ctype)


def failure(status: int, message: bytes) -> errors.Error:
    kinds = {constant(name): kind for name, kind in _FAILURES.items()}
    return kinds.get(status, errors.Error)(decode(message))


class Library:
    """Has each function of the headers as an attribute. A call releases the interpreter's lock."""

    def __init__(self, shared: ctypes.CDLL) -> None:
        self.shared = shared

    def __getattr__(self, name: str) -> Callable[..., Any]:
        prototype = _headers.prototype(name)
        if not prototype:
            raise AttributeError(name)
        if not hasattr(self.shared, name):
            raise errors.UnavailableError(
                "this build of Weft reads and writes no scenes or files "
                f"(WEFT_WITH_FORMATS=OFF, so it has no {name}); work with arrays and bytes")
        result, parameters = prototype
        function = self.shared[name]
        function.restype, function.argtypes = result.ctype, [one.ctype for one in parameters]
        can_fail = bool(parameters) and parameters[-1].kind == "weft_error"
        converters = [_converter(one) for one in parameters]
        message_type = _headers.fields("weft_error")["message"].ctype

        def call(*arguments: Any) -> Any:
            converted = [convert(one) for convert, one in zip(converters, arguments)]
            if not can_fail:
                return function(*converted)
            message = message_type()
            status = function(*converted, message)
            if status != 0:
                raise failure(status, message.value)

        setattr(self, name, call)
        return call


c = Library(_load())


def fill(struct: Any, **values: Any) -> Any:
    """Sets the fields that are not None. The struct keeps alive what it then points to."""
    fields = _headers.fields(type(struct).__name__)
    for name, value in values.items():
        if value is None:
            continue
        if name not in fields or name == "size":
            raise errors.InputError(f"unknown key '{name}'")
        ctype = fields[name].ctype
        if fields[name].is_pointer:
            struct.__dict__[f"kept_{name}"] = value
            value = ctypes.cast(_pointer(value), ctype)
        elif issubclass(ctype, ctypes.Array):
            target = np.ctypeslib.as_array(getattr(struct, name))
            if target.dtype.kind == "i":
                target[...] = _arguments.integers(value, name, target.shape)
            elif target.shape == (3,):
                target[...] = _arguments.vectors(value, name)
            else:
                target[...] = _arguments.reals(value, name, target.shape)
            continue
        else:
            value = _converter(fields[name])(value)
        setattr(struct, name, value)
    return struct


def new(name: str, /, **values: Any) -> Any:
    """A struct with the library's defaults, and then these fields."""
    struct = _headers.struct(name)()
    if "size" in _headers.fields(name):
        c.weft_struct_defaults(name, struct, ctypes.sizeof(struct))
    return fill(struct, **values)


def array_of(name: str, structs: Sequence[Any]) -> Any:
    """A C array of structs from `new`."""
    array = (_headers.struct(name) * len(structs))(*structs)
    array.kept = structs
    return array


@functools.lru_cache(maxsize=None)
def _dtype(name: str) -> np.dtype[Any]:
    struct, fields = _headers.struct(name), _headers.fields(name)
    return np.dtype({"names": list(fields), "formats": [one.ctype for one in fields.values()],
                     "offsets": [getattr(struct, one).offset for one in fields],
                     "itemsize": ctypes.sizeof(struct)})


def rows(name: str, count: int) -> NDArray[Any]:
    """A numpy array of structs that hold no pointers, each with the library's defaults."""
    return np.frombuffer(bytearray(new(name)) * count, _dtype(name))


def copy_of(address: int | None, shape: tuple[int, ...], dtype: Any = np.float64) -> NDArray[Any]:
    """The caller's own copy of an array of the library's. NULL stands for zeros."""
    if not address:
        return np.zeros(shape, dtype)
    array = np.empty(shape, dtype)
    ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


def record(struct: Any) -> SimpleNamespace:
    """The numbers and strings of a struct, as Python's own."""
    values = {}
    for name, field in _headers.fields(type(struct).__name__).items():
        value = getattr(struct, name)
        if isinstance(value, ctypes.Array):
            values[name] = np.array(value)
        elif name != "size" and not field.is_pointer:
            values[name] = decode(value) if isinstance(value, bytes) else value
    return SimpleNamespace(**values)


def names(name_of: Callable[[int], Any]) -> tuple[str, ...]:
    """A list that the library gives one by one, and ends with NULL."""
    found = itertools.takewhile(bool, map(name_of, itertools.count()))
    return tuple(map(decode, found))
