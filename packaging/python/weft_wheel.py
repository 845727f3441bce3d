"""Packs the Python package that CMake lays out in BUILD/python/weft.

    weft_wheel.py BUILD [PLATFORM]    leaves a wheel in BUILD; PLATFORM is a tag such as win_amd64

It is also the backend that pip calls (PEP 517 and 660), and then it first builds the library.
"""
from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any, Dict

Files = Dict[str, bytes]  # by their paths in an archive

ROOT = Path(__file__).resolve().parents[2]
VERSION = ".".join(re.findall(r"(?m)^#define WEFT_VERSION_[A-Z]+ (\d+)$",
                              (ROOT / "engine/include/weft/base.h").read_text("utf-8")))
NAME = f"weft_cloth-{VERSION}"
SOURCES = ("CMakeLists.txt", "LICENSE", "pyproject.toml", "apps", "blender", "cmake",
           "docs/python.md", "engine", "packaging", "python", "scenes", "shaders")

NEEDS = """Weft cannot be built here. It needs CMake, a C compiler and five libraries. On Debian:
    apt-get install build-essential cmake pkg-config libyaml-dev libjansson-dev libutf8proc-dev \\
        zlib1g-dev libmatio-dev"""


def metadata() -> bytes:
    return f"""Metadata-Version: 2.1
Name: weft-cloth
Version: {VERSION}
Summary: A sparse-implicit cloth engine
License: MIT
Classifier: Topic :: Scientific/Engineering :: Physics
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Description-Content-Type: text/markdown

""".encode() + (ROOT / "docs/python.md").read_bytes()


def read_folder(folder: Path, prefix: str) -> Files:
    files = {}
    for path in sorted(folder.iterdir()):
        if path.is_file():
            files[prefix + path.name] = path.read_bytes()
        elif path.is_dir() and path.name != "__pycache__":
            files.update(read_folder(path, f"{prefix}{path.name}/"))
    return files


def _dependency(link: Path) -> Files:
    """A library with its licence. Without that it may not be passed on, and stays the system's."""
    name = link.name.split(".")[0]
    licences = sorted([*Path("/usr/share/doc").glob(f"{name}-dev/copyright"),
                       *Path("/usr/share/licenses").glob(f"{name}/*"),
                       *Path("/usr/share/licenses").glob(f"{name[len('lib'):]}/*")])
    if not licences:
        print(f"{name} is left out of the wheel: its licence was not found", file=sys.stderr)
        return {}
    return {f"libraries/{link.resolve().name}": link.read_bytes(),
            f"licences/{name}.txt": licences[0].read_bytes()}


def package_files(build: Path, prefix: str = "weft/") -> Files:
    """All of the package, ready to be imported from a folder anywhere."""
    files = read_folder(build / "python/weft", "")
    files["licences/weft.txt"] = (ROOT / "LICENSE").read_bytes()
    for link in (build / "python/dependencies.txt").read_text("utf-8").splitlines():
        files.update(_dependency(Path(link)))
    return {prefix + name: content for name, content in files.items()}


def write_zip(path: Path, files: Files) -> None:
    """It has no dates, so the same files give the same archive."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_wheel(folder: Path, files: Files, platform: str | None = None) -> Path:
    tag = "py3-none-" + (platform or re.sub(r"[-.]", "_", sysconfig.get_platform()))
    info = f"{NAME}.dist-info"
    files = {**files, f"{info}/METADATA": metadata(),
             f"{info}/LICENSE": (ROOT / "LICENSE").read_bytes(),
             f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: weft_wheel\n"
                              f"Root-Is-Purelib: false\nTag: {tag}\n".encode()}
    record = ""
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        record += f"{name},sha256={digest.decode()},{len(content)}\n"
    path = folder / f"{NAME}-{tag}.whl"
    write_zip(path, {**files, f"{info}/RECORD": f"{record}{info}/RECORD,,\n".encode()})
    return path


def _compile(build: Path) -> None:
    """Pictures and the cholmod solver are built where this machine has what they need."""
    # pip isolates a build through PYTHONPATH, which would hide its own modules from glad.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    configure = ["cmake", "-S", str(ROOT), "-B", str(build), "-DCMAKE_BUILD_TYPE=Release",
                 "-DWEFT_BUILD_PROGRAM=OFF", "-DWEFT_WERROR=OFF"]
    for gl, cholmod in (("ON", "ON"), ("ON", "OFF"), ("OFF", "ON"), ("OFF", "OFF")):
        options = [f"-DWEFT_WITH_GL={gl}", f"-DWEFT_WITH_CHOLMOD={cholmod}"]
        try:
            if subprocess.run(configure + options, env=environment).returncode == 0:
                break
        except FileNotFoundError:
            sys.exit(NEEDS)
    else:
        sys.exit(NEEDS)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    subprocess.run(["cmake", "--build", str(build), "--target", "weft_python", "--parallel", jobs],
                   env=environment, check=True)


def build_wheel(wheel_directory: str, config_settings: Any = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        _compile(Path(build))
        return write_wheel(Path(wheel_directory), package_files(Path(build))).name


def build_editable(wheel_directory: str, config_settings: Any = None,
                   metadata_directory: str | None = None) -> str:
    build = ROOT / "build-python"
    _compile(build)
    path_file = {"weft_cloth.pth": os.fsencode(build / "python") + b"\n"}
    return write_wheel(Path(wheel_directory), path_file).name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Any = None) -> str:
    """With this, pip finds a missing numpy before the library is compiled."""
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(metadata())
    return info.name


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(path, "w:gz") as archive, tempfile.TemporaryDirectory() as scratch:
        for source in SOURCES:
            archive.add(ROOT / source, f"{NAME}/{source}",
                        filter=lambda entry: None if "__pycache__" in entry.name else entry)
        Path(scratch, "PKG-INFO").write_bytes(metadata())
        archive.add(Path(scratch, "PKG-INFO"), f"{NAME}/PKG-INFO")
    return path.name


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(write_wheel(Path(sys.argv[1]), package_files(Path(sys.argv[1])), *sys.argv[2:]))
