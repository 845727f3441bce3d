"""A skirt, a body to wear it, and a test that runs Weft on them in a folder of its own."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM = os.path.abspath(sys.argv.pop(1))
HIPS = [(0, 0.05), (0.7, 0.12), (0.88, 0.12), (1, 0.075), (1.7, 0.07)]  # height and radius, m
SIDES = 16


def skirt(waist: float = 25, hem: float = 48, names: tuple[str, str] = ("front", "back")) -> dict:
    """Each panel has these widths in cm. The waist is 1 m up."""
    panels = {
        name: {"vertices": [[-hem / 2, -20], [hem / 2, -20], [waist / 2, 0], [-waist / 2, 0]],
               "edges": [{"endpoints": [k, (k + 1) % 4]} for k in range(4)], "label": "leg",
               "rotation": [0, 180 * i, 0], "translation": [0, 100, 20 - 40 * i]}
        for i, name in enumerate(names)}
    stitches = [[{"panel": names[0], "edge": k}, {"panel": names[1], "edge": 4 - k}]
                for k in (1, 3)]
    return {"pattern": {"panels": panels, "stitches": stitches},
            "properties": {"curvature_coords": "relative", "units_in_meter": 100}}


def write_json(path: str, document: dict) -> None:
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(document))


def write_body(path: str, rings: list = HIPS) -> None:
    """A closed surface of revolution about y."""
    lines = [f"v {radius * np.sin(angle)} {y} {radius * np.cos(angle)}" for y, radius in rings
             for angle in np.arange(SIDES) * 2 * np.pi / SIDES]
    numbers = 1 + np.arange(len(lines)).reshape(-1, SIDES)
    faces = [numbers[0, ::-1], numbers[-1]]
    faces += [(low[k - 1], low[k], high[k], high[k - 1])
              for low, high in zip(numbers, numbers[1:]) for k in range(SIDES)]
    Path(path).write_text("\n".join(lines + ["f " + " ".join(map(str, face)) for face in faces]))


class SkirtTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        write_json("skirt.json", skirt())
        write_body("body.obj")

    def weft(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess:
        run = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def drape(self, *options: str, pattern: str = "skirt.json",
              status: int = 0) -> subprocess.CompletedProcess:
        return self.weft("drape", pattern, "--body", "body.obj", "--edge", "0.03", "--threads", "1",
                         *options, status=status)
