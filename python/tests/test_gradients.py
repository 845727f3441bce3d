"""Tapes and their gradients. test_gradient_physics.py has the physics."""
import copy
import gc
import pickle
import signal
import threading

import numpy as np
import pytest

import weft

BENDING, STRETCH = "cloth.0.fabric.bending", "cloth.0.fabric.stretch"
STEP = 1 / 60
WEIGHTS = np.random.default_rng(1).normal(size=(20, 3))


@pytest.fixture
def flap():
    world = weft.World()
    world.add_grid((5, 4), (0.2, 0.15), fabric={"bending": 1e-4, "stretch": [30, 20]})
    world.pin([0, 1, 5, 6])
    world.set("simulation.tolerance", 1e-10)
    return world


@pytest.fixture
def ball():
    """After k steps it has moved by STEP^2 k (k + 1) / 2 times its acceleration."""
    world = weft.World()
    world.add_particles([[0, 0, 0]], mass=2)
    world.set("simulation.tolerance", 1e-12)
    return world


def difference(world, change, step, until=0.1):
    def loss(amount):
        twin = world.copy()
        change(twin, amount)
        twin.advance(until)
        return (WEIGHTS * twin.positions).sum()
    return pytest.approx((loss(step) - loss(-step)) / (2 * step), rel=1e-5)


def test_recording_changes_no_bit(towel):
    towel.set("simulation.tolerance", 1e-6)
    plain = towel.copy()
    tape = towel.record(0.1)
    plain.advance(0.1)
    for world, advance in ((towel, tape.advance), (plain, plain.advance)):
        world.colliders[0].move_to([0.02, 0, 0])
        world.external_forces = np.full((25, 3), 1e-4)
        advance(0.2)
    np.testing.assert_array_equal(towel.contacts().force, plain.contacts().force)
    np.testing.assert_array_equal(towel.positions, plain.positions)
    assert (tape.info.frames, tape.info.steps, tape.info.advances) == (13, 12, 2)
    np.testing.assert_allclose(tape.times, STEP * np.arange(13))
    assert tape.positions.shape == tape.velocities.shape == (13, 25, 3)
    np.testing.assert_array_equal(tape.positions[-1], plain.positions)
    np.testing.assert_array_equal(tape.velocities[-1], plain.velocities)
    np.testing.assert_array_equal(tape.state(3), [tape.positions[3], tape.velocities[3]])


def test_a_ball_has_its_closed_form(ball):
    ball.external_forces = [[3, 0, 0]]
    gradients = ball.record(6 * STEP).backward([[1, 0, 0]], [[0, 1, 0]])
    reach = 21 * STEP**2
    np.testing.assert_allclose(gradients["positions"], [[1, 0, 0]], atol=1e-9)
    np.testing.assert_allclose(gradients["velocities"], [[6 * STEP, 1, 0]], atol=1e-9)
    np.testing.assert_allclose(gradients["gravity"], [reach, 6 * STEP, 0], atol=1e-9)
    np.testing.assert_allclose(gradients["external_forces"], gradients["gravity"][None] / 2)
    assert gradients["gravity.1"] == pytest.approx(6 * STEP)
    assert gradients["particles.0.mass"] == pytest.approx(-3 / 4 * reach)


def test_a_gradient_has_the_shape_of_its_value_at_the_start(flap):
    start = flap.copy()
    tape = flap.record(0.1)
    flap.set(BENDING, [1e-4, 2e-4])
    gradients = tape.backward(WEIGHTS)
    assert type(gradients[BENDING]) is float and gradients[STRETCH].shape == (2,)
    assert gradients[BENDING] == difference(start, lambda w, t: w.set(BENDING, 1e-4 + t), 1e-8)
    for axis, unit in enumerate(np.eye(2)):
        assert gradients[f"{BENDING}.{axis}"] == difference(
            start, lambda w, t: w.set(BENDING, 1e-4 + t * unit), 1e-8)
        assert gradients[STRETCH][axis] == difference(
            start, lambda w, t: w.set(STRETCH, [30, 20] + t * unit), 1e-3)
    for path, gradient in gradients.items():
        is_array = path in ("positions", "velocities", "external_forces")
        assert np.shape(gradient) == ((20, 3) if is_array else np.shape(start.get(path))), path


def test_each_form_of_a_loss_means_the_same(flap):
    tape = flap.record(0.1)
    every = np.zeros((7, 20, 3))
    every[2], every[-1] = WEIGHTS, 2 * WEIGHTS
    seen = []

    def loss(frame, positions, velocities):
        seen.append((frame, positions))
        return every[frame], -every[frame]

    expected = tape.backward(every, -every)["velocities"]
    for gradients in (tape.backward({2: WEIGHTS, -1: WEIGHTS, 6: WEIGHTS}, -every),
                      tape.backward(loss=loss),
                      tape.backward(2 * WEIGHTS, -every,
                                    loss=lambda k, x, v: (WEIGHTS, None) if k == 2 else None)):
        np.testing.assert_array_equal(gradients["velocities"], expected)
    assert [frame for frame, _ in seen] == [6, 5, 4, 3, 2, 1, 0]
    np.testing.assert_array_equal([positions for _, positions in seen], tape.positions[::-1])


def test_other_paths_come_on_demand_and_from_the_same_loss(flap):
    start, weights = flap.copy(), WEIGHTS.copy()
    tape = flap.record(0.1)
    gradients = tape.backward(weights, parameters=[f"{BENDING}.1"])
    weights[:] = 0
    tape.advance(0.2)
    direction = WEIGHTS[:, 0]
    assert gradients["cloth.0.maps.bending"] @ direction == difference(
        start, lambda w, t: w.cloths[0].set_map("bending", 1 + t * direction), 1e-4)
    assert gradients["advances.pins"].shape == (1, 20, 3)
    assert gradients["advances.pins"][0, 1, 1] == difference(
        start, lambda w, t: w.move_pins(1, w.positions[1] + [0, t, 0]), 1e-6)
    assert list(gradients) == [f"{BENDING}.1"]
    assert len(tape.backward(weights, parameters=[])) == 0


@pytest.mark.parametrize("path", ["simulation.dt", "cloth.0.layer", "cloth.1.fabric.bending",
                                  "gravity.3", "nonsense", "advances.colliders.0", 7])
def test_what_has_no_gradient_is_named(flap, path):
    tape = flap.record(STEP)
    gradients = tape.backward(WEIGHTS)
    assert path not in gradients and gradients.get(path, "none") == "none"
    for ask in (lambda: gradients[path], lambda: tape.backward(WEIGHTS, parameters=[path])):
        with pytest.raises(weft.Error, match=str(path).split(".")[0]) as caught:
            ask()
        assert isinstance(caught.value, KeyError)


def test_a_small_budget_gives_the_same_results(flap):
    whole = flap.copy().record(1)
    short = flap.record(1, budget=whole.info.bytes / 3)
    np.testing.assert_array_equal(short.positions, whole.positions)
    expected = whole.backward(WEIGHTS)[BENDING]
    assert short.backward(WEIGHTS)[BENDING] == pytest.approx(expected, rel=1e-12)
    assert short.info.replayed_steps > 0 == whole.info.replayed_steps
    assert short.info.peak_bytes <= whole.info.bytes / 3


def test_rough_frames_are_listed_and_warned_of(flap):
    assert flap.copy().record(0.05).rough_frames == {}
    flap.set("simulation.newton", 2)
    with pytest.warns(weft.WeftWarning) as heard:
        tape = flap.record(0.05)
        tape.backward(WEIGHTS)
    assert tape.rough_frames == {"unconverged": [1, 2, 3]}
    assert "frame" in str(heard[-1].message)


def test_it_outlives_its_world_and_keeps_the_forces(ball):
    drag = ball.add_force(lambda e: -3 * e.v, 0)
    tape = ball.record(STEP)
    drag.remove()
    ball.close()
    del ball, drag
    gc.collect()
    gradients = tape.backward(velocities=[[1, 0, 0]])
    assert gradients["velocities"][0, 0] == pytest.approx(1 / (1 + 1.5 * STEP))
    with pytest.raises(weft.UsageError, match="world is closed"):
        tape.advance(1)
    tape.close()
    assert gradients["gravity.0"] > 0
    for use in (lambda: tape.positions, lambda: gradients["advances.pins"]):
        with pytest.raises(weft.UsageError, match="tape is closed"):
            use()


def test_failures_in_a_loss_come_out_and_spoil_nothing(flap):
    tape = flap.record(0.1)
    expected = tape.backward(WEIGHTS)[BENDING]
    for failure, loss in ((ZeroDivisionError, lambda k, x, v: (x, 1 / (k - 3) * v)),
                          (KeyboardInterrupt, lambda k, x, v: signal.raise_signal(signal.SIGINT)),
                          (weft.UsageError, lambda k, x, v: tape.close()),
                          (weft.UsageError, lambda k, x, v: tape.advance(1)),
                          (weft.InputError, lambda k, x, v: x),
                          (weft.InputError, lambda k, x, v: (x[1:], None)),
                          (weft.InputError, lambda k, x, v: (x, np.nan * v))):
        with pytest.raises(failure):
            tape.backward(loss=loss)
        assert tape.backward(WEIGHTS)[BENDING] == expected

    table = dict.fromkeys(range(7), (WEIGHTS, None))
    gradients = tape.backward(loss=lambda k, x, v: table[k])
    table.clear()
    with pytest.raises(KeyError):
        gradients.get("advances.pins")


def test_a_force_that_fails_in_a_replay_spoils_nothing(ball):
    divisor = [1]
    ball.add_force(lambda e: -1 / divisor[0] * e.v, 0)
    whole = ball.copy().record(2)
    tape = ball.record(2, budget=whole.info.bytes / 3)
    for use in (lambda: tape.state(3), lambda: tape.backward({3: [[0, 1, 0]]})):
        tape.state(-1)
        divisor[0] = 0
        with pytest.raises(ZeroDivisionError):
            use()
        divisor[0] = 1
        np.testing.assert_array_equal(tape.state(3), whole.state(3))


def test_misuse_is_refused_and_loses_nothing(flap):
    tape = flap.record(0.05)
    stop = threading.Event()
    stop.set()
    for use, cause in ((tape.backward, "needs positions"),
                       (lambda: tape.backward(WEIGHTS[1:]), r"\(20, 3\)"),
                       (lambda: tape.backward(np.zeros((3, 20, 3))), r"\(4, 20, 3\)"),
                       (lambda: tape.backward({4: WEIGHTS}), "no frame 4"),
                       (lambda: tape.backward({0.5: WEIGHTS}), "whole number"),
                       (lambda: tape.backward(np.inf * WEIGHTS), "not finite"),
                       (lambda: tape.backward(loss=WEIGHTS), "must be a function"),
                       (lambda: tape.backward(WEIGHTS, parameters=3), "list of paths"),
                       (lambda: tape.state(-5), "no frame -5"),
                       (lambda: tape.advance(0), "time|back"),
                       (lambda: tape.advance(1e3, stop=stop), "cancel"),
                       (lambda: flap.record(1, budget=np.nan), "budget"),
                       (lambda: copy.copy(tape), "cannot be copied"),
                       (lambda: pickle.dumps(tape), "cannot be copied")):
        with pytest.raises(weft.Error, match=cause):
            use()
        assert (flap.time, tape.info.frames) == (0.05, 4)
    tape.advance(0.1)
    flap.set("simulation.integrator", "rk4")
    with pytest.raises(weft.InputError):
        tape.advance(0.2)
    with pytest.raises(weft.InputError, match="rk4"):
        flap.record(0.2)
    assert tape.backward(WEIGHTS)[BENDING] != 0
