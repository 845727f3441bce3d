"""Where bakes lie: those of NAME.blend in NAME_weft beside it, by relative paths.

Saving copies in any that lie elsewhere, and deletes those that the file no longer uses. Until the
first save, or where that folder cannot be written, they lie among Blender's user files.
"""
from __future__ import annotations

import atexit
import os
import shutil
import uuid
from pathlib import Path
from typing import Any, Iterator

import bpy
from bpy.app.handlers import persistent

from . import playback
from .core.baking import FOLDER_NAME

_SPARE = Path(bpy.utils.user_resource("DATAFILES"), "weft_bakes", uuid.uuid4().hex)

in_progress: set[Path] = set()  # folders that are being written
_saved: set[Path] = set()  # folders that a file on disk plays
_before_save: list[tuple[Any, Path]] = []  # saving under another name changes what "//" means


def _beside() -> Path | None:
    blend = Path(bpy.data.filepath)
    return blend.with_name(f"{blend.stem}_weft") if bpy.data.filepath else None


def home() -> Path:
    """A folder that can be written."""
    beside = _beside()
    try:
        if beside:
            beside.mkdir(exist_ok=True)
            (beside / _SPARE.name).mkdir()
            (beside / _SPARE.name).rmdir()
    except OSError:
        return _SPARE
    return beside or _SPARE


def warnings(folder: Path) -> list[str]:
    if _beside() in (None, folder.parent):
        return []
    return [f"The bake is not beside the file, but in {folder}. Saving the file in a folder that "
            "can be written takes it there"]


def blender_path(path: Path) -> str:
    return "//" + "/".join(path.parts[-3:]) if path.parents[1] == _beside() else str(path)


def file_of(cache: Any) -> Path:
    return Path(os.path.normpath(bpy.path.abspath(cache.filepath)))


def _caches() -> Iterator[Any]:
    for owner in bpy.data.objects:
        yield from [] if owner.library else playback.caches(owner)


def folders_in_use() -> set[Path]:
    unfinished = [Path(scene.weft.unfinished) for scene in bpy.data.scenes if scene.weft.unfinished]
    moved = [place / folder.name for folder in unfinished if (place := _beside())]
    return {*(file_of(cache).parent for cache in _caches()), *unfinished, *moved}


def prune(kept: set[Path]) -> None:
    """Deletes this file's bakes, but for these and those that it plays, now or as it was saved."""
    kept = kept | folders_in_use() | in_progress | _saved
    for place in filter(None, (_beside(), _SPARE)):
        for folder in place.glob("bake-*"):
            if FOLDER_NAME.fullmatch(folder.name) and folder not in kept:
                shutil.rmtree(folder, ignore_errors=True)


def _copied_home(folder: Path) -> Path:
    """Where it then is: where it was, if it cannot be copied."""
    if folder in in_progress or not folder.is_dir() or home() != _beside():
        return folder
    target = home() / folder.name
    try:
        if not (target.exists() and target.samefile(folder)):
            shutil.copytree(folder, target, dirs_exist_ok=True)
    except OSError:
        return folder
    return target


def _save_again() -> None:
    """Blender 3.4 tells a handler where the file goes only once it is written."""
    paths = bpy.context.preferences.filepaths
    versions, paths.save_version = paths.save_version, 0
    try:
        bpy.ops.wm.save_mainfile()
    finally:
        paths.save_version = versions


def _note_paths(*_: Any) -> None:
    _before_save[:] = [(cache, file_of(cache)) for cache in _caches()]


def _gather_bakes(*_: Any) -> None:
    unfinished = {scene: Path(scene.weft.unfinished) for scene in bpy.data.scenes
                  if scene.weft.unfinished}
    folders = {path.parent for _, path in _before_save} | set(unfinished.values())
    places = {folder: _copied_home(folder) for folder in folders}
    for scene, folder in unfinished.items():
        scene.weft.unfinished = str(places[folder])
    moved = [(cache, blender_path(places[path.parent] / path.name)) for cache, path in _before_save
             if places[path.parent] / path.name != file_of(cache)]
    _before_save.clear()
    for cache, path in moved:
        cache.filepath = path
    if moved:
        _save_again()
    _note_saved()
    prune(set())


def _note_saved(*_: Any) -> None:
    """What lies in the spare folder may be played by any file that was saved in this session."""
    spare = {folder for folder in _saved if folder.parent == _SPARE}
    _saved.clear()
    _saved.update(spare, folders_in_use())


def _clear_spare() -> None:
    if not any(folder.parent == _SPARE for folder in _saved):
        shutil.rmtree(_SPARE, ignore_errors=True)


_HANDLERS = {"save_pre": _note_paths, "save_post": _gather_bakes, "load_post": _note_saved}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(persistent(handler))
    atexit.register(_clear_spare)


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    atexit.unregister(_clear_spare)
