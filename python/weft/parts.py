"""A world's cloths, colliders and pins. Each stays valid while others come and go."""
from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _headers
from ._arguments import Integers, Reals
from ._core import Core
from ._library import c, copy_of, decode, flags, names, new, record
from ._rotations import rotation_matrix


class Part:
    _kind = ""  # as the library's functions spell it

    def __init__(self, world: Core, serial: int) -> None:
        self._world, self._serial = world, serial

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self._world, self._serial))

    @property
    def index(self) -> int:
        """Its present number in the world, as paths have it."""
        return self._world._index_of(self._kind, self._serial)

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._world._handle.hold():
            return self._world._handle.call(function, self.index, *arguments)

    def _fetch(self, function: Callable[..., Any], struct_name: str) -> Any:
        struct = new(struct_name)
        self._call(function, struct)
        return struct

    def _vector(self, function: Callable[..., None], place: int, count: int) -> Reals:
        """One of the `count` vectors that a function can write."""
        vector = np.empty(3)
        self._call(function, *(vector if i == place else None for i in range(count)))
        return vector


class RemovablePart(Part):
    def remove(self) -> None:
        """Takes it out of its world. Those after it move down by one."""
        self._call(self._remove)

    def _remove(self, world: ctypes.c_void_p, index: int) -> None:
        getattr(c, f"weft_world_remove_{self._kind}")(world, index)
        del self._world._serials[self._kind][index]


class _PartWithValues(RemovablePart):
    _section = ""  # as paths spell it

    def get(self, key: str) -> Any:
        """As `World.get`, by the rest of the path, such as "friction"."""
        with self._world._handle.hold():
            return self._world.get(f"{self._section}.{self.index}.{key}")

    def set(self, key: str, value: Any) -> None:
        """As `World.set`, by the rest of the path."""
        with self._world._handle.hold():
            self._world.set(f"{self._section}.{self.index}.{key}", value)


class Cloth(_PartWithValues):
    """One of `world.cloths`. Its vertices are numbered from 0, and `ids` has their particles."""
    _kind = _section = "cloth"

    @property
    def rows(self) -> slice:
        """Its part of the world's arrays."""
        cloth = self._fetch(c.weft_world_get_cloth, "weft_cloth")
        return slice(cloth.first_particle, cloth.first_particle + cloth.particle_count)

    @property
    def ids(self) -> Integers:
        """The particle of each vertex, as pins and springs name it."""
        with self._world._handle.hold():
            return self._world.ids[self.rows]

    @property
    def positions(self) -> Reals:
        """A copy, (vertices, 3) in m."""
        with self._world._handle.hold():
            return self._world.positions[self.rows]

    @property
    def velocities(self) -> Reals:
        """A copy, (vertices, 3) in m/s."""
        with self._world._handle.hold():
            return self._world.velocities[self.rows]

    def _corners(self, field: str, dtype: Any, *shape: int) -> Any:
        with self._world._handle.hold():
            cloth = self._fetch(c.weft_world_get_cloth, "weft_cloth")
            return copy_of(getattr(cloth, field), (cloth.triangle_count, 3, *shape), dtype)

    @property
    def triangles(self) -> Integers:
        """(triangles, 3), of its own vertices."""
        triangles: Integers = self._corners("triangles", np.int32)
        return triangles

    @property
    def uvs(self) -> Reals:
        """(triangles, 3, 2), for each corner. The warp runs along u."""
        return np.array(self._corners("uvs", np.float32, 2), np.float64)

    @property
    def rest_lengths(self) -> Reals:
        """(triangles, 3) in m: of the edge that each corner faces, as it was cut."""
        lengths: Reals = self._corners("rest_lengths", np.float64)
        return lengths

    @property
    def groups(self) -> dict[str, Integers]:
        """The vertices of each group of its mesh, or each panel of its pattern."""
        with self._world._handle.hold():
            mesh = self._fetch(c.weft_world_get_mesh, "weft_mesh")
            groups = (_headers.struct("weft_group") * mesh.group_count).from_address(
                mesh.groups or 0)
            return {decode(group.name): copy_of(group.vertices, (group.vertex_count,), np.int32)
                    for group in groups}

    @property
    def stitches(self) -> Integers:
        """(stitches, 2): each vertex that is sewn, and the nearer end of the edge it goes to."""
        with self._world._handle.hold():
            mesh = self._fetch(c.weft_world_get_mesh, "weft_mesh")
            stitches = (_headers.struct("weft_stitch") * mesh.stitch_count).from_address(
                mesh.stitches or 0)
            return np.array([(stitch.vertex, stitch.between[stitch.along > 0.5])
                             for stitch in stitches], np.int32).reshape(-1, 2)

    def set_map(self, name: str, factors: ArrayLike | None) -> None:
        """Scales "stretch", "bending", "density", "friction" or "shrink" at each vertex."""
        array = None if factors is None else _arguments.reals(factors, "factors", (None,))
        self._call(c.weft_world_set_map, _arguments.choice(name, "a map", names(c.weft_map_name)),
                   array, 0 if array is None else len(array))

    @property
    def drape_report(self) -> SimpleNamespace:
        """How it sat when its drape ended, as weft_drape_report. A good one has no `faults`."""
        report = record(self._fetch(c.weft_world_get_drape_report, "weft_drape_report"))
        report.faults = flags("WEFT_DRAPE_", report.faults)
        return report


class Collider(_PartWithValues):
    """One of `world.colliders`."""
    _kind, _section = "collider", "colliders"
    SHAPES = ("plane", "sphere", "box", "capsule", "mesh")

    @property
    def shape(self) -> str:
        """One of `SHAPES`."""
        return self.SHAPES[int(self._fetch(c.weft_world_get_collider, "weft_collider").shape)]

    def move_to(self, translation: ArrayLike | None, rotation: ArrayLike | None = None) -> None:
        """It travels to this pose during the next advance, and friction carries cloth along.

        The pose counts from where it was added, and turns it about its centre. `rotation` is a
        3 x 3 matrix, a quaternion (w, x, y, z), or degrees about x, then y, then z; in 2D also one
        angle. None keeps what it has.
        """
        self._call(c.weft_world_move_collider_to,
                   None if translation is None else _arguments.vectors(translation, "translation"),
                   None if rotation is None else rotation_matrix(rotation, self._world.dimensions))

    @property
    def center(self) -> Reals:
        """Where its centre is now, in m."""
        return self._vector(c.weft_world_collider_center, 0, 1)

    @property
    def force(self) -> Reals:
        """In N: of the cloth on it, the mean over the last step."""
        return self._vector(c.weft_world_collider_force, 0, 2)

    @property
    def torque(self) -> Reals:
        """In N m: likewise, about its `center`."""
        return self._vector(c.weft_world_collider_force, 1, 2)

    def _surface(self) -> Any:
        return self._fetch(c.weft_world_get_collider_surface, "weft_collider_surface")

    @property
    def triangles(self) -> Integers:
        """Of a mesh, (triangles, 3). Another shape has none."""
        with self._world._handle.hold():
            surface = self._surface()
            return copy_of(surface.triangles, (surface.triangle_count, 3), np.int32)

    @property
    def vertices(self) -> Reals:
        """Where those of a mesh are now, (vertices, 3) in m."""
        with self._world._handle.hold():
            vertices = np.empty((self._surface().vertex_count, 3))
            if len(vertices):
                self._call(c.weft_world_collider_vertices, self._world.time, vertices)
            return vertices

    def move_vertices(self, positions: ArrayLike) -> None:
        """Those of a mesh travel there in straight lines during the next advance."""
        array = _arguments.vectors(positions, "positions", (None,))
        self._call(c.weft_world_move_collider, array, len(array))


class PinGroup(Part):
    """One of `world.pin_groups`. A particle is in the last that it was pinned with."""
    _kind = "pin_group"

    @property
    def force(self) -> Reals:
        """In N: of the cloth on these pins, the mean over the last step."""
        return self._vector(c.weft_world_pin_group_force, 0, 3)

    @property
    def torque(self) -> Reals:
        """In N m: likewise, about their `center`."""
        return self._vector(c.weft_world_pin_group_force, 1, 3)

    @property
    def center(self) -> Reals:
        """Their mean position, in m."""
        return self._vector(c.weft_world_pin_group_force, 2, 3)
