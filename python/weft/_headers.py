"""Reads the public C headers that the package carries, so that no layout is written twice.

It knows only the plain declarations that they use. A test has the C compiler confirm each one.
"""
from __future__ import annotations

import ctypes
import functools
import re
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).parent

_SCALARS = {
    "void": None, "bool": ctypes.c_bool, "char": ctypes.c_char, "size_t": ctypes.c_size_t,
    "float": ctypes.c_float, "double": ctypes.c_double, "uint8_t": ctypes.c_uint8,
    "int32_t": ctypes.c_int32, "uint32_t": ctypes.c_uint32,
    "int64_t": ctypes.c_int64, "uint64_t": ctypes.c_uint64,
}


class Declaration(NamedTuple):
    """A field, a parameter or a result. `kind` is the C type without stars, as "weft_world"."""
    name: str
    kind: str
    ctype: Any

    @property
    def is_pointer(self) -> bool:
        return self.ctype is ctypes.c_void_p


@functools.lru_cache(maxsize=None)
def text() -> str:
    """All the headers, without comments and macros. A pointer to a function is like any other."""
    whole = "".join(path.read_text("utf-8") for path in sorted(FOLDER.glob("include/*.h")))
    whole = re.sub(r"(?s)/\*.*?\*/|\n#(?:\\\n|[^\n])*", " ", whole)
    return re.sub(r"\((\*\w+)\)\([^)]*\)", r"\1", whole)


def _declare(kind: str, declarator: str, is_parameter: bool = False) -> Declaration:
    name = re.findall(r"\w+", declarator)[0]
    lengths = re.findall(r"\[(\w*)\]", declarator)
    ctype: Any
    if kind == "char" and declarator.count("*") == 1:
        ctype = ctypes.c_char_p
    elif "*" in declarator or (is_parameter and lengths):
        ctype = ctypes.c_void_p
    elif kind in _SCALARS:
        ctype = _SCALARS[kind]
    else:
        ctype = ctypes.c_int32 if f"typedef enum {kind} " in text() else struct(kind)
    for length in reversed([] if is_parameter else lengths):
        ctype = ctype * int(length)
    return Declaration(name, kind, ctype)


def _split(declaration: str) -> list[str]:
    """The type and the rest."""
    return re.sub(r"\bconst\b", " ", declaration).split(None, 1)


@functools.lru_cache(maxsize=None)
def fields(name: str) -> dict[str, Declaration]:
    """Those of a struct, in order."""
    [body] = re.findall(rf"typedef struct {name} {{([^}}]*)}}", text())
    lines = [_split(line) for line in body.split(";")[:-1]]
    declared = [_declare(kind, one) for kind, rest in lines for one in rest.split(",")]
    return {field.name: field for field in declared}


@functools.lru_cache(maxsize=None)
def struct(name: str) -> Any:
    """The ctypes class of a struct."""
    layout = [(field.name, field.ctype) for field in fields(name).values()]
    return type(name, (ctypes.Structure,), {"_fields_": layout})


def prototype(name: str) -> tuple[Declaration, list[Declaration]] | None:
    """A function's result and parameters, or None if there is no such function."""
    found = re.search(rf"WEFT_API ([\w\s*]*\b{name})\(([^;]*)\);", text())
    if not found:
        return None
    parameters = [_split(one) for one in found[2].split(",") if one != "void"]
    kind, declarator = _split(found[1])
    return _declare(kind, declarator), [_declare(kind, rest, True) for kind, rest in parameters]


@functools.lru_cache(maxsize=None)
def constants() -> dict[str, int]:
    """The values of every enum."""
    values = {}
    for body in re.findall(r"enum \w* ?{([^}]*)}", text()):
        value = -1
        for name, number, shift in re.findall(r"(\w+)(?: = (-?\d+)(?: << (\d+))?)?", body):
            value = int(number) << int(shift or 0) if number else value + 1
            values[name] = value
    return values
