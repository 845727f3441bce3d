add_library(weft_test_files STATIC contact_runs.c runs.c scratch.c)
weft_compile_options(weft_test_files)
target_link_libraries(weft_test_files PUBLIC weft_test_support)

foreach(name contact_scenes crossing_counter cusick sewing seams scene scene_errors overrides xsp xsp_saving xsp_demos saved_files recorder mat
    scene_world bundled_scenes obj scene_fabrics scene_meshes real_meshes unused_keys parameters recovery
    contact_state dancer layers grips poses reactions landings random_contact direction textiles)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()
target_link_libraries(test_mat PRIVATE PkgConfig::Matio)
target_link_libraries(test_xsp PRIVATE PkgConfig::Zlib)

weft_add_test(export glb.c)
target_link_libraries(test_export PRIVATE weft_test_files PkgConfig::Jansson)
weft_add_test(look glb.c)
target_link_libraries(test_look PRIVATE weft_test_files PkgConfig::Jansson)
weft_add_test(pc2_replay)
target_link_libraries(test_pc2_replay PRIVATE weft_test_files)

# localedef warns of the categories that the definition leaves out, and writes the locale anyway.
execute_process(
  COMMAND localedef --force --quiet --inputfile=${CMAKE_CURRENT_SOURCE_DIR}/comma.locale ./comma
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(test_saved_files PRIVATE LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}")

weft_add_test(checkpoint)
weft_reach_inside(test_checkpoint)
target_link_libraries(test_checkpoint PRIVATE weft_test_files PkgConfig::Zlib)
target_link_options(test_checkpoint PRIVATE -Wl,--wrap=posix_memalign)

# Counts and refuses the engine's allocations.
weft_add_test(copies)
weft_reach_inside(test_copies)
target_link_libraries(test_copies PRIVATE weft_test_files)
target_link_options(test_copies PRIVATE -Wl,--wrap=posix_memalign)

foreach(name batch filters)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()

weft_add_test(characters)
target_link_libraries(test_characters PRIVATE weft_test_files weft_gait)

foreach(name flat_rest groups)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()

weft_add_test(round_trips)
target_link_libraries(test_round_trips PRIVATE weft_test_files)

# Refuses the engine's allocations, and stands in for the kernel's report of free memory.
weft_add_test(file_memory)
weft_reach_inside(test_file_memory)
target_link_libraries(test_file_memory PRIVATE weft_test_files)
target_link_options(test_file_memory PRIVATE -Wl,--wrap=posix_memalign,--wrap=fopen,--wrap=fsync)
target_compile_definitions(test_file_memory PRIVATE SEED_DIR="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds")

# Drops the cache, and counts the engine's memory.
foreach(name state edits sleep)
  weft_add_test(${name})
  weft_reach_inside(test_${name})
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()

weft_add_test(impacts)
weft_reach_inside(test_impacts)
target_link_libraries(test_impacts PRIVATE weft_test_files)

foreach(name gltf playback figures)
  weft_add_test(${name} gltf_files.c)
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()
target_compile_definitions(test_figures PRIVATE BLENDER_POSES="${CMAKE_CURRENT_SOURCE_DIR}/blender_poses.py")

weft_start_first(bundled_scenes cusick grips landings state)
