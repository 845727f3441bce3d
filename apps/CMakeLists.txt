add_subdirectory(viewer)
add_subdirectory(weft)
