"""Poses, forces, snapshots, pickles and batches."""
import copy
import pickle
import warnings

import numpy as np
import pytest

import weft

WEIGHT = 0.15 * 0.2**2 * 9.8


def test_a_tray_bears_and_carries_a_towel(towel):
    tray = towel.colliders[0]
    towel.advance(1)
    assert tray.force == pytest.approx([0, -WEIGHT, 0], abs=0.01 * WEIGHT)
    assert tray.torque == pytest.approx([0, 0, -0.1 * WEIGHT], abs=0.001 * WEIGHT)
    contacts = towel.contacts()
    assert contacts.force.sum(axis=0) == pytest.approx(tray.force, abs=0.01 * WEIGHT)
    assert {tuple(kinds) for kinds in contacts.owner_kinds} == {("cloth", "collider")}
    start = towel.positions
    tray.move_to([0.05, 0, 0])
    towel.advance(2)
    assert tray.center == pytest.approx([0.05, 0, 0])
    assert towel.positions == pytest.approx(start + [0.05, 0, 0], abs=1e-3)


def test_pins_bear_a_cloth(towel):
    towel.colliders[0].remove()
    pins = towel.pin([0, 4, 20, 24])
    towel.advance(3)
    assert towel.pin_groups == [pins] and pins.center == pytest.approx([0.1, 0.016, 0])
    for force in (pins.force, towel.pin_forces.sum(axis=0)):
        assert force == pytest.approx([0, -WEIGHT, 0], abs=0.01 * WEIGHT)


@pytest.mark.parametrize("rotation", [[90, 0, 90], [1, 1, 1, 1], [[0, 0, 1], [1, 0, 0], [0, 1, 0]]])
def test_each_way_to_write_a_rotation(rotation):
    world = weft.World()
    world.add_particles([[9, 9, 9]])
    corners = np.array([[-1, -2, -3], [1, 2, 3], [1, -2, 3]])
    body = world.add_collider(mesh={"positions": corners, "faces": [[0, 1, 2]]})
    body.move_to([0, 0, 0], rotation)
    world.advance(0.1)
    body.move_to([1, 0, 0])
    world.advance(0.2)
    assert body.vertices == pytest.approx(np.roll(corners, 1, axis=1) + [1, 0, 0])


def drag(element):
    return -1e-3 * element.v


@pytest.mark.parametrize("duplicate", [weft.World.copy, copy.copy, copy.deepcopy,
                                       lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_goes_on_alike(towel, duplicate):
    towel.add_force(drag, [3])
    towel.advance(0.05)
    twin = duplicate(towel)
    towel.advance(0.1)
    expected = towel.positions
    del towel
    assert twin.time == 0.05
    twin.advance(0.1)
    assert np.array_equal(twin.positions, expected)


def test_a_snapshot_undoes_edits(towel):
    tray, snapshot = towel.colliders[0], towel.copy()
    tray.remove()
    ball = towel.add_collider(sphere={"center": (0, 5, 0)})
    towel.add_force(drag, [0])
    towel.advance(0.1)
    towel.assign(snapshot)
    assert tray.get("friction") == 0.8
    with pytest.raises(weft.UsageError):
        ball.force
    for world in (towel, snapshot):
        world.advance(0.1)
    assert np.array_equal(towel.positions, snapshot.positions)


def test_parts_pickle_with_their_world(towel):
    world, tray = pickle.loads(pickle.dumps((towel, towel.colliders[0])))
    assert world.colliders == [tray] != towel.colliders


def test_a_batch(sheet):
    times = [0.1, 0.2, 0.3]
    worlds, alone = ([sheet.copy() for _ in times] for _ in range(2))
    weft.advance_all(worlds, times)
    for world, twin, time in zip(worlds, alone, times):
        twin.advance(time)
        assert np.array_equal(world.positions, twin.positions)
    worlds[1].set("simulation.integrator", "forward-euler")
    with pytest.raises(weft.DivergedError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        weft.advance_all(worlds, 3)
    assert [world.time for world in worlds] == [3, 0.2, 3]
    with pytest.raises(weft.InputError):
        weft.advance_all([sheet, sheet], 1)
    weft.advance_all([], 1)


def test_a_filter_lets_cloth_through():
    world = weft.World()
    world.add_collider(plane={}, category=2)
    held, free = (world.add_grid((2, 2), (0.1, 0.1), origin=(x, 0.01, 0), ignores=ignores)
                  for x, ignores in ((0, 0), (1, 2)))
    world.advance(0.3)
    assert held.positions[:, 1].min() > 0 and free.positions[:, 1].max() < -0.3


def test_a_ball_in_a_groove_loads_both_sides_under_an_explicit_integrator():
    sides = [{"plane": {"normal": [x, 1, 0]}, "friction": 0} for x in (1, -1)]
    world = weft.load({"simulation": {"integrator": "rk4", "dt": 0.001}, "colliders": sides,
                       "particles": [{"position": [0, 0.008, 0], "mass": 2}]})
    world.advance(0.5)
    forces = np.array([side.force for side in world.colliders])
    assert forces == pytest.approx(np.array([[-9.8, -9.8, 0], [9.8, -9.8, 0]]), abs=1e-3)
