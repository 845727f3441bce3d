"""Forces and equations that are written in Python."""
import gc

import numpy as np
import pytest

import weft


class Mistake(Exception):
    pass


def oscillator(integrator, force, **more):
    world = weft.World()
    world.set("gravity", [0, 0, 0])
    world.set("simulation.integrator", integrator)
    world.set("simulation.dt", 0.01)
    world.add_force(force, world.add_particles([[1, 0, 0]]), **more)
    return world


@pytest.mark.parametrize("integrator", ["rk4", "trapezoidal"])
def test_a_force_has_its_closed_form(integrator):
    world = oscillator(integrator, lambda e: -4 * e.x, energy=lambda e: 2 * (e.x**2).sum())
    gc.collect()
    world.advance(1)
    assert world.positions[0, 0] == pytest.approx(np.cos(2), abs=2e-4)
    assert world.measure().potential_energy == pytest.approx(2 * np.cos(2)**2, abs=1e-3)


@pytest.mark.parametrize("stiffness, passed", [(4, True), (5, False)])
def test_the_check_finds_a_wrong_jacobian(stiffness, passed):
    world = oscillator("bdf2", lambda e: -4 * e.x, name="mine",
                       jacobians=lambda e: (-stiffness * np.eye(3), None))
    assert [result.passed for result in world.check() if result.name == "mine"] == [passed]


@pytest.mark.parametrize("integrator", ["backward-euler", "rk4", "verlet", "ode45", "ode15s"])
def test_an_exception_at_any_call_leaves_the_world(integrator):
    calls, failing = [], None

    def force(element):
        calls.append(element)
        if len(calls) == failing:
            raise Mistake
        return -element.x

    start = oscillator(integrator, force, jacobians=lambda e: (-np.eye(3), None))
    whole = start.copy()
    whole.advance(0.02)
    for failing in range(1, len(calls) + 1):
        world = start.copy()
        calls.clear()
        with pytest.raises(Mistake):
            world.advance(0.02)
        assert world.time == 0
        world.advance(0.02)
        assert np.array_equal(world.positions, whole.positions)


def test_callbacks_on_many_threads_may_not_use_their_world():
    world = weft.load("hang", {"cloth.0.grid.count": [48, 48], "simulation.threads": 3})
    for misuse in (world.step, world.close, world.copy, lambda: world.positions):
        force = world.add_force(lambda element: misuse(), world.ids)
        with pytest.raises(weft.UsageError):
            world.step()
        with pytest.raises(weft.UsageError):
            weft.advance_all([weft.World(), world], 0.1)
        force.remove()
    world.step()


@pytest.mark.parametrize("result", [None, "abc", [1, 2], np.zeros((3, 3))])
def test_a_wrong_result(result):
    with pytest.raises(weft.InputError, match="the force"):
        oscillator("rk4", lambda element: result).step()


@pytest.mark.parametrize("integrator", ["ode15s", "ode45"])
def test_error_control_soon_gives_up_on_nan(integrator):
    times = []
    ode = weft.Ode(lambda t, x, v: times.append(t) or np.nan * x, x=1, v=0, integrator=integrator)
    with pytest.raises(weft.DivergedError, match="time 0: a force is not finite"):
        ode.advance(1)
    assert len(times) < 200


def test_equations():
    decay = weft.Ode(lambda t, x: -1e6 * (x - np.cos(t)), [0], integrator="ode15s",
                     jacobian=lambda t, x: -1e6)
    swing = weft.Ode(lambda t, x, v: -x, [1, 0], [0, 1], integrator="rk4", dt=0.02)
    for ode in (decay, swing):
        ode.advance(1)
    assert decay.x == pytest.approx(np.cos(1), abs=1e-4) and decay.stats.steps < 500
    assert swing.x == pytest.approx([np.cos(1), np.sin(1)], abs=1e-8)
    assert swing.v == pytest.approx([-np.sin(1), np.cos(1)], abs=1e-8)


@pytest.mark.parametrize("integrator", ["backward-euler", "rk4", "verlet", "ab3",
                                        "ode45", "ode15s"])
def test_an_exception_at_any_call_leaves_the_equation(integrator):
    calls, failing = [], None

    def function(t, x, v):
        calls.append(t)
        if len(calls) == failing:
            raise Mistake
        return -x

    weft.Ode(function, 1, 0, integrator=integrator).advance(0.05)
    for failing in range(1, len(calls) + 1):
        ode = weft.Ode(function, 1, 0, integrator=integrator)
        calls.clear()
        with pytest.raises(Mistake):
            ode.advance(0.05)
        assert (ode.time, ode.x, ode.v) == (0, 1, 0)
