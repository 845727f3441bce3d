"""A skeleton, skin and clip, from arrays to the library's weft_rig."""
from __future__ import annotations

from typing import Any

import numpy as np

from . import _arguments
from ._library import array_of, fill, new, rows
from ._shapes import refuse_rest

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weight": 1}  # in weft_property's order
_INTERPOLATIONS = ("linear", "step", "cubic")


def _node(value: Any) -> Any:
    standing = {"rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
    return new("weft_transform", **{**standing, **_arguments.keys(value, "a node")})


def _channel(value: Any) -> Any:
    keys = _arguments.keys(value, "a channel")
    name, interpolation = keys.pop("property", None), keys.pop("interpolation", "linear")
    channel = new("weft_channel", property=_arguments.choice(name, "property", list(_WIDTHS)),
                  interpolation=_arguments.choice(interpolation, "interpolation", _INTERPOLATIONS),
                  index=keys.pop("index", 0))
    times = _arguments.reals(keys.pop("times", None), "times", (None,))
    shape = (len(times), *[3] * (interpolation == "cubic"), *[_WIDTHS[name]] * (name != "weight"))
    values = _arguments.reals(keys.pop("values", None), "values", shape)
    refuse_rest(keys, "a channel")
    return fill(channel, times=times, key_count=len(times), values=values)


def _take_skin(made: Any, keys: dict[str, Any]) -> None:
    joints = _arguments.ids(keys.pop("joint_nodes", range(made.node_count)), "joint_nodes")
    binds = _arguments.reals(keys.pop("inverse_binds", [np.eye(3, 4)] * len(joints)),
                             "inverse_binds", (len(joints), 3, 4))
    shape = (made.vertex_count, len(joints))
    weights = _arguments.reals(keys.pop("weights", None if len(joints) else np.zeros(shape)),
                               "weights", shape)
    found = np.nonzero(weights)
    influences = rows("weft_influence", len(found[0]))
    (influences["vertex"], influences["joint"]), influences["weight"] = found, weights[found]
    fill(made, joint_nodes=joints, joint_count=len(joints), inverse_binds=binds,
         influences=influences, influence_count=len(influences))


def _take_morphs(made: Any, keys: dict[str, Any]) -> None:
    morphs = _arguments.reals(keys.pop("morphs", []), "morphs", (None, made.vertex_count, 3))
    weights = _arguments.reals(keys.pop("morph_weights", np.zeros(len(morphs))), "morph_weights",
                               (len(morphs),))
    vertices, targets = np.nonzero(morphs.any(axis=2).T)
    offsets = rows("weft_morph_offset", len(vertices))
    offsets["vertex"], offsets["target"] = vertices, targets
    offsets["offset"] = morphs[targets, vertices]
    fill(made, morph_weights=weights, target_count=len(morphs), offsets=offsets,
         offset_count=len(offsets))


def rig(value: Any, vertex_count: int) -> Any:
    keys = _arguments.keys(value, "rig")
    nodes = [_node(node) for node in _arguments.items(keys.pop("nodes", []), "nodes")]
    clip = [_channel(channel) for channel in _arguments.items(keys.pop("channels", []), "channels")]
    parents = _arguments.integers(keys.pop("parents", [-1] * len(nodes)), "parents", (len(nodes),))
    made = new("weft_rig", vertex_count=vertex_count, parents=parents,
               nodes=array_of("weft_transform", nodes), node_count=len(nodes),
               channels=array_of("weft_channel", clip), channel_count=len(clip))
    _take_skin(made, keys)
    _take_morphs(made, keys)
    refuse_rest(keys, "rig")
    return made
