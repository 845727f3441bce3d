"""The part of a world that its other parts rest on: its handle, its state and its values."""
from __future__ import annotations

import ctypes
import uuid
from fractions import Fraction
from typing import Any, Callable, Mapping, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments
from ._arguments import Integers, Keys, Reals
from ._callbacks import Messages
from ._handle import Handle, Resource
from ._library import c, copy_of, decode
from .errors import InputError, UsageError
from .tables import parameter

_Self = TypeVar("_Self", bound="Core")


class Core(Resource):
    def __init__(self, dimensions: int = 3) -> None:
        """An empty world of 2 or 3 dimensions, at time 0, with gravity (0, -9.8, 0)."""
        self._create(lambda handle, out: c.weft_world_create(dimensions, out))

    def _create(self: _Self, create: Callable[[Handle, Any], Any]) -> _Self:
        """`create` puts a new world of the library's in its second argument."""
        handle = Handle("world", c.weft_world_destroy)
        handle.run(create, handle, ctypes.byref(handle.address))
        self._handle = handle
        self._listen()
        # A number for each part, which stays with it as its index changes.
        self._serials: dict[str, list[int]] = {
            kind: list(range(self._count(kind)))
            for kind in ("cloth", "collider", "force", "pin_group")}
        return self

    def _listen(self) -> None:
        handle = self._handle
        handle.read(c.weft_world_on_warning, handle.messages.callback, handle.messages.user)
        handle.read(c.weft_world_on_cancel, handle.watch.cancel, handle.watch.throttle)

    def _count(self, kind: str) -> int:
        return int(self._handle.read(getattr(c, f"weft_world_{kind}_count")))

    def _serials_of(self, kind: str) -> list[int]:
        with self._handle.hold():
            serials = self._serials[kind]
            serials += [uuid.uuid4().int for _ in range(self._count(kind) - len(serials))]
            return serials

    def _index_of(self, kind: str, serial: int) -> int:
        try:
            return self._serials_of(kind).index(serial)
        except ValueError:
            raise UsageError(f"this {kind} is no longer in its world") from None

    def _view(self, function: Callable[..., int], *shape: int, dtype: Any = np.float64) -> Any:
        """A copy of an array that has this shape for each particle."""
        with self._handle.hold():
            return copy_of(function(self._handle.pointer), (self.particle_count, *shape), dtype)

    @property
    def dimensions(self) -> int:
        """2 or 3. Arrays have three columns either way."""
        return int(self._handle.read(c.weft_world_dimensions))

    @property
    def time(self) -> float:
        """In seconds."""
        return float(self._handle.read(c.weft_world_time))

    @property
    def particle_count(self) -> int:
        """The n of the arrays below."""
        return int(self._handle.read(c.weft_world_particle_count))

    @property
    def ids(self) -> Integers:
        """The id of the particle in each row. It is the row's number, until some are removed."""
        ids: Integers = self._view(c.weft_world_particle_ids, dtype=np.int32)
        return ids

    @property
    def positions(self) -> Reals:
        """A copy, (n, 3) in m. Assign a whole array to move the particles."""
        positions: Reals = self._view(c.weft_world_positions, 3)
        return positions

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        with self._handle.hold():
            self._handle.call(c.weft_world_set_state, self._each(positions, "positions"), None)

    @property
    def velocities(self) -> Reals:
        """A copy, (n, 3) in m/s. It can be assigned too."""
        velocities: Reals = self._view(c.weft_world_velocities, 3)
        return velocities

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        with self._handle.hold():
            self._handle.call(c.weft_world_set_state, None, self._each(velocities, "velocities"))

    @property
    def external_forces(self) -> Reals:
        """A copy, (n, 3) in N. What is assigned acts until the next assignment, or None."""
        forces: Reals = self._view(c.weft_world_external_forces, 3)
        return forces

    @external_forces.setter
    def external_forces(self, forces: ArrayLike | None) -> None:
        with self._handle.hold():
            self._handle.call(c.weft_world_set_external_forces,
                              None if forces is None else self._each(forces, "forces"))

    def _each(self, vectors: ArrayLike, name: str) -> Reals:
        array = _arguments.reals(vectors, name)
        return _arguments.vectors(array, name, (self.particle_count,))

    def get(self, path: str) -> Any:
        """The value at a path such as "wind.velocity": a number, a flag, a name, "auto" or a list.

        Where the warp and the weft have the same value, that is one number.
        """
        numbers, count = (ctypes.c_double * 16)(), ctypes.c_int32()
        self._handle.read(c.weft_world_get_value, path, numbers, len(numbers), ctypes.byref(count))
        return parameter(path).spell(numbers[:count.value])

    def set(self, path: str, value: Any) -> None:
        """Changes the value at a path. At "cloth.0.fabric" it takes the name of a preset."""
        if isinstance(value, str):
            try:
                value = float(Fraction(value))  # as in "1/120"
            except (ValueError, ArithmeticError):
                self._handle.call(c.weft_world_set_choice, path, value)
                return
        numbers = _arguments.reals(value, str(path))
        if numbers.ndim > 1 or numbers.size == 0:
            raise InputError(f"{path} needs a number or a row of them, not {numbers.shape}")
        self._handle.call(c.weft_world_set_value, path, numbers, numbers.size)

    def _set_keys(self, path: str, keys: Keys) -> None:
        for key, value in _arguments.keys(keys, path).items():
            (self._set_keys if isinstance(value, Mapping) else self.set)(f"{path}.{key}", value)

    def values(self) -> dict[str, Any]:
        """Every path and its value, but for particles and springs. See `weft.parameter`."""
        paths = Messages()
        with self._handle.hold():
            self._handle.read(c.weft_world_list_values, paths.callback, paths.user)
            return {path: self.get(path) for path in map(decode, paths.texts)}
