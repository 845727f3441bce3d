"""Installs the zip in a fresh profile, and runs the cases of shots.py in Blender.

WEFT_ADDON_ZIP names a zip to test in place of one with this build's self-contained library.
"""
import os
import shutil
import subprocess
from pathlib import Path

import pack_addon
import pytest
import weft_wheel

BLENDER = shutil.which("blender")


def pack(archive):
    build = Path(os.environ["WEFT_BUILD"])
    package = weft_wheel.read_folder(build / "python/weft", "weft/")
    package["weft/libweft.so"] = (build / "engine/libweft_core.so").read_bytes()
    weft_wheel.write_zip(archive, pack_addon.addon_files({"linux-x64": package}))
    return archive


@pytest.mark.skipif(not BLENDER, reason="Blender is not installed")
def test_shots(tmp_path):
    archive = os.environ.get("WEFT_ADDON_ZIP") or pack(tmp_path / "weft-blender.zip")
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("PYTHON", "XDG_", "BLENDER_"))}
    # Debian's Blender takes its modules from the first Python on the PATH.
    environment.update(HOME=str(tmp_path), TMPDIR=str(tmp_path), PATH=os.defpath)
    subprocess.run([BLENDER, "--background", "--python-exit-code", "1", "--python",
                    Path(__file__).with_name("shots.py"), "--", archive],
                   env=environment, cwd=tmp_path, check=True)
