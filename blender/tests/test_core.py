"""The add-on's logic, without Blender."""
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from weft_blender.core import messages, pc2, space
from weft_blender.core.baking import Bake
from weft_blender.core.building import build_world
from weft_blender.core.engine import weft
from weft_blender.core.garments import make_garment
from weft_blender.core.shot import Cloth, Collider, Shot, ShotError, file_stem, pins_from_weights

ROOT = Path(__file__).resolve().parents[2]
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]], np.float32)
PATTERNS = [ROOT / "scenes/patterns/dress.json",
            *sorted(Path(os.environ.get("WEFT_TEST_DATA", "none"), "patterns").rglob("*.json"))]


def floor(name, height):
    poses = np.array([3 * SQUARE - [1, -height - 0.01 * frame, 1] for frame in range(9)], "f4")
    return Collider(name, poses, np.array([[0, 2, 1], [0, 3, 2]]))


def make_shot():
    cloth = Cloth("cäpe", SQUARE[np.newaxis], np.eye(4)[np.newaxis], [[0, 1, 2, 3]],
                  np.empty((0, 2), int), pins=pins_from_weights(np.array([1, 0.5, 0, 0])))
    return Shot([cloth], [floor("low", -9), floor("high", -0.2)], 9, 24, 101, 0.01,
                {"simulation": {"integrator": "bdf2", "preroll": 0.1}})


def bake_until(shot, home, frames=None):
    class Stopping(Bake):
        def _write_frame(self, positions):
            super()._write_frame(positions)
            if self.frames_done == frames:
                self.stop()

    bake = Stopping(shot, home)
    bake.run()
    return bake


def test_a_resumed_bake_is_an_unbroken_one(tmp_path):
    whole = bake_until(make_shot(), tmp_path / "whole")
    stopped = bake_until(make_shot(), tmp_path, 4)
    assert not stopped.is_finished and pc2.frame_count(stopped.caches[0]) == 4
    pc2.write(stopped.caches[0], 4, np.ones((2, 4, 3)))  # as a crash after the checkpoint leaves it
    resumed = bake_until(make_shot(), tmp_path)
    assert resumed.frames_resumed == 4 and resumed.is_finished
    assert resumed.caches[0].read_bytes() == whole.caches[0].read_bytes()


def test_a_longer_range_goes_on_where_nothing_is_animated(tmp_path):
    shot = make_shot()
    shot.colliders = []
    bake_until(shot, tmp_path)
    shot.frame_count = 12
    assert bake_until(shot, tmp_path).frames_resumed == 9


def test_a_changed_shot_starts_anew_elsewhere(tmp_path):
    stopped, shot = bake_until(make_shot(), tmp_path, 4), make_shot()
    shot.colliders[1].poses[7, 0, 0] += 1e-4
    assert bake_until(shot, tmp_path).frames_resumed == 0
    assert pc2.frame_count(stopped.caches[0]) == 4


@pytest.mark.parametrize("name", ["checkpoint", "warnings.json", "0-cape.pc2"])
def test_a_damaged_bake_starts_anew(tmp_path, name):
    whole = bake_until(make_shot(), tmp_path)
    frames, damaged = whole.caches[0].read_bytes(), whole.folder / name
    damaged.write_bytes(damaged.read_bytes()[:-1])
    assert bake_until(make_shot(), tmp_path).frames_resumed == 0
    assert whole.caches[0].read_bytes() == frames


def test_the_result_of_another_shot_is_refused(tmp_path):
    pc2.write(tmp_path / "farm.pc2", 0, np.zeros((9, 5, 3)))
    with pytest.raises(ShotError, match="9 frames of 5 vertices"):
        Bake(make_shot(), tmp_path).adopt(tmp_path / "farm.pc2")


def test_each_result_of_a_shot_has_its_own_folder(tmp_path):
    folders = {Bake(make_shot(), tmp_path).folder}
    for height in 0, 1:
        pc2.write(tmp_path / "farm.pc2", 0, np.full((9, 4, 3), height))
        folders.add(Bake(make_shot(), tmp_path, result=tmp_path / "farm.pc2").folder)
    assert len(folders) == 3


def test_a_collider_fits_faces_that_are_split_anew_but_not_renumbered_vertices():
    ground, kite = floor("ground", 0), SQUARE * [[1], [1], [2], [1]]
    assert ground.fits(kite, np.array([[0, 3, 1], [1, 3, 2]]))
    assert not ground.fits(kite[[0, 2, 1, 3]], np.array([[0, 1, 2], [0, 3, 1]]))


def test_messages_are_in_blenders_terms():
    shot = make_shot()
    assert (messages.translate("at time 0.5 cloth 0 crosses collider 1 near (1, 2, 3e-02)", shot)
            == "In frame 113 “cäpe” crosses “high” near (100, -3, 200)")
    assert messages.translate("a collider pinches cloth near (0, 0, 0)", shot,
                              build_world(shot)).startswith("“cäpe”, “high”: a collider")


def test_axes_and_file_names():
    assert space.to_weft([1, 2, 3], 0.5).tolist() == [0.5, 1.5, -1]
    assert file_stem(2, '../Zoë "{a}"') == "2-Zoe-a"


@pytest.mark.filterwarnings("ignore::weft_blender.weft.WeftWarning")
@pytest.mark.parametrize("path", PATTERNS, ids=lambda path: path.stem)
def test_a_pattern_is_read_as_the_library_reads_it(path):
    garment = make_garment(path, 0.04, "cotton", None)
    cloth = weft.load({"cloth": [{"pattern": {"file": path, "edge": 0.04}}]}).cloths[0]
    np.testing.assert_allclose(garment.positions, cloth.positions, atol=1e-9)
    assert np.array_equal(garment.triangles, cloth.triangles)
    assert len(garment.seams) and np.array_equal(garment.seams, cloth.stitches)


def test_a_draped_garment_hangs_on_its_body():
    form = weft.load({"particles": [{"position": [0, 9, 0]}],
                      "colliders": [{"mesh": ROOT / "scenes/meshes/walker.glb"}]}).colliders[0]
    garment = make_garment(PATTERNS[0], 0.04, "cotton",
                           [Collider("form", form.vertices[np.newaxis], form.triangles)])
    assert not len(garment.seams) and not garment.warnings
    assert 1.4 < garment.positions[:, 1].max() < 1.5  # between the shoulders and the chin


@pytest.mark.parametrize("text", ["", "[]", '{"pattern": {}}', '{"pattern": {"panels": {"a": 1}}}',
                                  '{"pattern": {"panels": {}}}'])
def test_a_bad_pattern_is_named(tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ShotError, match="bad.json"):
        make_garment(tmp_path / "bad.json", 0.04, "cotton", None)


def test_a_stop_reaches_into_the_preroll(tmp_path):
    shot = make_shot()
    shot.keys["simulation"].update(preroll=1e6, sleep=False)
    bake = Bake(shot, tmp_path)
    threading.Timer(0.3, bake.stop).start()
    bake.run()
    assert bake.frames_done == 0
