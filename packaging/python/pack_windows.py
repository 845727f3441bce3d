"""Packs what `core.sh windows-x64` has built: BUILD/weft-windows.zip, and a wheel beside it.

    pack_windows.py BUILD
"""
from __future__ import annotations

import sys
from pathlib import Path

import weft_wheel


def main(build: Path) -> None:
    core = build / "core-windows-x64"
    package = weft_wheel.package_files(core)
    files = {name: content for name, content in package.items() if "/licences/" in name}
    files["weft/bin/weft.dll"] = package["weft/weft.dll"]
    files["weft/lib/weft.lib"] = (core / "engine/libweft.dll.a").read_bytes()
    for header in sorted((weft_wheel.ROOT / "engine/include/weft").glob("*.h")):
        files[f"weft/include/weft/{header.name}"] = header.read_bytes()
    weft_wheel.write_zip(build / "weft-windows.zip", files)
    print(build / "weft-windows.zip")
    print(weft_wheel.write_wheel(build, package, "win_amd64"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
