find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_dependencies(weft_python weft_core)

# test_in_blender.py skips itself where Blender is not installed.
set(modules ${PROJECT_BINARY_DIR}/blender:${PROJECT_SOURCE_DIR}/packaging/python)
foreach(name core in_blender)
  add_test(NAME addon_${name} COMMAND ${WEFT_PYTHON} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(addon_${name} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "1 skipped in"
    ENVIRONMENT "PYTHONPATH=${modules};WEFT_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
