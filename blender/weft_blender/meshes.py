"""Arrays from Blender's meshes, and a mesh from arrays."""
from __future__ import annotations

import contextlib
from typing import Any, Iterator

import bpy
import numpy as np

from .core.garments import Garment
from .core.shot import Indices, ShotError, seams_from_edges
from .core.space import Reals, to_blender, transform

SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def column(items: Any, name: str, dtype: Any, *shape: int) -> Reals:
    values = np.empty((len(items), *shape), dtype)
    items.foreach_get(name, values.ravel())
    return values


@contextlib.contextmanager
def mesh_of(evaluated: Any) -> Iterator[Any]:
    """None for an object with no surface."""
    if evaluated.type == "MESH":
        yield evaluated.data
    elif evaluated.type in SURFACE_TYPES:
        try:
            yield evaluated.to_mesh()
        finally:
            evaluated.to_mesh_clear()
    else:
        yield None


def world_points(mesh: Any, matrix: Any) -> Reals:
    return transform(np.array(matrix), column(mesh.vertices, "co", np.float32, 3))


def _pieces(source: Any, depsgraph: Any) -> Iterator[tuple[Any, Any]]:
    """The object and what it instances, each with its matrix."""
    evaluated = source.evaluated_get(depsgraph)
    yield evaluated, evaluated.matrix_world
    if source.is_instancer or any(modifier.type == "NODES" for modifier in source.modifiers):
        for instance in depsgraph.object_instances:
            if instance.is_instance and instance.parent.original == source:
                yield instance.object, instance.matrix_world


def surface(source: Any, depsgraph: Any, with_triangles: bool) -> tuple[Reals, Indices]:
    """The vertices and triangles of all that an object shows, in Blender's world."""
    points, triangles = [np.empty((0, 3))], [np.empty((0, 3), np.int32)]
    count = 0
    for evaluated, matrix in _pieces(source, depsgraph):
        with mesh_of(evaluated) as mesh:
            if mesh is None:
                continue
            if with_triangles:
                mesh.calc_loop_triangles()
                corners = column(mesh.loop_triangles, "vertices", np.int32, 3) + count
                triangles.append(corners[:, ::-1] if matrix.is_negative else corners)
            points.append(world_points(mesh, matrix))
            count += len(mesh.vertices)
    return np.concatenate(points), np.concatenate(triangles)


def by_face(mesh: Any, of_corners: Indices, is_mirrored: bool) -> list[list[int]]:
    """A mirrored object's faces are turned over, to keep the front that Blender shows."""
    values, step = of_corners.tolist(), -1 if is_mirrored else 1
    starts = column(mesh.polygons, "loop_start", np.int32).tolist()
    sizes = column(mesh.polygons, "loop_total", np.int32).tolist()
    return [values[start:start + size][::step] for start, size in zip(starts, sizes)]


def weights(evaluated: Any, group_name: str) -> Reals:
    """Of each vertex. With no name, they are all 0."""
    vertices = evaluated.data.vertices
    if not group_name:
        return np.zeros(len(vertices))
    group = evaluated.vertex_groups.find(group_name)
    if group < 0:
        raise ShotError(f"“{evaluated.name}” has no vertex group “{group_name}”")
    return np.array([next((entry.weight for entry in vertex.groups if entry.group == group), 0.0)
                     for vertex in vertices])


def garment_object(name: str, garment: Garment, metres: float) -> Any:
    """It has its seams as loose edges, and a vertex group for each panel."""
    faces = garment.triangles.tolist()
    seams = seams_from_edges(np.unique(np.sort(garment.seams), axis=0), faces,
                             np.zeros(len(garment.positions), bool))
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(to_blender(garment.positions, metres).tolist(), seams.tolist(), faces)
    mesh.uv_layers.new(name="Panels").data.foreach_set("uv", garment.uvs.ravel())
    mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    mesh.update()
    made = bpy.data.objects.new(name, mesh)
    for panel, vertices in garment.panels.items():
        made.vertex_groups.new(name=panel).add(vertices.tolist(), 1, "REPLACE")
    return made
