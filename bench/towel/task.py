"""What every engine is asked to do, and the one judge of how it did."""
import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

import towel
from towel import Grid, Reals

MOST_STRETCH, MOST_SLIP = 0.1, 0.01


class Engine(Protocol):
    """It is made with the towel settled on the table, and all its code compiled."""

    def reset(self) -> None: ...

    def step(self, gripper: Reals) -> Reals:
        """Takes the gripper there in 1 / RATE seconds, and gives the towel's positions."""


@dataclass
class Episode:
    seconds: float  # of CPU time
    stretch: float  # the most of any edge, after any step
    slip: float  # m, the most of any gripped vertex along the fingers, while they are closed
    fold_error: float  # m, at the end

    def succeeded(self) -> bool:
        return (self.stretch < MOST_STRETCH and self.slip < MOST_SLIP
                and self.fold_error < towel.FOLDED)


def flat_positions(grid: Grid) -> Reals:
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, grid.columns) * towel.LENGTH,
                       np.linspace(-0.5, 0.5, grid.rows) * towel.WIDTH)
    return np.column_stack([x.ravel(), np.full(x.size, towel.TOWEL_HEIGHT), z.ravel()])


def triangles(grid: Grid) -> NDArray[np.int64]:
    """As Weft cuts a grid."""
    n = grid.columns
    cells = np.arange(grid.rows * n).reshape(grid.rows, n)[:-1, :-1]
    return np.reshape(cells.reshape(-1, 1) + np.array([0, 1, n + 1, 0, n + 1, n]), (-1, 3))


def in_gripper(gripper: Reals, positions: Reals) -> Reals:
    cos, sin = np.cos(gripper[3]), np.sin(gripper[3])
    return np.asarray((positions - gripper[:3]) @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def judge(grid: Grid, path: list[Reals], frames: list[Reals], seconds: float) -> Episode:
    corners = triangles(grid)

    def edges(positions: Reals) -> Reals:
        sides = positions[corners] - positions[np.roll(corners, 1, axis=1)]
        return np.asarray(np.linalg.norm(sides, axis=2))

    rest = edges(flat_positions(grid))
    held = np.array([in_gripper(path[k], frames[k])[:, ::2]
                     for k in range(towel.GRIPPED - 1, towel.CARRIED)])
    gripped = (abs(in_gripper(towel.START, flat_positions(grid))) < towel.FINGER / 2)[:, ::2].all(1)
    return Episode(seconds, float(np.max([edges(frame) / rest for frame in frames]) - 1),
                   float(np.linalg.norm(held - held[0], axis=2)[:, gripped].max()),
                   grid.fold_error(frames[-1]))


def run_episode(engine: Engine, grid: Grid) -> Episode:
    path = [towel.scripted_gripper(step + 1) for step in range(towel.STEPS)]
    start = time.process_time()
    engine.reset()
    frames = [engine.step(gripper) for gripper in path]
    return judge(grid, path, frames, time.process_time() - start)
