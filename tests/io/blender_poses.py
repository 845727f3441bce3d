"""Run by Blender, with `-- FILE CLIP OUTPUT TIME...` for one clip and `+` between clips.

Writes the vertices of its own import at each time, as doubles in glTF's axes.
"""
import sys

import bpy
import numpy

numpy.bool = bool  # which the importer of Blender 3.4 still uses


def write_poses(path, clip, output, times):
    scene = bpy.context.scene
    if scene.get("imported") != path:
        for collection in (bpy.data.objects, bpy.data.actions):
            bpy.data.batch_remove(list(collection))
        bpy.ops.import_scene.gltf(filepath=path)
        scene["imported"] = path
    armature = next(each for each in scene.objects if each.type == "ARMATURE")
    body = next(each for each in scene.objects if each.find_armature())
    tracks = armature.animation_data.nla_tracks
    track = tracks[int(clip) if clip.isdigit() else clip]
    armature.animation_data.action = track.strips[0].action
    with open(output, "wb") as file:
        for time in times:
            frame = float(time) * scene.render.fps
            scene.frame_set(int(frame), subframe=frame % 1)
            posed = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
            points = [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
            numpy.array([(p.x, p.z, -p.y) for p in points]).tofile(file)


words = sys.argv[sys.argv.index("--") + 1:] + ["+"]
while words:
    end = words.index("+")
    write_poses(*words[:3], words[3:end])
    words = words[end + 1:]
