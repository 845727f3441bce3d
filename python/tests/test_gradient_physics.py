"""Gradients over 30 steps, against central differences of whole runs."""
import numpy as np
import pytest

import weft

pytestmark = pytest.mark.filterwarnings("ignore:the gradient is approximate")
INTEGRATORS = ["backward-euler", "bdf2"]
UNTIL = 0.5
FABRIC = {"base": "cotton", "bending": 1e-4}
SLOPE = {"point": [0, 0, 0], "normal": [0.1, 1, 0]}
DISH = ("v -1 0 -1\nv 1 0 -1.1\nv 1.2 0 1\nv -1 0 1\nv .03 -.02 .01\n"
        "f 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n")


def patch(height, velocity, count=6):
    grid = {"count": [count, count], "size": [0.2, 0.2], "origin": [-0.093, height, -0.107]}
    return {"grid": grid, "velocity": velocity, "fabric": FABRIC}


def load(scene, integrator):
    return weft.load({**scene, "simulation": {"threads": 1, "integrator": integrator,
                                              "newton": 300, "tolerance": 1e-10}})


def assert_agrees(world, paths, within):
    """Each path, and the velocities, along a random direction."""
    random = np.random.default_rng(1)
    weights = 1 + random.normal(size=world.positions.shape)
    gradients = world.copy().record(UNTIL).backward(weights, parameters=[*paths, "velocities"])
    for path in [*paths, "velocities"]:
        value = world.velocities if path == "velocities" else np.array(world.get(path))
        scale = 1 if path == "velocities" else np.abs(value).max()
        nudge = 1e-5 * scale * random.normal(size=value.shape)
        losses = []
        for nudged in (value + nudge, value - nudge):
            twin = world.copy()
            if path == "velocities":
                twin.velocities = nudged
            else:
                twin.set(path, nudged)
            twin.advance(UNTIL)
            losses.append((weights * twin.positions).sum())
        assert 2 * np.sum(gradients[path] * nudge) == pytest.approx(
            losses[0] - losses[1], rel=within, abs=0), path


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_sheet_in_the_wind(integrator):
    grid = {"count": [6, 6], "size": [0.3, 0.3], "u": [1, 0, 0], "v": [0, -1, 0.5]}
    world = load({"cloth": [{"grid": grid, "fabric": FABRIC, "pins": [{"edge": "v0"}]}],
                  "wind": {"velocity": [1, 0, 2]}}, integrator)
    paths = ["cloth.0.fabric.bending", "cloth.0.fabric.density", "wind.velocity"]
    assert_agrees(world, paths, 1e-5)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("height, speed, friction", [(0.006, 1.5, 0.2), (0.02, 0.5, 0.5)])
def test_sliding_and_sticking_on_a_plane(integrator, height, speed, friction):
    world = load({"cloth": [patch(height, [speed, 0, 0.2])],
                  "colliders": [{"plane": SLOPE, "friction": friction}]}, integrator)
    assert_agrees(world, ["colliders.0.friction"], 0.01)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_sliding_on_a_mesh(integrator, tmp_path):
    (tmp_path / "dish.obj").write_text(DISH)
    world = load({"cloth": [patch(0.01, [0.8, 0, 0.2])],
                  "colliders": [{"mesh": str(tmp_path / "dish.obj"), "friction": 0.2}]}, integrator)
    assert_agrees(world, ["colliders.0.friction"], 0.01)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_sliding_on_cloth(integrator):
    trampoline = {"grid": {"count": [5, 5], "size": [0.6, 0.6], "origin": [-0.3, 0, -0.3]},
                  "fabric": {"base": "denim", "bending": 1e-3},
                  "pins": [{"edge": edge} for edge in ("u0", "u1", "v0", "v1")]}
    world = load({"cloth": [trampoline, patch(0.004, [0.4, 0, 0.1], 4)]}, integrator)
    assert_agrees(world, ["cloth.1.fabric.density"], 0.01)
