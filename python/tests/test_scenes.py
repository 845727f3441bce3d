"""Loading, values, files, and the same bits as the command line."""
import re
import warnings
from pathlib import Path

import numpy as np
import pytest

import weft

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("scene, output", [("hang", "csv"), ("sweep", "mat"), ("cushion", "glb"),
                                           ("jelly", "csv"), ("flag", "pc2")])
def test_same_bytes_as_the_command_line(program, scene, output):
    overrides = {"simulation.time": 0.1}
    if scene in ("hang", "sweep", "flag"):
        overrides["cloth.0.grid.count"] = [12, 12]
    program("sim", scene, "-o", f"c.{output}", *(f"--set={k}={v}" for k, v in overrides.items()))
    world = weft.load(scene, overrides)
    with world.recorder(f"python.{output}") as recorder:
        for frame in world.frames():
            recorder.write(frame)
    assert world.time == 0.1
    assert Path(f"python.{output}").read_bytes() == Path(f"c.{output}").read_bytes()


def test_checkpoints(program):
    program("sim", "sheet", "--time", "0.1", "--checkpoint", "c.ckpt")
    resumed, whole = weft.load("sheet"), weft.load("sheet")
    resumed.restore("c.ckpt")
    assert resumed.time == 0.1
    for frame in range(7):
        whole.advance(whole.frame_time(frame))
    assert np.array_equal(resumed.positions, whole.positions)
    saved = whole.checkpoint()
    whole.advance(0.2)
    whole.restore(saved)
    assert np.array_equal(resumed.velocities, whole.velocities)
    with pytest.raises(weft.InputError):
        whole.restore(saved[:-9])
    whole.save_checkpoint("python.ckpt")
    assert Path("python.ckpt").read_bytes() == whole.checkpoint()


def test_dict_with_numpy_values_and_odd_file_name():
    name = Path("a 'b': #é😀.obj")
    name.write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    world = weft.load({"gravity": np.array([0, -2, 0], np.int8),
                       "simulation": {"dt": "1/8", "newton": np.int64(3), "sleep": np.bool_(0)},
                       "cloth": ({"mesh": {"file": name}, "pressure": np.float32(0)},)})
    world.step()
    assert world.velocities[:, 1] == pytest.approx(-0.25)


@pytest.mark.parametrize("cloth, start", [
    ({"grid": {"cuont": [3, 3]}}, "cloth.1.grid.cuont: unknown key"),
    ({"grid": {"size": [1, "wide"]}}, "cloth.1.grid.size: 'size' needs"),
    ({"grid": {}, "fabric": {"density": -1}}, "cloth.1.fabric.density: density must"),
    ({"mesh": {"file": "none.obj"}}, "cloth.1.mesh.file: none.obj: cannot"),
])
def test_an_error_in_a_dict_gives_its_path(cloth, start):
    with pytest.raises(weft.Error, match=f"^scene: {start}"):
        weft.load({"cloth": [{"grid": {}}, cloth]})


@pytest.mark.parametrize("time, first", [(0, 0), (0.1, 7), (0.11, 7), (0.2, 12)])
def test_the_command_line_resumes_a_checkpoint(program, time, first):
    world = weft.load("sheet")
    world.advance(time)
    world.save_checkpoint("c.ckpt")
    program("sim", "sheet", "--time", "0.2", "--resume", "c.ckpt", "--stats", "s.csv",
            "--checkpoint", "end.ckpt")
    frames = np.loadtxt("s.csv", delimiter=",", skiprows=1, usecols=0, ndmin=1)
    assert list(frames) == list(range(first, 13))
    for frame in frames:
        world.advance(frame / 60)
    positions = world.positions
    world.restore("end.ckpt")
    assert np.array_equal(world.positions, positions)


def test_values(sheet):
    for path, value in {"simulation.integrator": "bdf2", "simulation.dt": "auto",
                        "simulation.adaptive": False, "simulation.newton": 7,
                        "wind.velocity": [1, 2, 3], "gravity.1": -1.5}.items():
        sheet.set(path, value)
        assert sheet.get(path) == value
    sheet.set("simulation.dt", "1/120")
    assert sheet.step_size == 1 / 120
    for path, value in sheet.values().items():
        assert weft.parameter(path).description
        sheet.set(path, value)
    with pytest.raises(weft.InputError, match="gravity"):
        sheet.get("gravty")


def test_fabrics(towel):
    cloth = towel.cloths[0]
    cloth.set("fabric.bending", 3e-5)
    assert towel.get("cloth.0.fabric.bending") == 3e-5
    cloth.set("fabric.bending", [3e-5, 1e-5])
    assert cloth.get("fabric.bending") == [3e-5, 1e-5]
    cloth.set("fabric", "cotton")
    bending = weft.parameter("cloth.0.fabric.bending")
    assert cloth.get("fabric.bending") == bending.default == 2.34e-6
    assert bending in weft.parameters() and bending.unit == "N·m" and "denim" in weft.fabrics()


def test_arrays_are_copies(sheet):
    before = sheet.positions
    sheet.positions[:] = 7
    assert np.array_equal(sheet.positions, before)
    sheet.velocities = np.asfortranarray(np.arange(216, dtype=">f4").reshape(36, 6))[:, ::2]
    assert sheet.velocities[10].tolist() == [60, 62, 64]
    sheet.advance(0.1)
    sheet.close()
    assert not before[:, 1].any()


def test_failures_have_their_classes(sheet):
    with pytest.raises(weft.FileError, match="missing.yaml"):
        weft.load("missing.yaml")
    with pytest.raises(weft.InputError, match="hang"):
        weft.load("hnag")
    sheet.set("simulation.integrator", "forward-euler")
    with pytest.raises(weft.DivergedError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sheet.advance(10)
    assert sheet.time == 0


def test_warnings():
    world, twice = weft.World(), (np.eye(3), [[0, 1, 2], [0, 1, 2]])
    with pytest.warns(weft.WeftWarning) as heard:
        world.add_mesh(*twice)
    assert [warning.filename for warning in heard] == [__file__]
    with pytest.raises(weft.WeftWarning):  # conftest.py makes them errors
        world.add_mesh(*twice, translate=(0, 2, 0))
    assert world.cloths[1].rows == slice(3, 6)


def test_a_forgotten_recorder_completes_its_file(script):
    script("""
        world = weft.load("sheet")
        recorder = world.recorder("kept.pc2")
        recorder.write()
        recorder.write()""")
    assert Path("kept.pc2").stat().st_size == 32 + 2 * 100 * 12


def test_manual():
    code = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text())
    assert len(code) > 3
    exec("".join(code), {})
