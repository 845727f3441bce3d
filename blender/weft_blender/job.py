"""A bake from start to end: it reads the scene, steps on a thread, and then shows the result."""
from __future__ import annotations

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import bpy

from . import playback, reading, storage
from .core.baking import Bake
from .core.shot import Shot, ShotError

_SLICE_SECONDS = 0.1  # of reading, between redraws


def _plays_finished_bake(owner: Any, scene: Any) -> bool:
    unfinished = Path(scene.weft.unfinished).name
    return any(path.exists() and path.parent.name != unfinished
               for path in map(storage.file_of, playback.caches(owner)))


def show(scene: Any, bake: Bake) -> list[str]:
    """One that is not finished only plays where no finished one does. Returns the warnings."""
    earlier = storage.folders_in_use()
    for cloth, path in zip(bake.shot.cloths, bake.caches):
        owner = scene.objects.get(cloth.name)
        if owner is None:
            bake.warnings.append(f"“{cloth.name}” was renamed or deleted during the bake")
        elif bake.is_finished or bake.frames_done and not _plays_finished_bake(owner, scene):
            playback.attach(owner, scene, storage.blender_path(path), bake.shot.first_frame)
    first, settings = bake.shot.first_frame, scene.weft
    last = first + min(bake.frames_done, bake.shot.frame_count) - 1
    if bake.is_finished:
        settings.status, settings.unfinished = f"Baked frames {first} to {last}", ""
    elif bake.frames_done:
        settings.status, settings.unfinished = f"Stopped after frame {last}", str(bake.folder)
    warnings = bake.warnings + storage.warnings(bake.folder)
    settings.warnings = "\n".join(warnings)
    storage.prune(earlier)  # which one step of undo would play
    return warnings


class Job:
    """Only the engine runs on the thread. An undo may replace the scene, so it is kept by name."""
    running: Job | None = None

    def __init__(self, context: Any) -> None:
        self._scene_name = context.scene.name
        self._frames = range(context.scene.frame_start, context.scene.frame_end + 1)
        self._reader = reading.read_shot(context)
        self._frames_read = 0
        self._omissions: list[str] = []
        self._stepping: Future[None] | None = None
        self._failure: Exception | None = None
        self.bake: Bake | None = None
        Job.running = self

    @property
    def progress(self) -> str:
        if not self.bake:
            return f"Reading frame {self._frames_read} of {len(self._frames)}"
        if not self.bake.frames_done:
            return "Settling before the first frame"
        share = self.bake.frames_done / len(self._frames)
        return f"Baking frame {self._frames[0] + self.bake.frames_done} ({share:.0%})"

    def proceed(self, patience: float) -> bool:
        """Does or awaits a little of the work. True once the rest is for `finish`."""
        if self._stepping:
            return bool(wait([self._stepping], patience).done)
        try:
            self._read()
        except Exception as error:
            self._failure = error
        return self._failure is not None

    def _read(self) -> None:
        end = time.monotonic() + _SLICE_SECONDS
        try:
            while time.monotonic() < end:
                self._frames_read = next(self._reader) - self._frames[0] + 1
        except StopIteration as stop:
            self._start_stepping(stop.value)

    def _start_stepping(self, shot: Shot) -> None:
        scene = bpy.context.scene
        self._omissions = reading.omissions(scene, bpy.context.view_layer, shot)
        threads = scene.render.threads if scene.render.threads_mode == "FIXED" else 0
        self.bake = Bake(shot, storage.home(), threads)
        storage.claim(self.bake.folder)
        storage.in_progress.add(self.bake.folder)
        worker = ThreadPoolExecutor(1)
        self._stepping = worker.submit(self.bake.run)
        worker.shutdown(wait=False)

    def close(self) -> None:
        """Stops it, and waits for the thread."""
        self._reader.close()
        if self.bake and self._stepping:
            self.bake.stop()
            wait([self._stepping])
            storage.in_progress.discard(self.bake.folder)
        Job.running = None

    def finish(self) -> list[str]:
        """After `close`: shows what there is, and raises any failure or returns the warnings."""
        if self._failure:
            raise self._failure
        if not self.bake or not self._stepping:
            return []
        scene = bpy.data.scenes.get(self._scene_name)
        if scene is None:
            raise ShotError(f"The scene “{self._scene_name}” was renamed or deleted in the bake")
        self.bake.warnings += self._omissions
        warnings = show(scene, self.bake)
        self._stepping.result()
        return warnings
