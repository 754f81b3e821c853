"""Draws a GLB in Blender, through the file's own camera: blender_view.py MODEL.glb PICTURE.png"""

import sys

import bpy


def main(model: str, picture: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    scene = bpy.context.scene
    (scene.camera,) = (item for item in scene.objects if item.type == "CAMERA")
    scene.frame_set(0)
    # Cycles is the renderer that needs no graphics card.
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 16
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = 200, 150
    scene.render.filepath = picture
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
