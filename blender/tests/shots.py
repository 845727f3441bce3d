"""Runs in Blender: `-- ZIP [CASE...]` installs the add-on, and bakes shots with it."""
import os
import shutil
import sys
import unittest
from pathlib import Path
from unittest import mock

import addon_utils
import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE))
from stage import (Case, add_ball, add_empty, add_mesh, add_sheet, animate, group,  # noqa: E402
                   shown, simulate)

ARCHIVE, *CHOSEN = sys.argv[sys.argv.index("--") + 1:]
IS_EXTENSION = bpy.app.version >= (4, 2)
MODULE = "bl_ext.user_default.weft_blender" if IS_EXTENSION else "weft_blender"
NAME = 'Zoë\'s "cape" {0}/\\%s'
DANCER = Path(os.environ.get("WEFT_TEST_DATA", "none"), "dancer")
EDGE = range(7)


def lengths(points, pairs):
    return np.linalg.norm(np.diff(points[..., pairs, :], axis=-2), axis=-1)


def stack(owner):
    return [(one.type, one.show_viewport, one.show_render) for one in owner.modifiers]


class Cloths(Case):
    def test_a_placed_sheet_on_a_moving_ball_is_as_weft_sim_has_it(self):
        self.scene.frame_start, self.scene.frame_end = 11, 34
        sheet = add_sheet(NAME, count=15, pins=[0, 14])
        sheet.data.uv_layers.new()
        sheet.location, sheet.rotation_euler, sheet.scale = (1, 2, 1), (0.1, 0, 0.7), (1.3, -0.8, 2)
        ball = add_ball('bäll "1"', location=(1, 2, 0.5))
        animate(ball, "location", (1.1, 2, 0.8))
        start = shown(sheet)[0]
        self.bake()
        self.save()
        self.reopen()
        frames = shown(bpy.data.objects[NAME])
        self.assert_near(frames, self.exported())
        self.assert_near(frames[0], start)
        self.assert_near(frames[-1, [0, 14]], start[[0, 14]])
        self.assertAlmostEqual(np.linalg.norm(frames[-1] - (1.1, 2, 0.8), axis=1).min(), 0.29,
                               delta=0.02)
        bpy.ops.weft.free()
        bpy.ops.weft.load_result(filepath=str(self.folder / "farm.pc2"))
        self.assert_near(shown(bpy.data.objects[NAME]), frames)

    def test_every_setting_reaches_the_exported_scene(self):
        sheet = add_sheet("a", pins=EDGE)
        animate(sheet, "location", (0, 0, 0.1))
        group(sheet, sheet.weft.pin_group, range(7, 14), 0.4)
        own, hem = sheet.weft, group(sheet, "hem", range(35, 49), 0.7)
        own.fabric, own.custom = "denim", True
        self.assertGreater(own.density, 0.3)
        other = add_sheet("á", height=0.05)
        other.weft.layer, other.weft.weld = 1, True
        add_sheet("floor", count=2, size=4, height=-0.3, role="COLLIDER")
        self.scene.frame_end = 3
        self.scene.weft.auto_preroll, self.scene.weft.preroll = False, 0.05
        earlier = shown(sheet)
        for settings, name, value in [
                (own, "bending", (900, 30)), (own, "pressure", 2), (own, "shrink", (0.1, 0)),
                (own, "shrink_group", hem), (own, "density_group", hem), (own, "grain", 30),
                (own, "bending_group", hem), (self.scene.weft, "wind", (3, 1, 0)),
                (self.scene.weft, "gusts", 0.5), (self.scene.weft, "turbulence", 0.5)]:
            setattr(settings, name, value)
            self.bake()
            self.assertGreater(abs(shown(sheet) - earlier).max(), 1e-5, name)
            earlier = shown(sheet)
        self.assert_near(np.hstack([earlier, shown(other)]), self.exported())

    def test_units_rates_and_gravity(self):
        for unit, fps, base, first, setting, gravity in [
                (1, 24, 1, 0, -9.81, 9.81), (0.01, 30, 1.001, 100, -9.81, 9.81),
                (0.01, 50, 2, -5, -981, 9.81), (1, 12, 1, 1, -1.62, 1.62),
                (0.01, 24, 1, 1, -162, 1.62), (0.1, 24, 1, 1, -16.2, 1.62)]:
            self.new_scene()
            scene = self.scene
            scene.unit_settings.scale_length, scene.gravity = unit, (0, 0, setting)
            scene.render.fps, scene.render.fps_base, scene.weft.air = fps, base, False
            scene.frame_start = first
            scene.frame_end = scene.frame_start + 12
            sheet = add_sheet(count=3, size=1 / unit)
            self.bake()
            fall = gravity / 2 * (12 * base / fps)**2
            self.assert_near(shown(sheet)[-1, :, 2] * unit, -fall, 0.01 * fall)

    def test_time_that_is_stretched(self):
        self.scene.render.frame_map_new = 200
        sheet = add_sheet(pins=EDGE)
        self.bake()
        self.assert_near(shown(sheet), self.exported())

    def test_an_object_that_moves_carries_only_its_pins(self):
        free, held = add_sheet("free"), add_sheet("held", height=3, pins=EDGE)
        free.parent = held.parent = add_empty()
        animate(free.parent, "rotation_euler", (0, 0, 0.5))
        animate(free, "scale", (2, 0.5, 1))
        animated = shown(held)
        self.bake()
        fall = shown(free)
        self.assert_near(fall[-1, :, :2], fall[0, :, :2])
        self.assert_near(np.hstack([fall, shown(held)]), self.exported())
        self.assert_near(shown(held)[:, EDGE], animated[:, EDGE])

    def test_deformers_drive_the_pins_once_and_finishers_stay_live(self):
        sheet = add_sheet(pins=EDGE)
        sheet.shape_key_add()
        key = sheet.shape_key_add()
        for point in key.data:
            point.co.z += 0.2
        key.value = 0
        animate(key, "value", 1)
        bpy.ops.object.armature_add()
        rig = bpy.context.object
        animate(rig.pose.bones[0], "location", (0.2, 0, 0))
        group(sheet, "Bone", range(49))
        sheet.modifiers.new("rig", "ARMATURE").object = rig
        hook = sheet.modifiers.new("hook", "HOOK")
        hook.object, hook.vertex_group = add_empty(), sheet.weft.pin_group
        animate(hook.object, "location", (0, -0.1, 0))
        animated = shown(sheet)
        self.assert_near(animated[-1, 0] - animated[0, 0], (0.2, -0.1, 0.2))
        smooth = sheet.modifiers.new("smooth", "SUBSURF")
        original = stack(sheet)
        for _ in range(2):
            self.bake()
        self.assertEqual([one.type for one in sheet.modifiers],
                         ["ARMATURE", "HOOK", "MESH_CACHE", "SUBSURF"])
        self.assertEqual(stack(sheet)[-1], original[-1])
        smooth.show_viewport = False
        self.assert_near(shown(sheet)[:, EDGE], animated[:, EDGE])
        self.assert_near(shown(sheet), self.exported())
        bpy.ops.weft.free()
        self.assert_near(shown(sheet), animated)

    def test_the_stack_is_arranged_and_restored(self):
        sheet = add_sheet(count=3, pins=[0])
        for vertex in sheet.data.vertices:
            vertex.co.x += 0.5
        for kind in ("SOLIDIFY", "MIRROR", "SUBSURF", "CLOTH"):
            sheet.modifiers.new(kind, kind)
        original = stack(sheet)
        self.bake()
        self.assertEqual([one.type for one in sheet.modifiers],
                         ["MIRROR", "SUBSURF", "MESH_CACHE", "SOLIDIFY", "CLOTH"])
        self.assertEqual(sheet.modifiers["SUBSURF"].render_levels, 1)
        self.assertEqual(stack(sheet)[-1], ("CLOTH", False, False))
        self.assertEqual(self.exported().shape[1], 9 * 5)
        self.assertLess(shown(sheet)[-1, :, 2].min(), -0.2)
        bpy.ops.weft.free()
        self.assertEqual(stack(sheet), original)
        self.assertEqual(sheet.modifiers["SUBSURF"].render_levels, 2)

    def test_a_subdivision_is_simulated_when_it_is_chosen(self):
        sheet = add_sheet(count=2)
        sheet.modifiers.new("more", "SUBSURF").levels = 2
        self.bake()
        self.assertIn("Simulate After", self.scene.weft.warnings)
        sheet.weft.last_modifier = "more"
        self.bake()
        self.assertEqual(self.scene.weft.warnings, "")
        self.assert_near(shown(sheet), self.exported())

    def test_a_soft_pin_sags_by_its_weight(self):
        self.scene.frame_end = 24
        sheet = add_sheet(count=3)
        sheet.weft.pin_group = group(sheet, "soft", range(9), 0.5)
        self.bake()
        self.assert_near(shown(sheet)[-1, :, 2], -9.81 * 0.05**2, 5e-4)

    def test_odd_meshes_with_shared_data_in_edit_mode(self):
        ring = [(np.cos(a) / 4, np.sin(a) / 4, 0) for a in np.arange(6) * np.pi / 3]
        first = add_mesh("a", [*ring, (3, 0, 0), (4, 0, 0), (5, 0, 0)], [range(6)], [(6, 7)],
                         "CLOTH")
        second = first.copy()
        second.location.z = 1
        self.scene.collection.objects.link(second)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.transform.translate(value=(0, 2, 0))
        self.bake()
        self.assert_near(shown(first)[0, 0], (0.25, 2, 0))
        self.assert_near(np.hstack([shown(first), shown(second)]), self.exported())
        self.assertIn("“a.001”", self.scene.weft.warnings)
        self.assert_near(first.data.vertices[0].co, (0.25, 2, 0))

    def test_a_pattern_is_sewn_before_the_first_frame(self):
        self.scene.frame_end = 1
        bpy.ops.weft.import_pattern(filepath=str(HERE.parents[1] / "scenes/patterns/dress.json"),
                                    edge=6)
        dress = bpy.context.object
        seams = [edge.vertices[:] for edge in dress.data.edges if edge.is_loose]
        self.assertGreater(lengths(shown(dress), seams).max(), 0.2)
        self.bake()
        self.assertLess(lengths(shown(dress), seams).max(), 0.005)
        self.assert_near(shown(dress), self.exported())


class Colliders(Case):
    def assert_lifts_a_sheet_to(self, height):
        sheet = add_sheet(size=0.2, height=0.02)
        self.bake()
        self.assert_near(shown(sheet)[-1, :, 2], height + 0.002, 0.004)

    def floor(self):
        return add_sheet("floor", count=2, role="COLLIDER")

    def test_hidden_ones(self):
        for way in ("hide_viewport", "hide_set", "collection", "keys"):
            self.new_scene()
            floor, hidden = self.floor(), bpy.data.collections.new("hidden")
            animate(floor, "location", (0, 0, 0.02))
            self.scene.collection.children.link(hidden)
            hidden.objects.link(floor)
            self.scene.collection.objects.unlink(floor)
            floor.hide_set(way == "hide_set")
            floor.hide_viewport, hidden.hide_viewport = way == "hide_viewport", way == "collection"
            if way == "keys":
                animate(floor, "hide_viewport", True)
                self.scene.frame_set(8)
            self.assert_lifts_a_sheet_to(0.02)
            self.assertFalse(floor.visible_get(), way)
            self.assertEqual(floor.users_collection, (hidden,))

    def test_a_parent_and_a_modifier(self):
        floor = self.floor()
        floor.parent, floor.location.z = add_empty(), -0.05
        animate(floor.parent, "location", (0, 0, 0.02))
        floor.modifiers.new("raise", "DISPLACE").strength = 0.1
        self.assert_lifts_a_sheet_to(0.02)

    def test_an_armature_and_a_shape_key(self):
        floor = self.floor()
        floor.shape_key_add()
        key = floor.shape_key_add()
        for point in key.data:
            point.co.z += 0.01
        key.value = 0
        animate(key, "value", 1)
        bpy.ops.object.armature_add()
        animate(bpy.context.object.pose.bones[0], "location", (0, 0.01, 0))
        group(floor, "Bone", range(4))
        floor.modifiers.new("rig", "ARMATURE").object = bpy.context.object
        self.assert_lifts_a_sheet_to(0.02)

    def test_one_that_is_remeshed_as_it_moves(self):
        for kind, name, setting in ("REMESH", "voxel_size", 0.05), ("DECIMATE", "ratio", 0.7):
            self.new_scene()
            ball = add_ball("bäll", location=(0, 0, -0.3))
            swell = ball.modifiers.new("swell", "DISPLACE")
            swell.mid_level, swell.strength = 0, 0
            animate(swell, "strength", 0.06)
            setattr(ball.modifiers.new("anew", kind), name, setting)
            sheet = add_sheet(size=0.1, height=0.01)
            self.bake()
            self.assert_near(shown(sheet)[-1, 24, 2], 0.062, 0.004)
            self.assertIn("“bäll” collides without its modifier “anew”", self.scene.weft.warnings)
            self.assertTrue(ball.modifiers["anew"].show_viewport)

    def test_text(self):
        bpy.ops.object.text_add(radius=10)
        text = bpy.context.object
        text.data.body, text.weft.role, text.location = "I", "COLLIDER", (-1.3, -3, 0)
        self.assert_lifts_a_sheet_to(0)

    def test_an_instanced_collection(self):
        floor, props = self.floor(), bpy.data.collections.new("props")
        self.scene.collection.objects.unlink(floor)
        props.objects.link(floor)
        holder = add_empty()
        holder.instance_type, holder.instance_collection = "COLLECTION", props
        holder.weft.role, holder.location.z = "COLLIDER", -0.01
        self.assert_lifts_a_sheet_to(-0.01)

    @unittest.skipUnless(DANCER.exists(), "it needs WEFT_TEST_DATA")
    def test_the_dancers_shirt_is_as_good_as_its_scene_file_has_it(self):
        weft = sys.modules[f"{MODULE}.weft"]
        self.scene.render.fps = 25
        self.scene.frame_end = 101 if os.environ.get("WEFT_FULL_SCENES") else 3
        for name in ("body", "shirt"):
            bpy.ops.wm.obj_import(filepath=str(DANCER / f"{name}.obj"))
            bpy.context.selected_objects[0].name = name
        body, shirt = bpy.data.objects["body"], bpy.data.objects["shirt"]
        cache = body.modifiers.new("dance", "MESH_CACHE")
        cache.cache_format, cache.filepath, cache.frame_start = "PC2", str(DANCER / "rumba.pc2"), 1
        body.weft.role, shirt.weft.role = "COLLIDER", "CLOTH"
        rest = shown(shirt)[0]
        self.bake()
        self.save()
        self.reopen()
        mesh, frames = bpy.data.objects["shirt"].data, shown(bpy.data.objects["shirt"])
        reference = simulate(DANCER.parents[1] / "scenes/dancer.yaml", self.folder / "dancer.pc2",
                             "--time", str((len(frames) - 1) / 25))
        edges, seams = ([edge.vertices[:] for edge in mesh.edges if edge.is_loose == is_loose]
                        for is_loose in (False, True))
        world = weft.World()
        world.add_mesh(rest, [face.vertices[:] for face in mesh.polygons], stitches=seams)

        def crossings(points):
            world.positions = points
            return len(world.crossings())

        strain, gap, crossed = zip(*[
            (np.percentile(lengths(run, edges) / lengths(rest, edges) - 1, 99, axis=1).max(),
             lengths(run, seams).max(), sum(map(crossings, run))) for run in (frames, reference)])
        apart = np.linalg.norm(frames - reference, axis=2).mean(axis=1).max()
        print(f"baked, scene: strain {strain}, seams {gap} m, crossings {crossed}; {apart} m apart")
        self.assertLess(strain[0], 1.25 * strain[1])
        self.assertLess(gap[0], 0.002)
        self.assertLessEqual(crossed[0], crossed[1])
        self.assertLess(apart, 0.03)


class Keeping(Case):
    def baked_sheet(self):
        sheet = add_sheet(NAME, pins=EDGE)
        self.bake()
        frames = shown(sheet)
        self.assertLess(frames[-1, :, 2].min(), -0.2)
        return frames

    def assert_plays(self, frames):
        self.assert_near(shown(bpy.data.objects[NAME]), frames)

    def test_a_file_moves_with_its_folder_and_plays_without_the_addon(self):
        frames = self.baked_sheet()
        self.save("first/shot.blend")
        (self.folder / "first").rename(self.folder / "moved")
        self.assertFalse(list(self.folder.glob("moved/*.blend1")))
        addon_utils.disable(MODULE, default_set=True)
        self.addCleanup(addon_utils.enable, MODULE, default_set=True)
        self.reopen("moved/shot.blend")
        self.assertTrue(bpy.data.objects[NAME].modifiers[0].filepath.startswith("//shot_weft/"))
        self.assert_plays(frames)

    def test_each_saved_file_keeps_its_own_bake(self):
        self.save("a/one.blend")
        frames = self.baked_sheet()
        self.save("a/one.blend")
        self.save("b/two.blend")
        self.reopen("a/one.blend")
        for fabric in ("silk", "wool", "denim"):
            bpy.data.objects[NAME].weft.fabric = fabric
            self.bake()
        self.reopen("a/one.blend")
        self.assert_plays(frames)
        self.save("a/one.blend")
        bpy.ops.weft.delete_old_bakes()
        self.assertEqual(len(list(self.folder.glob("a/one_weft/*"))), 1)
        self.assert_plays(frames)
        shutil.rmtree(self.folder / "a")
        self.reopen("b/two.blend")
        self.assert_plays(frames)

    def test_copies_and_backups_keep_their_bakes_and_unsaved_ones_go(self):
        self.save()
        played = {"shot.blend1": self.baked_sheet()}
        self.save()
        for fabric in ("silk", "wool", "denim", "leather", "cotton"):
            bpy.data.objects[NAME].weft.fabric, self.scene.weft.air = fabric, False
            self.bake()
            if fabric == "silk":
                played["copy.blend"] = shown(bpy.data.objects[NAME])
                bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "copy.blend"), copy=True)
        bpy.ops.weft.free()
        self.save()
        self.assertEqual(len(list(self.folder.glob("shot_weft/*"))), 3)  # one is for an undo
        for name, frames in played.items():
            self.reopen(name)
            self.assert_plays(frames)

    def test_saving_a_copy_leaves_the_file_itself_alone(self):
        self.save()
        (self.folder / "shot_weft").touch()
        frames, saved = self.baked_sheet(), (self.folder / "shot.blend").read_bytes()
        (self.folder / "shot_weft").unlink()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "copy.blend"), copy=True)
        self.assertTrue((self.folder / "shot.blend").read_bytes() == saved)
        self.reopen("copy.blend")
        self.assert_plays(frames)

    def test_a_path_that_windows_wrote(self):
        frames = self.baked_sheet()
        self.save("a/one.blend")
        cache = bpy.data.objects[NAME].modifiers[0]
        cache.filepath = "//" + cache.filepath[2:].replace("/", "\\")
        self.save("b/two.blend")
        shutil.rmtree(self.folder / "a")
        self.reopen("b/two.blend")
        self.assert_plays(frames)

    def test_a_copy_of_an_unsaved_file(self):
        frames = self.baked_sheet()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"), copy=True)
        self.new_scene()
        self.save("other.blend")
        self.reopen()
        self.assert_plays(frames)

    def test_a_folder_that_is_gone_or_cannot_be_made(self):
        self.save()
        frames = self.baked_sheet()
        shutil.rmtree(self.folder / "shot_weft")
        self.bake()
        self.assert_plays(frames)
        shutil.rmtree(self.folder / "shot_weft")
        (self.folder / "shot_weft").touch()
        self.bake()
        self.assertIn("not beside the file", self.scene.weft.warnings)
        self.save()
        self.reopen()
        self.assert_plays(frames)

    def test_a_stopped_bake_leaves_the_earlier_one_playing_and_resumes(self):
        frames = self.baked_sheet()
        bpy.data.objects[NAME].weft.fabric = "leather"
        bake = sys.modules[f"{MODULE}.core.baking"].Bake
        advance, steps = bake._advance, []

        def stopping_advance(own, world):
            steps.append(own.frames_done)
            return len(steps) != 4 and advance(own, world)

        with mock.patch.object(bake, "_advance", stopping_advance):
            self.bake()
            self.assertEqual(self.scene.weft.status, "Stopped after frame 3")
            self.save()
            self.reopen()
            self.assert_plays(frames)
            self.bake()
        self.assertEqual(steps, [0, 1, 2, 3, 3, 4, 5, 6, 7])
        self.assert_plays(self.exported())

    def test_a_failure_names_its_object_and_loses_nothing(self):
        self.assert_refused("marked as cloth")
        frames = self.baked_sheet()
        sheet, ball = bpy.data.objects[NAME], add_ball("bäll", location=(0, 0, -2))
        sheet.modifiers.new("thick", "SOLIDIFY").show_viewport = False
        original = stack(sheet)
        animate(ball.modifiers.new("copies", "ARRAY"), "count", 5)
        self.scene.frame_set(4)
        self.assert_refused("“bäll” goes from")
        self.assertEqual(self.scene.frame_current, 4)
        ball.weft.role, sheet.weft.rest_from_uvs = "NONE", True
        self.assert_refused(NAME)
        sheet.weft.rest_from_uvs, sheet.weft.pin_group = False, "gone"
        self.assert_refused(f"“{NAME}” has no vertex group “gone”")
        self.assertEqual(stack(sheet), original)
        self.assert_plays(frames)


if IS_EXTENSION:
    bpy.ops.extensions.package_install_files(filepath=ARCHIVE, repo="user_default",
                                             enable_on_install=True)
else:
    bpy.ops.preferences.addon_install(filepath=ARCHIVE)
    bpy.ops.preferences.addon_enable(module=MODULE)
if not unittest.main(argv=["shots", *CHOSEN], exit=False).result.wasSuccessful():
    raise SystemExit(1)
