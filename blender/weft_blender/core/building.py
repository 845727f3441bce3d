"""Makes a world from a shot, as `weft sim` does from what `export` writes."""
from __future__ import annotations

import contextlib
from typing import Any, Iterator

from .engine import weft
from .shot import PIN_RESPONSE, Cloth, Collider, Shot, ShotError
from .space import Reals


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except weft.InputError as error:
        raise ShotError(f"“{name}”: {error}") from None


def _set_all(world: weft.World, keys: dict[str, Any], prefix: str = "") -> None:
    for key, value in keys.items():
        if isinstance(value, dict):
            _set_all(world, value, f"{prefix}{key}.")
        else:
            world.set(prefix + key, value)


def _cache(poses: Reals, fps: float) -> dict[str, Any] | None:
    return {"positions": poses, "fps": fps} if len(poses) > 1 else None


def _add_collider(world: weft.World, collider: Collider, fps: float) -> None:
    world.add_collider(mesh={"positions": collider.poses[0], "faces": collider.triangles,
                             "cache": _cache(collider.poses, fps)}, **collider.keys)


def _add_cloth(world: weft.World, cloth: Cloth, fps: float) -> None:
    added = world.add_mesh(cloth.poses[0], cloth.faces, uvs=cloth.uvs, face_uvs=cloth.face_uvs,
                           stitches=cloth.seams, **cloth.mesh_keys, **cloth.keys)
    for name, factors in cloth.maps.items():
        added.set_map(name, factors)
    for pins in cloth.pins:
        world.pin(added.ids[pins.vertices], follow=_cache(cloth.poses, fps),
                  response=None if pins.weights is None else PIN_RESPONSE,
                  weights=None if pins.weights is None else pins.weights[pins.vertices])


def build_world(shot: Shot) -> weft.World:
    world = weft.World()
    _set_all(world, shot.settings())
    for collider in shot.colliders:
        with _blaming(collider.name):
            _add_collider(world, collider, shot.fps)
    for cloth in shot.cloths:
        with _blaming(cloth.name):
            _add_cloth(world, cloth, shot.fps)
    return world
