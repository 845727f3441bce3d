"""Runs `weft-bench garments`, whose path is the argument, with a stand-in for the peers."""
import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCH = os.path.abspath(sys.argv.pop(1))

# It takes 3 s, and leaves the cloth where it started but a tenth longer along x, with one corner
# drawn out by 1 cm more.
STAND_IN = f"""#!{sys.executable}
import array, json, sys
with open(sys.argv[-2], "rb") as scene:
    count = json.loads(scene.readline())["cloth"]["vertices"]
    x = array.array("d", scene.read(24 * count))
x[0::3] = array.array("d", (1.1 * value for value in x[0::3]))
x[0] -= 0.01
with open(sys.argv[-1], "wb") as answer:
    answer.write(b'{{"seconds": 3, "note": "a stand-in"}}\\n' + x.tobytes())
"""

# A wall rises through the sheet's place, which it reaches in the last of 2 + 4 frames.
WALL = "v 0.13 -1 -1\nv 0.13 -1 1\nv 0.13 -0.1 0.1\nf 1 2 3\n"
RISING = """
simulation: {preroll: 0.08, time: 0.16, fps: 25}
gravity: [0, 0, 0]
cloth: [{grid: {count: [15, 15], size: [0.2, 0.2]}, fabric: cotton}]
colliders: [{mesh: wall.obj, motion: {velocity: [0, 0.75, 0]}}]
"""
DRIVEN = """
simulation: {time: 0.1}
cloth:
  - grid: {count: [3, 3]}
    fabric: cotton
    pins: [{edge: u0, motion: {velocity: [0, 1, 0]}}]
"""

# A square of 6 cm, just over the top of a tetrahedron that stands on its tip.
MAT = """{"pattern": {"panels": {"mat": {
  "vertices": [[0, 0], [6, 0], [6, 6], [0, 6]], "rotation": [90, 0, 0], "translation": [0, 101, 0],
  "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3]},
            {"endpoints": [3, 0]}]}}}}
"""
TABLE = "v -.2 1 -.1\nv 0 1 .3\nv .2 1 -.1\nv 0 0 0\nf 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n"


class Garments(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name, text in (("peer", STAND_IN), ("wall.obj", WALL), ("rising.yaml", RISING),
                           ("driven.yaml", DRIVEN)):
            (self.folder / name).write_text(text)
        (self.folder / "peer").chmod(0o755)

    def bench(self, *arguments, suite="garments"):
        environment = dict(os.environ, PATH="nowhere", WEFT_NEWTON_PYTHON="./peer")
        environment.pop("WEFT_TEST_DATA", None)
        return subprocess.run([BENCH, suite, "--sizes", "16", "--csv", "t.csv", *arguments],
                              cwd=self.folder, env=environment, check=False).returncode

    def table(self, *arguments, suite="garments"):
        self.assertEqual(self.bench(*arguments, suite=suite), 0)
        with open(self.folder / "t.csv") as file:
            return {(row["scene"], row["method"]): row for row in csv.DictReader(file)}

    def test_weft_falls_without_crossing_and_is_timed_by_phase(self):
        row = self.table("--scenes", "stack", "--methods", "own", "--frames", "2")["stack", "own"]
        self.assertEqual((row["particles"], row["threads"], row["crossings"]), ("2000", "2", "0"))
        self.assertLess(float(row["mean_y"]), 0.0575 - 0.005)
        phases = [float(row[name]) for name in ("forces", "assembly", "factor", "solve", "contact")]
        self.assertGreater(min(phases), 0)
        self.assertLess(sum(phases), float(row["ms_per_frame"]))

    def test_a_drape_is_timed_as_one_frame(self):
        (self.folder / "it's.obj").write_text(TABLE)
        (self.folder / "mat.json").write_text(MAT)
        self.assertEqual(self.bench("mat.json", suite="drape"), 2)
        row = self.table("mat.json", "it's.obj", suite="drape")["mat", "own"]
        self.assertEqual((row["threads"], row["good"], row["crossings"]), ("2", "1", "0"))
        self.assertGreater(int(row["particles"]), 36)
        self.assertAlmostEqual(float(row["yardsticks"]) * float(row["yardstick_ms"])
                               / float(row["ms_per_frame"]), 1)

    def test_a_peer_is_judged_against_the_body_in_its_last_frame(self):
        peer = ("--scenes", "rising.yaml", "--methods", "newton-vbd")
        row = self.table(*peer)["rising", "newton-vbd"]
        self.assertEqual((row["run_frames"], row["ms_per_frame"]), ("6", "500"))
        self.assertAlmostEqual(float(row["yardsticks"]) * float(row["yardstick_ms"]), 500, 3)
        self.assertAlmostEqual(float(row["strain99_%"]), 10)
        self.assertAlmostEqual(float(row["strain_max_%"]), 80)
        self.assertGreater(int(row["crossings"]), 0)
        earlier = self.table(*peer, "--frames", "5")["rising", "newton-vbd"]
        self.assertEqual(earlier["crossings"], "0")

    def test_rows_say_why_they_are_empty(self):
        rows = self.table("--scenes", "dress,dancer,tablecloth,banner,driven.yaml",
                          "--methods", "blender", "--frames", "1")
        for scene, reason in (("dress", "skipped"), ("dancer", "skipped"),
                              ("tablecloth", "not installed"), ("banner", "not installed"),
                              ("driven", "pins that move")):
            self.assertIn(reason, rows[scene, "blender"]["note"])
            self.assertEqual(rows[scene, "blender"]["ms_per_frame"], "")

    def test_bad_usage(self):
        for arguments in (("--scenes", "stack,gown"), ("--scenes", "none.yaml"),
                          ("--methods", "jolt"), ("--methods", "auto")):
            self.assertEqual(self.bench(*arguments), 2)


if __name__ == "__main__":
    unittest.main()
