"""Folds a towel with a two-finger gripper, which holds it by friction alone.

TowelEnv has Gymnasium's interface, and is one of its environments where that is installed.
Usage: fold_towel.py [PICTURE.png]
"""
from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import towel
import weft
from towel import Grid, Reals

try:
    import gymnasium
except ImportError:
    gymnasium = None
Env = object if TYPE_CHECKING or not gymnasium else gymnasium.Env

TOP_SPEEDS = np.array([1, 1, 1, 6, 0.2])  # of each part of the gripper's state
LOWEST = np.array([-0.5, 0, -0.5, -np.pi, towel.CLOSED])
HIGHEST = np.array([0.5, 0.5, 0.5, 2 * np.pi, 0.05])
Info = dict[str, Any]


def scene(grid: Grid) -> dict[str, Any]:
    fabric = {"density": towel.DENSITY, "thickness": towel.THICKNESS, "stretch": towel.STRETCH,
              "poisson": towel.POISSON, "bending": towel.BENDING}
    margin = towel.THICKNESS / 2
    fingers = [{"box": {"center": center, "size": towel.FINGER}, "margin": margin,
                "friction": towel.FINGER_FRICTION} for center in towel.finger_centers(towel.START)]
    return {
        "simulation": {"dt": 0.25 / towel.RATE, "preroll": towel.SETTLING, "threads": 1},
        "cloth": [{"grid": {"count": [grid.columns, grid.rows], "size": [towel.LENGTH, towel.WIDTH],
                            "origin": [-towel.LENGTH / 2, towel.TOWEL_HEIGHT, -towel.WIDTH / 2]},
                   "fabric": fabric, "friction": towel.TOWEL_FRICTION}],
        "colliders": [*fingers, {"plane": {}, "margin": margin, "friction": towel.TABLE_FRICTION}],
        "camera": {"position": [0.1, 0.32, 0.6], "target": [-0.02, 0.05, 0], "fov": 30},
    }


class TowelEnv(Env):  # type: ignore[valid-type,misc]
    """An action is the velocity of each part of the gripper's state, as a share of TOP_SPEEDS.

    An observation is that state, and then the positions of the towel's vertices. The reward is
    what the step took off the fold error, in m. It ends when the towel lies folded and let go.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": towel.RATE}

    def __init__(self, grid: Grid = Grid(), render_mode: str | None = None,
                 overrides: dict[str, Any] | None = None) -> None:
        self.grid, self.render_mode = grid, render_mode
        self.world = weft.load(scene(grid), overrides)
        self.world.advance(0)  # the preroll
        self.snapshot = self.world.copy()
        self.camera = weft.Camera(self.world, 480, 320) if render_mode else None
        self.gripper, self.steps = towel.START, 0
        if gymnasium:
            self.action_space = gymnasium.spaces.Box(-1, 1, (5,))
            self.observation_space = gymnasium.spaces.Box(-10, 10, self.observe().shape)

    def observe(self) -> NDArray[np.float32]:
        return np.append(self.gripper, self.world.positions).astype(np.float32)

    def reset(self, *, seed: int | None = None,
              options: Info | None = None) -> tuple[NDArray[np.float32], Info]:
        """The seed draws the table's friction, unless options has a "friction"."""
        if gymnasium:
            super().reset(seed=seed)
        elif seed is not None or not hasattr(self, "np_random"):
            self.np_random = np.random.default_rng(seed)
        self.world.assign(self.snapshot)
        friction = (options or {}).get("friction", self.np_random.uniform(0.4, 0.8))
        self.world.set("colliders.2.friction", friction)
        self.gripper, self.steps = towel.START, 0
        return self.observe(), {"friction": friction}

    def step(self, action: ArrayLike) -> tuple[NDArray[np.float32], float, bool, bool, Info]:
        error_before = self.grid.fold_error(self.world.positions)
        travel = np.clip(action, -1, 1) * TOP_SPEEDS / towel.RATE
        self.move_gripper(np.clip(self.gripper + travel, LOWEST, HIGHEST))
        error = self.grid.fold_error(self.world.positions)
        grip = [np.linalg.norm(finger.force) for finger in self.world.colliders[:2]]
        done = bool(error < towel.FOLDED and not any(grip)
                    and abs(self.world.velocities).max() < 0.05)
        return (self.observe(), error_before - error, done, self.steps >= 2 * towel.STEPS,
                {"fold_error": error, "grip": float(min(grip))})

    def move_gripper(self, gripper: Reals) -> None:
        cos, sin = np.cos(gripper[3]), np.sin(gripper[3])
        shifts = towel.finger_centers(gripper) - towel.finger_centers(towel.START)
        for finger, shift in zip(self.world.colliders, shifts):
            finger.move_to(shift, rotation=[[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        self.world.advance((self.steps + 1) / towel.RATE)
        self.gripper, self.steps = gripper, self.steps + 1

    def render(self) -> NDArray[np.uint8] | None:
        return self.camera.color(self.world) if self.camera else None


def scripted_policy(observation: NDArray[np.float32], step: int) -> Reals:
    travel = towel.scripted_gripper(step + 1) - observation[:5]
    return np.asarray(travel * towel.RATE / TOP_SPEEDS)


def main(picture: str | None = None) -> None:
    env = TowelEnv(render_mode="rgb_array" if picture else None)
    observation, info = env.reset(seed=1)
    frames = []
    for step in range(towel.STEPS):
        observation, _, _, _, info = env.step(scripted_policy(observation, step))
        if picture and step in (5, 26, 38, towel.STEPS - 1):
            frames.append(np.asarray(env.render()))
    print(f"the halves lie {1000 * info['fold_error']:.1f} mm apart, seen from above")
    if picture:
        from matplotlib.image import imsave
        imsave(picture, np.hstack(frames))


if __name__ == "__main__":
    main(*sys.argv[1:])
