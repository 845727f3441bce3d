"""Weft's add-on for Blender.

The modules of `core` work on arrays and files, and import without Blender. Those beside it use bpy.
"""
bl_info = {
    "name": "Weft",
    "description": "Bakes cloth and garments that do not pass through themselves",
    "blender": (3, 4, 0),
    "location": "Properties > Physics > Weft",
    "category": "Physics",
}


def register() -> None:
    from . import operators, panels, properties, storage
    for module in (properties, operators, panels, storage):
        module.register()


def unregister() -> None:
    from . import operators, panels, properties, storage
    for module in (storage, panels, operators, properties):
        module.unregister()
