"""The C compiler confirms what the package reads from the headers."""
import ctypes
import os
import re
import subprocess
from pathlib import Path

from weft import _headers, _library


def class_of(ctype):
    """As __builtin_classify_type numbers it."""
    if ctype in (ctypes.c_void_p, ctypes.c_char_p):
        return 5
    return 8 if ctype in (ctypes.c_double, ctypes.c_float) else 1


def test_layouts_prototypes_and_constants():
    facts = [f"{name} == {value}" for name, value in _headers.constants().items()]
    structs = re.findall(r"typedef struct (\w+) {", _headers.text())
    for name in structs:
        struct = _headers.struct(name)
        _library.new(name)  # the library has its defaults
        facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field in _headers.fields(name):
            place = getattr(struct, field)
            facts += [f"offsetof({name}, {field}) == {place.offset}",
                      f"sizeof((({name} *)0)->{field}) == {place.size}"]
    functions = re.findall(r"WEFT_API [^;(]*?(\w+)\(", _headers.text())
    for name in functions:
        result, parameters = _headers.prototype(name)
        call = "{}({})".format(name, ", ".join(
            "(void *)0" if class_of(one.ctype) == 5 else f"({one.kind}){{0}}"
            for one in parameters))
        facts.append(f"sizeof(({call}, 1))")
        if result.ctype:
            facts += [f"sizeof({call}) == {ctypes.sizeof(result.ctype)}",
                      f"__builtin_classify_type({call}) == {class_of(result.ctype)}"]
        assert callable(getattr(_library.c, name))
    assert len(structs) > 40 and len(functions) > 150

    Path("weft").symlink_to(_headers.FOLDER / "include")
    Path("facts.c").write_text('#include "weft/weft.h"\n' + "".join(
        f'_Static_assert({fact}, "{fact}");\n' for fact in facts))
    subprocess.run([os.environ.get("CC", "cc"), "-fsyntax-only", "-I.", "-Werror", "-Wconversion",
                    "facts.c"], check=True)
