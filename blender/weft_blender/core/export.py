"""Writes a shot as a scene for `weft sim`, with every number exact."""
from __future__ import annotations

import json
from pathlib import Path
from typing import Any, Iterable, Sequence

from . import pc2
from .shot import PIN_RESPONSE, Cloth, Collider, Shot, file_stem
from .space import Reals


def _records(tag: str, rows: Iterable[Sequence[Any]]) -> list[str]:
    return [" ".join([tag, *map(str, row)]) for row in rows]


class _Files:
    """Writes those of one object, and returns their paths from the scene's folder."""

    def __init__(self, folder: Path, stem: str, fps: float) -> None:
        self._folder, self._stem, self._fps = folder, stem, fps

    def text(self, ending: str, lines: Iterable[Any]) -> str:
        name = self._stem + ending
        (self._folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return f"{self._folder.name}/{name}"

    def mesh(self, positions: Reals, records: list[str]) -> dict[str, Any]:
        return {"file": self.text(".obj", _records("v", positions.tolist()) + records), "scale": 1}

    def cache(self, key: str, poses: Reals) -> dict[str, Any]:
        if len(poses) == 1:
            return {}
        pc2.write(self._folder / f"{self._stem}.pc2", 0, poses)
        return {key: {"file": f"{self._folder.name}/{self._stem}.pc2", "fps": self._fps}}


def _cloth_records(cloth: Cloth) -> list[str]:
    seams = _records("l", (cloth.seams + 1).tolist())
    if cloth.uvs is None or cloth.face_uvs is None:
        return _records("f", ([vertex + 1 for vertex in face] for face in cloth.faces)) + seams
    faces = ([f"{vertex + 1}/{uv + 1}" for vertex, uv in zip(*pair)]
             for pair in zip(cloth.faces, cloth.face_uvs))
    return _records("vt", cloth.uvs.tolist()) + _records("f", faces) + seams


def _cloth(cloth: Cloth, files: _Files) -> dict[str, Any]:
    follow = files.cache("follow", cloth.poses)
    pins = [{"particles": pins.vertices.tolist(), **follow} if pins.weights is None else
            {"weights": files.text("-pins.txt", pins.weights.tolist()), "response": PIN_RESPONSE,
             **follow} for pins in cloth.pins]
    maps = {name: files.text(f"-{name}.txt", factors.tolist())
            for name, factors in cloth.maps.items()}
    optional = {"sew": len(cloth.seams) > 0, "maps": maps, "pins": pins}
    return {"mesh": {**files.mesh(cloth.poses[0], _cloth_records(cloth)), **cloth.mesh_keys},
            **cloth.keys, **{key: value for key, value in optional.items() if value}}


def _collider(collider: Collider, files: _Files) -> dict[str, Any]:
    mesh = files.mesh(collider.poses[0], _records("f", (collider.triangles + 1).tolist()))
    return {"mesh": {**mesh, **files.cache("cache", collider.poses)}, **collider.keys}


def _entries(keys: dict[str, Any], indent: str = "") -> list[str]:
    """JSON is YAML too, and keeps text as text."""
    return [f"{indent}{key}: {json.dumps(value, ensure_ascii=False)}"
            for key, value in keys.items()]


def export_scene(shot: Shot, path: Path) -> None:
    """Its meshes and caches go into a folder beside it."""
    folder = path.with_name(f"{path.stem}_files")
    folder.mkdir(parents=True, exist_ok=True)
    lines = [f"# Frame 0 is Blender's frame {shot.first_frame}. Blender's (x, y, z) is (x, z, -y).",
             *_entries(shot.settings())]

    def add(section: str, parts: Sequence[Any], describe: Any) -> None:
        lines.extend([f"{section}:"] if parts else [])
        for index, part in enumerate(parts):
            files = _Files(folder, f"{section}-{file_stem(index, part.name)}", shot.fps)
            lines.append(f"  - # {json.dumps(part.name)}")
            lines.extend(_entries(describe(part, files), "    "))

    add("cloth", shot.cloths, _cloth)
    add("colliders", shot.colliders, _collider)
    path.write_text("\n".join(lines) + "\n", "utf-8")
