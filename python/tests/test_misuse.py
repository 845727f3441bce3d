"""Wrong arguments, threads, signals, forks and exits."""
import os
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import weft

WRONG = [None, "", "a\0b", b"\xff", "\ud800", -1, 2**31, 2**32, 10**400, np.nan, np.inf, 1j, 0.5,
         object(), [], [[]], [None], [[1, 2], [3]], [2**32], [-1], [np.nan] * 3, {}, {"a": 1},
         np.zeros((0, 3)), np.zeros((2, 2, 2)), np.full((1, 3), 2**31 - 1),
         np.full((25, 3), np.nan)]
TRIANGLE = {"positions": np.eye(3) + 5, "faces": [[0, 1, 2]]}
CALLS = {
    "get": {"path": "gravity"},
    "set": {"path": "gravity", "value": [0, 0, 0]},
    "frame_time": {"frame": 1},
    "preroll": {"seconds": 0},
    "add_particles": {"positions": [[0, 0, 9]], "velocities": [0, 0, 0], "mass": 1, "fixed": 0},
    "remove_particles": {"ids": []},
    "add_springs": {"between": [[0, 1]], "stiffness": 1, "rest": 1},
    "add_grid": {"count": (2, 2), "size": (1, 1), "origin": (0, 9, 0), "fabric": "silk"},
    "add_mesh": {**TRIANGLE, "uvs": np.eye(3)[:, :2], "face_uvs": [[0, 1, 2]], "stitches": [],
                 "groups": {"a": {"faces": [0]}}, "fabrics": {"a": "silk"}, "start": np.eye(3) + 5,
                 "rest": "uv", "uv_scale": 1},
    "add_pattern": {"panels": {"a": {"vertices": np.eye(3)[:, :2],
                                     "edges": [[0, 1], [1, 2], [2, 0]],
                                     "translate": [0, 9, 0]}}, "stitches": [], "edge": 0.1},
    "add_collider": {"mesh": {**TRIANGLE, "cache": {"positions": [np.eye(3)], "fps": 1}},
                     "motion": {"keys": [{"time": 0}]}, "friction": 0},
    "add_force": {"force": lambda e: e.v, "particles": [0], "name": "a"},
    "pin": {"ids": [0], "attach": 0, "response": 1, "weights": [1]},
    "move_pins": {"ids": [], "positions": np.zeros((0, 3))},
    "assign": {"snapshot": weft.World()},
    "recorder": {"path": "a.csv", "cloth": 0, "space": "world"},
    "check": {"seed": 1},
}


def spoiled(value):
    """Each way to put one wrong value anywhere in it."""
    for key, item in value.items() if isinstance(value, dict) else ():
        for wrong in [*WRONG, *spoiled(item)]:
            yield {**value, key: wrong}


@pytest.mark.parametrize("method", CALLS)
def test_a_wrong_argument_is_refused_or_harmless(towel, method):
    warnings.simplefilter("ignore")
    getattr(towel.copy(), method)(**CALLS[method])
    refusals = 0
    for arguments in spoiled(CALLS[method]):
        world = towel.copy()
        try:
            getattr(world, method)(**arguments)
        except weft.Error:
            refusals += 1
            assert world.particle_count == 25 and len(world.colliders) == 1
    assert refusals > len(WRONG) / 2


def test_wrong_values_elsewhere(towel):
    tray = towel.colliders[0]
    for wrong in WRONG[1:]:
        for call in (weft.load, towel.restore, tray.move_to, tray.move_vertices, weft.parameter,
                     lambda value: tray.move_to([0, 0, 0], value),
                     lambda value: setattr(towel, "positions", value)):
            with pytest.raises(weft.Error):
                call(wrong)
    with pytest.raises(weft.InputError, match="range"):
        towel.pin(2**32)  # which C would take for 0


def test_use_after_close(towel):
    tray, recorder = towel.colliders[0], towel.recorder("a.csv")
    towel.close()
    towel.close()
    for use in (towel.step, towel.copy, recorder.write, lambda: tray.force,
                lambda: weft.World().assign(towel), lambda: weft.advance_all([towel], 1)):
        with pytest.raises(weft.UsageError, match="closed"):
            use()


def test_a_warning_hook_may_close_the_world():
    world = weft.World()
    with warnings.catch_warnings(), pytest.raises(weft.UsageError):
        warnings.simplefilter("always")
        warnings.showwarning = lambda *warning: world.close()
        world.add_mesh(np.eye(3), [[0, 1, 2]] * 2)


def test_threads_take_turns(sheet):
    alone = sheet.copy()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (sheet.step(), sheet.positions), range(40)))
    for _ in range(40):
        alone.step()
    assert np.array_equal(sheet.positions, alone.positions)


def interrupted(call):
    """Another thread sends the signal, which it could not if the call kept the lock."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("way", ["alone", "with a force", "batch"])
def test_ctrl_c_stops_an_advance(sheet, way):
    sheet.set("simulation.sleep", False)
    if way == "with a force":
        sheet.add_force(lambda element: -element.v, [7])
    twin = sheet.copy()
    interrupted(lambda: weft.advance_all([sheet, twin], 1e6) if way == "batch"
                else sheet.advance(1e6))
    assert sheet.time == 0
    for world in (sheet, twin):
        world.advance(0.1)
    assert np.array_equal(sheet.positions, twin.positions)


def test_ctrl_c_stops_an_equation_and_a_drape():
    ode = weft.Ode(lambda t, x, v: -x, 1, 0, integrator="rk4")
    interrupted(lambda: ode.advance(1e7))
    assert ode.time == 0
    with pytest.raises(KeyboardInterrupt) as raised:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        weft.drape("walk", edge=0.01)
    assert "cancelled" in str(raised.value.__context__)  # and not after it had finished


def test_a_forked_child_steps_and_frees_a_world(script):
    assert script("""
        import multiprocessing, time
        world, idle = (weft.load("hang", {"cloth.0.grid.count": [48, 48], "simulation.threads": 3})
                       for _ in range(2))
        world.step()
        idle.step()
        time.sleep(0.05)  # for the workers to fall asleep

        def go_on(_):
            idle.close()
            world.advance(0.1)
            with world:
                return world.positions.tobytes()

        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(go_on, [0]) == go_on(0))""") == "True\n"


def test_exit_while_a_thread_steps(script):
    script("""
        import threading, time
        worlds = [weft.load("sheet", {"simulation.sleep": False}) for _ in range(3)]
        worlds[0].add_force(lambda element: -element.v * 1e-3, [50])
        for world in worlds[:2]:
            threading.Thread(target=world.advance, args=[1e6], daemon=True).start()
        batch = [weft.load("hang") for _ in range(3)]
        threading.Thread(target=weft.advance_all, args=[batch, 1e6], daemon=True).start()
        time.sleep(0.05)""")
