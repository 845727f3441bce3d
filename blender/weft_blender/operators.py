"""The buttons."""
from __future__ import annotations

from pathlib import Path
from typing import Any, Callable

import bpy
from bpy import props
from bpy_extras.io_utils import ExportHelper, ImportHelper

from . import meshes, playback, reading, storage
from .core.baking import Bake
from .core.export import export_scene
from .core.garments import make_garment
from .core.shot import Shot, ShotError
from .job import Job, show
from .properties import fabric_property

_TICK_SECONDS = 0.1


def _read_shot(context: Any) -> Shot:
    reader = reading.read_shot(context)
    try:
        while True:
            next(reader)
    except StopIteration as stop:
        shot: Shot = stop.value
        return shot


def _only(pattern: str) -> Any:
    return props.StringProperty(default=pattern, options={"HIDDEN"})


class _Reporting(bpy.types.Operator):
    """Its failures go to the panel, and to Blender's reports."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Job.running is None

    def attempt(self, context: Any, action: Callable[[], list[str]]) -> set[str]:
        """`action` returns its warnings."""
        settings = context.scene.weft
        settings.error = ""
        try:
            for warning in action():
                self.report({"WARNING"}, warning)
        except (ShotError, OSError) as error:
            settings.error = str(error)
        except MemoryError:
            settings.error = "There is not enough memory for this shot"
        if settings.error:
            self.report({"ERROR"}, settings.error)
        return {"CANCELLED" if settings.error else "FINISHED"}


class WEFT_OT_bake(_Reporting):
    """Simulate all cloth over the scene's frames. Esc stops it, and it goes on from there unless \
the shot has changed"""
    bl_idname, bl_label, bl_options = "weft.bake", "Bake", {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        job = Job(context)
        try:
            while not job.proceed(_TICK_SECONDS):
                pass
        finally:
            job.close()
        return self.attempt(context, job.finish)

    def invoke(self, context: Any, event: Any) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        self._job, self._shown = Job(context), ""
        self._timer = context.window_manager.event_timer_add(_TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        is_stopped = event.type == "ESC" and event.value == "PRESS"
        if is_stopped and self._job.bake:
            self._job.bake.stop()
            return {"RUNNING_MODAL"}
        if is_stopped or event.type == "TIMER" and self._job.proceed(0):
            self.cancel(context)
            return self.attempt(context, self._job.finish)
        if event.type == "TIMER" and self._job.progress != self._shown:
            self._shown = self._job.progress
            self._redraw(context, f"Weft: {self._shown}. Esc stops")
        # While the scene is being read, it must not be edited or saved.
        return {"PASS_THROUGH" if self._job.bake else "RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        self._job.close()
        context.window_manager.event_timer_remove(self._timer)
        self._redraw(context, None)

    def _redraw(self, context: Any, status: str | None) -> None:
        if context.workspace:
            context.workspace.status_text_set(status)
        for window in context.window_manager.windows:
            for area in window.screen.areas:
                if area.type == "PROPERTIES":
                    area.tag_redraw()


class WEFT_OT_free(_Reporting):
    """Take the bake off all objects but colliders, and leave them as they were"""
    bl_idname, bl_label, bl_options = "weft.free", "Free", {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        earlier, settings = storage.folders_in_use(), context.scene.weft
        for owner in context.scene.objects:
            if owner.weft.role != "COLLIDER" and not owner.library:
                playback.detach(owner)
        settings.status = settings.error = settings.warnings = settings.unfinished = ""
        storage.prune(earlier)
        return {"FINISHED"}


class WEFT_OT_delete_old_bakes(_Reporting):
    """Delete the bakes beside this file that it no longer plays. Its copies and backups may \
still play them"""
    bl_idname, bl_label = "weft.delete_old_bakes", "Delete Old Bakes"

    def invoke(self, context: Any, event: Any) -> set[str]:
        return set(context.window_manager.invoke_confirm(self, event))

    def execute(self, context: Any) -> set[str]:
        storage.delete_old()
        return {"FINISHED"}


class WEFT_OT_export_scene(_Reporting, ExportHelper):
    """Write the shot as a scene for `weft sim`"""
    bl_idname, bl_label = "weft.export_scene", "Export Scene"
    filename_ext = ".yaml"
    __annotations__ = {"filter_glob": _only("*.yaml")}

    def execute(self, context: Any) -> set[str]:
        def export() -> list[str]:
            shot = _read_shot(context)
            export_scene(shot, Path(bpy.path.abspath(self.filepath)))
            return reading.omissions(context.scene, context.view_layer, shot)
        return self.attempt(context, export)


class WEFT_OT_load_result(_Reporting, ImportHelper):
    """Play the .pc2 that `weft sim` made of the exported scene, as if it had been baked here"""
    bl_idname, bl_label, bl_options = "weft.load_result", "Load Result", {"UNDO"}
    __annotations__ = {"filter_glob": _only("*.pc2")}

    def execute(self, context: Any) -> set[str]:
        def load() -> list[str]:
            path = Path(bpy.path.abspath(self.filepath))
            bake = Bake(_read_shot(context), storage.home(), result=path)
            storage.claim(bake.folder)
            bake.adopt(path)
            return show(context.scene, bake)
        return self.attempt(context, load)


class WEFT_OT_import_pattern(_Reporting, ImportHelper):
    """Make cloth from a sewing pattern in GarmentCode's JSON"""
    bl_idname, bl_label, bl_options = "weft.import_pattern", "Import Pattern", {"UNDO"}
    __annotations__ = {
        "filter_glob": _only("*.json"),
        "fabric": fabric_property(),
        "edge": props.FloatProperty(name="Edges (cm)", default=2, min=0.1, soft_max=5,
                                    description="The length of the mesh's edges"),
        "drape": props.BoolProperty(name="Drape on Colliders", default=True, description=(
            "Sew it on the colliders, as they are now. Without this, or without colliders, its "
            "panels lie flat and its seams are loose edges")),
    }

    def execute(self, context: Any) -> set[str]:
        return self.attempt(context, lambda: self._import(context))

    def _import(self, context: Any) -> list[str]:
        path = Path(bpy.path.abspath(self.filepath))
        body = reading.read_colliders(context) if self.drape else []
        garment = make_garment(path, self.edge / 100, self.fabric, body or None)
        made = meshes.garment_object(path.stem, garment, reading.metres(context.scene))
        made.weft.role, made.weft.fabric = "CLOTH", self.fabric
        made.weft.rest_from_uvs, made.weft.grain = True, 90
        context.collection.objects.link(made)
        for other in context.selected_objects:
            other.select_set(False)
        made.select_set(True)
        context.view_layer.objects.active = made
        context.scene.weft.warnings = "\n".join(garment.warnings)
        return garment.warnings


_CLASSES = (WEFT_OT_bake, WEFT_OT_free, WEFT_OT_delete_old_bakes, WEFT_OT_export_scene,
            WEFT_OT_load_result, WEFT_OT_import_pattern)


def _import_menu(menu: Any, context: Any) -> None:
    menu.layout.operator("weft.import_pattern", text="Sewing Pattern (.json)")


def register() -> None:
    for operator in _CLASSES:
        bpy.utils.register_class(operator)
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)


def unregister() -> None:
    if Job.running:
        Job.running.close()
    bpy.types.TOPBAR_MT_file_import.remove(_import_menu)
    for operator in _CLASSES:
        bpy.utils.unregister_class(operator)
