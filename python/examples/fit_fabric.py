"""Finds a fabric's bending and stretch from a recording of how it moves.

A strip of soft knit sticks out from a clamp, and swings down. Its curve tells of the bending, and
its length of the stretch.
Usage: fit_fabric.py [PLOT.png]
"""
from __future__ import annotations

import itertools
import sys

import numpy as np

import weft
from descent import Reals, minimize

PATHS = ["cloth.0.fabric.bending", "cloth.0.fabric.stretch"]
TRUTH = np.array([2e-4, 10])  # N m and N/m
COLUMNS, ROWS = 13, 5
DURATION = 0.5  # s


def record(fabric: Reals) -> weft.Tape:
    world = weft.World()
    strip = world.add_grid((COLUMNS, ROWS), (0.24, 0.08), self_collision=False,
                           fabric={"density": 0.3, "strain_limit": 0, "damping": 0.02})
    world.pin(strip.ids.reshape(ROWS, COLUMNS)[:, :2].ravel())
    for path, value in zip(PATHS, fabric):
        world.set(path, value)
    world.set("simulation.tolerance", 1e-8)
    return world.record(DURATION)


def fit(recording: Reals, guess: Reals, runs: int = 30) -> tuple[Reals, Reals]:
    """The fabric and the mean squared distance in each run. It searches in logarithms."""
    def misfit(logarithms: Reals) -> tuple[float, Reals]:
        fabric = np.exp(logarithms)
        tape = record(fabric)
        offsets = tape.positions - recording
        gradients = tape.backward(positions=6 * offsets / offsets.size, parameters=PATHS)
        return 3 * np.mean(offsets**2), fabric * [gradients[path] for path in PATHS]

    points, losses = minimize(misfit, np.log(guess), longest_step=1, enough=1e-6**2, runs=runs)
    return np.exp(points), losses


def main(path: str = "fit_fabric.png", *, runs: int = 30) -> None:
    from matplotlib.figure import Figure
    recording = record(TRUTH).positions
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    motion, search, progress = figure.subplots(1, 3)
    for factors in itertools.product([5, 1 / 5], repeat=2):
        fabrics, losses = fit(recording, TRUTH * factors, runs)
        bending, stretch = fabrics[losses.argmin()]
        print(f"from {fabrics[0, 0]:.0e} and {fabrics[0, 1]:2.0f}, {len(losses)} runs find a "
              f"bending of {bending:.4e} N m and a stretch of {stretch:.4f} N/m")
        motion.plot(*record(fabrics[0]).positions[-1, :COLUMNS, :2].T)
        search.loglog(*fabrics.T, ".-")
        progress.semilogy(np.arange(len(losses)) + 1, losses**0.5, ".-")
    motion.plot(*recording[-1, :COLUMNS, :2].T, "k.-", label="recorded")
    motion.set(title="The guesses' last frames", xlabel="x, m", ylabel="y, m")
    motion.axis("equal")
    motion.legend()
    search.plot(*TRUTH, "k+", markersize=14)
    search.minorticks_off()
    search.set_yticks([2, 10, 50], ["2", "10", "50"])
    search.set(title="The searches", xlabel="bending, N m", ylabel="stretch, N/m")
    progress.set(title="Distance from the recording", xlabel="run", ylabel="root mean square, m")
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
