"""A cloth's material from a scene's keys. They are set by their paths on a scrap of cloth in a
world of its own, so the library's tables read and check them."""
from __future__ import annotations

from typing import Any, Sequence

from . import _arguments
from ._arguments import Keys
from ._core import Core
from ._library import array_of, c, constant, fill, new
from ._shapes import refuse_rest
from .errors import InputError

_EXTENSION_KEYS = {"fast": "e100", "kes": "emt"}


def _scrap(fabric: Any, keys: Keys) -> Core:
    scrap = Core()
    start = new("weft_material", fabrics=fabric, fabric_count=int(fabric is not None))
    scrap._handle.call(c.weft_world_add_grid, new("weft_grid", count=(2, 2)), start)
    try:
        scrap._set_keys("cloth.0", keys)
    except InputError as error:
        raise InputError(str(error).replace("cloth.0.", "")) from None
    return scrap


def _readings(instrument: str, value: Any) -> Any:
    keys = _arguments.keys(value, instrument)

    def pair(key: str) -> Any:
        return _arguments.for_each(_arguments.reals(keys.pop(key, None), key), key, (2,))

    readings = new("weft_readings", instrument=constant(f"WEFT_{instrument.upper()}"),
                   weight=keys.pop("weight", 0), extension=pair(_EXTENSION_KEYS[instrument]),
                   bending=pair("b"), shear=keys.pop("g", 0), thickness=keys.pop("thickness", None))
    refuse_rest(keys, instrument)
    return readings


def _fabric(value: Any, base: Any) -> Any:
    keys = {"base": value} if isinstance(value, str) else _arguments.keys(value, "fabric")
    fabric = type(base).from_buffer_copy(base)
    if "base" in keys:
        c.weft_find_fabric(keys.pop("base"), fabric)
    for instrument in _EXTENSION_KEYS:
        if instrument in keys:
            c.weft_convert_readings(_readings(instrument, keys.pop(instrument)), fabric)
    _scrap(fabric, {"fabric": keys})._handle.read(c.weft_world_get_fabric, 0, 0, fabric)
    return fabric


def material(keys: Keys, default_fabric: str | None, other_fabrics: Sequence[Any] = ()) -> Any:
    """Each of `other_fabrics` starts from the main one, and comes after it."""
    rest = _arguments.keys(keys, "a cloth")
    if "springs" in rest and ("fabric" in rest or other_fabrics):
        raise InputError("a cloth has 'springs' or 'fabric', not both")
    main = rest.pop("fabric", None if "springs" in rest else default_fabric)
    fabrics = [] if main is None else [_fabric(main, new("weft_fabric"))]
    fabrics += [_fabric(other, fabrics[0]) for other in other_fabrics]
    made = new("weft_material")
    _scrap(fabrics[0] if fabrics else None, rest)._handle.read(c.weft_world_get_material, 0, made)
    return fill(made, fabrics=array_of("weft_fabric", fabrics), fabric_count=len(fabrics))
