# Defines weft_glad: the loader for OpenGL 3.3 core, generated with no network.
find_program(GLAD_EXECUTABLE glad REQUIRED)

set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${GLAD_EXECUTABLE} --quiet --reproducible --api gl:core=3.3 --extensions=
          --out-path ${glad_dir} c
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
add_library(weft_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(weft_glad SYSTEM PUBLIC ${glad_dir}/include)
