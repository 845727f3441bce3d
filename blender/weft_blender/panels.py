"""The panel in the Physics tab."""
from __future__ import annotations

import textwrap
import math
from typing import Any

import bpy

from . import playback, storage
from .job import Job
from .properties import FABRIC, SCALED_MAPS
from .reading import gravity

_LETTER_PIXELS, _MARGIN_PIXELS = 6.2, 75  # at an interface scale of 1


def _message(layout: Any, context: Any, text: str, icon: str) -> None:
    """Blender's labels do not wrap."""
    width = context.region.width / context.preferences.system.ui_scale - _MARGIN_PIXELS
    column = layout.box().column(align=True)
    column.alert, column.scale_y = icon == "CANCEL", 0.8
    for number, line in enumerate(textwrap.wrap(text, max(10, int(width / _LETTER_PIXELS)))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def _draw_bake(layout: Any, context: Any) -> None:
    settings = context.scene.weft
    if Job.running:
        return _message(layout, context, f"{Job.running.progress}. Esc stops", "TIME")
    row = layout.row(align=True)
    row.scale_y = 1.4
    row.operator("weft.bake", text="Resume" if settings.unfinished else "Bake", icon="PLAY")
    row.operator("weft.free", icon="TRASH")
    if settings.status:
        layout.label(text=settings.status, icon="PAUSE" if settings.unfinished else "CHECKMARK")
    if settings.error:
        _message(layout, context, settings.error, "CANCEL")
    for path in map(storage.file_of, playback.caches(context.object)):
        if not path.exists():
            _message(layout, context, f"The bake is missing from {path.parent}", "CANCEL")
    for warning in settings.warnings.splitlines():
        _message(layout, context, warning, "ERROR")


class _Panel(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "physics"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None

    def column(self, settings: Any, *names: str) -> Any:
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        for name in names:
            column.prop(settings, name)
        return column


class WEFT_PT_main(_Panel):
    bl_label = "Weft"

    def draw(self, context: Any) -> None:
        owner, settings = context.object, context.object.weft
        self.layout.row().prop(settings, "role", expand=True)
        if settings.role == "CLOTH":
            self.column(settings, "fabric").prop_search(settings, "pin_group", owner,
                                                        "vertex_groups")
        elif settings.role == "COLLIDER":
            self.column(settings, "collider_friction", "margin")
        _draw_bake(self.layout, context)


class _Subpanel(_Panel):
    bl_parent_id, bl_options = "WEFT_PT_main", {"DEFAULT_CLOSED"}


class _ClothPanel(_Subpanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.object.weft.role == "CLOTH"


class WEFT_PT_cloth(_ClothPanel):
    bl_label = "Cloth"

    def draw(self, context: Any) -> None:
        settings = context.object.weft
        column = self.column(settings, "pressure", "shrink", "layer", "friction", "grain",
                             "self_collision", "sew", "weld", "rest_from_uvs")
        if settings.rest_from_uvs:
            column.prop(settings, "uv_scale")
        column.prop_search(settings, "last_modifier", context.object, "modifiers")


class WEFT_PT_fabric(_ClothPanel):
    bl_label = "Custom Fabric"

    def draw_header(self, context: Any) -> None:
        self.layout.prop(context.object.weft, "custom", text="")

    def draw(self, context: Any) -> None:
        self.column(context.object.weft, *FABRIC).enabled = context.object.weft.custom


class WEFT_PT_maps(_ClothPanel):
    bl_label = "Maps"

    def draw(self, context: Any) -> None:
        settings = context.object.weft
        column = self.column(settings)
        for name in (*SCALED_MAPS, "shrink"):
            column.prop_search(settings, f"{name}_group", context.object, "vertex_groups")
            if name in SCALED_MAPS and getattr(settings, f"{name}_group"):
                column.prop(settings, f"{name}_factor")


class WEFT_PT_shot(_Subpanel):
    bl_label = "Shot"

    def draw(self, context: Any) -> None:
        settings = context.scene.weft
        self.column(settings, "step", "auto_preroll", *([] if settings.auto_preroll else
                                                        ["preroll"]), "air")
        self.column(settings, "wind", "gusts", "turbulence").enabled = settings.air
        self.layout.label(text=f"Gravity: {math.hypot(*gravity(context.scene)):.3g} m/s²")


class WEFT_PT_files(_Subpanel):
    bl_label = "Files"

    def draw(self, context: Any) -> None:
        self.layout.operator("weft.import_pattern", icon="MOD_CLOTH")
        row = self.layout.row(align=True)
        row.operator("weft.export_scene", icon="EXPORT")
        row.operator("weft.load_result", icon="IMPORT")
        self.layout.operator("weft.delete_old_bakes", icon="TRASH")


register, unregister = bpy.utils.register_classes_factory(
    (WEFT_PT_main, WEFT_PT_cloth, WEFT_PT_fabric, WEFT_PT_maps, WEFT_PT_shot, WEFT_PT_files))
