"""Runs a scene on Blender's cloth modifier, inside Blender."""
import math
import os
import sys
import time

import bpy
import numpy as np
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))
import exchange  # noqa: E402
from exchange import Body, Indices, Plane, Reals, Scene  # noqa: E402

# The solver's unit of time in seconds, whatever the frame rate: it scales gravity by 0.001.
TICK = math.sqrt(0.001)

# Only ratios to a vertex's mass count. A light one keeps real fabrics within the settings' ranges.
MASS = 1e-3
PRESET_MASS = 0.3

# Contacts are found by nearness alone, so a substep of a fall must not outrun the margins, in m.
# That takes twice the substeps of the preset for cotton.
SUBSTEPS_A_SECOND = 600
CLOTH_MARGIN, BODY_MARGIN, SELF_MARGIN = 2e-3, 2e-3, 1e-3
PLANE_RADIUS = 10.0  # m


def add_object(positions: Reals, triangles: Indices, edges: list[list[int]]) -> bpy.types.Object:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(positions.tolist(), edges, triangles.tolist())
    added = bpy.data.objects.new("object", mesh)
    bpy.context.scene.collection.objects.link(added)
    return added


def set_key(owner: bpy.types.bpy_struct, name: str, frame: int, value: float) -> None:
    """Keys change a setting during a run; an assignment would restart it. Frames count from 0."""
    setattr(owner, name, value)
    owner.keyframe_insert(name, frame=frame + 1)


def add_body(body: Body) -> bpy.types.Object:
    added = add_object(body.poses[0], body.triangles, [])
    if len(body.poses) > 1:
        for pose in body.poses:
            key = added.shape_key_add(from_mix=False)
            key.data.foreach_set("co", pose.ravel())
            key.interpolation = "KEY_LINEAR"
        keys = added.data.shape_keys
        keys.use_relative = False
        for frame, key in enumerate(keys.key_blocks):
            set_key(keys, "eval_time", frame, key.frame)
    added.modifiers.new("collision", "COLLISION")
    added.collision.thickness_outer = BODY_MARGIN
    added.collision.cloth_friction = 100 * body.friction  # per cent
    return added


def as_body(plane: Plane, near: Reals) -> Body:
    u = np.array(Vector(plane.normal).orthogonal().normalized())
    v = np.cross(plane.normal, u)
    centre = near - np.dot(near - plane.point, plane.normal) * plane.normal
    corners = centre + PLANE_RADIUS * np.array([[u, v, -u, -v]])
    return Body(plane.friction, np.array([[0, 1, 2], [0, 2, 3]], np.int32), corners)


def per_kilogram(scene: Scene) -> float:
    """Turns kg into the solver's mass. It gives every vertex the same."""
    return MASS * len(scene.positions) / (scene.fabric.density * scene.area())


def set_fabric(settings: bpy.types.ClothSettings, scene: Scene) -> None:
    fabric, edge = scene.fabric, scene.mean_edge()
    scale = per_kilogram(scene) * TICK**2
    # Springs of this stiffness on even triangles have the fabric's Young's modulus.
    spring = math.sqrt(3) / 2 * fabric.stretch * scale
    settings.mass = MASS
    settings.tension_stiffness = settings.compression_stiffness = spring * edge
    settings.tension_damping = settings.compression_damping = spring * fabric.damping / TICK
    # A hinge pushes on its triangles' centres with 0.1 of this, times its length and its angle.
    height = 2 * scene.area() / len(scene.triangles) / edge
    settings.bending_stiffness = 30 * fabric.bending / height**2 * scale
    settings.bending_damping *= MASS / PRESET_MASS  # explicit, so the fabric's own is unstable


def set_contact(settings: bpy.types.ClothCollisionSettings, scene: Scene) -> None:
    settings.distance_min = CLOTH_MARGIN
    settings.use_self_collision = scene.fabric.self_collision
    settings.self_distance_min = SELF_MARGIN
    settings.self_friction = 100 * scene.fabric.friction


def add_wind(scene: Scene, wind: exchange.Wind) -> None:
    """Blender's presses by 0.02 of its strength, as Weft's does on cloth that is at rest."""
    velocity = Vector(wind.velocity)
    bpy.ops.object.effector_add(type="WIND", rotation=velocity.to_track_quat("Z").to_euler())
    pressure = wind.normal * velocity.length_squared
    bpy.context.object.field.strength = pressure * per_kilogram(scene) * TICK**2 / 0.02
    bpy.context.object.field.flow = 0


def sew(settings: bpy.types.ClothSettings, scene: Scene) -> None:
    """A stitch's force is capped at what its own damping and the drag resist at its speed."""
    closing, air = scene.closing_seconds(), settings.air_damping
    drag = MASS * exchange.SEWING_DRAG * TICK
    spring, step = settings.tension_stiffness / scene.mean_edge(), scene.substep_seconds / TICK
    resistance = (settings.tension_damping + spring * step
                  + drag * len(scene.positions) / (4 * len(scene.stitches)))
    settings.use_sewing_springs = True
    for frame in range(scene.frames + 1):
        now = frame * scene.frame_seconds
        speed = exchange.SEWING_SPEED * exchange.ramp(now, 0, closing / 2)
        set_key(settings, "sewing_force_max", frame, resistance * speed * TICK)
        slowing = 100 * drag * exchange.drag_share(now, closing)  # per cent
        set_key(settings, "air_damping", frame, air + slowing)
        set_key(settings.effector_weights, "gravity", frame, exchange.weight_share(now, closing))


def add_cloth(scene: Scene) -> bpy.types.Object:
    cloth = add_object(scene.positions, scene.triangles, scene.stitches.tolist())
    modifier = cloth.modifiers.new("cloth", "CLOTH")
    modifier.point_cache.frame_end = scene.frames + 1
    settings = modifier.settings
    settings.quality = scene.substeps
    settings.time_scale = scene.frame_seconds / TICK
    settings.air_damping = MASS / PRESET_MASS if scene.wind else 0
    set_fabric(settings, scene)
    set_contact(modifier.collision_settings, scene)
    if scene.pins:
        cloth.vertex_groups.new(name="pins").add(scene.pins, 1, "REPLACE")
        settings.vertex_group_mass = "pins"
    if len(scene.stitches) > 0:
        sew(settings, scene)
    return cloth


def positions_of(cloth: bpy.types.Object) -> Reals:
    vertices = cloth.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    positions = np.empty(3 * len(vertices))
    vertices.foreach_get("co", positions)
    return positions


def main() -> None:
    scene = exchange.read_scene(SUBSTEPS_A_SECOND)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    stage = bpy.context.scene
    stage.gravity = scene.gravity
    stage.frame_end = scene.frames + 1
    stage.render.fps = 1  # a field's strength is divided by it
    centre = scene.positions.mean(axis=0)
    for body in scene.bodies + [as_body(plane, centre) for plane in scene.planes]:
        add_body(body)
    if scene.wind and any(scene.wind.velocity):
        add_wind(scene, scene.wind)
    cloth = add_cloth(scene)
    stage.frame_set(1)

    start = time.perf_counter()
    for frame in range(scene.frames):
        stage.frame_set(frame + 2)
    seconds = time.perf_counter() - start
    notes = ["air by Blender's own laws"] if scene.wind else []
    exchange.write_answer(seconds, positions_of(cloth), notes + scene.omissions())


if __name__ == "__main__":
    main()
