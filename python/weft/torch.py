"""A run as a differentiable function of PyTorch's. `import weft` leaves this module out.

    import weft.torch
    bending = torch.tensor(1e-5, dtype=torch.float64, requires_grad=True)
    frames = weft.torch.simulate(world, 0.5, {"cloth.0.fabric.bending": bending})
    frames[-1, :, 1].mean().backward()
"""
from __future__ import annotations

import re
from typing import Any, Mapping

import numpy as np
import torch
from numpy.typing import ArrayLike

from . import _arguments
from ._arguments import Reals
from ._building import is_pin
from .errors import InputError
from .gradients import Tape
from .world import World


def _numbered(parts: list[Any], number: str, path: str) -> Any:
    if int(number) >= len(parts):
        raise InputError(f"{path}: the world has only {len(parts)} of those")
    return parts[int(number)]


def _set(world: World, path: str, value: Reals) -> None:
    if path in ("positions", "velocities", "external_forces"):
        setattr(world, path, value)
    elif path == "advances.external_forces":
        world.external_forces = value
    elif path == "advances.pins":
        pins = [world._handle.read(is_pin, particle) for particle in world.ids]
        world.move_pins(world.ids[pins], world._each(value, path)[pins])
    elif found := re.fullmatch(r"advances\.colliders\.(\d+)", path):
        _numbered(world.colliders, found[1], path).move_to(value)
    elif found := re.fullmatch(r"cloth\.(\d+)\.maps\.(\w+)", path):
        _numbered(world.cloths, found[1], path).set_map(found[2], value)
    else:
        world.set(path, value)


def _record(world: World, times: Reals, values: dict[str, Reals], budget: float | None) -> Tape:
    controls = {path: value for path, value in values.items() if path.startswith("advances.")}
    for path, value in values.items():
        if path not in controls:
            _set(world, path, value)
        elif value.shape[:1] != times.shape or (np.diff(times, prepend=world.time) <= 0).any():
            raise InputError(f"{path} needs a row for each time, and times that rise")
    tape = Tape(world, budget)
    for advance, time in enumerate(times):
        for path, value in controls.items():
            _set(world, path, value[advance])
        tape.advance(time)
    return tape


class _Run(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, world: World, times: Reals, budget: float | None, paths: list[str],
                *tensors: torch.Tensor) -> torch.Tensor:
        values = {path: tensor.detach().cpu().double().numpy()
                  for path, tensor in zip(paths, tensors)}
        context.tape = _record(world.copy(), times, values, budget)
        context.inputs = [(path, tensor.shape, tensor.dtype, tensor.device)
                          for path, tensor in zip(paths, tensors)]
        return torch.from_numpy(context.tape.positions)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, by_positions: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        wanted = [one for one, need in zip(context.inputs, context.needs_input_grad[4:]) if need]
        gradients = context.tape.backward(by_positions.numpy(),
                                          parameters=[one[0] for one in wanted])
        results = {}
        for path, shape, dtype, device in wanted:
            gradient = np.asarray(gradients[path])
            if gradient.ndim == 0 and shape == (2,):  # a warp and a weft that are equal
                gradient = np.array([gradients[f"{path}.0"], gradients[f"{path}.1"]])
            elif gradient.ndim and shape:  # without a collider's turn, or a z that was left out
                gradient = gradient[..., :shape[-1]]
            results[path] = torch.as_tensor(gradient, dtype=dtype, device=device).reshape(shape)
        return (None,) * 4 + tuple(results.get(one[0]) for one in context.inputs)


def simulate(world: World, until: ArrayLike, inputs: Mapping[str, torch.Tensor], *,
             budget: float | None = None) -> torch.Tensor:
    """The positions in each frame, (frames, n, 3), of a copy of the world that has these inputs.

    `inputs` has the paths of `weft.Gradients`. `until` is a time, or one for each advance; an input
    under "advances." has a row for each, which for a collider is its translation. The run is in
    double precision on the CPU, and the result has the type and the device of the first tensor.
    """
    if not isinstance(world, World):
        raise InputError(f"world must be a weft.World, not {world!r:.60}")
    times = _arguments.reals(np.atleast_1d(_arguments.reals(until, "until")), "until", (None,))
    given = _arguments.keys(inputs, "inputs")
    tensors = [value if torch.is_tensor(value) else torch.from_numpy(_arguments.reals(value, path))
               for path, value in given.items()]
    frames = _Run.apply(world, times, budget, list(given), *tensors)
    return next((frames.to(one) for one in given.values()
                 if torch.is_tensor(one) and one.is_floating_point()), frames)
