"""What the cases in Blender share: objects, the frames that Blender shows, and `weft sim`."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import bpy
import numpy as np


def add_mesh(name, vertices, faces, edges=(), role="NONE"):
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(np.asarray(vertices).tolist(), edges, faces)
    made = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(made)
    bpy.context.view_layer.objects.active = made
    made.weft.role = role
    return made


def add_sheet(name="sheet", count=7, size=1, height=0, pins=(), role="CLOTH"):
    steps = np.linspace(-size / 2, size / 2, count)
    corners = [j * count + i for j in range(count - 1) for i in range(count - 1)]
    made = add_mesh(name, [(x, y, height) for y in steps for x in steps],
                    [(k, k + 1, k + count + 1, k + count) for k in corners], role=role)
    if pins:
        made.weft.pin_group = group(made, 'pïns "a"', pins)
    return made


def add_ball(name="ball", radius=0.3, location=(0, 0, 0)):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, radius=radius, location=location)
    bpy.context.object.name, bpy.context.object.weft.role = name, "COLLIDER"
    return bpy.context.object


def add_empty():
    bpy.ops.object.empty_add()
    return bpy.context.object


def group(owner, name, vertices, weight=1):
    found = owner.vertex_groups.get(name) or owner.vertex_groups.new(name=name)
    found.add(list(vertices), weight, "REPLACE")
    return found.name


def animate(owner, name, last):
    """From its value now, at the scene's first frame, to this one at the last."""
    owner.keyframe_insert(name, frame=bpy.context.scene.frame_start)
    setattr(owner, name, last)
    owner.keyframe_insert(name, frame=bpy.context.scene.frame_end)


def shown(owner):
    """(frames, vertices, 3) in Blender's world."""
    scene, frames = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        evaluated = owner.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points = np.empty((len(evaluated.data.vertices), 3), np.float32)
        evaluated.data.vertices.foreach_get("co", points.ravel())
        matrix = np.array(evaluated.matrix_world)
        frames.append(np.einsum("ij,nj->ni", matrix[:3, :3], points) + matrix[:3, 3])
    return np.array(frames)


def simulate(scene, output, *options):
    """The frames of `weft sim`, with z up. It must have nothing to say of the scene's keys."""
    run = subprocess.run([Path(os.environ["WEFT_BUILD"], "bin/weft"), "sim", scene, "--quiet", "-o",
                          output, *options], capture_output=True, text=True)
    assert run.returncode == 0 and "no effect" not in run.stderr, run.stderr
    count = np.fromfile(output, "<i4", 1, offset=16)[0]
    return np.fromfile(output, "<f4", offset=32).reshape(-1, count, 3)[..., [0, 2, 1]] * [1, -1, 1]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix='é "{x}" '))
        self.new_scene()

    def new_scene(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene.frame_end = 8

    @property
    def scene(self):
        return bpy.context.scene

    def bake(self):
        self.assertEqual(bpy.ops.weft.bake(), {"FINISHED"})

    def save(self, name="shot.blend"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / name))

    def reopen(self, name="shot.blend"):
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / name))

    def exported(self):
        bpy.ops.weft.export_scene(filepath=str(self.folder / "farm's: #1.yaml"))
        return simulate(self.folder / "farm's: #1.yaml", self.folder / "farm.pc2")

    def assert_near(self, actual, wanted, tolerance=1e-5):
        np.testing.assert_allclose(actual, wanted, rtol=0, atol=tolerance)

    def assert_refused(self, text):
        with self.assertRaises(RuntimeError):
            bpy.ops.weft.bake()
        self.assertIn(text, self.scene.weft.error)
