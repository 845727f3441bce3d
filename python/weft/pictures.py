"""Colour and depth images of a world. They need EGL, which is loaded with the first camera."""
from __future__ import annotations

import ctypes
import functools
import os
import threading
from typing import Any, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _headers, _library
from ._arguments import Reals
from ._core import Core
from .errors import InputError, UnavailableError

_LAYERS = ("wireframe", "strain", "fit", "pins", "contacts", "shadows")
_PATTERNS = ("weave", "checker", "plain")
_LARGEST_SIDE = 16384
_Vector = ctypes.c_double * 3


class _View(ctypes.Structure):
    """This and the next are as apps/pictures/pictures.h has them."""
    _fields_ = [("width", ctypes.c_int32), ("height", ctypes.c_int32), ("position", _Vector),
                ("target", _Vector), ("up", _Vector), ("fov", ctypes.c_double), ("low", _Vector),
                ("high", _Vector)]


class _Style(ctypes.Structure):
    _fields_ = [("pattern", ctypes.c_int32), *((layer, ctypes.c_bool) for layer in _LAYERS)]


_context_lock = threading.RLock()


@functools.lru_cache(maxsize=None)
def _load() -> ctypes.CDLL:
    path = _headers.FOLDER / "libweft-pictures.so"
    if not path.exists():
        raise UnavailableError("this build of Weft draws no pictures: they need Linux, and EGL, "
                               "glad and stb when it is built")
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise UnavailableError(f"pictures need EGL ({error}); on Debian and Ubuntu, install the "
                               "packages libegl1, libegl-mesa0 and libgl1-mesa-dri") from None


def _close_before_fork() -> None:
    """The driver's threads would not survive. Both processes make a new context."""
    _context_lock.acquire()
    if _load.cache_info().currsize:
        _load().weft_pictures_close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_before_fork, after_in_parent=_context_lock.release,
                        after_in_child=_context_lock.release)


def _call(name: str, world: Core, *arguments: Any) -> None:
    if not isinstance(world, Core):
        raise InputError(f"a camera needs a world, not {world!r:.60}")
    error = _library.new("weft_error")
    with world._handle.hold(), _context_lock:
        status = _load()[name](world._handle.pointer, *arguments, ctypes.byref(error))
    if status != 0:
        raise _library.failure(status, error.message)


def _layers(names: str | Iterable[str]) -> set[int]:
    return {_arguments.choice(name, "a layer", _LAYERS)
            for name in ([names] if isinstance(names, str) else names)}


class Camera:
    """A pinhole camera. Its six settings are attributes, which may change between pictures.

    What is not given comes from the scene's own camera, or frames `world` as it is now. Given a
    position or a target, `up` is y, or -z for a look along y. `fov` is vertical, in degrees.
    Nothing nearer than a fiftieth of the way to the target is seen. It can look at any world.
    """

    def __init__(self, world: Core, width: int = 640, height: int = 480, *,
                 position: ArrayLike | None = None, target: ArrayLike | None = None,
                 up: ArrayLike | None = None, fov: float | None = None) -> None:
        self.width, self.height = width, height
        view = _View(*self._size())
        _call("weft_pictures_frame", world, ctypes.byref(view))
        self.position: ArrayLike = np.array(view.position) if position is None else position
        self.target: ArrayLike = np.array(view.target) if target is None else target
        self.up = up
        self.fov: float = view.fov if fov is None else fov
        self._bounds = tuple(view.low), tuple(view.high)
        self._view()

    def _size(self) -> tuple[int, int]:
        width, height = (_arguments.integer(side, "a picture's side", ctypes.c_int32)
                         for side in (self.width, self.height))
        if not (0 < width <= _LARGEST_SIDE and 0 < height <= _LARGEST_SIDE):
            raise InputError(f"a picture's sides are from 1 to {_LARGEST_SIDE} pixels, "
                             f"not {width} x {height}")
        return width, height

    def _angle(self) -> float:
        fov = _arguments.real(self.fov, "fov")
        if not 0 < fov < 180:
            raise InputError(f"fov must be between 0 and 180 degrees, not {fov:g}")
        return fov

    def _view(self) -> _View:
        pose = self.pose
        vectors = pose[:3, 3], _arguments.vectors(self.target, "target"), -pose[:3, 1]
        return _View(*self._size(), *map(tuple, vectors), self._angle(), *self._bounds)

    @property
    def pose(self) -> Reals:
        """From the camera's frame to the world's, (4, 4). As in OpenCV, x is right and y down."""
        position = _arguments.vectors(self.position, "position")
        forward = _arguments.vectors(self.target, "target") - position
        if not 0 < np.linalg.norm(forward) < np.inf:
            raise InputError("a camera's position and target must be finite, and apart")
        forward /= np.linalg.norm(forward)
        ups: list[ArrayLike] = [(0, 1, 0), (0, 0, -1)] if self.up is None else [self.up]
        for up in ups:
            right = np.cross(forward, _arguments.vectors(up, "up"))
            if 1e-9 < np.linalg.norm(right) < np.inf:
                right /= np.linalg.norm(right)
                columns = np.column_stack([right, np.cross(forward, right), forward, position])
                return np.vstack([columns, [0, 0, 0, 1]])
        raise InputError("a camera's up must be finite, and not along its line of sight")

    @property
    def intrinsics(self) -> Reals:
        """The matrix K, (3, 3) in pixels. The centre of the top left pixel is (0, 0)."""
        width, height = self._size()
        focal = height / 2 / np.tan(np.radians(self._angle()) / 2)
        return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])

    def color(self, world: Core, *, show: str | Iterable[str] = (), hide: str | Iterable[str] = (),
              pattern: str = "weave") -> NDArray[np.uint8]:
        """RGB, (height, width, 3), with the top row first.

        The layers are "wireframe", "strain", "fit", "contacts", and the two that are shown unless
        hidden: "pins" and "shadows". `pattern` is "weave", "checker" or "plain".
        """
        shown = (_layers(["pins", "shadows"]) | _layers(show)) - _layers(hide)
        style = _Style(_arguments.choice(pattern, "pattern", _PATTERNS),
                       *(layer in shown for layer in range(len(_LAYERS))))
        view = self._view()
        pixels = np.empty((view.height, view.width, 3), np.uint8)
        _call("weft_pictures_color", world, ctypes.byref(view), ctypes.byref(style), pixels.ctypes)
        return pixels

    def depth(self, world: Core) -> NDArray[np.float32]:
        """Metres along the line of sight at each pixel's centre, (height, width); inf for nothing.

        It sees cloth, colliders and loose particles, but no layers, and no ground that is scenery.
        """
        view = self._view()
        depths = np.empty((view.height, view.width), np.float32)
        _call("weft_pictures_depth", world, ctypes.byref(view), depths.ctypes)
        return depths

    def project(self, points: ArrayLike) -> Reals:
        """The column, row and depth of each point of the world, (n, 3)."""
        pose = self.pose
        local = (_arguments.vectors(points, "points", (None,)) - pose[:3, 3]) @ pose[:3, :3]
        scaled = local @ self.intrinsics.T
        return np.column_stack([scaled[:, :2] / scaled[:, 2:], scaled[:, 2]])

    def unproject(self, depth: ArrayLike) -> Reals:
        """The world's point at each pixel of a depth image, (height, width, 3); NaN for nothing."""
        depths = _arguments.reals(depth, "depth", self._size()[::-1])
        depths[np.isinf(depths)] = np.nan
        rows, columns = np.indices(depths.shape)
        scaled = np.stack([columns * depths, rows * depths, depths], axis=-1)
        pose = self.pose
        return np.asarray(scaled @ (pose[:3, :3] @ np.linalg.inv(self.intrinsics)).T + pose[:3, 3])
