"""Puts the engine's messages in Blender's terms: names, frames and coordinates."""
from __future__ import annotations

import contextlib
import re
import warnings
from typing import Iterator, Sequence

import numpy as np

from .engine import weft
from .shot import Shot
from .space import Reals, to_blender

_NUMBER = r"(-?[\d.]+(?:e[-+]?\d+)?)"
_PLACE = re.compile(rf"near \({_NUMBER}, {_NUMBER}, {_NUMBER}\)")
_TIME = re.compile(rf"\bat time {_NUMBER}")
_PART = re.compile(r"\b(cloth|collider) (\d+)\b")


@contextlib.contextmanager
def gathering(texts: list[str]) -> Iterator[None]:
    """Meanwhile the engine's warnings go there."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", weft.WeftWarning)
        try:
            yield
        finally:
            texts += [str(one.message) for one in caught if one.category is weft.WeftWarning]


def _nearest(names: Sequence[str], clouds: Sequence[Reals], place: Reals) -> str:
    return min(zip((np.linalg.norm(cloud - place, axis=1).min() for cloud in clouds), names))[1]


def _suspects(text: str, shot: Shot, world: weft.World | None) -> list[str]:
    """The objects that a message is about, where it numbers none."""
    cloths = [cloth.name for cloth in shot.cloths]
    found = _PLACE.search(text)
    if not found or not world:
        return [cloth.name for cloth in shot.cloths if cloth.pins or "pins" not in text]
    place = np.array(found.groups(), float)
    names = [_nearest(cloths, [cloth.positions for cloth in world.cloths], place)]
    if "collider" in text and shot.colliders:
        names.append(_nearest([collider.name for collider in shot.colliders],
                              [collider.vertices for collider in world.colliders], place))
    return names


def translate(text: str, shot: Shot, world: weft.World | None = None) -> str:
    names = {"cloth": [cloth.name for cloth in shot.cloths],
             "collider": [collider.name for collider in shot.colliders]}
    suspects = [] if _PART.search(text) else _suspects(text, shot, world)
    text = _TIME.sub(lambda m: f"in frame {shot.first_frame + round(float(m[1]) * shot.fps)}", text)
    text = _PLACE.sub(lambda m: "near ({:.3g}, {:.3g}, {:.3g})".format(
        *to_blender(np.array(m.groups(), float), shot.metres) + 0.0), text)
    text = _PART.sub(lambda m: f"“{names[m[1]][int(m[2])]}”", text)
    if suspects:
        return ", ".join(f"“{name}”" for name in suspects) + f": {text}"
    return text[:1].upper() + text[1:]
