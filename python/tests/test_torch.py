"""weft.torch, where PyTorch is installed."""
import importlib

import numpy as np
import pytest

import weft


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    importlib.import_module("weft.torch")
    return module


@pytest.fixture
def flap():
    world = weft.World()
    world.add_grid((3, 3), (0.2, 0.2), fabric={"stretch": 20, "bending": 1e-4})
    world.pin([0, 1])
    world.set("simulation.tolerance", 1e-11)
    return world


def passes_gradcheck(torch, world, until, inputs):
    """Each input is (value, unit), so that one step suits them all."""
    def run(*tensors):
        return weft.torch.simulate(world, until, {
            path: torch.tensor(value, dtype=torch.float64) + unit * tensor
            for (path, (value, unit)), tensor in zip(inputs.items(), tensors)})

    zeros = [torch.zeros(np.shape(value), dtype=torch.float64, requires_grad=True)
             for value, _ in inputs.values()]
    return torch.autograd.gradcheck(run, zeros, eps=1e-5, atol=1e-7, rtol=1e-4)


def test_weft_alone_does_not_import_it(script):
    assert script("import sys; print('torch' in sys.modules)") == "False\n"


def test_values_states_and_maps(torch, flap):
    assert passes_gradcheck(torch, flap, 0.05, {
        "cloth.0.fabric.bending": (1e-4, 1e-3), "cloth.0.fabric.stretch": ([20, 20], 20),
        "cloth.0.fabric.density": ([0.2], 0.2), "gravity.1": (-9, 1),
        "positions": (flap.positions, 0.1), "velocities": (flap.velocities, 1),
        "cloth.0.maps.density": (np.ones(9), 1)})
    assert flap.time == 0 and flap.get("gravity.1") == -9.8


def test_the_controls_of_each_advance(torch, flap):
    flap.pin([2], response=0.05)
    assert passes_gradcheck(torch, flap, [1 / 30, 1 / 15], {
        "advances.pins": (flap.positions + [[[0, 0.01, 0]], [[0.01, 0, 0]]], 0.1),
        "advances.external_forces": (np.zeros((2, 9, 3)), 0.01)})


def test_a_tray_that_lifts_a_ball(torch):
    world = weft.World()
    world.add_particles([[0, 0.005, 0]], mass=0.01)
    world.add_collider(plane={})
    world.set("simulation.tolerance", 1e-11)
    assert passes_gradcheck(torch, world, [1 / 30, 1 / 15], {
        "advances.colliders.0": ([[0.001, 0.002, 0], [0.002, 0.005, 0]], 0.1)})


def test_single_precision_and_plain_values(torch, flap):
    gravity = torch.tensor([0, -9.8, 0], requires_grad=True)
    frames = weft.torch.simulate(flap, 0.05, {"gravity": gravity, "simulation.newton": 60})
    frames[-1, -1, 1].backward()
    assert frames.shape == (4, 9, 3) and frames.dtype == gravity.grad.dtype == torch.float32
    assert gravity.grad[1] == pytest.approx(6 / 60**2, rel=0.2)  # nearly a free fall
    for path, value in (("advances.pins", torch.zeros(2, 9, 3)), ("cloth.3.maps.bending", gravity)):
        with pytest.raises(weft.InputError, match=path):
            weft.torch.simulate(flap, 0.05, {path: value})
