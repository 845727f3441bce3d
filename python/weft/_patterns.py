"""Sewing patterns, from dicts and arrays to the library's structs."""
from __future__ import annotations

from typing import Any, Sequence

import numpy as np

from . import _arguments
from ._library import array_of, constant, fill, new
from ._shapes import refuse_rest, take_reals
from .errors import InputError

_PARTS = ("unknown", "trunk", "arm", "legs")


def _edge(value: Any) -> Any:
    keys = _arguments.keys(value, "an edge") if isinstance(value, dict) else {"ends": value}
    controls = _arguments.reals(keys.pop("controls", []), "controls", (None, 2))
    if len(controls) > (0 if "radius" in keys else 2):
        raise InputError("an edge has one or two 'controls', or a 'radius'")
    curve = "ARC" if "radius" in keys else ("LINE", "QUADRATIC", "CUBIC")[len(controls)]
    return new("weft_panel_edge", **{"curve": constant(f"WEFT_CURVE_{curve}"), **keys},
               controls=np.vstack([controls, np.zeros((2 - len(controls), 2))]))


def _panel(name: str, value: Any) -> Any:
    keys = _arguments.keys(value, f"the panel '{name}'")
    vertices = _arguments.reals(keys.pop("vertices", None), "vertices", (None, 2))
    loop = [(i, (i + 1) % len(vertices)) for i in range(len(vertices))]
    edges = [_edge(edge) for edge in _arguments.items(keys.pop("edges", loop), "edges")]
    panel = new("weft_panel", name=name, vertices=vertices, vertex_count=len(vertices),
                edges=array_of("weft_panel_edge", edges), edge_count=len(edges),
                part=_arguments.choice(keys.pop("part", "unknown"), "part", _PARTS))
    take_reals(panel, keys)
    refuse_rest(keys, f"the panel '{name}'")
    return panel


def _seam(value: Any, names: Sequence[str]) -> Any:
    seam = _arguments.items(value, "a seam")
    sides = [_arguments.items(side, "a side of a seam") for side in seam[:2]]
    if [len(side) for side in sides] != [2, 2] or seam[2:] not in ([], ["right_wrong"]):
        raise InputError(f"a seam is [(panel, edge), (panel, edge)], not {value!r:.60}")
    return new("weft_seam", panels=[_arguments.choice(side[0], "a panel", names) for side in sides],
               edges=[side[1] for side in sides], right_wrong=len(seam) - 2)


def pattern(panels: Any, seams: Any, fabric_panels: Sequence[str]) -> Any:
    """The panels that `fabric_panels` names have the fabrics 1, 2 and so on."""
    made = {name: _panel(name, panel) for name, panel in _arguments.keys(panels, "panels").items()}
    names = list(made)
    for fabric, name in enumerate(fabric_panels, 1):
        _arguments.choice(name, "a key of fabrics", names)
        fill(made[name], fabric=fabric)
    sewn = [_seam(seam, names) for seam in _arguments.items(seams, "seams")]
    return new("weft_sewing_pattern", panels=array_of("weft_panel", list(made.values())),
               panel_count=len(made), seams=array_of("weft_seam", sewn), seam_count=len(sewn))
