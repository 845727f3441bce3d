"""Reads GarmentCode's JSON as weft_sewing_pattern_load does, for builds that read no files."""
from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from ._arguments import FilePath, Reals
from .errors import FileError, InputError

_PARTS = {"body": "trunk", "arm": "arm", "leg": "legs"}
_PARAMETER_COUNTS = {"quadratic": 1, "cubic": 2, "circle": 3}


def _edge(edge: Any, vertices: Reals, scale: float, is_absolute: bool) -> dict[str, Any]:
    ends, curve = edge["endpoints"], edge.get("curvature")
    if not all(isinstance(end, int) and 0 <= end < len(vertices) for end in ends):
        raise ValueError(f"an edge ends at {ends}, and not at two of its {len(vertices)} vertices")
    if curve is None:
        return {"ends": ends}
    if not isinstance(curve, dict):
        if is_absolute:
            return {"ends": ends, "controls": np.array([curve], float) * scale}
        curve = {"type": "quadratic", "params": [curve]}
    if _PARAMETER_COUNTS.get(curve["type"]) != len(curve["params"]):
        raise ValueError(f"no curve is a {curve['type']!r} of {len(curve['params'])} 'params'")
    if curve["type"] == "circle":
        radius, large_arc, anticlockwise = curve["params"]
        return {"ends": ends, "radius": radius * scale, "large_arc": large_arc,
                "anticlockwise": anticlockwise}
    start, end = vertices[ends]
    chord = end - start
    left = np.array([-chord[1], chord[0]])
    return {"ends": ends, "controls": [start + s * chord + t * left for s, t in curve["params"]]}


def _panel(panel: Any, scale: float, is_absolute: bool) -> dict[str, Any]:
    vertices = np.array(panel["vertices"], float) * scale
    return {"vertices": vertices, "part": _PARTS.get(str(panel.get("label")), "unknown"),
            "edges": [_edge(edge, vertices, scale, is_absolute) for edge in panel["edges"]],
            "rotate": panel.get("rotation"),
            "translate": np.array(panel.get("translation") or (0, 0, 0), float) * scale}


def _is_newer_form(pattern: Any) -> bool:
    panels = pattern["panels"].values()
    edges = [edge for panel in panels for edge in panel["edges"]]
    return ("panel_order" in pattern or any(panel.get("label") is not None for panel in panels)
            or any("label" in edge or isinstance(edge.get("curvature"), dict) for edge in edges)
            or any(len(stitch) > 2 for stitch in pattern.get("stitches") or []))


def read_pattern(path: FilePath) -> dict[str, Any]:
    """A pattern of GarmentCode's in either form, for `world.add_pattern(**pattern)`."""
    place = os.fspath(path)
    try:
        root = json.loads(Path(path).read_bytes())
        pattern, properties = root["pattern"], root.get("properties") or {}
        in_metre = float(properties.get("units_in_meter", 100))
        if not in_metre > 0:
            raise ValueError("'units_in_meter' must be above 0")
        is_absolute = properties.get("curvature_coords") == "absolute"
        stitches = [[(side["panel"], side["edge"]) for side in stitch[:2]] + stitch[2:]
                    for stitch in pattern.get("stitches") or []]
        panels = {}
        for name, panel in pattern["panels"].items():
            place = f"{os.fspath(path)}, panel '{name}'"
            panels[name] = _panel(panel, 1 / in_metre, is_absolute)
        return {"panels": panels, "stitches": stitches,
                "faces_outward": not _is_newer_form(pattern)}
    except OSError as error:
        raise FileError(f"{place}: {error.strerror}") from None
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing") from None
    except (ArithmeticError, AttributeError, IndexError, RecursionError, TypeError,
            ValueError) as error:
        raise InputError(f"{place}: not a sewing pattern: {error}") from None
