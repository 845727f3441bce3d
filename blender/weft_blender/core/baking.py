"""Steps a shot into a folder of its own, so no bake can harm that of another shot.

The folder has a cache for each cloth in its object's coordinates, a checkpoint, and the warnings.
"""
from __future__ import annotations

import contextlib
import json
import re
import threading
import time
from pathlib import Path
from typing import Iterator

import numpy as np

from . import messages, pc2
from .building import build_world
from .engine import weft
from .shot import Shot, ShotError, file_stem
from .space import Reals, to_local

FOLDER_NAME = re.compile(r"bake-[0-9a-f]{16}")
_CHECKPOINT_SECONDS = 5  # the most work that a crash loses


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(content)
    draft.replace(path)


class Bake:
    """One thread may `run` it while another reads its progress, and calls `stop`."""

    def __init__(self, shot: Shot, home: Path, threads: int = 0,
                 result: Path | None = None) -> None:
        """One that is to `adopt` a `result` keeps apart from all other bakes of the same shot."""
        self.shot, self._threads = shot, threads
        self.folder = home / f"bake-{shot.digest(pc2.read(result) if result else b'')}"
        self.caches = [self.folder / f"{file_stem(index, cloth.name)}.pc2"
                       for index, cloth in enumerate(shot.cloths)]
        self.frames_done = 0
        self.frames_resumed = 0  # of those, the ones that an earlier run made
        self.warnings: list[str] = []
        self._stopping = threading.Event()
        self._world: weft.World | None = None

    @property
    def is_finished(self) -> bool:
        return self.frames_done >= self.shot.frame_count

    def stop(self) -> None:
        """`run` soon returns, and gives up the frame that it is in."""
        self._stopping.set()

    def run(self) -> None:
        """Goes on from the folder's checkpoint. Raises ShotError or OSError."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._translating():
            world = build_world(self.shot)
        with world:
            self._world = world
            if self._threads:
                world.set("simulation.threads", self._threads)
            self._resume(world)
            self._step(world)

    def adopt(self, path: Path) -> None:
        """Takes its frames from what `weft sim -o` made of the exported scene."""
        frames = pc2.read(path)
        wanted = self.shot.frame_count, sum(cloth.poses.shape[1] for cloth in self.shot.cloths)
        if frames.shape[:2] != wanted:
            raise ShotError(f"{path.name} has {len(frames)} frames of {frames.shape[1]} vertices, "
                            f"and this shot has {wanted[0]} of {wanted[1]}")
        self.folder.mkdir(parents=True, exist_ok=True)
        for positions in frames:
            self._write_frame(positions)

    @contextlib.contextmanager
    def _translating(self) -> Iterator[None]:
        texts: list[str] = []
        try:
            with messages.gathering(texts):
                yield
        except weft.Error as error:
            raise ShotError(messages.translate(str(error), self.shot, self._world)) from None
        finally:
            told = [messages.translate(text, self.shot, self._world) for text in texts]
            self.warnings = list(dict.fromkeys(self.warnings + told))

    def _resume(self, world: weft.World) -> None:
        """Whatever is missing or damaged, the bake starts anew."""
        start = world.copy()
        try:
            world.restore((self.folder / "checkpoint").read_bytes())
            warnings = json.loads((self.folder / "warnings.json").read_bytes())
        except (OSError, ValueError, weft.Error):
            return world.assign(start)
        count = round(world.time * self.shot.fps) + 1
        if min(map(pc2.frame_count, self.caches)) < count:
            return world.assign(start)
        self.frames_done = self.frames_resumed = count
        self.warnings = warnings

    def _step(self, world: weft.World) -> None:
        saved = time.monotonic()
        while not self.is_finished and self._advance(world):
            self._write_frame(world.positions)
            if time.monotonic() > saved + _CHECKPOINT_SECONDS:
                self._save(world)
                saved = time.monotonic()
        if self.frames_done > self.frames_resumed:
            self._save(world)

    def _advance(self, world: weft.World) -> bool:
        """To the next frame, unless it is stopped."""
        with self._translating():
            try:
                if not self._stopping.is_set():
                    world.advance(world.frame_time(self.frames_done), stop=self._stopping)
                    return True
            except weft.Error:
                if not self._stopping.is_set():
                    raise
        return False

    def _write_frame(self, positions: Reals) -> None:
        ends = np.cumsum([cloth.poses.shape[1] for cloth in self.shot.cloths])
        for cloth, path, own in zip(self.shot.cloths, self.caches, np.split(positions, ends)):
            local = to_local(cloth.matrix(self.frames_done), own, self.shot.metres)
            pc2.write(path, self.frames_done, local[np.newaxis])
        self.frames_done += 1

    def _save(self, world: weft.World) -> None:
        _replace(self.folder / "warnings.json", json.dumps(self.warnings).encode())
        _replace(self.folder / "checkpoint", world.checkpoint())
