"""The one description of a shot, from which both a bake and an exported scene are made.

Lengths are in Weft's space, and each `keys` is part of a scene as it stands.
"""
from __future__ import annotations

import dataclasses
import hashlib
import math
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray

from .engine import weft
from .space import Reals

Indices = NDArray[Any]

PIN_RESPONSE = 0.05  # s, of a soft pin of weight 0.5
_HARD_PIN = 0.999  # the weight from which a pin does not yield


class ShotError(Exception):
    """Something that the user can mend. The message names the object."""


@dataclass
class Pins:
    vertices: Indices
    weights: Reals | None = None  # of soft ones: a factor on the stiffness, for every vertex


@dataclass
class Cloth:
    name: str
    poses: Reals  # (frames or 1, vertices, 3): it starts in the first, and its pins follow them
    matrices: Reals  # (frames or 1, 4, 4): its object's, in Blender's space
    faces: list[list[int]]
    seams: Indices  # (seams, 2)
    uvs: Reals | None = None
    face_uvs: list[list[int]] | None = None
    pins: list[Pins] = field(default_factory=list)
    maps: dict[str, Reals] = field(default_factory=dict)
    mesh_keys: dict[str, Any] = field(default_factory=dict)
    keys: dict[str, Any] = field(default_factory=dict)

    def matrix(self, frame: int) -> Reals:
        return np.asarray(self.matrices[min(frame, len(self.matrices) - 1)])


@dataclass
class Collider:
    name: str
    poses: Reals  # (frames or 1, vertices, 3)
    triangles: Indices
    keys: dict[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # modifiers that remesh it as it moves

    def fits(self, points: Reals, triangles: Indices) -> bool:
        """Whether its own triangles make that surface of these points. Faces that are only split
        another way keep their area, and those between renumbered vertices do not."""
        return len(points) == self.poses.shape[1] and (
            np.array_equal(triangles, self.triangles)
            or math.isclose(_area(points[triangles]), _area(points[self.triangles]), rel_tol=0.01))


def _area(corners: Reals) -> float:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return float(np.linalg.norm(normals, axis=1).sum()) / 2


@dataclass
class Shot:
    cloths: list[Cloth]
    colliders: list[Collider]
    frame_count: int
    fps: float
    first_frame: int = 1
    metres: float = 1  # in one of Blender's units
    keys: dict[str, Any] = field(default_factory=dict)  # gravity, wind and simulation

    def settings(self) -> dict[str, Any]:
        simulation = {**self.keys.get("simulation", {}), "fps": self.fps,
                      "time": (self.frame_count - 1) / self.fps}
        return {**self.keys, "simulation": simulation}

    def digest(self, extra: Any = b"") -> str:
        """Changes with all that changes a frame, but not with the length of a run."""
        digest = hashlib.sha256(weft.__version__.encode())
        for part in _parts(dataclasses.replace(self, frame_count=0)):
            digest.update(part)
        digest.update(extra)
        return digest.hexdigest()[:16]


def _parts(value: Any) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield repr(value.shape).encode()
        yield value.tobytes()
    elif isinstance(value, (Shot, Cloth, Collider, Pins)):
        yield from _parts(vars(value))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield key.encode()
            yield from _parts(item)
    elif isinstance(value, list) and value and dataclasses.is_dataclass(value[0]):
        for item in value:
            yield from _parts(item)
    else:
        yield repr(value).encode()


def file_stem(index: int, name: str) -> str:
    """Safe on any system. The index keeps apart names that come out alike."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join([str(index), *re.findall(r"[A-Za-z0-9]+", plain)])[:40]


def pins_from_weights(weights: Reals) -> list[Pins]:
    """A weight w under 1 responds in (1 - w) / w times PIN_RESPONSE, from free to hard."""
    is_hard = weights >= _HARD_PIN
    soft = np.where(is_hard, 0.0, weights)
    both = [Pins(np.flatnonzero(is_hard)), Pins(np.flatnonzero(soft > 0), (soft / (1 - soft))**2)]
    return [pins for pins in both if len(pins.vertices)]


def seams_from_edges(edges: Indices, faces: list[list[int]], is_pinned: Indices) -> Indices:
    """The edges of no face that join cloth to cloth, or to a pin."""
    sides = {frozenset(pair) for face in faces for pair in zip(face, face[1:] + face[:1])}
    loose = np.array([edge for edge in edges.tolist() if frozenset(edge) not in sides],
                     np.int32).reshape(-1, 2)
    is_cloth = np.zeros(len(is_pinned), bool)
    is_cloth[[vertex for face in faces for vertex in face]] = True
    holds = is_cloth[loose].any(axis=1) & (is_cloth | is_pinned)[loose].all(axis=1)
    return np.asarray(loose[holds])


def needed_preroll(cloths: list[Cloth]) -> float:
    """Seconds for seams to shut and the cloth to sink onto the body, and for layers to sort."""
    gaps = [float(np.linalg.norm(np.diff(cloth.poses[0][cloth.seams], axis=1), axis=2).max())
            for cloth in cloths if len(cloth.seams)]
    # The widest gap closes in 1.5 s/m, and the cloth has its weight back at 1.25 times that.
    sewing = 1.25 * 1.5 * max(gaps) + 0.25 if gaps else 0
    sorting = 0.5 if len({cloth.keys.get("layer", 0) for cloth in cloths}) > 1 else 0
    return round(sewing + sorting, 1)
