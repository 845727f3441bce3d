"""Many worlds at once."""
from __future__ import annotations

import ctypes
from typing import Any, Iterable

from numpy.typing import ArrayLike

from . import _arguments
from ._handle import run_together
from ._library import c, new
from .errors import InputError
from .world import World


def advance_all(worlds: Iterable[World], until: ArrayLike, threads: int | None = None) -> None:
    """Advances each world to its time, or all to one, with the same bits as `World.advance`.

    Each runs on one of `threads`, by default the cores. One that fails stays as it was while the
    rest go on, and the first failure is raised. After Ctrl-C each has either arrived or not moved.
    """
    batch: list[object] = list(worlds) if isinstance(worlds, Iterable) else [None]
    handles = [world._handle for world in batch if isinstance(world, World)]
    if len(handles) != len(batch):
        raise InputError("worlds must be a list of weft.World")
    times = _arguments.for_each(_arguments.reals(until, "until"), "until", (len(batch),)).copy()

    def advance(pointers: list[ctypes.c_void_p], watch: Any) -> None:
        options = new("weft_batch_options", threads=threads, cancel=watch.cancel,
                      user=watch.throttle)
        c.weft_worlds_advance((ctypes.c_void_p * len(batch))(*pointers), len(batch), times,
                              options, None, None)

    run_together(handles, advance)
