"""Patterns as files and in scenes, with no drape. Usage: test_pattern_files.py WEFT_PROGRAM"""
import json
import unittest
from pathlib import Path

import numpy as np

from judge import measure_areas, measure_seams
from meshes import read_mesh
from outlines import read_pattern
from skirts import SkirtTest, skirt, write_json

SEEDS = Path(__file__).resolve().parent.parent / "fuzz/seeds/pattern"


class Files(SkirtTest):
    def mesh(self, path, edge=0.04, status=0):
        return self.weft("sim", str(path), "--set", f"cloth.0.pattern.edge={edge}", "--time", "0",
                         "-o", "a.obj", status=status)

    def test_each_kind_of_curve_is_read_as_the_judge_reads_it(self):
        for name in "curves.json", "older.json":
            self.mesh(SEEDS / name, 0.005)
            found = measure_areas(read_pattern(SEEDS / name), read_mesh("a.obj"))
            self.assertLess(found["area_error"], 0.002)

    def test_a_file_is_the_same_however_it_was_saved(self):
        pattern = skirt(names=("devant 👗 é", "a/b \\ud83d\\udc57"))
        plain = json.dumps(pattern, ensure_ascii=False, indent=1)
        meshes = set()
        for text, encoding in ((plain, "utf-8"), (plain, "utf-8-sig"), (plain, "utf-16"),
                               (plain.replace("\n", "\r\n"), "utf-8"),
                               (plain.replace("/", "\\/"), "utf-8"),
                               (json.dumps(pattern, indent="\t"), "ascii"),
                               (json.dumps(pattern, separators=(",", ":")), "ascii")):
            Path("a.json").write_bytes(text.encode(encoding))
            self.mesh("a.json")
            meshes.add(Path("a.obj").read_bytes())
        self.assertEqual(len(meshes), 1)
        self.assertIn("devant 👗 é", read_mesh("a.obj").groups)

    def test_a_fault_is_named(self):
        text = json.dumps(skirt())
        for old, new, parts in (
                ('"panel": "back"', '"panel": "bak"', ["a.json:1: ", "panel 'bak'"]),
                ('"edge": 3', '"edge": 9', ["a.json: ", "panel 'back'", "edge 9"]),
                ("[3, 0]", "[3, 7]", ["panel 'front'", "vertex 7"]),
                (', {"endpoints": [3, 0]}', "", ["panel 'front'", "open"]),
                ("[0, 1]}", '[0, 1], "curvature": [0.5, 1]}', ["panel 'front'", "crosses"]),
                ("[0, 1]}", '[0, 1], "curvature": {"type": "oval", "params": []}}',
                 ["panel 'front'", "oval"]),
                ('"vertices"', '"points"', ["panel 'front'", "'vertices' is missing"]),
                ('meter": 100', 'meter": 0', ["units_in_meter"])):
            with self.subTest(new):
                Path("a.json").write_text(text.replace(old, new, 1))
                message = self.mesh("a.json", status=2).stderr
                for part in parts:
                    self.assertIn(part, message)


class Scenes(SkirtTest):
    def run_scene(self, time, colliders=(), **keys):
        pattern = {"file": "../skirt.json", "edge": 0.04, "translate": [1, 0, 0]}
        write_json("scenes/a.yaml", {"cloth": [{"pattern": pattern, **keys}],
                                     "colliders": colliders})
        run = self.weft("sim", "scenes/a.yaml", "--time", str(time), "--threads", "1", "-o",
                        "a.obj", "--stats", "a.csv")
        self.assertEqual(run.stderr, "")
        return read_mesh("a.obj")

    def test_panels_start_as_placed_and_are_pinned_by_name(self):
        start = self.run_scene(0)
        end = self.run_scene(0.2, pins=[{"group": "back"}])
        front, back = (np.unique(start.triangles[start.groups[name]]) for name in ("front", "back"))
        np.testing.assert_allclose(start.points[front].max(axis=0), [1.24, 1, 0.2], atol=1e-6)
        np.testing.assert_allclose(start.points[back].min(axis=0), [0.76, 0.8, -0.2], atol=1e-6)
        np.testing.assert_array_equal(end.points[back], start.points[back])
        self.assertLess(end.points[front, 2].min(), 0.15)

    def test_a_panel_has_the_fabric_of_its_name(self):
        pattern = skirt()
        pattern["pattern"]["panels"]["back"]["translation"][1] += 100
        del pattern["pattern"]["stitches"]
        write_json("skirt.json", pattern)
        energies = []
        for name in "front", "back":
            self.run_scene(0, fabric={"density": 0.1}, fabrics={name: {"density": 0.3}})
            row = np.genfromtxt("a.csv", delimiter=",", names=True)
            energies.append(float(row["total_energy"]))
        # 0.2 kg/m^2 more of a panel's area is 1 m higher.
        self.assertAlmostEqual(energies[1] - energies[0], 0.2 * 0.073 * 9.8, 3)

    def test_sim_sews_a_tube_round_a_capsule(self):
        write_json("skirt.json", skirt(30, 30))
        cloth = self.run_scene(0.6, [{"capsule": {"from": [1, 0, 0], "to": [1, 2, 0],
                                                  "radius": 0.08}}])
        self.assertEqual(measure_seams(read_pattern("skirt.json"), cloth)["open_stitches"], [])
        x, _, z = (cloth.points - [1, 0, 0]).T
        self.assertGreater(np.hypot(x, z).min(), 0.08)
        self.assertEqual(len(set(zip(x > 0, z > 0))), 4)


if __name__ == "__main__":
    unittest.main()
