"""What the add-on does with arrays and files. Nothing here imports bpy."""
