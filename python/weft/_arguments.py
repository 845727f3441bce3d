"""Turns the caller's values into C's, and refuses what C would misread."""
from __future__ import annotations

import operator
import os
from typing import Any, Mapping, Optional, Sequence, Union

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

Reals = NDArray[np.float64]
Integers = NDArray[np.int32]
FilePath = Union[str, "os.PathLike[str]"]
Keys = Mapping[str, Any]  # as a map of a scene has them
Shape = Sequence[Optional[int]]  # None is any length


def real(value: Any, name: str) -> float:
    try:
        if not isinstance(value, (str, bytes, np.complexfloating)):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a number, not {value!r:.60}")


def integer(value: Any, name: str, ctype: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r:.60}") from None
    if ctype(number).value != number:
        raise InputError(f"{name} is out of range")
    return number


def text(value: Any, name: str) -> bytes:
    if isinstance(value, (bytes, os.PathLike)):
        value = os.fsdecode(value)
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{name} must be text with no NUL, not {value!r:.60}")
    try:
        return value.encode("utf-8", "surrogateescape")
    except UnicodeError as error:
        raise InputError(f"{name}: {error}") from None


def keys(value: Any, name: str) -> dict[str, Any]:
    """A copy of a map, without the keys that are None."""
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a dict, not {value!r:.60}")
    return {str(key): item for key, item in value.items() if item is not None}


def items(value: Any, name: str) -> list[Any]:
    if not isinstance(value, (list, tuple, range)) and not np.ndim(value):
        raise InputError(f"{name} must be a list, not {value!r:.60}")
    return list(value)


def choice(value: Any, name: str, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r:.60}")
    return choices.index(value)


def _array(value: Any, name: str, shape: Shape | None, kinds: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array: {error}") from None
    if array.size and array.dtype.kind not in kinds:
        wanted = "numbers" if "f" in kinds else "whole numbers"
        raise InputError(f"{name} must hold {wanted}, not {array.dtype}: {value!r:.60}")
    if shape is None:
        return array
    if array.shape == (0,) and shape and not shape[0]:
        array = array.reshape([length or 0 for length in shape])
    if array.ndim != len(shape) or any(b not in (a, None) for a, b in zip(array.shape, shape)):
        wanted = ", ".join("n" if length is None else str(length) for length in shape)
        raise InputError(f"{name} must have the shape ({wanted}), not {array.shape}")
    return array


def reals(value: Any, name: str, shape: Shape | None = None) -> Reals:
    """A copy, which no other thread can change while the library reads it."""
    return np.array(_array(value, name, shape, "fiub"), np.float64, order="C")


def integers(value: Any, name: str, shape: Shape | None = None) -> Integers:
    array = _array(value, name, shape, "iu")
    narrow = np.array(array, np.int32, order="C")
    if (narrow != array).any():
        raise InputError(f"{name} has a number that is out of range")
    return narrow


def ids(value: Any, name: str = "ids") -> Integers:
    """One number, or a row of them."""
    return integers(np.atleast_1d(integers(value, name)), name, (None,))


def vectors(value: Any, name: str, shape: Shape = ()) -> Reals:
    """An array of this shape of vectors. Where they have two components, z is 0."""
    array = reals(value, name)
    if array.ndim == len(shape) + 1 and array.shape[-1] == 2:
        array = np.concatenate([array, np.zeros_like(array[..., :1])], axis=-1)
    return _array(array, name, (*shape, 3), "f")


def for_each(array: NDArray[Any], name: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """Repeats one value for all items, or takes one for each."""
    if array.shape not in (shape, shape[1:]):
        raise InputError(f"{name} must have the shape {shape} or {shape[1:]}, not {array.shape}")
    return np.broadcast_to(array, shape)
