if(NOT WEFT_BUILD_PROGRAM)
  foreach(part host render offscreen)
    add_subdirectory(../${part} ${CMAKE_CURRENT_BINARY_DIR}/../${part} EXCLUDE_FROM_ALL)
  endforeach()
endif()

# It goes into the Python package, so it holds its own stb, and needs only EGL and libweft.
find_library(STB_ARCHIVE NAMES libstb.a stb REQUIRED)
set_target_properties(weft_offscreen weft_render weft_host weft_glad weft_shaders PROPERTIES
  POSITION_INDEPENDENT_CODE ON)

add_library(weft_pictures MODULE pictures.c)
weft_compile_options(weft_pictures)
set_target_properties(weft_pictures PROPERTIES OUTPUT_NAME weft-pictures
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/weft)
add_dependencies(weft_python weft_pictures)
target_link_options(weft_pictures PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
target_link_libraries(weft_pictures PRIVATE weft_offscreen weft_render ${STB_ARCHIVE} Threads::Threads)
