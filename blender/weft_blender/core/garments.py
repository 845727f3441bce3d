"""Makes a mesh from a sewing pattern."""
from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from . import messages
from .building import build_world
from .engine import weft
from .shot import Collider, Indices, Shot, ShotError
from .space import Reals


@dataclass
class Garment:
    positions: Reals
    triangles: Indices
    uvs: Reals  # (triangles, 3, 2): the flat panels, in m
    seams: Indices  # none once it is draped, since its panels then share vertices
    panels: dict[str, Indices]
    warnings: list[str]


def make_garment(path: Path, edge: float, fabric: str, body: list[Collider] | None) -> Garment:
    """Its panels are as the pattern places them, or draped on a `body`."""
    texts: list[str] = []
    try:
        pattern = weft.read_pattern(path)
    except weft.Error as error:
        raise ShotError(str(error)) from None
    try:
        with messages.gathering(texts), build_world(Shot([], body or [], 1, 1)) as world:
            cloth = world.add_pattern(**pattern, edge=edge, fabric=fabric, drape=body is not None)
            return Garment(cloth.positions, cloth.triangles, cloth.uvs, cloth.stitches,
                           cloth.groups, [text.replace("cloth 0", path.name) for text in texts])
    except weft.Error as error:
        raise ShotError(f"{path.name}: {error}") from None
