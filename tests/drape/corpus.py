#!/usr/bin/python3
"""Drapes the real patterns of $WEFT_TEST_DATA at edges of 2 cm, and judges each.

It takes two of them, which must be good, unless WEFT_FULL_SCENES is set. Then it takes all, and
needs 31 of GarmentCode's 36 and each of the older ones. The exit status is 77 without the data.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from judge import describe, judge

QUICK = ("hoody_mean", "random12")
LEAST_GOOD = 31
SKIPPED = 77


def body_for(pattern: Path, data: Path) -> Path:
    if pattern.parent.name == "older":
        return pattern.parent / "f_smpl_template.obj"
    return data / "bodies" / ("mean_all_apart.obj" if "apart" in pattern.stem else "mean_all.obj")


def try_pattern(program: str, pattern: Path, body: Path, edge: str, folder: Path) -> bool:
    draped = folder / f"{pattern.stem}.obj"
    start = time.monotonic()
    run = subprocess.run([program, "drape", pattern, "--body", body, "--edge", edge, "--quiet",
                          "--threads", "1", "-o", draped],
                         capture_output=True, text=True, errors="replace", check=False)
    line = f"{pattern.stem}: exit {run.returncode} in {time.monotonic() - start:.1f} s"
    good = False
    if run.returncode in (0, 1) and draped.exists():
        found = judge(program, str(pattern), str(body), str(draped))
        line += f", {describe(found)}"
        good = found["good"] and run.returncode == 0
    print("\n    ".join([line, *run.stderr.splitlines()]), flush=True)
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--edge", default="0.02", help="in metres")
    parser.add_argument("--keep", type=Path, help="a folder for the draped meshes")
    given = parser.parse_args()
    if not os.environ.get("WEFT_TEST_DATA"):
        return SKIPPED
    data = Path(os.environ["WEFT_TEST_DATA"])
    newer = data / "patterns"
    sets = [("patterns", [newer / f"{name}.json" for name in QUICK], len(QUICK))]
    if "WEFT_FULL_SCENES" in os.environ:
        sets = [("patterns", sorted(newer.glob("*.json")), LEAST_GOOD),
                ("older patterns", sorted(newer.glob("older/*.json")), 3)]
    status = 0
    with tempfile.TemporaryDirectory() as scratch, \
            ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        folder = given.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name, patterns, needed in sets:
            good = sum(pool.map(lambda pattern: try_pattern(
                given.program, pattern, body_for(pattern, data), given.edge, folder), patterns))
            print(f"{good} of {len(patterns)} {name} drape well, and {needed} must")
            status |= good < needed
    return status


if __name__ == "__main__":
    sys.exit(main())
