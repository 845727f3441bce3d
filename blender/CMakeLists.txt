# Lays the add-on out in the build, as links, round this build's Python package. The tests and the
# benchmark use that; a release has the self-contained libraries instead.
set(addon ${CMAKE_CURRENT_BINARY_DIR}/weft_blender)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/weft_blender
  weft_blender/*.py weft_blender/core)
file(REMOVE_RECURSE ${addon})
file(MAKE_DIRECTORY ${addon})
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/weft_blender/${entry} ${addon}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/python/weft ${addon}/weft SYMBOLIC)
