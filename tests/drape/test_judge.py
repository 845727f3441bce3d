"""Each of the judge's rules can fail alone. Usage: test_judge.py WEFT_PROGRAM"""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

import numpy as np

import judge
from crossings import find_crossings, orientations
from meshes import Mesh
from outlines import read_pattern

PROGRAM = os.path.abspath(sys.argv.pop(1))
CELLS = 5
TABLE = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 4 3 2 1\n"


def square(height=1, size=20, **more):
    return {"vertices": [[0, 0], [size, 0], [size, size], [0, size]],
            "edges": [{"endpoints": [k, (k + 1) % 4]} for k in range(4)],
            "rotation": [90, 0, 0], "translation": [0, height, 0], **more}


def write_pattern(panels, stitches=(), **properties):
    Path("a.json").write_text(json.dumps({"pattern": {"panels": panels, "stitches": stitches},
                                          "properties": properties}))


def write_pair(*ending, **more):
    """The right edge of one square goes to the left of the other."""
    write_pattern({"a": square(**more), "b b": square(**more)},
                  [[{"panel": "a", "edge": 1}, {"panel": "b b", "edge": 3}, *ending]])


def lying(x, z, panel):
    return x, 0.001, z


def write_drape(place=lying, uv_scale=1):
    """Vertices that `place` puts at one point are welded."""
    numbers, lines = {}, []
    for panel, name in enumerate(["a", "b%20b"]):
        lines.append(f"g {name}")
        for i, j in np.ndindex(CELLS, CELLS):
            corners = []
            for k, (di, dj) in enumerate([(0, 0), (1, 0), (1, 1), (0, 1)]):
                u, v = 0.2 * (i + di) / CELLS, 0.2 * (j + dj) / CELLS
                point = "v %.9f %.9f %.9f" % place(u + 0.2 * panel, v, panel)
                corners.append(f"{numbers.setdefault(point, len(numbers) + 1)}/{k - 4}")
                lines.append(f"vt {uv_scale * u} {uv_scale * v}")
            lines.append("f " + " ".join(corners))
    Path("a.obj").write_text("\n".join([*numbers, *lines]))


class Rules(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        Path("body.obj").write_text(TABLE)
        write_pair(label="body")
        write_drape()

    def expect(self, failed, skip_rest=True, body_scale=1, **measures):
        found = judge.judge(PROGRAM, "a.json", "body.obj", "a.obj", body_scale, skip_rest)
        self.assertEqual(found["failed"], failed, found)
        self.assertEqual(found["good"], not failed)
        for name, value in measures.items():
            self.assertAlmostEqual(found[name], value, 6, name)
        return found

    def test_cloth_on_a_table_is_good(self):
        self.expect([], False, area_error=0, seam_gap=0, stretch_95=0, drop=0.009)

    def test_the_command_has_the_verdict_in_its_status(self):
        command = [sys.executable, judge.__file__, PROGRAM, "a.json", "body.obj", "a.obj"]
        run = subprocess.run(command + ["--skip-rest"], capture_output=True, check=True)
        self.assertTrue(run.stdout.endswith(b"skipped: good\n"))
        Path("a.obj").write_text(TABLE)
        run = subprocess.run(command + ["--json"], capture_output=True, check=False)
        self.assertEqual((run.returncode, json.loads(run.stdout)["failed"]), (1, [1, 3, 5]))

    def test_a_panel_must_have_its_area(self):
        write_drape(uv_scale=0.98)
        self.expect([1], area_error=1 - 0.98 ** 2)

    def test_a_stitch_must_be_shut_between_its_ends(self):
        write_drape(lambda x, z, panel: (x + panel * 0.006 * (0.07 < z < 0.13), 0.001, z))
        self.expect([1], seam_gap=0.006)

    def test_a_stitch_has_a_direction_but_in_the_older_form(self):
        write_pair("right_wrong")
        self.expect([1], seam_gap=0.2)
        write_drape(lambda x, z, panel: (x, 0.001, 0.2 - z if panel else z))
        self.expect([])
        write_pair(label="body")
        self.expect([1], seam_gap=0.2)
        write_pair()
        self.expect([])

    def test_cloth_must_not_cross_itself(self):
        def folded_through(x, z, panel):
            return (0.4013 - x, 0.04 if x < 0.3 else 0.02, z + 0.0013) if x > 0.21 else (x, 0.03, z)
        write_drape(folded_through)
        self.assertGreater(self.expect([2], body_crossings=0)["self_crossings"], 0)

    def test_cloth_must_not_cross_the_body_nor_the_body_the_cloth(self):
        write_drape(lambda x, z, panel: (x, 0.001 if x + z > 0 else -0.001, z - 0.1))
        self.expect([2], self_crossings=0, body_crossings=3)
        write_drape()
        Path("body.obj").write_text("v 1 -1 3\nv 1.1 -1 3\nv 1 1 3\nf 1 2 3\n")
        self.expect([])
        self.expect([2], body_scale=0.01, body_crossings=2)

    def test_edges_must_not_be_stretched(self):
        write_drape(lambda x, z, panel: (1.26 * x, 0.001, z))
        self.expect([3], stretch_95=0.26)
        write_drape(lambda x, z, panel: (x + 0.02 * (x > 0.39), 0.001, z))
        self.expect([3], stretch_max=0.5)
        write_drape(lambda x, z, panel: (x + 0.02 * (x > 0.39 and z > 0.19), 0.001, z))
        self.expect([], stretch_max=0.5)

    def test_it_must_still_be_worn(self):
        write_pair(height=25.2)
        self.expect([4], drop=0.251)

    def test_it_must_be_at_rest(self):
        write_drape(lambda x, z, panel: (x, 0.03, z))
        self.assertAlmostEqual(self.expect([5], False)["motion_95"], 0.03, delta=0.002)

    def test_curves_have_their_areas(self):
        """A square of 1 m, whose first edge is curved. Its left is the inside."""
        for curve, properties, area in [
            ([0.5, 0.3], {}, 1 - 0.1),
            ([50, -30], {"curvature_coords": "absolute"}, 1 + 0.1),
            ({"type": "quadratic", "params": [[0.2, -0.3]]}, {"units_in_meter": 200}, 1.1 / 4),
            ({"type": "cubic", "params": [[0, -0.5], [1, -0.5]]}, {}, 1 + 0.3),
            ({"type": "circle", "params": [50, 0, 0]}, {}, 1 - np.pi / 8),
            ({"type": "circle", "params": [100, 0, 1]}, {}, 1 + np.pi / 6 - 3 ** 0.5 / 4),
            ({"type": "circle", "params": [100, 1, 1]}, {}, 1 + 5 * np.pi / 6 + 3 ** 0.5 / 4),
        ]:
            panel = square(size=100)
            panel["edges"][0]["curvature"] = curve
            panel["edges"][2]["endpoints"].reverse()
            write_pattern({"a": panel}, **properties)
            self.assertAlmostEqual(read_pattern("a.json").panels["a"].area(), area, delta=1e-4)

    def test_a_panel_turns_about_x_then_y_then_z(self):
        write_pattern({"a": square(rotation=[90, 90, 90])})
        placed = read_pattern("a.json").panels["a"].place(np.array([[1.0, 2.0]]))
        np.testing.assert_allclose(placed, [[0, 2.01, -1]], atol=1e-12)


class Crossings(unittest.TestCase):
    def test_signs_are_exact(self):
        """The plane z = x + y, and points that are on it but for rounding."""
        x, y = np.random.default_rng(1).random((2, 200))
        a, b, c = (np.tile(p, (200, 1)) for p in ([7., 5, 12], [10., 5, 15], [7., 8, 15]))
        expected = [np.sign(Fraction(u + v) - Fraction(u) - Fraction(v)) for u, v in zip(x, y)]
        self.assertEqual(orientations(a, b, c, np.stack([x, y, x + y], 1)).tolist(), expected)

    def test_the_grid_misses_no_pair(self):
        random = np.random.default_rng(2)
        points = random.normal(size=(100, 1, 3)) + random.normal(size=(100, 3, 3)) * random.choice(
            [0.1, 0.5, 3], size=(100, 1, 1))
        soup = Mesh(points.reshape(-1, 3), np.arange(300).reshape(-1, 3), np.empty(0), {})
        expected = 0
        for index, (a, b, c) in enumerate(points):
            p = np.delete(points, index, axis=0)
            way = (np.roll(p, 1, axis=1) - p).reshape(-1, 3)
            systems = np.stack(np.broadcast_arrays(b - a, c - a, -way), axis=2)
            u, v, t = np.linalg.solve(systems, (p.reshape(-1, 3) - a)[..., None])[..., 0].T
            expected += int(((u > 0) & (v > 0) & (u + v < 1) & (t > 0) & (t < 1)).sum())
        self.assertGreater(expected, 100)
        self.assertEqual(len(find_crossings(soup, soup)), expected)


if __name__ == "__main__":
    unittest.main()
