"""Recording a run, and the derivatives of a loss through it."""
from __future__ import annotations

import ctypes
import threading
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Callable, Iterable, Iterator, Mapping, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _headers
from ._arguments import Reals
from ._callbacks import UserFunction, catching_signals, watching
from ._handle import Handle, Resource, holding
from ._library import AUTO, c, copy_of, decode, flags, new, record
from .errors import InputError, NoGradientError, UsageError

if TYPE_CHECKING:
    from .world import World

ByFrame = Union[ArrayLike, Mapping[int, ArrayLike]]
LossFunction = Callable[[int, Reals, Reals], Any]

_Loss = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_Receive = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64)


class Tape(Resource):
    """What `World.record` returns. Only `advance` needs the world to be still open.

    Frame 0 is the start. The rest are the ends of the advances, and of the steps that end on one of
    the world's frames.
    """

    def __init__(self, world: World, budget: float | None = None) -> None:
        self._world, self._handle = world, Handle("tape", c.weft_tape_destroy)
        with world._handle.hold():
            self._start = world.copy()  # has the shapes of the values, and keeps the forces alive
            world._handle.call(c.weft_tape_create, AUTO if budget is None else budget,
                               ctypes.byref(self._handle.address))

    def __repr__(self) -> str:
        if not self._handle.address:
            return "<weft.Tape, closed>"
        return f"<weft.Tape of {self.info.frames} frames>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise UsageError("a tape cannot be copied or pickled; copy its world, and record that")

    def advance(self, until: float, *, stop: threading.Event | None = None) -> None:
        """Advances the world as `World.advance` does, and records that too.

        Since the last advance, pins and colliders may have been moved, and external forces set.
        """
        with holding([self._handle, self._world._handle]):
            self._world._advance(
                lambda world: self._handle.call(c.weft_tape_advance, world, until), stop)

    @property
    def info(self) -> SimpleNamespace:
        """`frames`, `advances`, `steps`, `replayed_steps`, `bytes` and `peak_bytes`."""
        info = new("weft_tape_info")
        self._handle.read(c.weft_tape_get_info, info)
        return record(info)

    def _for_each_frame(self, function: Callable[..., Any]) -> list[Any]:
        with self._handle.hold():
            return [self._handle.read(function, frame) for frame in range(self.info.frames)]

    @property
    def times(self) -> Reals:
        """(frames,) in s."""
        return np.array(self._for_each_frame(c.weft_tape_frame_time))

    @property
    def rough_frames(self) -> dict[str, list[int]]:
        """Those whose gradient is only approximate, under each cause that there is.

        The causes are "unconverged", "fail_safe", "impact", "pinch" and "asleep".
        """
        found: dict[str, list[int]] = {}
        for frame, causes in enumerate(self._for_each_frame(c.weft_tape_frame_roughness)):
            for cause in flags("WEFT_ROUGH_", causes) if causes else []:
                found.setdefault(cause, []).append(frame)
        return found

    def _replay(self, function: Callable[..., None], *arguments: Any,
                callbacks: Iterable[UserFunction] = ()) -> None:
        """Calls function(tape, *arguments), which may take steps again."""
        def call(tape: Any) -> None:
            watch = self._handle.watch
            functions = [*self._start._handle.functions, *callbacks]
            with catching_signals(watch), watching(functions, watch):
                function(tape, *arguments)
        self._handle.call(call)

    def state(self, frame: int) -> tuple[Reals, Reals]:
        """The positions and velocities in one frame, (n, 3) each. -1 is the last."""
        with self._handle.hold():
            positions, velocities = np.empty((2, self._start.particle_count, 3))
            watch = self._handle.watch
            self._replay(c.weft_tape_read, _frame(frame, self.info.frames), positions, velocities,
                         watch.cancel, watch.throttle)
            return positions, velocities

    def _history(self, part: int) -> Reals:
        with self._handle.hold():
            history = np.empty((self.info.frames, self._start.particle_count, 3))
            for frame in reversed(range(len(history))):
                history[frame] = self.state(frame)[part]
            return history

    @property
    def positions(self) -> Reals:
        """A copy, (frames, n, 3) in m."""
        return self._history(0)

    @property
    def velocities(self) -> Reals:
        """A copy, (frames, n, 3) in m/s."""
        return self._history(1)

    def backward(self, positions: ByFrame | None = None, velocities: ByFrame | None = None, *,
                 loss: LossFunction | None = None,
                 parameters: str | Iterable[str] | None = None) -> Gradients:
        """The gradients of a loss, given its derivatives by the positions and the velocities.

        Each is (n, 3) for the last frame, (frames, n, 3), or {frame: (n, 3)}. For a run that is too
        long to hold, `loss(frame, positions, velocities)` returns the two for each frame, from the
        last to the first; either may be None. All that is given adds up.

        `parameters` are the paths to compute now, in place of the usual ones.
        """
        if positions is None and velocities is None and loss is None:
            raise InputError("backward needs positions, velocities or a loss")
        if not (loss is None or callable(loss)):
            raise InputError(f"loss must be a function, not {loss!r:.60}")
        if not isinstance(parameters, (Iterable, type(None))):
            raise InputError(f"parameters must be a list of paths, not {parameters!r:.60}")
        if isinstance(parameters, str):
            parameters = [parameters]
        with self._handle.hold():
            function = _loss_callback(self.info.frames, self._start.particle_count,
                                      positions, velocities, loss)
            return Gradients(self, function, None if parameters is None else list(parameters))

    def _differentiate(self, loss: UserFunction, paths: list[str] | None) -> dict[str, Reals]:
        """One backward pass. The numbers of each gradient are in one row."""
        found: dict[str, Reals] = {}
        receive = UserFunction(_Receive, lambda user, path, numbers, count: found.update(
            {decode(path): copy_of(numbers, (count,))}))
        handle = self._handle
        texts = [_arguments.text(path, "a path") for path in paths or []]
        backward = new("weft_backward", loss=loss.callback, receive=receive.callback,
                       paths=None if paths is None else (ctypes.c_char_p * len(texts))(*texts),
                       path_count=len(texts),
                       warn=handle.messages.callback, warn_user=handle.messages.user,
                       cancel=handle.watch.cancel, cancel_user=handle.watch.throttle)

        def differentiate(tape: Any) -> None:
            try:
                c.weft_tape_backward(tape, backward)
            except InputError as error:
                raise (NoGradientError(str(error)) if paths else error) from None
        self._replay(differentiate, callbacks=[loss, receive])
        return found


def _frame(frame: Any, frames: int) -> int:
    number = _arguments.integer(frame, "a frame", ctypes.c_int64)
    if not -frames <= number < frames:
        raise InputError(f"there is no frame {number}: the tape has {frames}")
    return number % frames


def _derivative(value: Any, name: str, shape: tuple[int, ...]) -> Reals:
    array = _arguments.vectors(value, name, shape)
    if not np.isfinite(array).all():
        raise InputError(f"{name} has a number that is not finite")
    return array


def _by_frame(given: ByFrame | None, name: str, frames: int, particles: int) -> dict[int, Reals]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        array = _arguments.reals(given, name)
        if array.ndim > 2:
            return dict(enumerate(_derivative(array, name, (frames, particles))))
        return {frames - 1: _derivative(array, name, (particles,))}
    found: dict[int, Reals] = {}
    for key, value in given.items():
        frame = _frame(key, frames)
        found[frame] = _derivative(value, f"{name}[{key}]", (particles,)) + found.get(frame, 0)
    return found


def _loss_callback(frames: int, particles: int, positions: ByFrame | None,
                   velocities: ByFrame | None, loss: LossFunction | None) -> UserFunction:
    """It means the same after the tape has grown, or the caller's arrays have changed."""
    given = [_by_frame(positions, "positions", frames, particles),
             _by_frame(velocities, "velocities", frames, particles)]
    frame_type, shape = _headers.struct("weft_loss_frame"), (particles, 3)

    def call(user: None, address: int) -> None:
        at = frame_type.from_address(address)
        returned = None
        if loss is not None and at.frame < frames:
            returned = loss(at.frame, copy_of(at.positions, shape), copy_of(at.velocities, shape))
        if not (returned is None or isinstance(returned, (tuple, list)) and len(returned) == 2):
            raise InputError("loss must return its derivatives by the positions and by the "
                             f"velocities, or None, not {returned!r:.60}")
        for name, known, own in zip(("by_positions", "by_velocities"), given,
                                    returned or (None, None)):
            total = known.get(at.frame)
            if own is not None:
                own = _derivative(own, f"the loss's derivative in frame {at.frame}", (particles,))
                total = own if total is None else total + own
            if total is not None:
                ctypes.memmove(getattr(at, name), total.ctypes.data, total.nbytes)

    return UserFunction(_Loss, call)


class Gradients(Mapping[str, Any]):
    """What `Tape.backward` returns: the derivative of the loss by what each path names.

    That of a value has the shape that `World.get` gave when recording began. So where the warp and
    the weft were one number, it is by that number, and ".0" and ".1" give its parts. There are also

    - "positions" and "velocities" at the start, and "external_forces" throughout: (n, 3);
    - "cloth.N.maps.NAME": (vertices,);
    - "advances.external_forces" and "advances.pins", by those of each advance: (advances, n, 3);
    - "advances.colliders.N", by its translation and a further turn in radians: (advances, 6).

    The keys are what the first pass computed. Any other path costs another, which calls `loss`
    again, and raises NoGradientError if it has none.
    """

    def __init__(self, tape: Tape, loss: UserFunction, paths: list[str] | None) -> None:
        self._tape, self._loss, self._advances = tape, loss, tape.info.advances
        wholes = paths and list(dict.fromkeys(self._split(path)[0] for path in paths))
        self._numbers = tape._differentiate(loss, wholes)
        self._paths = list(dict.fromkeys(self._numbers if paths is None else paths))

    def __repr__(self) -> str:
        return f"<weft.Gradients of {len(self)} paths>"

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def _value(self, path: str) -> Any:
        """What `World.get` gave, or None."""
        try:
            return self._tape._start.get(path)
        except InputError:
            return None

    def _split(self, path: Any) -> tuple[str, int | None]:
        """The path of the whole, and the component that this one picks."""
        if not isinstance(path, str) or "\0" in path:
            raise NoGradientError(f"a path must be text with no NUL, not {path!r:.60}")
        whole, _, last = path.rpartition(".")
        if last.isdecimal() and None not in (self._value(path), self._value(whole)):
            return whole, int(last)
        return path, None

    def __getitem__(self, path: str) -> Any:
        whole, component = self._split(path)
        if whole not in self._numbers:
            [self._numbers[whole]] = self._tape._differentiate(self._loss, [whole]).values()
        numbers, value = self._numbers[whole].copy(), self._value(whole)
        if component is not None:
            return float(numbers[component])
        if value is not None:
            return numbers if isinstance(value, list) else float(numbers.sum())
        if whole.startswith("cloth."):
            return numbers
        row = (6,) if ".colliders." in whole else (self._tape._start.particle_count, 3)
        if whole.startswith("advances."):
            return numbers[:self._advances * np.prod(row)].reshape(self._advances, *row)
        return numbers.reshape(row)

    # Mapping's own would also swallow a KeyError from the caller's loss.
    def __contains__(self, path: Any) -> bool:
        return self.get(path) is not None

    def get(self, path: str, default: Any = None) -> Any:
        """The gradient, or `default` if there is none."""
        try:
            return self[path]
        except NoGradientError:
            return default
