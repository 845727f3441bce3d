add_subdirectory(plot)
add_subdirectory(viewer)
add_subdirectory(weft)
add_subdirectory(study)
