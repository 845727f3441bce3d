"""The judge of bench/towel, and the towel that it gives the peers."""
import importlib
import pathlib
import sys

import numpy as np
import pytest

import weft

ROOT = pathlib.Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / "bench/towel"), str(ROOT / "python/examples")]
fold_towel, task, towel = map(importlib.import_module, ["fold_towel", "task", "towel"])
GRID = towel.Grid()


def test_the_peers_get_the_same_mesh():
    cloth = weft.load(fold_towel.scene(GRID)).cloths[0]
    np.testing.assert_array_equal(task.triangles(GRID), cloth.triangles)
    np.testing.assert_allclose(task.flat_positions(GRID), cloth.positions, atol=1e-15)


def test_the_judge_measures_a_known_slip_and_stretch():
    path = [towel.scripted_gripper(step + 1) for step in range(towel.STEPS)]
    local = (task.flat_positions(GRID) - towel.START[:3]) * 1.02
    frames = []
    for step, (x, y, z, pitch, _) in enumerate(path):
        turned = (local[:, 0] + 0.003 * (step > 20) + 1j * local[:, 1]) * np.exp(1j * pitch)
        frames.append(np.column_stack([x + turned.real, y + turned.imag, z + local[:, 2]]))
    episode = task.judge(GRID, path, frames, 1)
    assert (episode.stretch, episode.slip) == pytest.approx((0.02, 0.003))
    assert episode.fold_error == pytest.approx(1.02 * 4.4 / 21)
    assert not episode.succeeded()
