"""apps/examples/drapes.sh, alone and as Slurm's tasks. Usage: test_batch.py WEFT_PROGRAM"""
import json
import os
import subprocess
import unittest
from pathlib import Path

from skirts import PROGRAM, SkirtTest, skirt, write_json

SCRIPT = Path(__file__).resolve().parents[2] / "apps/examples/drapes.sh"
ODD = "-it's {} $a \"é\" %d {cloth}\n*"

# It notes each start, and dies with its outputs half written while the file `doomed` is there.
WRAPPER = """#!/bin/sh
echo >>started
[ -e doomed ] || exec "$PROGRAM" "$@"
"$PROGRAM" "$@" | head -c 20
kill -KILL $$
"""


class Batch(SkirtTest):
    def setUp(self):
        super().setUp()
        Path("weft").write_text(WRAPPER)
        Path("weft").chmod(0o755)
        write_json(f"in put/{ODD}.json", skirt())

    def batch(self, status, starts, folder="out {}", **variables):
        Path("started").write_text("")
        environment = dict(os.environ, HOME=os.getcwd(), WEFT="./weft", PROGRAM=PROGRAM,
                           **{f"SLURM_ARRAY_TASK_{key}": str(n) for key, n in variables.items()})
        run = subprocess.run([SCRIPT, "in put", folder, "--body", "body.obj", "--edge", "0.04",
                              "--set", "gravity=[0, -9.8, 0]"],
                             env=environment, capture_output=True, text=True, check=False)
        self.assertEqual((run.returncode, len(Path("started").read_text())), (status, starts),
                         run.stderr)
        return run.stderr

    def verdicts(self):
        reports = list(Path("out {}").glob("*.json"))
        for report in reports:
            self.assertTrue(report.with_suffix(".obj").exists())
        return {report.stem: json.loads(report.read_text())["good"] for report in reports}

    def test_bad_patterns_do_not_stop_the_rest_and_finished_ones_are_skipped(self):
        write_json("in put/!broken.json", {"pattern": {}})
        write_json("in put/!loose.json", skirt(60, 60))
        self.assertIn("!loose.log", self.batch(1, 3))
        self.assertEqual(self.verdicts(), {ODD: True, "!loose": False})
        self.assertIn("'panels' is missing", Path("out {}/!broken.log").read_text())
        write_json("in put/!broken.json", skirt())
        self.batch(1, 1)
        self.assertEqual(self.verdicts(), {ODD: True, "!loose": False, "!broken": True})

    def test_a_killed_drape_is_redone(self):
        Path("doomed").touch()
        self.batch(1, 1)
        self.assertEqual(self.verdicts(), {})
        os.remove("doomed")
        self.batch(0, 1)
        self.batch(0, 0)
        self.assertEqual(sorted(os.listdir("out {}")),
                         [ODD + ending for ending in (".json", ".log", ".obj")])

    def test_the_tasks_of_an_array_share_the_folder(self):
        write_json("in put/b.json", skirt())
        write_json("in put/c.json", skirt())
        self.batch(0, 1, ID=2, MIN=1, COUNT=2)
        self.batch(0, 2, ID=1, MIN=1, COUNT=2)
        self.assertEqual(self.verdicts(), {ODD: True, "b": True, "c": True})

    def test_the_patterns_are_not_taken_for_reports(self):
        self.assertIn("another folder", self.batch(2, 0, folder="./in put/"))


if __name__ == "__main__":
    unittest.main()
