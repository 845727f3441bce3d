"""Writing the frames of a run to files."""
from __future__ import annotations

import ctypes
import os
import weakref

from . import _arguments
from ._arguments import FilePath
from ._core import Core
from ._handle import Handle, Resource
from ._library import c, new


def _finish(handle: Handle, process: int) -> None:
    if os.getpid() == process:
        handle.close()
    else:
        handle.abandon("belongs to the process that opened it")


class Recorder(Resource):
    """What `World.recorder` returns. Its file is complete once it is closed."""

    def __init__(self, world: Core, path: FilePath, cloth: int | None, space: str,
                 statistics: bool) -> None:
        self._world, self._frames, self._process = world, 0, os.getpid()
        self._handle = handle = Handle("recorder", c.weft_recorder_close)
        with world._handle.hold():
            options = new("weft_record_options", statistics=statistics, cloth=cloth,
                          space=_arguments.choice(space, "space", ("world", "input")),
                          warn=handle.messages.callback, user=handle.messages.user)
            self._finish = weakref.finalize(self, _finish, handle, self._process)
            handle.run(c.weft_recorder_open, path, options, ctypes.byref(handle.address))

    def write(self, frame: int | None = None) -> None:
        """Records the world as it is now, as this frame or else as the next."""
        with self._world._handle.hold():
            if os.getpid() != self._process:
                self._finish()
            frame = self._frames if frame is None else frame
            self._world._handle.call(
                lambda world: self._handle.call(c.weft_recorder_write, world, frame))
            self._frames = frame + 1

    def close(self) -> None:
        """Completes the file."""
        _finish(self._handle, self._process)
