add_library(weft_test_program STATIC program.c)
weft_compile_options(weft_test_program)
target_compile_definitions(weft_test_program PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft_program>")
target_link_libraries(weft_test_program PUBLIC weft_test_files PkgConfig::Jansson)
add_dependencies(weft_test_program weft_program)

foreach(name cli_sim cli_commands cli_device cli_gradients cli_refusals cli_meshes study)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_test_program)
endforeach()

weft_add_test(cli_limits)
target_link_libraries(test_cli_limits PRIVATE weft_test_program PkgConfig::Zlib)
if(NOT WEFT_SANITIZE) # which reserves terabytes
  add_test(NAME cli_address_limit
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/address_limit.sh $<TARGET_FILE:weft_program>)
endif()

weft_add_test(cli_resume)
target_link_libraries(test_cli_resume PRIVATE weft_test_program)
target_compile_definitions(test_cli_resume PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft_program>"
  EXAMPLE_DIR="${PROJECT_SOURCE_DIR}/apps/examples")

weft_start_first(cli_resume)
