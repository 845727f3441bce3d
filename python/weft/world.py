"""A world: stepping it, measuring it, and keeping its state."""
from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _headers
from ._arguments import FilePath, Reals
from ._building import Building
from ._callbacks import UserFunction, watching
from ._handle import Handle
from ._library import c, new, record
from .parts import Cloth, Collider
from .pictures import Camera
from .recording import Recorder

_Report = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


class World(Building):
    """Particles, cloths and colliders. `weft.load` makes one from a scene, and this an empty one.

    Anything may change between steps. Threads may share a world: they take turns.
    """

    def __repr__(self) -> str:
        if not self._handle.address:
            return "<weft.World, closed>"
        return f"<weft.World of {self.particle_count} particles at {self.time:g} s>"

    @property
    def cloths(self) -> list[Cloth]:
        """In the order in which they were added."""
        return [Cloth(self, serial) for serial in self._serials_of("cloth")]

    @property
    def colliders(self) -> list[Collider]:
        """In the order in which they were added."""
        return [Collider(self, serial) for serial in self._serials_of("collider")]

    def advance(self, until: float) -> None:
        """Moves to this time, after what is left of the preroll. Other threads run meanwhile.

        After a failure or Ctrl-C, the world is where this call found it.
        """
        self._handle.call(c.weft_world_advance, until)

    def step(self) -> None:
        """Advances by `step_size`."""
        self._handle.call(c.weft_world_step)

    @property
    def step_size(self) -> float:
        """In seconds: "simulation.dt", or what "auto" stands for."""
        return float(self._handle.call(c.weft_world_step_size))

    @property
    def preroll_left(self) -> float:
        """The seconds of "simulation.preroll" that are still to be stepped."""
        return float(self._handle.read(c.weft_world_preroll_left))

    def preroll(self, seconds: float) -> None:
        """Steps up to this much of the preroll, to show it or its progress. The time stays 0."""
        self._handle.call(c.weft_world_preroll, seconds)

    @property
    def frame_count(self) -> int:
        """Of the scene's run, with frame 0."""
        return int(self._handle.read(c.weft_world_frame_count))

    def frame_time(self, frame: int) -> float:
        """In seconds."""
        return float(self._handle.call(c.weft_world_frame_time, frame))

    def frames(self) -> Iterator[int]:
        """Advances to each frame that is not past, as `weft sim` does, and yields its number."""
        for frame in range(self.frame_count):
            time = self.frame_time(frame)
            if time >= self.time:
                self.advance(time)
                yield frame

    def recorder(self, path: FilePath, *, cloth: Cloth | int | None = None, space: str = "world",
                 statistics: bool = False) -> Recorder:
        """Opens a .csv, .mat, .obj, .pc2, .glb or .xsp file for frames, as `weft sim -o` does.

        `space="input"` undoes the placing of each mesh, and `statistics` writes energies and work.
        """
        return Recorder(self, path, cloth.index if isinstance(cloth, Cloth) else cloth, space,
                        statistics)

    def render(self, width: int = 640, height: int = 480, *, show: str | Iterable[str] = (),
               hide: str | Iterable[str] = (), pattern: str = "weave",
               **view: Any) -> NDArray[np.uint8]:
        """One picture, as `Camera(world, width, height, **view).color(world, ...)` makes it."""
        camera = Camera(self, width, height, **view)
        return camera.color(self, show=show, hide=hide, pattern=pattern)

    def measure(self) -> SimpleNamespace:
        """`kinetic_energy`, `potential_energy`, `momentum`, `mean_strain` and `max_strain`."""
        measures = new("weft_measures")
        self._handle.call(c.weft_world_measure, measures)
        return record(measures)

    @property
    def stats(self) -> SimpleNamespace:
        """The work done so far, as weft_stats: `steps`, `newton_iterations`, `total_seconds`..."""
        stats = new("weft_stats")
        self._handle.read(c.weft_world_get_stats, stats)
        return record(stats)

    @property
    def accelerations(self) -> Reals:
        """(n, 3) in m/s^2."""
        with self._handle.hold():
            accelerations = np.empty((self.particle_count, 3))
            self._handle.call(c.weft_world_accelerations, accelerations)
            return accelerations

    def crossings(self) -> Reals:
        """Where an edge passes through a cloth or a collider, (crossings, 3). It should be none."""
        count = ctypes.c_int32()
        with self._handle.hold():
            self._handle.call(c.weft_world_crossings, None, 0, ctypes.byref(count))
            points = np.empty((count.value, 3))
            if len(points):
                self._handle.call(c.weft_world_crossings, points, len(points), ctypes.byref(count))
            return points

    def check(self, seed: int = 1) -> list[SimpleNamespace]:
        """Compares each force's Jacobians with central differences, as `weft check` does.

        A result has its `name`, `error_x`, `error_v`, and whether it `passed`.
        """
        results: list[SimpleNamespace] = []
        result_type = _headers.struct("weft_check_result")
        report = UserFunction(_Report, lambda user, result: results.append(
            record(result_type.from_address(result))))

        def check(world: Any) -> None:
            with watching([report], self._handle.watch):
                c.weft_world_check(world, seed, report.callback, None)
        self._handle.call(check)
        return results

    def copy(self) -> World:
        """An independent world that goes on alike, bit for bit."""
        with self._handle.hold():
            twin = type(self).__new__(type(self))._create(
                lambda handle, out: c.weft_world_clone(self._handle.pointer, out))
            twin._take_parts(self)
            return twin

    def _take_parts(self, other: World) -> None:
        self._handle.functions = list(other._handle.functions)
        self._serials = {kind: list(other._serials_of(kind)) for kind in other._serials}

    def checkpoint(self) -> bytes:
        """All that steps have changed, and nothing of the scene: the content of a checkpoint file.

        `weft sim --resume` takes such a file.
        """
        checkpoint, size = Handle("checkpoint", c.weft_checkpoint_destroy), ctypes.c_size_t()
        self._handle.call(c.weft_world_save, "", ctypes.byref(checkpoint.address))
        address = checkpoint.read(c.weft_checkpoint_bytes, ctypes.byref(size))
        return bytes((ctypes.c_char * size.value).from_address(address))

    def save_checkpoint(self, path: FilePath) -> None:
        """Writes `checkpoint()` to a file, which is replaced all at once or not at all."""
        checkpoint = Handle("checkpoint", c.weft_checkpoint_destroy)
        self._handle.call(c.weft_world_save, "", ctypes.byref(checkpoint.address))
        checkpoint.read(c.weft_checkpoint_write, path)

    def restore(self, saved: bytes | FilePath) -> None:
        """Goes back or forward to a checkpoint, or its file. The scene must be the same."""
        checkpoint = Handle("checkpoint", c.weft_checkpoint_destroy)
        out = ctypes.byref(checkpoint.address)
        if isinstance(saved, bytes):
            c.weft_checkpoint_parse(saved, len(saved), out)
        else:
            c.weft_checkpoint_read(_arguments.text(saved, "a checkpoint's path"), out)
        self._handle.call(c.weft_world_restore, checkpoint.pointer)
