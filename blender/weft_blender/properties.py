"""The settings of objects and scenes, with units, ranges and tooltips from the engine's tables."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy import props

from .core.engine import weft

_LARGEST = 1e9


@dataclass(frozen=True)
class Field:
    """A parameter of the engine's as a property. It is shown in `unit`s, of `size` in SI."""
    path: str
    label: str
    default: Any = None
    unit: str = ""
    size: float = 1

    def declare(self) -> Any:
        table = weft.parameter(self.path)
        unit = self.unit or table.unit
        default = table.default if self.default is None else self.default
        keys: dict[str, Any] = {"name": f"{self.label} ({unit})" if unit else self.label,
                                "description": table.description.rstrip("."), "options": set()}
        if self._has_auto():
            keys["description"] += ". 0 is automatic"
        if table.type is bool:
            return props.BoolProperty(default=default, **keys)
        low, high = (float(np.clip(limit / self.size, -_LARGEST, _LARGEST))
                     for limit in table.range)
        if table.type is int:
            return props.IntProperty(default=default, min=int(low), max=int(high), **keys)
        keys.update(min=low + 1e-4 * ("above_least" in table.traits and not self._has_auto()),
                    max=high - 1e-4 * ("below_most" in table.traits), precision=3)
        if table.usual_range != (0, 0):
            keys.update(soft_min=table.usual_range[0] / self.size,
                        soft_max=table.usual_range[1] / self.size)
        if table.components == 1:
            return props.FloatProperty(default=self.shown(default), **keys)
        return props.FloatVectorProperty(default=self.shown(default), size=table.components,
                                         subtype="XYZ" if table.components == 3 else "NONE", **keys)

    def shown(self, value: Any) -> Any:
        count = weft.parameter(self.path).components
        numbers = np.broadcast_to(0 if value == "auto" else value, count) / self.size
        return numbers.tolist() if count > 1 else float(numbers[0])

    def value(self, shown: Any) -> Any:
        """In SI, as it was typed: Blender keeps single precision."""
        if isinstance(shown, (bool, int)):
            return shown
        if not isinstance(shown, float):
            return [self.value(number) for number in shown]
        return "auto" if shown == 0 and self._has_auto() else float(f"{shown * self.size:.7g}")

    def _has_auto(self) -> bool:
        return self.default is None and "auto" in weft.parameter(self.path).traits


FABRIC = {
    "density": Field("cloth.*.fabric.density", "Density"),
    "stretch": Field("cloth.*.fabric.stretch", "Stretch"),
    "shear": Field("cloth.*.fabric.shear", "Shear"),
    "poisson": Field("cloth.*.fabric.poisson", "Poisson's Ratio"),
    "bending": Field("cloth.*.fabric.bending", "Bending", unit="µN·m", size=1e-6),
    "thickness": Field("cloth.*.fabric.thickness", "Thickness", unit="mm", size=1e-3),
    "damping": Field("cloth.*.fabric.damping", "Damping", unit="ms", size=1e-3),
    "strain_limit": Field("cloth.*.fabric.strain_limit", "Strain Limit"),
    "yield_curvature": Field("cloth.*.fabric.yield_curvature", "Creasing"),
}
OBJECT = {
    **FABRIC,
    "shrink": Field("cloth.*.fabric.shrink", "Shrink"),
    "pressure": Field("cloth.*.pressure", "Pressure"),
    "layer": Field("cloth.*.layer", "Layer"),
    "self_collision": Field("cloth.*.self_collision", "Self-Collision", True),
    "friction": Field("cloth.*.friction", "Friction"),
    "grain": Field("cloth.*.mesh.grain", "Grain"),
    "uv_scale": Field("cloth.*.mesh.uv_scale", "UV Scale"),
    "collider_friction": Field("colliders.*.friction", "Friction", 0.4),
    "margin": Field("colliders.*.margin", "Margin", 0.002, "mm", 1e-3),
}
SCENE = {
    "step": Field("simulation.dt", "Step", 1 / 60, "ms", 1e-3),
    "preroll": Field("simulation.preroll", "Preroll", 1),
    "air": Field("wind.enabled", "Air", True),
    "wind": Field("wind.velocity", "Wind"),
    "gusts": Field("wind.gusts.strength", "Gusts"),
    "turbulence": Field("wind.turbulence.strength", "Turbulence"),
}
SCALED_MAPS = ("stretch", "bending", "density", "friction")


def value(settings: Any, name: str) -> Any:
    """Of `object.weft` or `scene.weft`, as a scene file has it."""
    return {**OBJECT, **SCENE}[name].value(getattr(settings, name))


def fabric_property(**keys: Any) -> Any:
    return props.EnumProperty(name="Fabric", description="A preset", default="cotton", **keys,
                              items=[(name, name.title(), "") for name in weft.fabrics()])


def _load_preset(settings: Any, context: Any) -> None:
    with weft.World() as world:
        scrap = world.add_grid((2, 2), fabric=settings.fabric)
        for name, field in FABRIC.items():
            setattr(settings, name, field.shown(scrap.get(f"fabric.{name}")))


def _flag(name: str, description: str, default: bool = False, **keys: Any) -> Any:
    return props.BoolProperty(name=name, description=description, default=default, options=set(),
                              **keys)


def _object_properties() -> dict[str, Any]:
    declared = {
        "role": props.EnumProperty(name="Role", options=set(), items=[
            ("NONE", "None", "Takes no part"), ("CLOTH", "Cloth", "Is simulated"),
            ("COLLIDER", "Collider", "Keeps cloth out, as it is in each frame")]),
        "fabric": fabric_property(options=set(), update=_load_preset),
        "custom": _flag("Custom Fabric", "Edit the preset's values", update=_load_preset),
        "pin_group": props.StringProperty(name="Pins", description=(
            "Vertices that follow the object's own animation. Weights under 1 hold softly")),
        "sew": _flag("Sew Loose Edges", "Draw edges of no face shut, as seams", True),
        "weld": _flag("Weld", "Vertices in the same place move as one"),
        "rest_from_uvs": _flag("Rest in UV Shape", "The UVs are the flat panels, as they were cut"),
        "last_modifier": props.StringProperty(name="Simulate After", description=(
            "The last modifier whose result is simulated. If empty, it is the last that poses or "
            "completes the mesh")),
        "shrink_group": props.StringProperty(name="Shrink", description="Shrink by these weights"),
        "stack_edits": props.StringProperty(options={"HIDDEN"}),  # see playback.py
    }
    for name in SCALED_MAPS:
        declared[f"{name}_group"] = props.StringProperty(
            name=name.title(), description=f"Where the {name} is scaled by the factor")
        declared[f"{name}_factor"] = props.FloatProperty(
            name="Factor", description=f"Scales the {name} where the weight is 1", default=10,
            min=1e-3, soft_max=100, options=set())
    return {**declared, **{name: field.declare() for name, field in OBJECT.items()}}


def _scene_properties() -> dict[str, Any]:
    return {
        "auto_preroll": _flag("Automatic Preroll", "Settle before the first frame for as long as "
                              "seams and layers need", True),
        "status": props.StringProperty(),
        "error": props.StringProperty(),
        "warnings": props.StringProperty(),  # one on each line
        "unfinished": props.StringProperty(),  # the folder of a bake that can be resumed
        **{name: field.declare() for name, field in SCENE.items()}}


_GROUPS = {owner: type(f"Weft{owner}Settings", (bpy.types.PropertyGroup,),
                       {"__annotations__": declared})
           for owner, declared in (("Object", _object_properties()),
                                   ("Scene", _scene_properties()))}


def register() -> None:
    for owner, group in _GROUPS.items():
        bpy.utils.register_class(group)
        getattr(bpy.types, owner).weft = props.PointerProperty(type=group)


def unregister() -> None:
    for owner, group in _GROUPS.items():
        del getattr(bpy.types, owner).weft
        bpy.utils.unregister_class(group)
