"""Where bakes lie: those of NAME.blend in NAME_weft beside it, by relative paths.

Saving copies in any that lie elsewhere. Until the first save, or where that folder cannot be
written, they lie among Blender's user files. A copy or a backup of the file may play any bake that
was ever saved, so only the user deletes one of those.
"""
from __future__ import annotations

import atexit
import contextlib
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
_unsaved: set[Path] = set()  # folders that were made since Blender started, and that no file names
_on_disk: set[Path] = set()  # folders that this file plays, as it was last saved
_before_save: dict[str, Any] = {}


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


def claim(folder: Path) -> None:
    """Before a bake is written there."""
    if not folder.exists():
        _unsaved.add(folder)


def warnings(folder: Path) -> list[str]:
    if _beside() in (None, folder.parent):
        return []
    return [f"The bake is not beside the file, but in {folder}. Saving the file in a folder that "
            "can be written takes it there"]


def blender_path(path: Path) -> str:
    return "//" + "/".join(path.parts[-3:]) if path.parents[1] == _beside() else str(path)


def file_of(cache: Any) -> Path:
    return Path(os.path.normpath(bpy.path.abspath(bpy.path.native_pathsep(cache.filepath))))


def _caches() -> Iterator[Any]:
    for owner in bpy.data.objects:
        yield from [] if owner.library else playback.caches(owner)


def folders_in_use() -> set[Path]:
    unfinished = [Path(scene.weft.unfinished) for scene in bpy.data.scenes if scene.weft.unfinished]
    moved = [place / folder.name for folder in unfinished if (place := _beside())]
    return {*(file_of(cache).parent for cache in _caches()), *unfinished, *moved}


def _delete(folders: set[Path]) -> None:
    for folder in folders - in_progress:
        shutil.rmtree(folder, ignore_errors=True)
        _unsaved.discard(folder)


def prune(kept: set[Path]) -> None:
    """Deletes the bakes that were never saved, but for these and those in use."""
    _delete(_unsaved - kept - folders_in_use())


def delete_old() -> None:
    """Deletes the bakes beside the file, but for those that it plays, now or as it was saved."""
    if beside := _beside():
        found = {folder for folder in beside.glob("bake-*") if FOLDER_NAME.fullmatch(folder.name)}
        _delete(found - _on_disk - folders_in_use())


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


def _file_version() -> tuple[str, int, int] | None:
    try:
        status = os.stat(bpy.data.filepath)
    except OSError:
        return None
    return bpy.data.filepath, status.st_ino, status.st_mtime_ns


def _note_paths(*_: Any) -> None:
    """Saving under another name changes what "//" means."""
    _before_save.update(version=_file_version(),
                        paths=[(cache, file_of(cache)) for cache in _caches()])


def _gather_bakes(paths: list[tuple[Any, Path]]) -> None:
    unfinished = {scene: Path(scene.weft.unfinished) for scene in bpy.data.scenes
                  if scene.weft.unfinished}
    folders = {path.parent for _, path in paths} | set(unfinished.values())
    places = {folder: _copied_home(folder) for folder in folders}
    for scene, folder in unfinished.items():
        scene.weft.unfinished = str(places[folder])
    moved = [(cache, blender_path(places[path.parent] / path.name)) for cache, path in paths
             if places[path.parent] / path.name != file_of(cache)]
    for cache, path in moved:
        cache.filepath = path
    if moved:
        _save_again()


def _note_on_disk(*_: Any) -> None:
    _on_disk.clear()
    _on_disk.update(folders_in_use())
    _unsaved.difference_update(_on_disk)


def _after_save(*_: Any) -> None:
    """Save Copy leaves the open file as it is on disk, and the copy plays the bakes in place."""
    if _file_version() != _before_save["version"]:
        _gather_bakes(_before_save["paths"])
        _note_on_disk()
    _unsaved.difference_update(folders_in_use())


def _clear_spare() -> None:
    _delete({folder for folder in _unsaved if folder.parent == _SPARE})
    with contextlib.suppress(OSError):
        _SPARE.rmdir()


_HANDLERS = {"save_pre": _note_paths, "save_post": _after_save, "load_post": _note_on_disk}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(persistent(handler))
    atexit.register(_clear_spare)


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    atexit.unregister(_clear_spare)
