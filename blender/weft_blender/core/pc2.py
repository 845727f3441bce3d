"""Point caches, as Blender's Mesh Cache modifier and `weft sim` read them."""
from __future__ import annotations

import struct
from pathlib import Path

import numpy as np

from .shot import ShotError
from .space import Reals

_HEADER = struct.Struct("<12siiffi")  # signature, version, points, start, frames a sample, samples
_SIGNATURE = b"POINTCACHE2\0"
_POINT_BYTES = 12


def write(path: Path, first: int, frames: Reals) -> None:
    """Keeps the frames before `first`, and ends the file with these. It is valid throughout."""
    count, points = frames.shape[:2]
    with open(path, "r+b" if first else "wb") as file:
        file.seek(_HEADER.size + _POINT_BYTES * points * first)
        file.write(frames.astype("<f4").tobytes())
        end = file.tell()
        file.seek(0)
        file.write(_HEADER.pack(_SIGNATURE, 1, points, 0, 1, first + count))
        file.truncate(end)


def read(path: Path) -> Reals:
    """(frames, points, 3), mapped from the file."""
    with open(path, "rb") as file:
        header = file.read(_HEADER.size).ljust(_HEADER.size, b"\0")
    signature, _, points, _, _, count = _HEADER.unpack(header)
    if (signature != _SIGNATURE or min(points, count) < 1
            or path.stat().st_size < _HEADER.size + _POINT_BYTES * points * count):
        raise ShotError(f"{path} is not a whole .pc2 file")
    return np.memmap(path, "<f4", "r", _HEADER.size, (count, points, 3))


def frame_count(path: Path) -> int:
    """0 for a file that is missing or damaged."""
    try:
        return len(read(path))
    except (OSError, ShotError):
        return 0
