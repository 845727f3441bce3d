"""`weft drape` on a made-up skirt. Usage: test_drape.py WEFT_PROGRAM"""
import json
import os
import struct
import unittest
from pathlib import Path

import numpy as np

from judge import describe, judge
from meshes import read_mesh
from skirts import PROGRAM, SkirtTest, skirt, write_body, write_json


class Drapes(SkirtTest):
    def assert_good(self, pattern="skirt.json", body="body.obj", draped="a.obj"):
        found = judge(PROGRAM, pattern, body, draped)
        self.assertTrue(found["good"], describe(found))
        return found

    def test_a_skirt_is_good_and_reported_as_the_judge_finds_it(self):
        run = self.drape("-o", "a.obj", "-o", "a.glb", "--json")
        found, report = self.assert_good(), json.loads(run.stdout)
        self.assertEqual(run.stderr, "")
        self.assertEqual([report[key] for key in ("good", "faults", "seams", "triangles")],
                         [True, [], 2, found["triangles"]])
        self.assertAlmostEqual(report["drop"], found["drop"], 5)
        self.assertAlmostEqual(report["max_strain"], found["stretch_max"], 3)
        self.assertAlmostEqual(report["panels"]["back"]["area"], 0.2 * (0.25 + 0.48) / 2, 6)
        self.assertEqual(Path("a.glb").read_bytes()[:4], b"glTF")

    def test_the_report_needs_no_output(self):
        self.assertIn("a good drape", self.drape().stdout)

    def test_a_refined_drape_has_the_same_bits_on_two_threads(self):
        self.assertIn("a good drape", self.drape("--edge", "0.012", "-o", "a.obj").stdout)
        run = self.drape("--edge", "0.012", "--threads", "2", "-o", "b.obj", "--quiet")
        self.assertEqual(run.stdout, "")
        self.assertEqual(Path("a.obj").read_bytes(), Path("b.obj").read_bytes())

    def test_the_older_form_drapes_with_both_loops_one_way(self):
        older = skirt()
        for panel in older["pattern"]["panels"].values():
            del panel["label"], panel["rotation"]
        for front, back in older["pattern"]["stitches"]:
            back["edge"] = front["edge"]
        self.drape("-o", "b.obj")
        write_json("skirt.json", older)
        self.drape("-o", "a.obj")
        self.assert_good()
        sizes = [np.ptp(read_mesh(name).points, axis=0) for name in ("a.obj", "b.obj")]
        np.testing.assert_allclose(*sizes, atol=0.02)

    def test_a_fabric_is_chosen_by_its_option_or_by_set(self):
        self.drape("-o", "a.obj")
        self.drape("-o", "b.obj", "--fabric", "silk")
        self.drape("-o", "c.obj", "--set", "cloth.0.fabric=silk")
        plain, silk, same = (Path(name).read_bytes() for name in ("a.obj", "b.obj", "c.obj"))
        self.assertNotEqual(plain, silk)
        self.assertEqual(silk, same)

    def test_the_scene_starts_dressed_and_at_rest_from_any_folder(self):
        body, mesh, panel = "work/l'été: \"#1\".obj", "work/out/robe d'été.obj", 'dós "à" 👗'
        write_json("work/skirt.json", skirt(names=("front", panel)))
        write_body(body)
        os.mkdir("work/out")
        os.mkdir("work/scenes")
        fabrics = json.dumps({panel: {"base": "cotton", "density": 0.3}}, ensure_ascii=False)
        self.drape("--body", body, "-o", mesh, "--scene", "work/scenes/a.yaml",
                   "--set", "simulation.time=0.25", "--set", "cloth.0.fabric.density=0.1",
                   "--set", f"cloth.0.fabrics={fabrics}", pattern="work/skirt.json")
        start = read_mesh(mesh)
        self.assertEqual(set(start.groups), {"front", panel})
        os.remove("work/skirt.json")
        os.rename("work", "moved")
        text = Path("moved/scenes/a.yaml").read_text()
        self.assertIn("density: 0.3", text)
        self.assertNotIn("threads", text)
        run = self.weft("sim", "moved/scenes/a.yaml", "--threads", "1", "-o", "a.pc2", "--quiet")
        self.assertEqual(run.stderr, "")
        frames = np.fromfile("a.pc2", "<f4", offset=32).reshape(16, -1, 3)
        moves = np.linalg.norm(frames - start.points, axis=2).max(axis=0)
        self.assertLess(np.quantile(moves, 0.95), 0.005)

    def test_a_scene_gives_its_own_body_and_is_not_overwritten(self):
        scene = {"cloth": [{"pattern": {"file": "skirt.json", "edge": 0.03}}],
                 "colliders": [{"mesh": "body.obj", "friction": 0.5}]}
        write_json("own.yaml", scene)
        before = Path("body.obj").read_bytes()
        self.weft("drape", "own.yaml", "-o", "a.obj", "--scene", "b.yaml")
        self.weft("sim", "b.yaml", "--steps", "1")
        self.weft("drape", "own.yaml", "-o", "body.obj", status=2)
        self.assertEqual(Path("body.obj").read_bytes(), before)
        os.rename("skirt.json", "skirt.yaml")
        self.weft("drape", "own.yaml", "--set", "cloth.0.pattern.file=skirt.yaml", "-o", "a.obj",
                  "--scene", "skirt.yaml", status=2)
        self.assertEqual(json.loads(Path("skirt.yaml").read_text()), skirt())

    def test_the_picture_has_two_views(self):
        if "Not in this build" in self.weft("--help").stdout:
            self.skipTest("no OpenGL")
        self.drape("--picture", "fit.png")
        picture = Path("fit.png").read_bytes()
        self.assertEqual(struct.unpack(">4sII", picture[12:24]), (b"IHDR", 1440, 960))

    def test_an_ill_fit_is_written_and_says_why(self):
        for widths, fault, words, rule in (((60, 60), "fell_off", "falls off", 4),
                                           ((22, 23), "too_tight", "too tight", 3),
                                           ((14, 20), "sunken", "far too small", 4)):
            with self.subTest(fault):
                write_json("skirt.json", skirt(*widths))
                write_body("body.obj", [(0, 0.1), (1.7, 0.1)])
                run = self.drape("-o", f"{fault}.obj", "--scene", f"{fault}.yaml", "--json",
                                 status=1)
                self.assertIn(fault, json.loads(run.stdout)["faults"])
                self.assertIn(words, run.stderr)
                self.assertTrue(Path(f"{fault}.yaml").exists())
                found = judge(PROGRAM, "skirt.json", "body.obj", f"{fault}.obj", skip_rest=True)
                self.assertIn(rule, found["failed"])


class Usage(SkirtTest):
    def test_a_mistake_is_told_by_what_was_typed(self):
        os.symlink("body.obj", "link.obj")
        Path("broken.obj").write_text("v 0 0 0\nf 1 2 3\n")
        before = {path: path.read_bytes() for path in Path().iterdir()}
        long_name = 200 * "b" + ".obj"
        for options, start in (
                (["--body", "bdy.obj"], "--body bdy.obj: "),
                (["--body", long_name], f"--body {long_name}: "),
                (["--body", "skirt.json"], "--body skirt.json: "),
                (["--body", "broken.obj"], "broken.obj:2: "),
                (["--body", ""], "weft drape: --body is empty"),
                (["--edge", "2cm"], "--edge 2cm: "),
                (["--edge", "2"], "skirt.json: an edge of 2 m is too long"),
                (["--edge", "-1"], "skirt.json: an edge of -1 m"),
                (["--fabric", "cottn"], "--fabric cottn: "),
                (["--threads", "many"], "--threads many: "),
                (["--threads", "-3"], "--threads -3: "),
                (["--vector", "wide"], "--vector wide: "),
                (["--set", "cloth.0.pattern.edge=x"], "--set cloth.0.pattern.edge=x: "),
                (["-o", "a.stl"], "a.stl: "),
                (["-o", "link.obj"], "-o link.obj: an output may not overwrite"),
                (["--picture", "a.jpg"], "--picture a.jpg: the name must end in .png"),
                (["--picture", "absent/a.png"], "absent/a.png: "),
                (["--scene", "skirt.json"], "--scene skirt.json: ")):
            with self.subTest(options):
                run = self.drape("-o", "a.obj", *options, status=2)
                self.assertTrue(run.stderr.startswith(start), run.stderr)
        self.assertIn("give -o", self.drape("--scene", "a.yaml", status=2).stderr)
        self.assertIn("give --body", self.weft("drape", "skirt.json", status=2).stderr)
        for other in "flag", "body.obj":
            self.assertIn("no sewing pattern", self.drape(pattern=other, status=2).stderr)
        self.assertEqual({path: path.read_bytes() for path in Path().iterdir()}, before)


if __name__ == "__main__":
    unittest.main()
