"""What gradients cost on a 64 x 64 fabric: a backward pass, recording, and memory.

Usage: PYTHONPATH=build/python python3 bench/gradients.py
"""
from __future__ import annotations

import resource
import time
import warnings
from typing import Any, Callable

import numpy as np

import weft

COUNT = 64
STEPS = 30
BUDGET = 32 << 20
BENDING = "cloth.0.fabric.bending"
MAPS = [f"cloth.0.maps.{name}" for name in ("stretch", "bending", "density", "friction", "shrink")]


def sheet(scene: str, tolerance: float | str) -> weft.World:
    """A square metre of cotton swings from two corners, or is thrown along a floor."""
    world = weft.World()
    if scene == "hanging":
        world.add_grid((COUNT, COUNT), fabric="cotton")
        world.pin([0, COUNT - 1])
    else:
        world.add_grid((COUNT, COUNT), origin=(0, 0.01, 0), velocity=(2, 0, 0), fabric="cotton")
        world.add_collider(plane={}, friction=0.5)
    world.set("simulation.tolerance", tolerance)
    return world


def timed(function: Callable[..., Any], *arguments: Any, **keys: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments, **keys)
    return time.perf_counter() - start, result


def compare_passes(scene: str, tolerance: float | str) -> None:
    plain, recorded = sheet(scene, tolerance), sheet(scene, tolerance)
    tape = recorded.record(0)
    forward = recording = 0.0
    for until in np.arange(1, STEPS + 1) / 60:  # in turns, so that both see the same machine
        forward += timed(plain.advance, until)[0]
        recording += timed(tape.advance, until)[0]
    assert (plain.positions == recorded.positions).all()
    one, _ = timed(tape.backward, recorded.positions, parameters=[BENDING])
    usual, gradients = timed(tape.backward, recorded.positions)
    with_maps, _ = timed(tape.backward, recorded.positions, parameters=[*gradients, *MAPS])
    rough = set().union(*tape.rough_frames.values())
    print(f"{scene:8} {tolerance:>9} {forward:10.2f} {recording / forward:9.2f} "
          f"{one / forward:5.2f} {usual / forward:5.2f} {with_maps / forward:5.2f} "
          f"{len(gradients):6} {len(rough):6}", flush=True)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run_long() -> None:
    """It comes first, since the peak of resident memory never falls."""
    world = sheet("hanging", "auto")
    world.copy().advance(0.1)
    before = peak_megabytes()
    forward, tape = timed(world.record, 1000 * world.step_size, BUDGET)
    backward, _ = timed(tape.backward, world.positions)
    info = tape.info
    print(f"{info.steps} steps in a budget of {BUDGET >> 20} MiB: the tape's peak is "
          f"{info.peak_bytes / 2**20:.1f} MiB, and the process's {peak_megabytes():.0f} MiB, or "
          f"{before:.0f} with no tape.\nForward takes {forward:.1f} s, and backward "
          f"{backward:.1f} s with {info.replayed_steps} steps taken again.\n", flush=True)


def main() -> None:
    warnings.simplefilter("ignore", weft.WeftWarning)  # the table counts the rough frames
    run_long()
    print("Times over the forward one's: recording, and backward by one path, by the usual ones, "
          "and by those and five maps.")
    print("scene    tolerance forward, s recording   one usual  maps  paths  rough")
    tolerances: list[float | str] = ["auto", 1e-4, 1e-6, 1e-8]
    for scene in ("hanging", "sliding"):
        for tolerance in tolerances:
            compare_passes(scene, tolerance)


if __name__ == "__main__":
    main()
