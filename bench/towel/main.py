"""Episodes a second of folding a towel, on Weft and its peers: `./run bench towel`.

Each engine runs in a process of its own, on one thread, and is timed by its CPU time.
"""
import argparse
import dataclasses
import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import task
from towel import Grid

MODULES = {"own": "on_weft", "mujoco": "on_mujoco", "newton-vbd": "on_newton"}
HEADER = """| Method | Self-collision | Episodes a second | Stretch | Slip | Fold error | Task |
|---|---|---|---|---|---|---|"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run bench towel", description=__doc__)
    parser.add_argument("--methods", default="own", help=f"some of {','.join(MODULES)}")
    parser.add_argument("--rows", type=int, default=Grid().rows,
                        help="vertices across the towel; the settings suit the default")
    parser.add_argument("--repeats", type=int, default=3, help="episodes; the fastest counts")
    parser.add_argument("--settings", type=json.loads, default={},
                        help='in place of a method\'s own, as in {"substeps": 12}')
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--trial", choices=("on", "off"), help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not set(arguments.methods.split(",")) <= set(MODULES):
        parser.error(f"--methods takes some of {','.join(MODULES)}")
    if arguments.rows < 3 or arguments.repeats < 1:
        parser.error("--rows is at least 3, and --repeats at least 1")
    return arguments


def run_trial(arguments: argparse.Namespace) -> str:
    """Returns its row of the table."""
    module = importlib.import_module(MODULES[arguments.methods])
    grid = Grid(2 * arguments.rows - 1, arguments.rows)
    settings = dataclasses.replace(module.CHEAPEST[arguments.trial == "on"], **arguments.settings)
    engine = module.Engine(grid, settings)
    best = min((task.run_episode(engine, grid) for _ in range(arguments.repeats)),
               key=lambda episode: episode.seconds)
    return (f"| {module.NAME} | {arguments.trial} | {1 / best.seconds:.2f} | {best.stretch:.1%} "
            f"| {1000 * best.slip:.2f} mm | {1000 * best.fold_error:.1f} mm "
            f"| {'done' if best.succeeded() else 'failed'} |")


def interpreter(method: str, build: Path) -> str:
    if method == "own":
        return sys.executable
    peer = method.split("-")[0]
    return os.environ.get(f"WEFT_{peer.upper()}_PYTHON") or str(build / peer / "bin/python")


def main() -> int:
    arguments = parse_arguments()
    if arguments.trial:
        print(run_trial(arguments))
        return 0
    print(HEADER, flush=True)
    status = 0
    for trial in "on", "off":
        for method in arguments.methods.split(","):
            command = [interpreter(method, arguments.build), "-B", os.path.abspath(__file__),
                       *sys.argv[1:], "--methods", method, "--trial", trial]
            try:
                output = subprocess.check_output(
                    command, text=True, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
                print(output.splitlines()[-1], flush=True)  # after what a peer says of itself
            except FileNotFoundError:
                print(f"{method} is left out: there is no {command[0]}", file=sys.stderr)
            except subprocess.CalledProcessError as error:
                print(f"{method} ended with status {error.returncode}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
