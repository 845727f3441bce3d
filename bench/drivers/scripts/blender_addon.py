"""Bakes a scene with Weft's add-on, on the objects that blender_cloth.py gives Blender's cloth.

The time is that of the whole Bake: reading every frame of the scene, stepping, and writing.
"""
import os
import sys
import time

import addon_utils
import bpy

sys.dont_write_bytecode = True
sys.path[:0] = [os.path.dirname(__file__), sys.argv[-3]]  # the latter has the add-on
import exchange  # noqa: E402
from blender_cloth import add_body, add_object, as_body, positions_of  # noqa: E402


def add_cloth(scene: exchange.Scene) -> bpy.types.Object:
    cloth = add_object(scene.positions, scene.triangles, scene.stitches.tolist())
    settings, fabric = cloth.weft, scene.fabric
    settings.role, settings.custom = "CLOTH", True
    settings.density, settings.poisson = fabric.density, fabric.poisson
    settings.stretch = fabric.warp, fabric.weft
    settings.bending, settings.damping = [1e6 * fabric.bending] * 2, 1e3 * fabric.damping
    settings.friction, settings.self_collision = fabric.friction, fabric.self_collision
    if scene.pins:
        cloth.vertex_groups.new(name="pins").add(scene.pins, 1, "REPLACE")
        settings.pin_group = "pins"
    return cloth


def main() -> None:
    scene = exchange.read_scene(substeps_a_second=60)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    addon_utils.enable("weft_blender", default_set=True)
    stage = bpy.context.scene
    stage.gravity, stage.frame_end = scene.gravity, scene.frames + 1
    stage.render.fps = round(1 / scene.frame_seconds)
    stage.render.fps_base = stage.render.fps * scene.frame_seconds
    stage.weft.auto_preroll, stage.weft.preroll = False, 0  # its frames are among the scene's
    if scene.wind:
        stage.weft.wind, stage.weft.gusts = scene.wind.velocity, scene.wind.gusts
    centre = scene.positions.mean(axis=0)
    for body in scene.bodies + [as_body(plane, centre) for plane in scene.planes]:
        settings = add_body(body).weft
        settings.role, settings.collider_friction = "COLLIDER", body.friction
    cloth = add_cloth(scene)

    start = time.perf_counter()
    bpy.ops.weft.bake()
    seconds = time.perf_counter() - start
    stage.frame_set(stage.frame_end)
    exchange.write_answer(seconds, positions_of(cloth), ["the add-on's integrator and air"])


if __name__ == "__main__":
    main()
