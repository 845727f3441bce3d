"""Plays a bake on the user's own object, through a Mesh Cache modifier.

It overwrites what the modifiers above it did, so nothing is applied twice. Any other change to the
stack is noted in `stack_edits`, for `detach` to undo.
"""
from __future__ import annotations

import json
from pathlib import PureWindowsPath
from typing import Any

import bpy

from .core import stack
from .core.baking import FOLDER_NAME


def caches(owner: Any) -> list[Any]:
    """Its modifiers that play a bake. They are known by their files, so they can be renamed."""
    return [modifier for modifier in owner.modifiers if modifier.type == "MESH_CACHE"
            and FOLDER_NAME.fullmatch(PureWindowsPath(modifier.filepath.lstrip("/")).parent.name)]


def before_simulation(owner: Any) -> list[str]:
    own = caches(owner)
    return stack.before_simulation([one for one in owner.modifiers if one not in own],
                                   owner.weft.last_modifier)


def _arrange(owner: Any, names: list[str]) -> None:
    """Puts these at the top."""
    for index, name in enumerate(names):
        if owner.modifiers.find(name) != index:
            with bpy.context.temp_override(object=owner):
                bpy.ops.object.modifier_move_to_index(modifier=name, index=index)


def _needed_values(modifier: Any, is_before: bool) -> dict[str, Any]:
    """A render must give the cache the vertices that were baked, and simulate nothing again."""
    if modifier.type in stack.SIMULATING:
        return {"show_viewport": False, "show_render": False}
    if not is_before:
        return {}
    twins = {"show_render": "show_viewport", "render_levels": "levels", "render_steps": "steps"}
    return {name: getattr(modifier, twin) for name, twin in twins.items()
            if hasattr(modifier, name)}


def attach(owner: Any, scene: Any, path: str, first_frame: int) -> None:
    detach(owner)
    before, order = before_simulation(owner), owner.modifiers.keys()
    edits: dict[str, Any] = {"order": [] if order[:len(before)] == before else order, "values": []}
    for modifier in owner.modifiers:
        for name, needed in _needed_values(modifier, modifier.name in before).items():
            if getattr(modifier, name) != needed:
                edits["values"].append((modifier.name, name, getattr(modifier, name)))
                setattr(modifier, name, needed)
    owner.weft.stack_edits = json.dumps(edits)
    cache = owner.modifiers.new("Weft Bake", "MESH_CACHE")
    cache.show_viewport = False  # on its way up, it would meet meshes that it does not fit
    _arrange(owner, [*before, cache.name])
    cache.cache_format, cache.filepath, cache.frame_start = "PC2", path, first_frame
    cache.frame_scale = scene.render.frame_map_new / scene.render.frame_map_old
    cache.show_viewport = True


def detach(owner: Any) -> None:
    for cache in caches(owner):
        owner.modifiers.remove(cache)
    if not owner.weft.stack_edits:
        return
    edits = json.loads(owner.weft.stack_edits)
    owner.weft.stack_edits = ""
    _arrange(owner, [name for name in edits["order"] if name in owner.modifiers])
    for modifier, name, earlier in edits["values"]:
        if hasattr(owner.modifiers.get(modifier), name):
            setattr(owner.modifiers[modifier], name, earlier)
