# Debian's Python comes first, since ./run installs numpy and pytest for that one.
find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME python WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${WEFT_PYTHON} -B -m pytest -q -p no:cacheprovider)
add_test(NAME python_wheel
  COMMAND bash ${PROJECT_SOURCE_DIR}/tests/install/python.sh ${WEFT_PYTHON} ${PROJECT_BINARY_DIR})
set_tests_properties(python PROPERTIES TIMEOUT 600 ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;WEFT_PROGRAM=$<TARGET_FILE:weft_program>;CC=${CMAKE_C_COMPILER}")
