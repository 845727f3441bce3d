"""What the library's tables say of each parameter, and the names that there are to choose from."""
from __future__ import annotations

import ctypes
import functools
from dataclasses import dataclass
from typing import Any, Sequence

from . import _arguments
from ._library import AUTO, c, constant, decode, flags, names
from .errors import InputError

_TYPES = {constant("WEFT_VALUE_REAL"): float, constant("WEFT_VALUE_INTEGER"): int,
          constant("WEFT_VALUE_FLAG"): bool, constant("WEFT_VALUE_CHOICE"): str}


@dataclass(frozen=True)
class Parameter:
    """One kind of value. Its `path` has * for each item's number."""
    path: str
    unit: str
    description: str
    type: type  #: float, int, bool, or str for one of `choices`
    components: int
    choices: tuple[str, ...]
    range: tuple[float, float]
    usual_range: tuple[float, float]  #: for a slider, or (0, 0)
    #: Of "auto", "per_axis", "fixed", "above_least", "below_most" and "runs_on_gpu".
    traits: frozenset[str]

    @property
    def default(self) -> Any:
        """As `World.get` would give it."""
        number = c.weft_find_parameter(self.path)
        return self.spell([c.weft_parameter_default(number, i) for i in range(self.components)])

    def spell(self, numbers: Sequence[float]) -> Any:
        """The library's numbers as a scene has them: one value, or a list."""
        values = [self._spell_one(number) for number in numbers]
        is_one = len(values) == 1 or ("per_axis" in self.traits and values[0] == values[1])
        return values[0] if is_one else values

    def _spell_one(self, number: float) -> Any:
        if number == AUTO and "auto" in self.traits:
            return "auto"
        if self.type is str:
            return self.choices[int(number)] if number >= 0 else "tableau"
        return self.type(number)


@functools.lru_cache(maxsize=None)
def _describe(number: int) -> Parameter:
    path = ctypes.create_string_buffer(256)
    limits, usual = (ctypes.c_double * 2)(), (ctypes.c_double * 2)()
    c.weft_parameter_path(number, path, len(path))
    c.weft_parameter_range(number, limits)
    c.weft_parameter_usual_range(number, usual)
    return Parameter(
        decode(path.value), decode(c.weft_parameter_unit(number)),
        decode(c.weft_parameter_description(number)), _TYPES[c.weft_parameter_type(number)],
        c.weft_parameter_components(number), names(lambda i: c.weft_parameter_choice(number, i)),
        (limits[0], limits[1]), (usual[0], usual[1]),
        frozenset(flags("WEFT_PARAMETER_", c.weft_parameter_traits(number))))


def parameter(path: str) -> Parameter:
    """Describes the value at a path, which may have numbers or *."""
    number = c.weft_find_parameter(_arguments.text(path, "path"))
    if number < 0:
        raise InputError(f"there is no parameter '{path}'")
    return _describe(number)


def parameters() -> list[Parameter]:
    """Every parameter that a world can have."""
    return [_describe(number) for number in range(c.weft_parameter_count())]


def fabrics() -> tuple[str, ...]:
    """The names of the presets."""
    return names(c.weft_fabric_name)


def integrators() -> tuple[str, ...]:
    """The choices for "simulation.integrator"."""
    return parameter("simulation.integrator").choices
