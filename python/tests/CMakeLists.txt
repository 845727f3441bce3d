# Debian's Python comes first, since ./run installs numpy and pytest for that one.
find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test(_.*)\\.py" "python\\1" name ${file})
  add_test(NAME ${name} COMMAND ${WEFT_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;WEFT_PROGRAM=$<TARGET_FILE:weft_program>;CC=${CMAKE_C_COMPILER}")
endforeach()

add_test(NAME python_wheel
  COMMAND bash ${PROJECT_SOURCE_DIR}/tests/install/python.sh ${WEFT_PYTHON} ${PROJECT_BINARY_DIR})

# `./run bench towel --methods mujoco` installs MuJoCo and Gymnasium, which Debian lacks.
if(EXISTS ${PROJECT_BINARY_DIR}/mujoco/bin/python)
  add_test(NAME python_examples_with_peers COMMAND ${PROJECT_BINARY_DIR}/mujoco/bin/python -B
    ${CMAKE_CURRENT_SOURCE_DIR}/test_examples.py Mujoco Towel.test_gymnasium_accepts_it)
  set_tests_properties(python_examples_with_peers PROPERTIES
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
