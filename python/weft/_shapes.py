"""Meshes, caches and motions, from arrays and a scene's keys to the library's structs."""
from __future__ import annotations

from typing import Any, Mapping

import numpy as np

from . import _arguments, _headers
from ._arguments import Integers, Keys
from ._library import AUTO, array_of, constant, fill, new, rows
from .errors import InputError


def _polygons(value: Any, name: str) -> tuple[Integers, Integers]:
    """The size of each, and all their corners."""
    if isinstance(value, np.ndarray):
        table = _arguments.integers(value, name, (None, None))
        return np.full(len(table), table.shape[1], np.int32), table.ravel()
    polygons = [_arguments.items(polygon, name) for polygon in _arguments.items(value, name)]
    corners = [corner for polygon in polygons for corner in polygon]
    return (np.array([len(polygon) for polygon in polygons], np.int32),
            _arguments.integers(corners, name, (None,)))


def _stitches(value: Any) -> Any:
    table = _arguments.reals(value, "stitches")
    if table.ndim == 2 and table.shape[1] == 2:
        table = np.column_stack([table, table[:, 1], np.zeros(len(table))])
    table = _arguments.reals(table, "stitches", (None, 4))
    vertices = table[:, :3]
    if not ((vertices == np.floor(vertices)) & (abs(vertices) < 2**31)).all():
        raise InputError("the vertices of stitches must be whole numbers")
    stitches = rows("weft_stitch", len(table))
    stitches["vertex"], stitches["between"] = vertices[:, 0], vertices[:, 1:]
    stitches["along"] = table[:, 3]
    return stitches


def group_faces(group: Any, name: str, face_count: int) -> Integers:
    faces = group.get("faces", []) if isinstance(group, Mapping) else []
    numbers = np.unique(_arguments.ids(faces, f"the faces of '{name}'"))
    if ((numbers < 0) | (numbers >= face_count)).any():
        raise InputError(f"the group '{name}' has a face that the mesh lacks")
    return numbers


def _group(name: str, group: Any, sizes: Integers, corners: Integers) -> Any:
    faces = group_faces(group, name, len(sizes))
    if isinstance(group, Mapping):
        if set(group) - {"faces", "vertices"}:
            raise InputError(f"the group '{name}' may have only 'faces' and 'vertices'")
        group = group.get("vertices", [])
    of_faces = corners[np.repeat(np.isin(np.arange(len(sizes)), faces), sizes)]
    vertices = np.union1d(_arguments.ids(group, f"the vertices of '{name}'"), of_faces)
    return new("weft_group", name=name, faces=faces, face_count=len(faces), vertices=vertices,
               vertex_count=len(vertices))


def take_mesh(keys: dict[str, Any]) -> Any:
    """Takes the keys of a mesh out of `keys`."""
    positions = _arguments.vectors(keys.pop("positions", None), "positions", (None,))
    sizes, corners = _polygons(keys.pop("faces", None), "faces")
    mesh = new("weft_mesh", positions=positions, vertex_count=len(positions), corners=corners,
               face_sizes=sizes, face_count=len(sizes))
    if "uvs" in keys:
        uvs = _arguments.reals(keys.pop("uvs"), "uvs", (None, 2))
        uv_sizes, corner_uvs = sizes, corners
        if "face_uvs" in keys:
            uv_sizes, corner_uvs = _polygons(keys.pop("face_uvs"), "face_uvs")
        elif len(uvs) != len(positions):
            raise InputError("without face_uvs, uvs must have a row for each vertex")
        if not np.array_equal(uv_sizes, sizes):
            raise InputError("face_uvs must have a number for each corner of each face")
        fill(mesh, uvs=uvs, uv_count=len(uvs), corner_uvs=corner_uvs)
    if "start" in keys:
        fill(mesh, start=_arguments.vectors(keys.pop("start"), "start", (len(positions),)))
    stitches = _stitches(keys.pop("stitches", []))
    groups = [_group(name, group, sizes, corners)
              for name, group in _arguments.keys(keys.pop("groups", {}), "groups").items()]
    fill(mesh, stitches=stitches, stitch_count=len(stitches),
         groups=array_of("weft_group", groups), group_count=len(groups),
         rest=_arguments.choice(keys.pop("rest", "positions"), "rest", ("positions", "uv")))
    if isinstance(keys.get("uv_scale"), str) and keys["uv_scale"] == "auto":
        keys["uv_scale"] = AUTO
    return take_reals(mesh, keys)


def take_reals(struct: Any, keys: dict[str, Any]) -> Any:
    """Moves into a struct the keys that name its real numbers and vectors."""
    fields = _headers.fields(type(struct).__name__)
    return fill(struct, **{name: keys.pop(name) for name, field in fields.items() if name in keys
                           and field.kind == "double" and not field.is_pointer})


def refuse_rest(keys: Keys, name: str) -> None:
    if keys:
        raise InputError(f"{name} has no key '{next(iter(keys))}'")


def point_cache(value: Any, name: str) -> Any:
    keys = _arguments.keys(value, name)
    positions = _arguments.vectors(keys.pop("positions", None), f"{name}.positions", (None, None))
    cache = take_reals(new("weft_point_cache", positions=positions.astype(np.float32),
                           sample_count=len(positions), point_count=positions.shape[1]), keys)
    refuse_rest(keys, name)
    return cache


def _motion_key(value: Any) -> Any:
    keys = _arguments.keys(value, "a motion's key")
    if np.ndim(keys.get("rotate", ())) == 0:  # the one angle of 2D
        keys["rotate"] = (0, 0, keys["rotate"])
    return new("weft_motion_key", **keys)


def motion(value: Any, dimensions: int) -> Any:
    kinds = _arguments.keys(value, "motion")
    if len(kinds) != 1:
        raise InputError("a motion has one of 'velocity', 'sine', 'spin' and 'keys'")
    [(kind, content)] = kinds.items()
    _arguments.choice(kind, "a motion", ("velocity", "sine", "spin", "keys"))
    made = new("weft_motion", kind=constant(f"WEFT_MOTION_{kind.upper()}"),
               axis=(0, 0, 1) if dimensions == 2 else None)
    if kind == "keys":
        steps = [_motion_key(key) for key in _arguments.items(content, "keys")]
        return fill(made, keys=array_of("weft_motion_key", steps), key_count=len(steps))
    keys = kinds if kind == "velocity" else _arguments.keys(content, kind)
    take_reals(made, keys)
    refuse_rest(keys, kind)
    return made
