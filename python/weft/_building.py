"""The methods of a world that add to it. Keyword arguments are the keys of a scene."""
from __future__ import annotations

from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _patterns, _rigs, _shapes, forces
from ._arguments import Integers, Keys
from ._core import Core
from ._library import AUTO, c, fill, new, rows
from ._materials import material
from .errors import Error, InputError
from .parts import Cloth, Collider, PinGroup


class Building(Core):
    def _add(self, kind: str, function: Callable[..., None], *arguments: Any) -> int:
        with self._handle.hold():
            index = self._count(kind)
            self._handle.call(function, *arguments)
            return self._serials_of(kind)[index]

    def add_particles(self, positions: ArrayLike, *, velocities: ArrayLike = (0, 0, 0),
                      mass: ArrayLike = 1, fixed: ArrayLike = False,
                      elasticity: ArrayLike = 1) -> Integers:
        """Adds loose particles, and returns their ids. The rest are one value, or one for each."""
        places = _arguments.vectors(positions, "positions", (None,))
        particles = rows("weft_particle", len(places))
        speeds = _arguments.reals(velocities, "velocities")
        _spread(particles, position=places, mass=mass, fixed=fixed, elasticity=elasticity,
                velocity=_arguments.vectors(speeds, "velocities", speeds.shape[:-1]))
        with self._handle.hold():
            first = self.particle_count
            self._handle.call(c.weft_world_add_particles, particles, len(particles))
            return self.ids[first:]

    def remove_particles(self, ids: ArrayLike) -> None:
        """Removes loose particles and their springs. The others keep their ids."""
        chosen = _arguments.ids(ids)
        self._handle.call(c.weft_world_remove_particles, chosen, len(chosen))

    def add_springs(self, between: ArrayLike, *, stiffness: ArrayLike = 100,
                    damping: ArrayLike = 0, rest: ArrayLike | None = None) -> None:
        """Joins pairs of ids, (springs, 2). Without `rest`, each is at rest as it is now."""
        ends = _arguments.integers(between, "between", (None, 2))
        springs = rows("weft_spring", len(ends))
        _spread(springs, between=ends, stiffness=stiffness, damping=damping,
                rest=AUTO if rest is None else rest)
        self._handle.call(c.weft_world_add_springs, springs, len(springs))

    def add_grid(self, count: ArrayLike = (32, 32), size: ArrayLike = (1, 1), **keys: Any) -> Cloth:
        """Adds a rectangle, of springs unless it has a `fabric`.

        `keys` are its `origin`, `u`, `v` and `velocity`, and those of a cloth in a scene:
        `fabric="denim"`, `fabric={"bending": 1e-5}`, `springs={...}`, `friction=0.5`...
        """
        grid = new("weft_grid", count=count, extent=size,
                   v=(0, 1, 0) if self.dimensions == 2 else None)
        _shapes.take_reals(grid, keys)
        return Cloth(self, self._add("cloth", c.weft_world_add_grid, grid, material(keys, None)))

    def add_mesh(self, positions: ArrayLike, faces: Any, *, fabrics: Keys | None = None,
                 **keys: Any) -> Cloth:
        """Adds a cloth with a particle for each vertex, of cotton unless `keys` say otherwise.

        `faces` are rows of vertices, of any lengths. Beside a cloth's keys, as for `add_grid`:

        - `uvs`, (n, 2), with `face_uvs` laid out as `faces` unless there is one for each vertex;
        - `stitches`: rows of two vertices, or of (vertex, a, b, along) for a point of an edge;
        - `groups`: {name: vertices} or {name: {"faces": numbers}}, which `fabrics` may name;
        - `start`: where the vertices start, if not where they rest;
        - `scale`, `rotate`, `translate`, `weld`, `rest`, `uv_scale`, `grain` and `velocity`.
        """
        keys = _arguments.keys({**keys, "positions": positions, "faces": faces}, "a mesh")
        groups = _arguments.keys(keys.get("groups", {}), "groups")
        others = _arguments.keys({} if fabrics is None else fabrics, "fabrics")
        mesh = _shapes.take_mesh(keys)
        face_fabrics = np.zeros(mesh.face_count, np.int32)
        for fabric, name in enumerate(others, 1):
            chosen = _shapes.group_faces(groups.get(name), name, mesh.face_count)
            if not len(chosen):
                raise InputError(f"fabrics: there is no group '{name}' that has faces")
            face_fabrics[chosen] = fabric
        fill(mesh, face_fabrics=face_fabrics if others else None)
        if mesh.rest and "springs" not in keys:
            keys.setdefault("rest_angle", "flat")
        return Cloth(self, self._add("cloth", c.weft_world_add_mesh, mesh,
                                     material(keys, "cotton", list(others.values()))))

    def add_pattern(self, panels: Keys, stitches: Any = (), *, edge: float = 0.01,
                    drape: bool = False, faces_outward: bool = False, fabrics: Keys | None = None,
                    **keys: Any) -> Cloth:
        """Meshes and sews flat panels. With `drape` they settle on the colliders, in seconds.

        `panels` is {name: {"vertices": (n, 2), "translate": ..., "rotate": ..., "part": ...}}. Its
        "edges" join the vertices in turn, unless it lists them: each is two vertices, or a dict of
        "ends" with Bezier "controls", or with an arc's "radius", "large_arc" and "anticlockwise".
        Each of `stitches` is [(panel, edge), (panel, edge)], and may end with "right_wrong".
        With `faces_outward`, the directions of the loops mean nothing.
        """
        others = _arguments.keys({} if fabrics is None else fabrics, "fabrics")
        pattern = fill(_patterns.pattern(panels, stitches, list(others)), edge=edge, drape=drape,
                       faces_outward=faces_outward)
        if keys.get("springs") is None:
            keys.setdefault("rest_angle", "flat")
        return Cloth(self, self._add("cloth", c.weft_world_add_pattern, pattern,
                                     material(keys, "cotton", list(others.values()))))

    def add_collider(self, **keys: Any) -> Collider:
        """Adds one as a scene does: `sphere={"radius": 0.2}, friction=0.5, motion={...}`.

        A `mesh` has "positions" and "faces" for a file, and its "cache" has "positions" of
        (samples, vertices, 3) and "fps".

        Or it has a "rig", with the meanings of weft_rig: "nodes", each a dict of "translation",
        "rotation" (x, y, z, w) and "scale", and their "parents"; "joint_nodes" (all), their
        "inverse_binds" of (joints, 3, 4), and "weights" of (vertices, joints); "morphs" of
        (targets, vertices, 3) and "morph_weights"; and "channels", each a dict of "property",
        "index", "times", "values" and "interpolation".
        """
        keys = _arguments.keys(keys, "a collider")
        shapes = [shape for shape in Collider.SHAPES if shape in keys]
        if len(shapes) != 1:
            raise InputError(f"a collider has one of {', '.join(Collider.SHAPES)}")
        collider = new("weft_collider", shape=Collider.SHAPES.index(shapes[0]))
        own = keys[shapes[0]] = _arguments.keys(keys[shapes[0]], shapes[0])
        if "mesh" in keys:
            mesh = _shapes.take_mesh(own)
            fill(collider, mesh=mesh)
            if "rig" in own:
                fill(collider, rig=_rigs.rig(own.pop("rig"), mesh.vertex_count))
            if "cache" in own:
                fill(collider, cache=_shapes.point_cache(own.pop("cache"), "cache"))
        if "motion" in keys:
            fill(collider, motion=_shapes.motion(keys.pop("motion"), self.dimensions))
        with self._handle.hold():
            added = Collider(self, self._add("collider", c.weft_world_add_collider, collider))
            try:
                self._set_keys(f"colliders.{added.index}", keys)
            except Error:
                added.remove()
                raise
            return added

    def add_force(self, force: forces.ForceFunction, particles: ArrayLike, *,
                  jacobians: forces.JacobianFunction | None = None,
                  energy: forces.EnergyFunction | None = None,
                  name: str = "custom") -> forces.Force:
        """Adds a force on each row of ids in `particles`, (elements, k), or on each id alone.

        `force(element)` returns (k, 3) in N. `jacobians(element)` returns df/dx and df/dv, each
        (3 k, 3 k) or None; without it, implicit methods take central differences. They are called
        from any thread, in any order, so they must depend on the element alone.
        """
        if not all(map(callable, [force, jacobians or force, energy or force])):
            raise InputError("force, jacobians and energy must be functions")
        ids = _arguments.integers(particles, "particles")
        ids = _arguments.integers(ids.reshape(-1, 1) if ids.ndim < 2 else ids, "particles",
                                  (None, None))
        function = forces.ForceCallback(ids.shape[1], force, jacobians, energy)
        made = new("weft_force", name=name, stencil_size=ids.shape[1], element_count=len(ids),
                   particles=ids, evaluate=function.callback)

        def add(world: Any) -> None:
            self._handle.functions.append(function)  # first, so that nothing can free it
            try:
                c.weft_world_add_force(world, made)
            except Error:
                self._handle.functions.pop()
                raise
        return forces.Force(self, self._add("force", add))

    def pin(self, ids: ArrayLike, *, motion: Keys | None = None,
            attach: Collider | int | None = None, follow: Keys | None = None,
            response: float | None = None, weights: ArrayLike | None = None) -> PinGroup:
        """Holds these particles, as a scene's pin does.

        They stay, or take a `motion`, or `attach` to a collider, or `follow` an animated copy of
        their cloth: {"positions": (samples, vertices, 3), "fps": 24}. With `response` in seconds
        the pins are soft, and `weights` scale the stiffness of each.
        """
        chosen = _arguments.ids(ids)
        if sum(how is not None for how in (motion, attach, follow)) > 1:
            raise InputError("a pin has only one of 'motion', 'attach' and 'follow'")
        if weights is not None:
            if response is None:
                raise InputError("weights are for soft pins, which need a response")
            weights = _arguments.reals(weights, "weights", (len(chosen),))
        with self._handle.hold():
            steps: list[tuple[Any, ...]] = []
            if response is not None:
                steps.append((c.weft_world_soften_pins, response, weights))
            if motion is not None:
                steps.append((c.weft_world_drive_pins, _shapes.motion(motion, self.dimensions)))
            if follow is not None:
                steps.append((c.weft_world_animate_pins, _shapes.point_cache(follow, "follow")))
            if isinstance(attach, Collider):
                attach = self._index_of("collider", attach._serial)
            if attach is not None:
                steps.append((c.weft_world_attach_pins, attach))
            if len(steps) > 1:  # the second must not fail after the first is done
                trial = Core.__new__(Core)._create(
                    lambda handle, out: c.weft_world_clone(self._handle.pointer, out))
                for function, *arguments in steps:
                    trial._handle.read(function, chosen, len(chosen), *arguments)
            for function, *arguments in steps or [(c.weft_world_set_fixed, True)]:
                self._handle.call(function, chosen, len(chosen), *arguments)
            return PinGroup(self, self._add("pin_group", c.weft_world_add_pin_group, chosen,
                                            len(chosen)))

    def unpin(self, ids: ArrayLike) -> None:
        """Frees these particles, at rest."""
        chosen = _arguments.ids(ids)
        self._handle.call(c.weft_world_set_fixed, chosen, len(chosen), False)

    def move_pins(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Carries pinned particles there at a steady speed during the next advance."""
        chosen = _arguments.ids(ids)
        places = np.atleast_2d(_arguments.reals(positions, "positions"))
        places = _arguments.vectors(places, "positions", (len(chosen),))
        is_finite = np.isfinite(places).all(axis=1)

        def move(world: Any) -> None:
            def can_move(row: int) -> bool:
                return is_pin(world, chosen[row]) and bool(is_finite[row])

            for row in sorted(range(len(chosen)), key=can_move):  # a refusal comes before any move
                c.weft_world_move_pin(world, chosen[row], places[row])
        self._handle.call(move)


def is_pin(world: Any, particle_id: int) -> bool:
    """Hard or soft. `world` is the library's."""
    particle = new("weft_particle")
    c.weft_world_get_particle(world, particle_id, particle)
    return bool(particle.fixed or c.weft_world_is_soft_pin(world, particle_id))


def _spread(structs: Any, **values: Any) -> None:
    for name, value in values.items():
        structs[name] = _arguments.for_each(_arguments.reals(value, name), name,
                                            structs[name].shape)
