#!/usr/bin/python3
"""Judges a draped sewing pattern, with no code of Weft's but a run of its program for rule 5.

1. Each panel has its area within 3%, and each stitch is shut to 5 mm along its length.
2. No edge passes through a triangle, of the cloth or of the body.
3. 95% of the edges are stretched by under 25%.
4. Its top is at most 25 cm under that of the placed panels.
5. With nothing holding it, 95% of it moves under 2 cm in 0.5 s.

The exit status is 0 for a good drape, and 1 for any other.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from crossings import find_crossings
from meshes import Mesh, read_mesh
from outlines import Pattern, length_of, read_pattern, spread_evenly

# For each rule, its measures and the most that they may be.
LIMITS = {
    1: {"area_error": 0.03, "seam_gap": 0.005},
    2: {"self_crossings": 0, "body_crossings": 0},
    3: {"stretch_95": 0.25},
    4: {"drop": 0.25},
    5: {"motion_95": 0.02},
}
STITCH_SPACING = 0.004  # m, between the points at which a stitch is measured

Measures = dict[str, Any]


def measure_areas(pattern: Pattern, cloth: Mesh) -> Measures:
    first, second = (cloth.uvs[:, k] - cloth.uvs[:, 0] for k in (1, 2))
    areas = np.nan_to_num(np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2)
    errors = {name: abs(float(areas[cloth.groups.get(name, [])].sum()) / panel.area() - 1)
              for name, panel in pattern.panels.items()}
    worst = max(errors, key=errors.__getitem__)
    return {"area_error": errors[worst], "worst_panel": worst}


class Rim:
    """The sides of a panel's triangles that no other has at the same UVs."""

    def __init__(self, cloth: Mesh, triangles: np.ndarray) -> None:
        uvs = cloth.uvs[triangles] @ [1, 1j]
        ends = np.stack([uvs, np.roll(uvs, -1, axis=1)], axis=2).reshape(-1, 2)
        _, first, counts = np.unique(np.sort(ends, axis=1).view(float), axis=0,
                                     return_index=True, return_counts=True)
        lone = first[(counts == 1) & (ends[first, 0] != ends[first, 1])]
        self.uvs = ends[lone]
        self.points = cloth.points[cloth.sides()[triangles].reshape(-1, 2)[lone]]

    def locate(self, outline: np.ndarray) -> np.ndarray:
        """Where the nearest points of the rim are. NaN where it is over a side's length away."""
        way = self.uvs[:, 1] - self.uvs[:, 0]
        offsets = (outline @ [1, 1j])[:, None] - self.uvs[:, 0]
        shares = np.clip((offsets / way).real, 0, 1)
        distances = np.abs(offsets - shares * way)
        side = distances.argmin(axis=1)
        share = shares[np.arange(len(side)), side]
        share[distances.min(axis=1) > np.abs(way).max()] = np.nan
        start, end = self.points[side, 0], self.points[side, 1]
        return start + share[:, None] * (end - start)


def measure_seams(pattern: Pattern, cloth: Mesh) -> Measures:
    rims = {name: Rim(cloth, group) for name, group in cloth.groups.items()}
    gaps = []
    for stitch in pattern.stitches:
        if any(name not in rims or len(rims[name].uvs) == 0 for name, _ in stitch.sides):
            gaps.append(np.inf)
            continue
        edges = [pattern.panels[name].edges[edge] for name, edge in stitch.sides]
        count = 3 + int(max(map(length_of, edges)) / STITCH_SPACING)
        one, other = (rims[name].locate(spread_evenly(edge, count))
                      for (name, _), edge in zip(stitch.sides, edges))
        ways = [1, -1] if pattern.is_older else [1 if stitch.start_to_start else -1]
        gap = min(np.linalg.norm(one - other[::way], axis=1).max() for way in ways)
        gaps.append(np.inf if np.isnan(gap) else float(gap))
    return {"seam_gap": max(gaps, default=0.0),
            "open_stitches": [i for i, gap in enumerate(gaps) if gap > LIMITS[1]["seam_gap"]]}


def measure_crossings(cloth: Mesh, body: Mesh) -> Measures:
    own = find_crossings(cloth, cloth)
    with_body = np.concatenate([find_crossings(cloth, body), find_crossings(body, cloth)])
    return {"self_crossings": len(own), "body_crossings": len(with_body),
            "crossing_places": np.concatenate([own[:5], with_body[:5]]).round(4).tolist()}


def measure_stretch(cloth: Mesh) -> Measures:
    """A gathered edge is stretched from the shorter of its two lengths."""
    edges, of_side = cloth.edges()
    rest = np.full(len(edges), np.inf)
    sides = np.linalg.norm(cloth.uvs - np.roll(cloth.uvs, -1, axis=1), axis=2)
    np.minimum.at(rest, of_side, np.nan_to_num(sides.ravel()))
    lengths = np.linalg.norm(cloth.points[edges[:, 0]] - cloth.points[edges[:, 1]], axis=1)
    stretch = lengths / np.maximum(rest, 1e-12) - 1
    return {"stretch_95": percentile_95(stretch), "stretch_max": float(stretch.max())}


def percentile_95(values: np.ndarray) -> float:
    return float(np.sort(values)[(95 * len(values) - 1) // 100])


def measure_drop(pattern: Pattern, cloth: Mesh) -> Measures:
    top = max(panel.place(edge)[:, 1].max()
              for panel in pattern.panels.values() for edge in panel.edges)
    return {"drop": float(top - cloth.points[cloth.triangles, 1].max())}


def measure_motion(program: str, body: str, body_scale: float, draped: str,
                   cloth: Mesh) -> Measures:
    """How far each vertex gets from where the file has it, in any frame."""
    scene = {
        "simulation": {"time": 0.5},
        "wind": {"velocity": [0, 0, 0]},
        "cloth": [{"mesh": {"file": "draped.obj", "rest": "uv", "grain": 90},
                   "rest_angle": "flat", "fabric": "cotton"}],
        "colliders": [{"mesh": {"file": "body.obj", "scale": body_scale}, "friction": 0.5}],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "draped.obj").symlink_to(os.path.abspath(draped))
        (folder / "body.obj").symlink_to(os.path.abspath(body))
        (folder / "rest.json").write_text(json.dumps(scene))
        run = subprocess.run([program, "sim", folder / "rest.json", "--threads", "1", "--quiet",
                              "-o", folder / "rest.pc2"],
                             capture_output=True, text=True, errors="replace", check=False)
        moved = np.array([np.inf])
        if run.returncode == 0:
            frames = np.fromfile(folder / "rest.pc2", "<f4", offset=32)
            moves = np.linalg.norm(frames.reshape(-1, *cloth.points.shape) - cloth.points, axis=2)
            moved = moves.max(axis=0)[np.unique(cloth.triangles)]
    return {"motion_95": percentile_95(moved), "messages": run.stderr.splitlines()}


def judge(program: str, pattern_path: str, body_path: str, draped_path: str,
          body_scale: float = 1, skip_rest: bool = False) -> Measures:
    """The measures, in metres and shares, with the `failed` rules and whether it is `good`."""
    pattern, body, cloth = read_pattern(pattern_path), read_mesh(body_path), read_mesh(draped_path)
    if not np.isfinite(cloth.points).all():
        raise ValueError(f"{draped_path}: a vertex is at no finite place")
    body.points *= body_scale
    found = {"triangles": len(cloth.triangles), **measure_areas(pattern, cloth),
             **measure_seams(pattern, cloth), **measure_crossings(cloth, body),
             **measure_stretch(cloth), **measure_drop(pattern, cloth)}
    if not skip_rest:
        found |= measure_motion(program, body_path, body_scale, draped_path, cloth)
    failed = [rule for rule, limits in LIMITS.items()
              if any(name in found and not found[name] <= most for name, most in limits.items())]
    return found | {"failed": failed, "good": not failed}


def describe(found: Measures) -> str:
    motion = f"{100 * found['motion_95']:.2f} cm" if "motion_95" in found else "skipped"
    verdict = "good" if found["good"] else "FAILS rule " + ", ".join(map(str, found["failed"]))
    return (f"{found['triangles']} triangles, area {100 * found['area_error']:.2f}%, "
            f"seam {1000 * found['seam_gap']:.1f} mm, "
            f"crossings {found['self_crossings']} self {found['body_crossings']} body, "
            f"stretch {100 * found['stretch_95']:.1f}%, drop {100 * found['drop']:.1f} cm, "
            f"motion {motion}: {verdict}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in "program", "pattern", "body", "draped":
        parser.add_argument(name)
    parser.add_argument("--body-scale", type=float, default=1, help="metres in a unit of the body")
    parser.add_argument("--skip-rest", action="store_true", help="leave out rule 5")
    parser.add_argument("--json", action="store_true", help="with null for what has no measure")
    given = parser.parse_args()
    found = judge(given.program, given.pattern, given.body, given.draped, given.body_scale,
                  given.skip_rest)
    if given.json:
        print(json.dumps({name: None if isinstance(value, float) and not np.isfinite(value)
                          else value for name, value in found.items()}))
    else:
        print(f"{Path(given.pattern).stem}: {describe(found)}")
        for message in found.get("messages", []):
            print(message, file=sys.stderr)
    return 0 if found["good"] else 1


if __name__ == "__main__":
    sys.exit(main())
