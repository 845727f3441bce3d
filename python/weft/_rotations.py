"""The ways to write a rotation."""
from __future__ import annotations

from typing import Any

import numpy as np

from . import _arguments
from ._arguments import Reals
from .errors import InputError


def _of_quaternion(quaternion: Reals) -> Reals:
    length = np.linalg.norm(quaternion)
    if not length > 0:
        raise InputError("a quaternion must not be zero")
    w, x, y, z = quaternion / length
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.array(np.eye(3) + 2 * w * cross + 2 * cross @ cross)


def _of_degrees(degrees: Reals) -> Reals:
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array(np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
                    @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
                    @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]]))


def rotation_matrix(rotation: Any, dimensions: int) -> Reals:
    """Of a matrix, flat or not, a quaternion (w, x, y, z), or degrees as a scene has them."""
    numbers = _arguments.reals(rotation, "rotation")
    if not np.isfinite(numbers).all():
        raise InputError("rotation must be finite")
    if numbers.shape in ((3, 3), (9,)):
        return numbers
    if numbers.shape == (4,):
        return _of_quaternion(numbers)
    if numbers.shape == (3,):
        return _of_degrees(numbers)
    if numbers.shape == () and dimensions == 2:
        return _of_degrees(np.array([0, 0, numbers]))
    raise InputError("rotation must be a 3 x 3 matrix, a quaternion or three angles, not of the "
                     f"shape {numbers.shape}")
