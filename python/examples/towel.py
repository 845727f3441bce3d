"""The task of folding a towel in half with a gripper, apart from any engine. SI units, with y up.

A gripper's state is its x, y and z, its pitch about z, and the gap between its two fingers.
"""
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]

LENGTH, WIDTH = 0.4, 0.2  # along x and z, about the origin
DENSITY, THICKNESS, STRETCH, POISSON, BENDING = 0.3, 0.002, 260.0, 0.25, 2e-5
TABLE_FRICTION, FINGER_FRICTION, TOWEL_FRICTION = 0.6, 1.0, 0.6
FINGER = np.array([0.05, 0.006, 0.1])  # the sides of each box
OPEN, CLOSED = 0.016, 0.001  # gaps
FOLDED = 0.02  # of fold error; a flat towel has 0.21
RATE = 30  # actions a second
SETTLING = 0.4  # s, before an episode

# The lower finger lies on the table, under the hem. The towel is let down onto the two.
START = np.array([LENGTH / 2 - 0.01, FINGER[1] + OPEN / 2, 0, 0, OPEN])
TOWEL_HEIGHT = FINGER[1] + THICKNESS

# The steps by which the script has closed, carried, opened and withdrawn, and at which it ends.
GRIPPED, CARRIED, OPENED, WITHDRAWN, STEPS = 6, 51, 57, 66, 75


@dataclass(frozen=True)
class Grid:
    """The towel's vertices. Number j * columns + i is at i along x and j along z."""

    columns: int = 21
    rows: int = 11

    def fold_error(self, positions: Reals) -> float:
        """The mean distance, seen from above, from a vertex to its mirror image in the towel."""
        plan = positions.reshape(self.rows, self.columns, 3)[:, :, ::2]
        return float(np.linalg.norm(plan - plan[:, ::-1], axis=2).mean())


def finger_centers(gripper: Reals) -> Reals:
    """Of the lower and the upper finger, (2, 3)."""
    pitch, gap = gripper[3:]
    arm = (gap + FINGER[1]) / 2 * np.array([-np.sin(pitch), np.cos(pitch), 0])
    return np.array([gripper[:3] - arm, gripper[:3] + arm])


def scripted_gripper(step: int) -> Reals:
    """Where the script is after so many steps: it turns the hem over as one turns a page."""
    def share(first: int, last: int) -> float:
        return float(1 - np.cos(np.pi * np.clip((step - first) / (last - first), 0, 1))) / 2

    gap = OPEN + (CLOSED - OPEN) * (share(0, GRIPPED) - share(CARRIED, OPENED))
    pitch = np.pi * share(GRIPPED, CARRIED)
    x = START[0] * np.cos(pitch) - 0.07 * share(OPENED, WITHDRAWN)
    y = FINGER[1] + gap / 2 + 0.14 * np.sin(pitch) + 0.01 * pitch / np.pi
    return np.array([x, y, 0, pitch, gap])
