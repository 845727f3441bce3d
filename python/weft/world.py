"""A world: stepping it, measuring it, and keeping its state."""
from __future__ import annotations

import ctypes
import threading
from types import SimpleNamespace
from typing import Any, Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _headers
from ._arguments import FilePath, Reals
from ._building import Building
from ._callbacks import UserFunction, catching_signals, watching
from ._handle import Handle, holding
from ._library import c, new, record, rows
from .errors import Error, InputError
from .gradients import Tape
from .parts import Cloth, Collider, PinGroup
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

    @property
    def pin_groups(self) -> list[PinGroup]:
        """One for each entry of a scene's `pins`, and each call of `pin`."""
        return [PinGroup(self, serial) for serial in self._serials_of("pin_group")]

    def advance(self, until: float, *, stop: threading.Event | None = None) -> None:
        """Moves to this time, after what is left of the preroll. Other threads run meanwhile.

        After a failure or Ctrl-C, the world is where this call found it. Another thread may set
        `stop`, which is such a failure unless the call is nearly done.
        """
        self._advance(lambda world: c.weft_world_advance(world, until), stop)

    def record(self, until: float, budget: float | None = None, *,
               stop: threading.Event | None = None) -> Tape:
        """Advances as `advance` does, to the bit, and keeps what a gradient needs.

        `budget` is the bytes for that, 1 GiB unless given. Past it, steps are taken again from
        checkpoints. Gradients are of converged steps, so set "simulation.tolerance", say to 1e-8.
        """
        with self._handle.hold():
            tape = Tape(self, budget)
            tape.advance(until, stop=stop)
            return tape

    def _advance(self, advance: Callable[[Any], object], stop: threading.Event | None) -> None:
        if stop is None:
            self._handle.call(advance)
            return
        with self._handle.hold():
            self._handle.watch.stops.append(stop)
            try:
                self._handle.call(advance)
            finally:
                self._handle.watch.stops.pop()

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

    def _for_each_particle(self, write: Callable[..., None]) -> Reals:
        with self._handle.hold():
            vectors = np.empty((self.particle_count, 3))
            self._handle.call(write, vectors)
            return vectors

    @property
    def accelerations(self) -> Reals:
        """(n, 3) in m/s^2."""
        return self._for_each_particle(c.weft_world_accelerations)

    @property
    def pin_forces(self) -> Reals:
        """(n, 3) in N: of the cloth on each pin, the mean over the last step; or 0."""
        return self._for_each_particle(c.weft_world_pin_forces)

    def contacts(self) -> SimpleNamespace:
        """Those that stood when the last step ended, as weft_contact_info, with a row for each.

        `point`, `normal` and `force` are (contacts, 3), from the first side to the second, which
        any collider is. `owner_kinds` ("cloth", "collider" or "particle") and `owners` (indices)
        are (contacts, 2), and `vertices` is (contacts, 2, 3), filled up with -1.
        """
        count = ctypes.c_int32()
        with self._handle.hold():
            self._handle.call(c.weft_world_get_contacts, None, 0, ctypes.byref(count))
            found = rows("weft_contact_info", count.value)
            self._handle.call(c.weft_world_get_contacts, found, len(found), ctypes.byref(count))
        columns = {name: found[name].copy() for name in found.dtype.names or () if name != "size"}
        columns["owner_kinds"] = np.array(["cloth", "collider", "particle"])[found["owner_kinds"]]
        return SimpleNamespace(**columns)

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
            with catching_signals(self._handle.watch), watching([report], self._handle.watch):
                c.weft_world_check(world, seed, report.callback, None)
        self._handle.call(check)
        return results

    def copy(self) -> World:
        """An independent world that goes on alike, bit for bit."""
        with self._handle.hold():
            twin = type(self).__new__(type(self))._create(
                lambda handle, out: c.weft_world_clone(self._handle.pointer, out))
            twin._serials = self._all_serials()
            twin._handle.functions = list(self._handle.functions)
            return twin

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> World:
        return self.copy()

    def _all_serials(self) -> dict[str, list[int]]:
        return {kind: list(self._serials_of(kind)) for kind in self._serials}

    def assign(self, snapshot: World) -> None:
        """Becomes as another world is, edits and all. With a `copy`, that is a cheap reset."""
        if not isinstance(snapshot, World):
            raise InputError(f"a snapshot must be a weft.World, not {snapshot!r:.60}")

        def assign(world: Any, source: Any) -> None:
            kept = self._handle.functions = self._handle.functions + snapshot._handle.functions
            try:
                c.weft_world_assign(world, source)
            except Error:
                del kept[len(kept) - len(snapshot._handle.functions):]
                raise
            self._handle.functions = list(snapshot._handle.functions)
            self._serials = serials

        with holding([self._handle, snapshot._handle]):
            serials = snapshot._all_serials()
            if snapshot is not self:
                self._handle.call(assign, snapshot._handle.pointer)

    def __getstate__(self) -> tuple[Any, ...]:
        with self._handle.hold():
            size = self._handle.read(c.weft_world_serialize, None, 0)
            content = ctypes.create_string_buffer(size)
            self._handle.read(c.weft_world_serialize, content, len(content))
            return content.raw, self._all_serials(), list(self._handle.functions)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        content, serials, functions = state
        self._create(lambda handle, out: c.weft_world_deserialize(content, len(content), out))
        self._serials, self._handle.functions = serials, functions
        for index, function in enumerate(functions):
            self._handle.read(c.weft_world_bind_force, index, function.callback, None)

    def checkpoint(self) -> bytes:
        """All that steps have changed, and nothing of the scene, as a checkpoint file has it."""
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
