"""Colour and depth images, against closed forms."""
import concurrent.futures
import ctypes
import multiprocessing
import os
import pathlib
import pickle
import shutil
import subprocess
import sys
import tempfile
import unittest

import numpy as np

import weft

SHEET = {"grid": {"count": [9, 9], "size": [1, 1], "origin": [-0.5, 0, -0.5]}, "fabric": "cotton",
         "color": "#ff0000"}


def world_of(*colliders, cloth=()):
    return weft.load({"colliders": colliders, "cloth": cloth,
                      "particles": [] if cloth else [{"position": [0, 50, 0]}]})


def small_picture(name):
    return weft.load(name, {"cloth.0.grid.count": [8, 8]}).render(64, 48)


class Depth(unittest.TestCase):
    def test_a_plane_is_endless_and_in_its_place(self):
        world = world_of({"plane": {"point": [0, -1, 0]}})
        camera = weft.Camera(world, 31, 40, position=[0, 1, 0], target=[0, 1, -1], fov=90)
        depth = camera.depth(world)
        self.assertEqual((depth.shape, depth.dtype), ((40, 31), np.float32))
        self.assertTrue(np.isposinf(depth[:20]).all())
        slopes = (np.arange(20) + 0.5) / 20
        np.testing.assert_allclose(depth[20:], np.tile(2 / slopes, (31, 1)).T, rtol=1e-6)

    def test_a_sphere_has_no_depths_between_it_and_the_background(self):
        center = np.array([0.3, 0.1, -0.2])
        world = world_of({"sphere": {"center": center, "radius": 0.5}})
        camera = weft.Camera(world, 121, 91, position=[1, 2, 3], target=[0, 0, 0], up=[1, 0, 0.2])
        points = camera.unproject(camera.depth(world))
        radii = np.linalg.norm(points - center, axis=2)
        np.testing.assert_allclose(radii[np.isfinite(radii)], 0.5, atol=2e-3)  # it has facets
        rays = camera.unproject(np.ones((91, 121))) - [1, 2, 3]
        misses = (np.linalg.norm(np.cross(rays, center - [1, 2, 3]), axis=2)
                  / np.linalg.norm(rays, axis=2))
        self.assertGreater((misses < 0.497).sum(), 1000)
        self.assertTrue(np.isfinite(radii[misses < 0.497]).all())
        self.assertTrue(np.isnan(radii[misses > 0.5]).all())

    def test_a_box_has_sharp_edges(self):
        world = world_of({"box": {"size": [1, 1, 1]}})
        camera = weft.Camera(world, 80, 60, position=[2, 2, 3], target=[0, 0, 0])
        reach = abs(camera.unproject(camera.depth(world))).max(axis=2)
        self.assertGreater(np.isfinite(reach).sum(), 500)
        np.testing.assert_allclose(reach[np.isfinite(reach)], 0.5, atol=1e-3)

    def test_a_vertex_of_a_cloth_is_where_it_is_projected(self):
        world = world_of(cloth=[{**SHEET, "pins": [{"corners": [0, 1, 2, 3]}]}])
        world.advance(0.3)
        vertex = world.positions[31]
        camera = weft.Camera(world, 51, 41, position=vertex + [0, 1.2, 0.5], target=vertex)
        np.testing.assert_allclose(camera.project([vertex]), [[25, 20, 1.3]], atol=1e-12)
        self.assertAlmostEqual(camera.depth(world)[20, 25], 1.3, delta=1e-4)

    def test_pins_and_scenery_have_none(self):
        world = world_of(cloth=[{**SHEET, "pins": [{"corners": [0]}]}])
        camera = weft.Camera(world, 200, 200, position=[0, 2, 0], target=[0, 0, 0], fov=90)
        expected = np.full((200, 200), np.inf)
        expected[75:125, 75:125] = 2
        np.testing.assert_allclose(camera.depth(world), expected, rtol=1e-5)


class Color(unittest.TestCase):
    def test_it_lines_up_with_depth_under_any_roll(self):
        world = world_of(cloth=[SHEET])
        for up in None, [1, 0, 0], [1, -1, 0.3]:
            camera = weft.Camera(world, 90, 70, position=[0, 3, 1], target=[0.4, 0, 0.2], up=up)
            color = camera.color(world, pattern="plain", hide="shadows")
            self.assertEqual((color.shape, color.dtype), ((70, 90, 3), np.uint8))
            red, seen = color[..., 0] > 1.5 * color[..., 1], np.isfinite(camera.depth(world))
            self.assertLess((red != seen).sum(), 0.1 * seen.sum())

    def test_worlds_edits_and_layers_all_show(self):
        world, other = world_of(cloth=[SHEET]), weft.load("jelly")
        first = world.render(64, 48)
        self.assertGreater(other.render(80, 20).std(), 0)
        np.testing.assert_array_equal(world.render(64, 48), first)
        for layer in "wireframe", "strain", "fit":
            self.assertTrue((world.render(64, 48, show=[layer]) != first).any(), layer)
        camera = pickle.loads(pickle.dumps(weft.Camera(world, 64, 48)))
        np.testing.assert_array_equal(camera.color(world), first)
        world.add_collider(sphere={"radius": 0.2})
        self.assertTrue((camera.color(world) != first).any())

    def test_bad_settings_are_refused(self):
        world = world_of(cloth=[SHEET])
        for keys in ({"width": 0}, {"height": 1.5}, {"width": 20000}, {"fov": 180},
                     {"position": [0, 0, 0], "target": [0, 0, 0]}, {"target": [np.nan, 0, 0]},
                     {"position": [0, 1, 0], "target": [0, 0, 0], "up": [0, 1, 0]},
                     {"show": "sparkle"}, {"pattern": "tartan"}):
            with self.subTest(keys), self.assertRaises(weft.InputError):
                world.render(**keys)
        flat = weft.load("jelly")
        with self.assertRaisesRegex(weft.InputError, "2D"):
            weft.Camera(flat).depth(flat)
        world.close()
        with self.assertRaises(weft.UsageError):
            world.render()


class Context(unittest.TestCase):
    def test_threads_and_forks_get_the_same_pictures(self):
        names = ["hang", "flag"] * 2
        expected = [small_picture(name) for name in names]
        with concurrent.futures.ThreadPoolExecutor(4) as threads:
            np.testing.assert_array_equal(list(threads.map(small_picture, names)), expected)
        with multiprocessing.get_context("fork").Pool(1) as child:
            np.testing.assert_array_equal(child.map_async(small_picture, names).get(120), expected)
        np.testing.assert_array_equal(small_picture("hang"), expected[0])

    def test_the_callers_own_context_stays_current(self):
        egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
        egl.eglGetCurrentContext.restype = ctypes.c_void_p
        surfaceless = 0x31DD
        display = ctypes.c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
        self.assertTrue(egl.eglInitialize(display, None, None))
        context = egl.eglCreateContext(display, None, None, None)
        self.assertTrue(egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(context)))
        small_picture("hang")
        self.assertEqual(egl.eglGetCurrentContext(), context)
        egl.eglReleaseThread()
        egl.eglDestroyContext(display, ctypes.c_void_p(context))

    def failure_of_rendering(self, **environment):
        script = ("import weft\nworld = weft.load('spring')\n"
                  "assert 'libEGL' not in open('/proc/self/maps').read()\n"
                  "try: world.render()\nexcept weft.UnavailableError as error: print(error)")
        return subprocess.run([sys.executable, "-c", script], env={**os.environ, **environment},
                              check=True, stdout=subprocess.PIPE, text=True).stdout

    def test_without_a_driver_or_the_library_only_rendering_fails(self):
        self.assertIn("libegl-mesa0", self.failure_of_rendering(__EGL_VENDOR_LIBRARY_FILENAMES=""))
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(pathlib.Path(weft.__file__).parent, f"{folder}/weft",
                            ignore=shutil.ignore_patterns("libweft-pictures*"))
            self.assertIn("draws no pictures", self.failure_of_rendering(PYTHONPATH=folder))
            pathlib.Path(folder, "libEGL.so.1").touch()
            self.assertIn("need EGL", self.failure_of_rendering(LD_LIBRARY_PATH=folder))


if __name__ == "__main__":
    unittest.main()
