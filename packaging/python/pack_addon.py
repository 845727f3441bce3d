"""Packs the add-on for Blender, as one zip that is both a legacy add-on and an extension.

    pack_addon.py ZIP CORE...    each CORE is a folder that core.sh has made, such as core-linux-x64
"""
from __future__ import annotations

import json
import sys
from pathlib import Path

from weft_wheel import ROOT, VERSION, Files, package_files, read_folder, write_zip

_FOLDER = "weft_blender/"


def addon_files(packages: dict[str, Files]) -> Files:
    """`packages` has the Python package of each platform, by Blender's name for that."""
    files = read_folder(ROOT / "blender/weft_blender", "")
    for platform, package in packages.items():
        own = {"weft/libweft.so": "weft/libweft-aarch64.so"} if platform == "linux-arm64" else {}
        files.update({own.get(name, name): content for name, content in package.items()})
    head = f'version = "{VERSION}"\nplatforms = {json.dumps(list(packages))}\n'
    files["blender_manifest.toml"] = head.encode() + files["blender_manifest.toml"]
    version = f'bl_info = {{\n    "version": ({VERSION.replace(".", ", ")}),'
    files["__init__.py"] = files["__init__.py"].replace(b"bl_info = {", version.encode())
    return {_FOLDER + name: content for name, content in files.items()}


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    archive, *cores = map(Path, sys.argv[1:])
    write_zip(archive, addon_files({core.name[len("core-"):]: package_files(core)
                                    for core in cores}))
    print(archive)
