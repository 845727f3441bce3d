pkg_check_modules(Cmocka REQUIRED IMPORTED_TARGET cmocka)

# There are many programs to link, and gold takes a fifth of the time.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=gold WEFT_HAS_GOLD)
if(WEFT_HAS_GOLD)
  add_link_options(-fuse-ld=gold)
endif()

add_library(weft_test_support STATIC support/crossings.c support/shapes.c support/solids.c
  support/testing.c)
weft_compile_options(weft_test_support)
if(WEFT_SANITIZE)
  target_compile_options(weft_test_support PRIVATE -O2) # it searches every frame by brute force
endif()
target_include_directories(weft_test_support PUBLIC .)
target_link_libraries(weft_test_support PUBLIC
  $<IF:$<BOOL:$<TARGET_PROPERTY:WEFT_REACHES_INSIDE>>,weft_static,weft::weft> PkgConfig::Cmocka)
file(REAL_PATH ${PROJECT_SOURCE_DIR}/scenes scene_directory)
target_compile_definitions(weft_test_support PUBLIC SCENE_DIR="${scene_directory}")

# A test runs the shared library, unless this gives it the private headers and the static one.
function(weft_reach_inside target)
  set_target_properties(${target} PROPERTIES WEFT_REACHES_INSIDE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
endfunction()

# Builds test_<name>.c and any further sources into the cmocka program test_<name>.
function(weft_add_test name)
  add_executable(test_${name} test_${name}.c ${ARGN})
  weft_compile_options(test_${name})
  target_link_libraries(test_${name} PRIVATE weft_test_support)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# For the longest tests. Until ctest has timed them, it would leave some to run alone at the end.
function(weft_start_first)
  set_tests_properties(${ARGN} PROPERTIES COST 30)
endfunction()

add_test(NAME includes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.sh)

add_subdirectory(engine)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(editor)
add_subdirectory(viewer)
add_subdirectory(record)
add_subdirectory(offscreen)
add_subdirectory(gpu)
add_subdirectory(releases)
add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/check.sh)
add_subdirectory(drape)
add_subdirectory(fuzz)
if(NOT WEFT_SANITIZE)
  add_subdirectory(install)
  add_subdirectory(../python/tests python)
  add_subdirectory(../blender/tests blender)
endif()
