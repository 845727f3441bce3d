"""Worlds from scenes: bundled ones, files and dicts."""
from __future__ import annotations

import ctypes
import json
import os
from pathlib import Path
from typing import Any, Mapping

import numpy as np

from . import _arguments, _headers
from ._arguments import FilePath, Keys
from ._handle import Handle
from ._library import c, names, new
from .errors import InputError
from .world import World

_BODY_FRICTION = 0.5  # as `weft drape` has it


def bundled_scenes() -> dict[str, Path]:
    """The file of each scene that `load` knows by name."""
    files = sorted((_headers.FOLDER / "scenes").glob("*.*"))
    return {path.stem: path for path in files if path.suffix in (".yaml", ".xsp")}


def _plain(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.astype(float).tolist() if value.dtype.kind == "f" else value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, (Mapping, range)):
        return list(value) if isinstance(value, range) else dict(value)
    raise TypeError(f"a scene cannot hold {value!r:.60}")


def _yaml(value: Any) -> str:
    """JSON is YAML too, and keeps text as text."""
    try:
        return json.dumps(value, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(str(error)) from None


def _find(scene: FilePath) -> FilePath:
    if not isinstance(scene, str) or any(mark in scene for mark in (".", "/", os.sep)):
        return scene
    bundled = bundled_scenes()
    if scene not in bundled:
        raise InputError(f"{scene}: no bundled scene has this name, and a file needs its "
                         f"extension; the names are {', '.join(bundled)}")
    return bundled[scene]


def load(scene: FilePath | Keys, overrides: Keys | None = None, *,
         model: str = "penalty") -> World:
    """Makes a world from a bundled scene's name, a file, or a scene as a dict.

    `overrides` has paths as for `--set`, and values as in a scene. A dict's files are found from
    the working directory. `model` may be "xspringies" for a .xsp file.
    """
    load_file = c.weft_world_load
    if not isinstance(overrides, (Mapping, type(None))):
        raise InputError(f"overrides must be a dict, not {overrides!r:.60}")
    changes = [_arguments.text(f"{path}={_yaml(value)}", "an override")
               for path, value in (overrides or {}).items()]

    def create(handle: Handle, out: Any) -> None:
        options = new("weft_load_options", overrides=(ctypes.c_char_p * len(changes))(*changes),
                      override_count=len(changes),
                      model=_arguments.choice(model, "model", names(c.weft_model_name)),
                      warn=handle.messages.callback, user=handle.messages.user,
                      cancel=handle.watch.cancel, cancel_user=handle.watch.throttle)
        if isinstance(scene, Mapping):
            c.weft_world_load_text(_yaml(scene), "scene", options, out)
        else:
            load_file(_find(scene), options, out)

    return World.__new__(World)._create(create)


def drape(pattern: FilePath, body: FilePath | None = None, *, edge: float | None = None,
          fabric: str | Keys | None = None, overrides: Keys | None = None) -> World:
    """Meshes, sews and settles a pattern on a body, as `weft drape` does.

    `pattern` is GarmentCode's .json, or a scene whose first cloth has one. The garment is
    `world.cloths[0]`, and has a `drape_report`.
    """
    collider = body and {"mesh": {"file": body}, "friction": _BODY_FRICTION}
    own = {"cloth.0.pattern.drape": True, "cloth.0.pattern.edge": edge, "cloth.0.fabric": fabric,
           "colliders.0": collider}
    return load(pattern, {**_arguments.keys(own, "drape"), **(overrides or {})})
