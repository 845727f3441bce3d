"""Differential equations of your own, on the same integrators as a world."""
from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments
from ._arguments import Reals
from ._callbacks import UserFunction
from ._core import Core
from ._handle import Handle, Resource
from ._library import c, copy_of, new, record
from .errors import InputError
from .forces import write

_POINT = (ctypes.c_void_p, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p)  # user, t, x, v
_Evaluate = ctypes.CFUNCTYPE(None, *_POINT, ctypes.c_void_p)
_Differentiate = ctypes.CFUNCTYPE(None, *_POINT, ctypes.c_void_p, ctypes.c_void_p)


def _callbacks(count: int, function: Callable[..., Any],
               jacobian: Callable[..., Any] | None) -> list[UserFunction]:
    def state(*addresses: int | None) -> list[Reals]:
        return [copy_of(address, (count,)) for address in addresses if address]

    def evaluate(user: None, time: float, x: int, v: int | None, f: int) -> None:
        write(f, function(time, *state(x, v)), "the function's result", (count,))

    def differentiate(user: None, time: float, x: int, v: int | None, dfdx: int, dfdv: int) -> None:
        assert jacobian
        result = jacobian(time, *state(x, v))
        by_x, by_v = result if v else (result, None)
        for address, matrix, name in ((dfdx, by_x, "df/dx"), (dfdv, by_v, "df/dv")):
            if matrix is not None:
                write(address, matrix, name, (count, count))

    return [UserFunction(_Evaluate, evaluate), UserFunction(_Differentiate, differentiate)]


class Ode(Resource):
    """x' = function(t, x), or with `v`, x'' = function(t, x, v).

    `jacobian` has the same arguments, and returns df/dx, or df/dx and df/dv. Without it, implicit
    methods take differences. `settings` are a scene's under `simulation`: `integrator`, `dt`...
    """

    def __init__(self, function: Callable[..., ArrayLike], x: ArrayLike,
                 v: ArrayLike | None = None, *, time: float = 0,
                 jacobian: Callable[..., Any] | None = None, **settings: Any) -> None:
        if not callable(function) or not callable(jacobian or function):
            raise InputError("function and jacobian must be functions")
        self._count, self._order = _arguments.reals(x, "x").size, 1 if v is None else 2
        self._handle = handle = Handle("equation", c.weft_ode_destroy)
        handle.functions = evaluate, differentiate = _callbacks(self._count, function, jacobian)
        equation = new("weft_equation", order=self._order, count=self._count,
                       evaluate=evaluate.callback,
                       differentiate=differentiate.callback if jacobian else None)
        c.weft_ode_create(equation, ctypes.byref(handle.address))
        handle.read(c.weft_ode_on_cancel, handle.watch.cancel, handle.watch.throttle)
        reader, chosen = Core(), new("weft_settings")
        reader._set_keys("simulation", settings)
        reader._handle.read(c.weft_world_get_settings, chosen)
        handle.call(c.weft_ode_set_settings, chosen)
        self.set_state(time, x, v)

    def set_state(self, time: float, x: ArrayLike, v: ArrayLike | None = None) -> None:
        """Starts afresh from there. Call it too after changing what the function computes."""
        def row(value: ArrayLike, name: str) -> Reals:
            array = np.atleast_1d(_arguments.reals(value, name))
            return _arguments.reals(array, name, (self._count,))
        self._handle.call(c.weft_ode_set_state, time, row(x, "x"),
                          None if v is None else row(v, "v"))

    def _state(self) -> tuple[float, Reals, Reals]:
        time, x, v = ctypes.c_double(), np.zeros(self._count), np.zeros(self._count)
        self._handle.read(c.weft_ode_get_state, ctypes.byref(time), x, v)
        return time.value, x, v

    @property
    def time(self) -> float:
        """How far it has come."""
        return self._state()[0]

    @property
    def x(self) -> Reals:
        """A copy of the unknowns."""
        return self._state()[1]

    @property
    def v(self) -> Reals | None:
        """A copy of their rates, if it is of the second order."""
        return self._state()[2] if self._order == 2 else None

    @property
    def stats(self) -> SimpleNamespace:
        """As `World.stats`."""
        stats = new("weft_stats")
        self._handle.read(c.weft_ode_get_stats, stats)
        return record(stats)

    def advance(self, until: float) -> None:
        """Moves to this time. After a failure it is where this call found it."""
        self._handle.call(c.weft_ode_advance, until)
