"""Gradients over 30 steps, against central differences of whole runs."""
import numpy as np
import pytest

import weft

pytestmark = [pytest.mark.filterwarnings("ignore:the gradient is approximate"),
              pytest.mark.parametrize("integrator", ["backward-euler", "bdf2"])]
TIMES = np.linspace(0.1, 0.5, 5)
YAWS = [[[np.cos(t), 0, np.sin(t)], [0, 1, 0], [-np.sin(t), 0, np.cos(t)]] for t in TIMES]
PINS = [0, 1]
KEYS = {"keys": [{"time": 0}, {"time": 0.21, "translate": [0.1, 0.01, 0]},
                 {"time": 0.33, "translate": [0.1, 0.02, 0.03], "rotate": [1, 10, 2]},
                 {"time": 0.57}]}
KEY_PATHS = ["keys.1.time", "keys.1.translate", "keys.2.rotate"]
FABRIC = {"base": "cotton", "bending": 1e-4}
SLOPE = {"point": [0, 0, 0], "normal": [0.1, 1, 0]}
DISH = ("v -1 0 -1\nv 1 0 -1.1\nv 1.2 0 1\nv -1 0 1\nv .03 -.02 .01\n"
        "f 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n")
PANELS = ("v 0 0 0\nv .1 0 0\nv .1 -.1 .04\nv 0 -.1 .05\n"
          "v .13 0 0\nv .23 0 .01\nv .23 -.1 .04\nv .13 -.1 .04\n"
          "f 1 2 3\nf 1 3 4\nf 5 6 7\nf 5 7 8\nl 2 5\nl 3 8\n")


def patch(height, velocity, count=6):
    grid = {"count": [count, count], "size": [0.2, 0.2], "origin": [-0.093, height, -0.107]}
    return {"grid": grid, "velocity": velocity, "fabric": FABRIC}


def sheet(pin=None, **keys):
    grid = {"count": [4, 4], "size": [0.3, 0.3], "u": [1, 0, 0], "v": [0, -1, 0.5]}
    return {"grid": grid, "fabric": FABRIC, "self_collision": False,
            "pins": [{"edge": "v0", **(pin or {})}], **keys}


def load(scene, integrator, **simulation):
    return weft.load({**scene, "simulation": {"threads": 1, "integrator": integrator,
                                              "newton": 300, "tolerance": 1e-11, **simulation}})


def value_of(world, path):
    if path in ("positions", "velocities"):
        return getattr(world, path)
    if ".maps." in path:
        return np.ones(len(world.cloths[int(path.split(".")[1])].ids))
    return np.array(world.get(path))


def turn(angles):
    """A matrix that is right to the second order, for a nudge."""
    cross = np.cross(np.eye(3), angles)
    return np.eye(3) + cross + cross @ cross / 2


def run(start, inputs, budget=None):
    """Five advances of six steps. An input under "advances." has a row for each."""
    world = start.copy()
    for path, value in inputs.items():
        if path in ("positions", "velocities"):
            setattr(world, path, value)
        elif ".maps." in path:
            world.cloths[int(path.split(".")[1])].set_map(path.split(".")[-1], value)
        elif not path.startswith("advances."):
            world.set(path, value)
    tape = weft.Tape(world, budget)
    for k, time in enumerate(start.time + TIMES):
        if "advances.pins" in inputs:
            world.move_pins(PINS, inputs["advances.pins"][k, PINS])
        if "advances.external_forces" in inputs:
            world.external_forces = inputs["advances.external_forces"][k]
        if "advances.colliders.0" in inputs:
            pose = inputs["advances.colliders.0"][k]
            world.colliders[0].move_to(pose[:3], turn(pose[3:]) @ YAWS[k])
        tape.advance(time)
    return tape


def assert_agrees(world, paths, within, controls=None):
    """Each path and control, and the velocities, along a random direction. A budget that puts
    checkpoints within the advances gives the same."""
    random = np.random.default_rng(1)
    controls = controls or {}
    inputs = {**{path: value_of(world, path) for path in [*paths, "velocities"]}, **controls}
    tape = run(world, controls)
    shape = tape.positions.shape
    by_x, by_v = random.normal(1, 1, shape), random.normal(0, 0.1, shape)
    by_v[0] = 0
    gradients = tape.backward(by_x, by_v, parameters=inputs)
    short = run(world, controls, 0.6 * tape.info.bytes)
    replayed = short.backward(by_x, by_v, parameters=inputs)
    assert short.info.replayed_steps > 0
    for path, value in inputs.items():
        scale = 1 if path == "velocities" else np.abs(value).max() or 0.1
        nudge = 1e-5 * scale * random.normal(size=value.shape)
        if path in ("positions", "velocities") or path.startswith("advances."):
            nudge[..., 2] *= world.dimensions == 3
        if path == "advances.pins":
            nudge[:, len(PINS):] = 0
        if path in ("positions", "advances.pins", "advances.colliders.0"):
            nudge /= 100
        losses = []
        for nudged in (value + nudge, value - nudge):
            twin = run(world, {**controls, path: nudged})
            losses.append((by_x * twin.positions + by_v * twin.velocities).sum())
        for found in (gradients, replayed):
            assert 2 * np.sum(found[path] * nudge) == pytest.approx(
                losses[0] - losses[1], rel=within, abs=0), path


@pytest.mark.filterwarnings("ignore:cloth 0 has pressure")
def test_a_sheet_in_the_wind_after_a_preroll(integrator):
    wind = {"velocity": [1, 0, 2], "gusts": {}, "turbulence": {"size": 0.4}}
    world = load({"cloth": [sheet(pressure=0.3)], "wind": wind}, integrator, preroll=0.1)
    assert_agrees(world, ["positions", "cloth.0.pressure", "wind.velocity", "wind.normal",
                          "wind.tangential", "wind.gusts.period", "wind.turbulence.size"], 1e-5)


def test_a_fabric_and_its_maps(integrator):
    fabric = {"bending": [2e-4, 1e-4], "stretch": [3, 2], "shear": 1, "poisson": 0,
              "shrink": [0.1, 0.05], "strain_limit": 0.02}
    world = load({"cloth": [sheet(fabric=fabric)]}, integrator)
    paths = [f"cloth.0.fabric.{key}" for key in [*fabric, "density", "damping"]]
    maps = [f"cloth.0.maps.{name}" for name in ("stretch", "bending", "density", "shrink")]
    assert_agrees(world, paths + maps, 1e-5)


def test_a_fabric_with_equal_axes_past_its_strain_limit(integrator):
    world = load({"cloth": [sheet(fabric={**FABRIC, "stretch": 2, "strain_limit": 0.02})]},
                 integrator)
    assert_agrees(world, ["cloth.0.fabric.stretch", "cloth.0.fabric.strain_limit"], 1e-5)


@pytest.mark.parametrize("bending", [0, [1e-4, 0]])
def test_bending_has_no_slope_at_zero(integrator, bending):
    tape = load({"cloth": [sheet(fabric={"bending": bending})]}, integrator).record(0.05)
    assert "cloth.0.fabric.bending" not in tape.backward(np.ones((16, 3)))


def test_seams_that_close(integrator, tmp_path):
    (tmp_path / "panels.obj").write_text(PANELS)
    cloth = {"mesh": str(tmp_path / "panels.obj"), "fabric": FABRIC, "self_collision": False,
             "sew": True, "seams": {"angle": 20}, "pins": [{"particles": PINS}]}
    paths = ["seams.angle", "seams.bending", "fabric.density", "maps.bending", "maps.density"]
    assert_agrees(load({"cloth": [cloth]}, integrator), [f"cloth.0.{key}" for key in paths], 1e-5)


def test_a_shrink_map_reaches_across_a_seam(integrator, tmp_path):
    lines = [f"v {0.23 * panel + 0.05 * i} {-0.04 * j} {0.02 * j + 0.002 * i * i}"
             for panel in range(2) for j in range(6) for i in range(5)]
    for first in (30 * panel + 5 * j + i + 1
                  for panel in range(2) for j in range(5) for i in range(4)):
        lines += [f"f {first} {first + 1} {first + 6}", f"f {first} {first + 6} {first + 5}"]
    lines += [f"l {5 * j + 5} {5 * j + 31}" for j in range(6)]
    (tmp_path / "panels.obj").write_text("\n".join(lines))
    fabric = {**FABRIC, "bending": 3e-3, "stretch": [300, 200], "shrink": [0.3, 0.2]}
    cloth = {"mesh": str(tmp_path / "panels.obj"), "fabric": fabric, "self_collision": False,
             "sew": True, "seams": {"angle": 40}, "pins": [{"particles": PINS}]}
    world = load({"cloth": [cloth]}, integrator, tolerance=1e-13)
    assert_agrees(world, ["cloth.0.maps.shrink"], 1e-5)


@pytest.mark.parametrize("pin", [{}, {"response": 0.05}], ids=["hard", "soft"])
def test_pins_and_forces_that_the_host_gives_in_mid_run(integrator, pin):
    world = load({"cloth": [sheet(pin, fabric={**FABRIC, "stretch": [20, 30]})]}, integrator)
    world.advance(0.1)
    forces = 0.01 * np.random.default_rng(2).normal(size=(5, 16, 3))
    places = world.positions + TIMES[:, None, None] * [0.02, 0.05, -0.07]
    assert_agrees(world, ["positions"], 1e-5,
                  {"advances.pins": places, "advances.external_forces": forces})


@pytest.mark.parametrize("motion, paths, pin", [
    (KEYS, KEY_PATHS, {}), (KEYS, KEY_PATHS, {"response": 0.05}),
    ({"spin": {"axis": [0.2, 1, 0], "rate": 2}}, ["spin.rate", "spin.axis", "spin.center"], {})])
def test_the_motion_of_pins(integrator, motion, paths, pin):
    world = load({"cloth": [sheet({"motion": motion, **pin})]}, integrator)
    assert_agrees(world, [f"cloth.0.pins.0.motion.{path}" for path in paths], 1e-5)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_loose_springs_and_walls(integrator, dimensions):
    places = np.array([[0.5, 0.9, 0], [0.83, 0.2, 0.2], [0.2, 0.4, -0.3]])[:, :dimensions]
    scene = {"dimensions": dimensions,
             "particles": [{"position": place, "mass": 0.5} for place in places.tolist()],
             "springs": [{"between": [i, (i + 1) % 3], "stiffness": 10 + i, "damping": 0.5,
                          "rest": 0.9} for i in range(3)]}
    paths = ["springs.0.stiffness", "springs.1.damping", "springs.2.rest", "particles.1.mass"]
    if dimensions == 2:
        scene["walls"] = {"size": [1, 1], "stiffness": 3000, "damping": 5}
        paths += ["walls.size", "walls.stiffness", "walls.damping"]
    assert_agrees(load(scene, integrator), paths, 1e-5)


@pytest.mark.parametrize("friction", [0.15, 0.8])
def test_a_collider_that_the_host_moves_and_turns(integrator, friction):
    world = load({"cloth": [patch(0.02, [0.3, 0, 0.1], 4)],
                  "colliders": [{"plane": SLOPE, "friction": friction}]}, integrator)
    poses = TIMES[:, None] * [0.3, 0.03, 0.1, 0, 0, 0]
    assert_agrees(world, ["cloth.0.maps.friction"], 0.01, {"advances.colliders.0": poses})


def test_the_keys_of_a_collider(integrator):
    box = {"center": [0, -0.1, 0], "size": [2, 0.2, 2]}
    world = load({"cloth": [patch(0.02, [0.3, 0, 0.1], 4)],
                  "colliders": [{"box": box, "motion": KEYS}]}, integrator)
    assert_agrees(world, [f"colliders.0.motion.{path}" for path in KEY_PATHS], 0.01)


@pytest.mark.parametrize("height, speed, friction", [(0.006, 1.5, 0.2), (0.02, 0.5, 0.5)])
def test_sliding_and_sticking_on_a_plane(integrator, height, speed, friction):
    world = load({"cloth": [patch(height, [speed, 0, 0.2])],
                  "colliders": [{"plane": SLOPE, "friction": friction}]}, integrator)
    assert_agrees(world, ["colliders.0.friction"], 0.01)


def test_sliding_on_a_mesh(integrator, tmp_path):
    (tmp_path / "dish.obj").write_text(DISH)
    world = load({"cloth": [patch(0.01, [0.8, 0, 0.2])],
                  "colliders": [{"mesh": str(tmp_path / "dish.obj"), "friction": 0.2}]}, integrator)
    assert_agrees(world, ["colliders.0.friction"], 0.01)


def test_sliding_on_cloth(integrator):
    trampoline = {"grid": {"count": [5, 5], "size": [0.6, 0.6], "origin": [-0.3, 0, -0.3]},
                  "fabric": {"base": "denim", "bending": 1e-3},
                  "pins": [{"edge": edge} for edge in ("u0", "u1", "v0", "v1")]}
    world = load({"cloth": [trampoline, patch(0.004, [0.4, 0, 0.1], 4)]}, integrator)
    assert_agrees(world, ["cloth.1.fabric.density", "cloth.1.fabric.thickness", "cloth.0.friction",
                          "cloth.1.maps.friction"], 0.01)


@pytest.mark.parametrize("velocity", [[0, 0, 0], [0.02, 0, 0.01]])
def test_cloth_that_creeps_to_rest_on_a_ball(integrator, velocity):
    """Its contacts end within a nanometre of friction's limit."""
    cloth = {**patch(0.11, velocity, 8), "fabric": {"base": "cotton", "bending": 2e-6}}
    ball = {"sphere": {"center": [0, -0.2, 0], "radius": 0.3}, "friction": 0.4}
    world = load({"cloth": [cloth], "colliders": [ball]}, integrator)
    assert_agrees(world, ["colliders.0.friction", "colliders.0.sphere.radius"], 0.01)
    path, weights = "colliders.0.friction", np.random.default_rng(1).normal(size=(64, 3))
    more, less = (run(world, {path: 0.4 + nudge}).positions[-1] for nudge in (4e-6, -4e-6))
    assert run(world, {}).backward(weights, parameters=[path])[path] == pytest.approx(
        np.sum(weights * (more - less)) / 8e-6, rel=5e-4)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_mass_that_a_spring_drags_to_rest(integrator, side):
    """It creeps toward the stretch mu m g / k, ever nearer to friction's limit."""
    world = load({"gravity": [0, -10, 0], "viscosity": 3,
                  "particles": [{"position": [0, 0.005, 0], "fixed": True},
                                {"position": [0.5 * side, 0.005, 0], "mass": 0.1}],
                  "springs": [{"between": [0, 1], "stiffness": 15, "rest": 0.3}],
                  "colliders": [{"plane": {"normal": [0, 1, 0]}, "friction": 0.5}]}, integrator)
    gradients = world.record(3.5).backward(np.array([[0, 0, 0], [side, 0, 0]]))
    assert gradients["colliders.0.friction"] == pytest.approx(0.1 * 10 / 15, rel=1e-3)
    assert gradients["springs.0.rest"] == pytest.approx(1, rel=1e-3)
