"""Decides where in a cloth's modifiers the simulation stands."""
from __future__ import annotations

from typing import Any, Sequence

# These pose the cloth or make it whole, so the simulation must see them.
_SHAPING = {"ARMATURE", "ARRAY", "CAST", "CURVE", "HOOK", "LAPLACIANDEFORM", "LATTICE",
            "MESH_CACHE", "MESH_DEFORM", "MESH_SEQUENCE_CACHE", "MIRROR", "SCREW", "SHRINKWRAP",
            "SIMPLE_DEFORM", "SURFACE_DEFORM", "VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_MIX",
            "VERTEX_WEIGHT_PROXIMITY", "WARP", "WAVE"}
# These make a solid of a surface, which must not be simulated wherever they stand.
_THICKENING = {"SKIN", "SOLIDIFY", "WIREFRAME"}
# These are for the looks of the result.
_FINISHING = _THICKENING | {
    "BEVEL", "BOOLEAN", "BUILD", "COLLISION", "CORRECTIVE_SMOOTH", "DISPLACE", "DYNAMIC_PAINT",
    "EDGE_SPLIT", "EXPLODE", "LAPLACIANSMOOTH", "MASK", "MULTIRES", "NORMAL_EDIT",
    "PARTICLE_SYSTEM", "SMOOTH", "SUBSURF", "WEIGHTED_NORMAL"}
SIMULATING = {"CLOTH", "SOFT_BODY"}  # Blender's own, whose place Weft takes


def _is_finishing(modifier: Any) -> bool:
    if modifier.type == "SUBSURF":  # a simple one only adds vertices, of no use afterwards
        return bool(modifier.subdivision_type != "SIMPLE")
    return modifier.type in _FINISHING or getattr(modifier, "use_pin_to_last", False)


def _place(modifiers: Sequence[Any], last: str) -> int:
    names = [modifier.name for modifier in modifiers]
    if last in names:
        return names.index(last) + 1
    for place, modifier in enumerate(modifiers):
        if modifier.type in SIMULATING:
            return place
    place = max((index + 1 for index, modifier in enumerate(modifiers)
                 if modifier.type in _SHAPING and modifier.show_viewport), default=0)
    while place < len(modifiers) and not _is_finishing(modifiers[place]):
        place += 1
    return place


def before_simulation(modifiers: Sequence[Any], last: str = "") -> list[str]:
    """The names of those whose result is simulated. The user may have named the `last` of them."""
    return [modifier.name for modifier in modifiers[:_place(modifiers, last)]
            if modifier.type not in _THICKENING | SIMULATING]
