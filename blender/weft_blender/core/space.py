"""Blender has z up, and a unit of `metres`. Weft has y up, and the metre."""
from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[Any]  # of either precision

_EARTH = 9.81  # m/s^2


def to_weft(vectors: ArrayLike, metres: float = 1) -> Reals:
    return np.asarray(np.asarray(vectors, float)[..., [0, 2, 1]] * [metres, metres, -metres])


def to_blender(vectors: ArrayLike, metres: float = 1) -> Reals:
    return np.asarray(np.asarray(vectors, float)[..., [0, 2, 1]] / [metres, -metres, metres])


def transform(matrix: Reals, points: Reals) -> Reals:
    # Not `@`, which would wake the threads of a BLAS to spin beside the engine's.
    return np.asarray(np.einsum("ij,nj->ni", matrix[:3, :3], points) + matrix[:3, 3])


def to_local(matrix: Reals, points: Reals, metres: float) -> Reals:
    """From Weft's world to the coordinates of an object with this matrix."""
    return transform(np.linalg.pinv(matrix), to_blender(points, metres))


def gravity(setting: ArrayLike, metres: float) -> Reals:
    """Blender's is in units/s^2. It starts as 9.81 in any unit, which stands for the Earth's."""
    is_default = math.isclose(np.linalg.norm(np.asarray(setting, float)), _EARTH, rel_tol=1e-6)
    return to_weft(setting, 1 if is_default else metres)
