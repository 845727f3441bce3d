"""Worlds from arrays move as the scenes with the same keys do, bit for bit."""
from pathlib import Path

import numpy as np
import pytest

import weft

SQUARE = [[0, 0, 0], [0.1, 0, 0], [0.1, 0, 0.1], [0, 0, 0.1]]


def assert_alike(world, scene):
    loaded = weft.load(scene)
    start = world.positions
    for each in (world, loaded):
        each.advance(0.15)
    assert np.array_equal(world.positions, loaded.positions)
    assert abs(world.positions - start).max() > 1e-3


@pytest.mark.parametrize("keys", [
    {"springs": {"shear": 50, "damping": 0.01}, "self_collision": True},
    {"fabric": {"base": "silk", "bending": [1e-6, 3e-6], "shrink": 0.1}, "friction": 0.1},
    {"fabric": {"fast": {"weight": 135.2, "e100": [1.1, 3.9], "b": [4.5, 1.9], "g": 23}}},
    {"fabric": "denim", "self_collision": False, "velocity": [0, -1, 0]}])
def test_grids_pins_and_solids(keys):
    grid = {"count": [5, 4], "size": [0.3, 0.2], "origin": [0, 0.03, 0]}
    keyed = {"keys": [{"time": 0}, {"time": 1, "translate": [0, 0.2, 0], "rotate": [0, 30, 0]}]}
    colliders = [{"plane": {"point": [0, -0.05, 0]}, "friction": 0.1},
                 {"sphere": {"center": [0.2, -0.04, 0.1], "radius": 0.05}, "motion": keyed},
                 {"box": {"size": [0.1, 0.01, 1]}, "motion": {"spin": {"rate": 1}}},
                 {"capsule": {"from": [0, 0, 0.2], "to": [1, 0, 0.2], "radius": 0.01}}]
    pins = {0: {"motion": {"sine": {"amplitude": [0.02, 0, 0]}}}, 4: {"response": 0.05},
            15: {"attach": 1}}
    world = weft.World()
    world.add_grid(**grid, **keys)
    for collider in colliders:
        world.add_collider(**collider)
    for particle, how in pins.items():
        world.pin(particle, **how)
    pins = [{"particles": [particle], **how} for particle, how in pins.items()]
    assert_alike(world, {"cloth": [{"grid": grid, "pins": pins, **keys}], "colliders": colliders})


def test_mesh_with_uvs_groups_stitches_and_maps():
    positions = np.vstack([SQUARE, np.add(SQUARE, [0.12, 0, 0])])
    Path("two.obj").write_text(
        "".join(f"v {x} {y} {z}\nvt {x} {z}\n" for x, y, z in positions)
        + "g left\nf 1/1 2/2 3/3 4/4\ng right\nf 5/5 6/6 7/7\nf 5/5 7/7 8/8\nl 2 5\nl 3 8\n")
    Path("heavy.txt").write_text("1\n2\n" * 4)
    place = {"rest": "uv", "rotate": [10, 0, 0], "translate": [0, 1, 0]}
    world = weft.World()
    cloth = world.add_mesh(positions, [[0, 1, 2, 3], [4, 5, 6], [4, 6, 7]], **place,
                           uvs=positions[:, ::2], stitches=[[1, 4], [2, 7]],
                           groups={"left": {"faces": [0]}, "right": {"faces": [1, 2]}},
                           fabrics={"right": "denim"})
    cloth.set_map("density", [1, 2] * 4)
    world.pin(cloth.groups["left"])
    assert_alike(world, {"cloth": [{
        "mesh": {"file": "two.obj", **place}, "sew": True, "fabrics": {"right": "denim"},
        "maps": {"density": "heavy.txt"}, "pins": [{"group": "left"}]}]})


def test_particles_and_springs_in_two_dimensions():
    world = weft.World(2)
    ids = world.add_particles([[0, 0], [1, 0]], mass=[1, 2], fixed=[True, False],
                              velocities=[[0, 0], [0, 1]])
    world.add_springs([ids], stiffness=30, rest=0.5)
    assert_alike(world, {
        "dimensions": 2, "springs": [{"between": [0, 1], "stiffness": 30, "rest": 0.5}],
        "particles": [{"position": [0, 0], "fixed": True},
                      {"position": [1, 0], "mass": 2, "velocity": [0, 1]}]})


@pytest.mark.parametrize("cached", [False, True])
def test_a_deforming_mesh_lifts_cloth(cached):
    floor = 10 * np.array(SQUARE) - [0.5, 0.003, 0.5]
    raised = floor + [0, 0.1, 0]
    world = weft.World()
    world.add_grid((3, 3), (0.1, 0.1), fabric="cotton")
    cache = {"positions": [floor, raised], "fps": 2} if cached else None
    lift = world.add_collider(mesh={"positions": floor, "faces": [[0, 1, 2, 3]], "cache": cache})
    if not cached:
        lift.move_vertices(raised)
    world.advance(0.5)
    assert lift.vertices == pytest.approx(raised) and lift.triangles.shape == (2, 3)
    assert world.positions[:, 1] == pytest.approx(0.1, abs=0.003) and not len(world.crossings())


def test_a_rig_turns_a_child_joint_and_morphs():
    half = np.sqrt(0.5)
    rig = {"nodes": [{}, {"translation": [1, 0, 0]}], "parents": [-1, 0],
           "inverse_binds": [np.eye(3, 4), [[1, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]]],
           "weights": [[1, 0], [0, 1], [1, 1]], "morphs": [[[0, 0, 1], [0, 0, 0], [0, 0, 0]]],
           "channels": [{"property": "rotation", "index": 1, "times": [0, 1],
                         "values": [[0, 0, 0, 1], [0, 0, half, half]]},
                        {"property": "weight", "times": [0, 1], "values": [0, -0.5]}]}
    mesh = {"positions": [[0, 0, 0], [2, 0, 0], [2, 0, 1]], "faces": [[0, 1, 2]]}
    world = weft.World()
    world.add_particles([[5, 0, 0]])
    arm = world.add_collider(mesh={**mesh, "rig": rig})
    world.advance(1)
    assert arm.vertices == pytest.approx(np.array([[0, 0, -0.5], [1, 1, 0], [1.5, 0.5, 1]]))
    for key, bad in {"weights": [[1, 0]], "parents": [1, 0], "joint_nodes": [0, 2], "skin": 1,
                     "channels": [{**rig["channels"][0], "interpolation": "cubic"}]}.items():
        with pytest.raises(weft.InputError):
            world.add_collider(mesh={**mesh, "rig": {**rig, key: bad}})


def test_pins_follow_and_move(sheet):
    start = sheet.positions
    sheet.pin([30], follow={"positions": [start, start + 0.25], "fps": 1})
    sheet.move_pins([0, 5], start[[0, 5]] + 0.125)
    sheet.advance(0.5)
    assert sheet.positions[[0, 5, 30]] == pytest.approx(start[[0, 5, 30]] + 0.125)


def test_a_refused_pin_changes_nothing(sheet):
    twin = sheet.copy()
    with pytest.raises(weft.InputError):
        sheet.pin([30], response=0.1, attach=4)
    with pytest.raises(weft.InputError):
        sheet.move_pins([0, 30], np.ones((2, 3)))
    for world in (sheet, twin):
        world.step()
    assert np.array_equal(sheet.positions, twin.positions)


def test_external_forces():
    world = weft.World()
    world.add_particles([[0, 0, 0]], mass=2)
    world.external_forces = [[4, 19.6, 0]]
    assert world.accelerations[0] == pytest.approx([2, 0, 0])
    world.external_forces = None
    assert not world.external_forces.any()


def test_a_pattern_from_arrays_is_sewn():
    outline = np.array(SQUARE)[:, ::2]
    arched = [[0, 1], [1, 2], {"ends": [2, 3], "radius": 0.05, "anticlockwise": True}, [3, 0]]
    world = weft.World()
    cloth = world.add_pattern(
        {"left": {"vertices": outline, "edges": arched},
         "right": {"vertices": outline, "translate": [0.13, 0, 0]}},
        [[("left", 1), ("right", 3)]], edge=0.02, fabrics={"right": "denim"})
    assert cloth.positions[:, 1].max() == pytest.approx(0.15, abs=0.002)
    left, right = (cloth.groups[name] for name in ("left", "right"))
    ends = [[side[np.linalg.norm(cloth.positions[side] - [x, y, 0], axis=1).argmin()]
             for y in (0, 0.1)] for side, x in ((left, 0.1), (right, 0.13))]
    world.advance(0.3)
    assert cloth.positions[ends[0]] == pytest.approx(cloth.positions[ends[1]], abs=1e-3)


def test_drape():
    scenes = weft.bundled_scenes()["walk"].parent
    world = weft.drape(scenes / "patterns/dress.json", scenes / "meshes/walker.glb", edge=0.04)
    report = world.cloths[0].drape_report
    assert report.faults == [] and report.seams > 0 and len(world.crossings()) == 0


def test_parts_outlive_the_removal_of_others(towel):
    tray, ball = towel.colliders[0], towel.add_collider(sphere={"center": (0, 5, 0)})
    tray.remove()
    assert towel.colliders == [ball] and (ball.index, ball.shape) == (0, "sphere")
    with pytest.raises(weft.UsageError):
        tray.force
    with pytest.raises(weft.InputError, match="friction"):
        towel.add_collider(plane={}, friction=-1)
    assert towel.colliders == [ball]
