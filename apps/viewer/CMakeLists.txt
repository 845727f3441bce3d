add_subdirectory(../render ${CMAKE_CURRENT_BINARY_DIR}/../render)
find_package(glfw3 3.3 REQUIRED)
find_package(Threads REQUIRED)

add_library(weft_viewer STATIC
  commands.c
  hand.c
  hud.c
  integrators.c
  lettering.c
  pace.c
  pick.c
  pointer.c
  simulation.c
  view.c
  viewer.c
  window.c)
weft_compile_options(weft_viewer)
target_compile_definitions(weft_viewer PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(weft_viewer PUBLIC weft_render PRIVATE glfw PkgConfig::Stb Threads::Threads)
