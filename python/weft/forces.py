"""A force of your own, as a Python function of a few particles."""
from __future__ import annotations

import ctypes
from typing import Any, Callable, NamedTuple, Optional, Tuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _headers
from ._arguments import Reals
from ._callbacks import UserFunction
from ._library import copy_of
from .errors import InputError
from .parts import RemovablePart


class Element(NamedTuple):
    """One row of a force's particles, in the state to evaluate. The arrays are your own."""
    number: int  #: of the row
    time: float
    x: Reals  #: (k, 3) in m
    v: Reals  #: (k, 3) in m/s


ForceFunction = Callable[[Element], ArrayLike]
JacobianFunction = Callable[[Element], Tuple[Optional[ArrayLike], Optional[ArrayLike]]]
EnergyFunction = Callable[[Element], float]

_Evaluate = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_RELATIVE_STEP = np.finfo(float).eps ** (1 / 3)  # balances rounding and truncation


class Force(RemovablePart):
    """What `World.add_force` returns."""
    _kind = "force"

    def _remove(self, world: ctypes.c_void_p, index: int) -> None:
        super()._remove(world, index)
        del self._world._handle.functions[index]


def write(address: int, value: Any, name: str, shape: tuple[int, ...]) -> None:
    """Stores a callback's result. Axes of length 1 may be left out."""
    array = _arguments.reals(value, name)
    if [n for n in array.shape if n != 1] != [n for n in shape if n != 1]:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    ctypes.memmove(address, array.ctypes.data, array.nbytes)


def _central_differences(force: ForceFunction, element: Element, field: str) -> Reals:
    values: Reals = getattr(element, field)
    step = _RELATIVE_STEP * max(1, abs(values).max())

    def at(change: Reals) -> Reals:
        moved = {"x": element.x.copy(), "v": element.v.copy(), field: values + change}
        return _arguments.reals(force(Element(element.number, element.time, **moved)), "the force")

    changes = step * np.eye(values.size).reshape(-1, *values.shape)
    return np.column_stack([(at(change) - at(-change)).ravel() / (2 * step) for change in changes])


def _evaluator(stencil: int, force: ForceFunction, jacobians: JacobianFunction | None,
               energy: EnergyFunction | None) -> Callable[[None, int], None]:
    element_type, shape = _headers.struct("weft_element"), (stencil, 3)

    def evaluate(user: None, address: int) -> None:
        out = element_type.from_address(address)

        def element() -> Element:
            return Element(out.index, out.time, copy_of(out.x, shape), copy_of(out.v, shape))

        write(out.force, force(element()), "the force", shape)
        if energy:
            out.energy = _arguments.real(energy(element()), "the energy")
        if out.dfdx:
            dfdx, dfdv = (jacobians(element()) if jacobians else
                          (_central_differences(force, element(), field) for field in "xv"))
            for name, matrix in (("dfdx", dfdx), ("dfdv", dfdv)):
                if matrix is not None:
                    write(getattr(out, name), matrix, name, (3 * stencil, 3 * stencil))

    return evaluate


class ForceCallback(UserFunction):
    """The `evaluate` of a weft_force. It pickles if the user's functions do."""

    def __init__(self, *definition: Any) -> None:
        super().__init__(_Evaluate, _evaluator(*definition))
        self._definition = definition

    def __reduce__(self) -> tuple[Any, ...]:
        return ForceCallback, self._definition
