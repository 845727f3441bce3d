"""WEFT_PROGRAM names the weft program, and PYTHONPATH leads to the package."""
import os
import subprocess
import sys
import textwrap

import pytest

import weft


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    def run(*arguments):
        subprocess.run([os.environ["WEFT_PROGRAM"], *arguments], check=True, capture_output=True)
    return run


@pytest.fixture
def script():
    """Runs code in an interpreter of its own, which must end well and say nothing else."""
    def run(code):
        done = subprocess.run([sys.executable, "-c", "import weft\n" + textwrap.dedent(code)],
                              capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
    return run


@pytest.fixture
def sheet():
    return weft.load("hang", {"cloth.0.grid.count": [6, 6]})


@pytest.fixture
def towel():
    """A towel of 6 g just above a tray."""
    world = weft.World()
    world.add_grid((5, 5), (0.2, 0.2), origin=(0, 0.016, -0.1), fabric={"density": 0.15})
    world.add_collider(box={"size": (1, 0.02, 1)}, friction=0.8)
    return world
