"""Describes Blender's scene as a shot, by playing it through once."""
from __future__ import annotations

import contextlib
from typing import Any, Generator, Iterator

import bpy
import numpy as np

from . import meshes, playback
from .core import space
from .core.shot import (Cloth, Collider, Shot, ShotError, needed_preroll, pins_from_weights,
                        seams_from_edges)
from .core.space import Reals
from .properties import FABRIC, SCALED_MAPS, value

_WELD = 1e-5  # m
_FEW_FACES = 16
_REMESHING = {"REMESH", "DECIMATE", "WELD", "BEVEL", "EDGE_SPLIT"}  # new faces for the same shape
_RENUMBERING = _REMESHING | {"BOOLEAN", "NODES"}


class _Remeshed(Exception):
    """The collider that is its argument must be read without its remeshing modifiers."""


def metres(scene: Any) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def gravity(scene: Any) -> Reals:
    return space.gravity(scene.gravity if scene.use_gravity else (0, 0, 0), metres(scene))


def with_role(view_layer: Any, role: str) -> list[Any]:
    return sorted((one for one in view_layer.objects if one.weft.role == role),
                  key=lambda one: str(one.name_full))


def _assign(undo: contextlib.ExitStack, owner: Any, name: str, wanted: Any) -> None:
    if getattr(owner, name) != wanted:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, wanted)


@contextlib.contextmanager
def _exposed(context: Any, cloths: list[Any],
             colliders: list[Any]) -> Iterator[contextlib.ExitStack]:
    """Meanwhile Blender evaluates hidden objects too, and cloths only up to their simulation."""
    scene = context.scene
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    with contextlib.ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        for one in cloths + colliders:
            if not one.visible_get() and scene.collection not in one.users_collection:
                scene.collection.objects.link(one)
                undo.callback(scene.collection.objects.unlink, one)
            _assign(undo, one, "hide_viewport", False)
        for cloth in cloths:
            kept = playback.before_simulation(cloth)
            for modifier in cloth.modifiers:
                if modifier.name not in kept and modifier.type != "COLLISION":
                    _assign(undo, modifier, "show_viewport", False)
        yield undo


def _evaluate(scene: Any, frame: int, objects: list[Any]) -> Any:
    scene.frame_set(frame)
    for one in objects:
        if one.hide_viewport:  # by its keys
            one.hide_viewport = False
    return bpy.context.evaluated_depsgraph_get()


def _material_keys(settings: Any) -> dict[str, Any]:
    names = [*(FABRIC if settings.custom else []), *(["shrink"] if any(settings.shrink) else [])]
    keys = {name: value(settings, name) for name in ("pressure", "layer", "self_collision")
            if name == "self_collision" or getattr(settings, name)}
    if settings.self_collision:
        keys["friction"] = value(settings, "friction")
    return {"fabric": {"base": settings.fabric, **{name: value(settings, name) for name in names}},
            **keys}


def _mesh_keys(settings: Any) -> dict[str, Any]:
    return {"grain": value(settings, "grain"), **({"weld": _WELD} if settings.weld else {}),
            **({"rest": "uv", "uv_scale": value(settings, "uv_scale")}
               if settings.rest_from_uvs else {})}


def _maps(evaluated: Any, settings: Any) -> dict[str, Reals]:
    maps = {}
    for name in SCALED_MAPS:
        if group := getattr(settings, f"{name}_group"):
            factor = getattr(settings, f"{name}_factor")
            maps[name] = 1 + (factor - 1) * meshes.weights(evaluated, group)
    if settings.shrink_group and any(settings.shrink):
        maps["shrink"] = meshes.weights(evaluated, settings.shrink_group)
    return maps


def _cloth(source: Any, depsgraph: Any) -> Cloth:
    """All but its poses and matrices."""
    evaluated, settings = source.evaluated_get(depsgraph), source.weft
    mesh, is_mirrored = evaluated.data, evaluated.matrix_world.is_negative
    if not mesh.polygons:
        raise ShotError(f"“{source.name}” is cloth, but has no faces")
    if np.linalg.matrix_rank(np.array(evaluated.matrix_world)[:3, :3]) < 3:
        raise ShotError(f"“{source.name}” has a scale of 0, so it could not show any motion")
    corners = meshes.column(mesh.loops, "vertex_index", np.int32)
    faces = meshes.by_face(mesh, corners, is_mirrored)
    weights = meshes.weights(evaluated, settings.pin_group)
    edges = meshes.column(mesh.edges, "vertices", np.int32, 2)
    cloth = Cloth(source.name, np.empty(0), np.empty(0), faces,
                  seams_from_edges(edges, faces, weights > 0) if settings.sew else edges[:0],
                  pins=pins_from_weights(weights), maps=_maps(evaluated, settings),
                  mesh_keys=_mesh_keys(settings), keys=_material_keys(settings))
    if mesh.uv_layers.active:
        uvs = meshes.column(mesh.uv_layers.active.data, "uv", np.float32, 2)
        shared, numbers = np.unique(np.column_stack([corners, uvs]), axis=0, return_inverse=True)
        cloth.uvs = shared[:, 1:]
        cloth.face_uvs = meshes.by_face(mesh, numbers.ravel(), is_mirrored)
    return cloth


def _collider(source: Any, depsgraph: Any, unit: float) -> Collider:
    points, triangles = meshes.surface(source, depsgraph, with_triangles=True)
    if not len(triangles):
        raise ShotError(f"“{source.name}” is a collider, but has no faces")
    return Collider(source.name, space.to_weft(points[np.newaxis], unit), triangles,
                    {"friction": value(source.weft, "collider_friction"),
                     "margin": value(source.weft, "margin")})


def _modifiers(source: Any, types: set[str]) -> list[Any]:
    return [one for one in source.modifiers if one.show_viewport and one.type in types]


def _pose(source: Any, collider: Collider, depsgraph: Any, unit: float, frame: int) -> Reals:
    may_change = bool(_modifiers(source, _RENUMBERING))
    points, triangles = meshes.surface(source, depsgraph, with_triangles=may_change)
    if may_change and not collider.fits(points, triangles):
        if _modifiers(source, _REMESHING):
            raise _Remeshed(source)
        raise ShotError(f"“{source.name}” gets other vertices in frame {frame}. Turn off the "
                        "modifier that makes them, or use a stand-in that keeps its own")
    return space.to_weft(points, unit)


class _Track:
    """An array for each frame. What never changes is kept once."""

    def __init__(self, name: str, dtype: Any = np.float32) -> None:
        self._name, self._dtype = name, dtype
        self._samples: list[Reals] = []

    def add(self, sample: Reals, frame: int) -> None:
        sample = sample.astype(self._dtype)
        last = self._samples[-1] if self._samples else sample
        if len(sample) != len(last):
            raise ShotError(f"“{self._name}” goes from {len(last)} to {len(sample)} vertices in "
                            f"frame {frame}. Turn off the modifier that changes their number, or "
                            "use a stand-in that keeps it")
        if not np.isfinite(sample).all():
            raise ShotError(f"“{self._name}” has a coordinate that is no number in frame {frame}")
        self._samples.append(last if np.array_equal(sample, last) else sample)

    def stacked(self, rows: Any = slice(None)) -> Reals:
        """Only the first, unless these rows ever change."""
        first = self._samples[0]
        moves = any(not np.array_equal(sample[rows], first[rows]) for sample in self._samples)
        return np.array(self._samples if moves else [first])


def _scene_keys(scene: Any, cloths: list[Cloth]) -> dict[str, Any]:
    settings = scene.weft
    preroll = needed_preroll(cloths) if settings.auto_preroll else value(settings, "preroll")
    keys: dict[str, Any] = {
        "gravity": [round(number, 6) + 0.0 for number in gravity(scene).tolist()],
        "simulation": {"integrator": "bdf2", "dt": value(settings, "step"), "preroll": preroll}}
    if settings.air:
        keys["wind"] = {"enabled": True,
                        "velocity": (space.to_weft(value(settings, "wind")) + 0.0).tolist()}
        for name in ("gusts", "turbulence"):
            if getattr(settings, name) and any(settings.wind):
                keys["wind"][name] = {"strength": value(settings, name)}
    return keys


def read_shot(context: Any) -> Generator[int, None, Shot]:
    """Yields the number of each frame that it has read. However it ends, the scene is as it was."""
    garments, bodies = (with_role(context.view_layer, role) for role in ("CLOTH", "COLLIDER"))
    if not garments:
        raise ShotError("No object of this scene is marked as cloth")
    for source in garments:
        if source.type != "MESH":
            raise ShotError(f"“{source.name}” is cloth, so it must be converted to a mesh")
        if source.library:
            raise ShotError(f"“{source.name}” is linked from a library, and needs an override")
    left_out: dict[str, list[str]] = {}
    with _exposed(context, garments, bodies) as undo:
        while True:
            try:
                return (yield from _read_frames(context.scene, garments, bodies, left_out))
            except _Remeshed as remeshed:
                source, = remeshed.args
            if source.name in left_out:
                raise ShotError(f"“{source.name}” has keys that switch a remeshing modifier on")
            left_out[source.name] = [one.name for one in _modifiers(source, _REMESHING)]
            for name in left_out[source.name]:
                _assign(undo, source.modifiers[name], "show_viewport", False)


def _read_frames(scene: Any, garments: list[Any], bodies: list[Any],
                 left_out: dict[str, list[str]]) -> Generator[int, None, Shot]:
    frames, unit = range(scene.frame_start, scene.frame_end + 1), metres(scene)
    poses = {source: _Track(source.name) for source in garments + bodies}
    matrices = {source: _Track(source.name, float) for source in garments}
    for frame in frames:
        depsgraph = _evaluate(scene, frame, garments + bodies)
        if frame == frames[0]:
            cloths = [_cloth(source, depsgraph) for source in garments]
            colliders = [_collider(source, depsgraph, unit) for source in bodies]
        for source in garments:
            evaluated = source.evaluated_get(depsgraph)
            points = meshes.world_points(evaluated.data, evaluated.matrix_world)
            poses[source].add(space.to_weft(points, unit), frame)
            matrices[source].add(np.array(evaluated.matrix_world), frame)
        for source, collider in zip(bodies, colliders):
            poses[source].add(_pose(source, collider, depsgraph, unit, frame), frame)
        yield frame
    for source, cloth in zip(garments, cloths):
        pinned = [vertex for pins in cloth.pins for vertex in pins.vertices]
        cloth.poses = poses.pop(source).stacked(np.array(pinned, int))
        cloth.matrices = matrices[source].stacked()
    for source, collider in zip(bodies, colliders):
        collider.poses = poses.pop(source).stacked()
        collider.left_out = left_out.get(source.name, [])
    fps = scene.render.fps / float(f"{scene.render.fps_base:.7g}")
    return Shot(cloths, colliders, len(frames), fps, frames[0], unit, _scene_keys(scene, cloths))


def read_colliders(context: Any) -> list[Collider]:
    """As they are in the current frame."""
    bodies = with_role(context.view_layer, "COLLIDER")
    with _exposed(context, [], bodies):
        depsgraph = _evaluate(context.scene, context.scene.frame_current, bodies)
        return [_collider(source, depsgraph, metres(context.scene)) for source in bodies]


def omissions(scene: Any, view_layer: Any, shot: Shot) -> list[str]:
    """What a user may expect to act, and does not."""
    texts = [f"“{cloth.name}” has no pins: its pin group is empty" for cloth in shot.cloths
             if not cloth.pins and view_layer.objects[cloth.name].weft.pin_group]
    texts += [f"“{cloth.name}” has too few faces to fold. Subdivide it, or "
              "choose its Subdivision modifier as Simulate After" for cloth in shot.cloths
              if len(cloth.faces) < _FEW_FACES]
    texts += [f"“{collider.name}” collides without its modifier “{name}”, which gives it other "
              "vertices as it moves" for collider in shot.colliders for name in collider.left_out]
    included = set(view_layer.objects)
    for one in scene.objects:
        if one.weft.role != "NONE" and one not in included:
            texts.append(f"“{one.name}” takes no part, since its collection is excluded")
        if one.field and one.field.type != "NONE":
            texts.append(f"The force field “{one.name}” does not act; use the panel's Wind")
    return texts
