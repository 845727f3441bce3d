"""Finds the throw after which a towel flies, lands, and slides to rest on a target.

Usage: throw_towel.py [PLOT.png]
"""
from __future__ import annotations

import sys

import numpy as np

import weft
from descent import Reals, minimize

LEVEL = np.array([[1, 0, 0], [0, 0, 1]])  # the target has an x and a z
TARGET = np.array([1.2, 0.4])  # m, for the towel's middle
GUESS = np.array([1.0, 1.0, -0.3])  # m/s
DURATION = 1.5  # s


def record(throw: Reals, count: int) -> weft.Tape:
    world = weft.World()
    world.add_grid((count, count), (0.3, 0.3), origin=(-0.15, 0.4, -0.15), u=(1, 0.3, 0),
                   velocity=throw, fabric={"density": 0.4, "bending": 1e-4})
    world.add_collider(plane={}, friction=0.5)
    world.set("simulation.tolerance", 1e-6)
    world.set("simulation.newton", 200)
    return world.record(DURATION)


def aim(count: int = 11, runs: int = 30) -> tuple[Reals, Reals]:
    """The throw in each run, and its squared distance from the target."""
    def squared_miss(throw: Reals) -> tuple[float, Reals]:
        tape = record(throw, count)
        positions, _ = tape.state(-1)
        miss = LEVEL @ positions.mean(axis=0) - TARGET
        by_positions = np.tile(2 * miss @ LEVEL / count**2, (count**2, 1))
        gradients = tape.backward(by_positions, parameters=["velocities"])
        return miss @ miss, gradients["velocities"].sum(axis=0)

    return minimize(squared_miss, GUESS, longest_step=1, enough=1e-3**2, runs=runs)


def main(path: str = "throw_towel.png", *, count: int = 11, runs: int = 30) -> None:
    from matplotlib.figure import Figure
    throws, losses = aim(count, runs)
    best = throws[losses.argmin()]
    print(f"after {len(losses)} runs, a throw at {best.round(3)} m/s "
          f"ends {1000 * losses.min()**0.5:.1f} mm from the target")
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    side, above, progress = figure.subplots(1, 3)
    for throw, color, label in ((GUESS, "C1", "guess"), (best, "C0", "found")):
        frames = record(throw, count).positions.reshape(-1, count, count, 3)
        for frame in frames[::5]:
            side.plot(*frame[count // 2, :, :2].T, color, linewidth=1)
        above.plot(*frames.mean(axis=(1, 2))[:, ::2].T, color, label=label)
        for lines in (frames[-1], frames[-1].swapaxes(0, 1)):
            above.plot(lines[..., 0], lines[..., 2], color, linewidth=0.4)
    above.plot(*TARGET, "k+", markersize=14, label="target")
    side.set(title="From the side", xlabel="x, m", ylabel="y, m")
    above.set(title="From above", xlabel="x, m", ylabel="z, m")
    side.axis("equal")
    above.axis("equal")
    above.legend()
    progress.semilogy(np.arange(len(losses)) + 1, losses**0.5, ".-")
    progress.set(title="Distance from the target", xlabel="run", ylabel="m")
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
