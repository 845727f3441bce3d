# weft-bench starts one of the drivers in libexec/, beside its own folder, for each measurement.
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)

add_library(bench_common STATIC
  drivers/driver.c
  drivers/readings.c
  harness/methods.c
  harness/process.c
  harness/support.c
  harness/trial.c
  scenes/network.c
  scenes/scenes.c
  scenes/timeline.c
  scenes/triangles.c)
weft_compile_options(bench_common)
target_include_directories(bench_common PUBLIC .)
target_link_libraries(bench_common PUBLIC weft::weft weft::gpu PRIVATE PkgConfig::Jansson)

add_executable(weft-bench
  main.c
  harness/batch.c
  harness/card.c
  harness/launch.c
  harness/machine.c
  harness/options.c
  harness/peak.c
  harness/report.c
  suites/batch.c
  suites/crossover.c
  suites/curves.c
  suites/drape.c
  suites/fabric.c
  suites/factor.c
  suites/garments.c
  suites/gpu.c
  suites/methods.c
  suites/peers.c
  suites/scenes.c
  suites/sizes.c
  suites/threads.c
  suites/world.c)
weft_compile_options(weft-bench)
target_link_libraries(weft-bench PRIVATE bench_common weft_host weft_plot PkgConfig::OpenBLAS OpenMP::OpenMP_C)
# The peak is reached only when its loops are unrolled and their multiply-adds fused.
set_source_files_properties(harness/peak.c PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")

function(add_driver name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  add_dependencies(weft-bench ${name})
  if(source MATCHES "\\.c$")
    weft_compile_options(${name})
  else()
    set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
    target_compile_options(${name} PRIVATE
      -Wall -Wextra -Wpedantic $<$<BOOL:${WEFT_WERROR}>:-Werror>)
  endif()
endfunction()

add_driver(weft-driver drivers/weft.c bench_common)

add_driver(weft-garment-driver drivers/garment.c bench_common PkgConfig::Jansson)
target_sources(weft-garment-driver PRIVATE
  drivers/export.c drivers/judge.c drivers/scope.c drivers/script.c)

# The garments, and the scripts that run them on other engines, lie where an installation has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/weft/bench)
foreach(folder garments drivers/scripts)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder}
    ${PROJECT_BINARY_DIR}/share/weft/bench/${name} SYMBOLIC)
endforeach()

# The yardstick is built as `cc -O2` would build it, whatever the build type.
add_driver(textbook textbook.c Cholmod::Cholmod PkgConfig::OpenBLAS OpenMP::OpenMP_C m)
set_target_properties(textbook PROPERTIES C_EXTENSIONS ON OUTPUT_NAME weft-textbook)
target_compile_options(textbook PRIVATE -O2)

if(NOT WEFT_BUILD_TESTS)
  return()
endif()

# It fails unless each method that solves the yardstick's equations gives the yardstick's cloth.
add_test(NAME bench COMMAND weft-bench methods --sizes 12 --frames 20 --repeats 1)
add_test(NAME bench_gpu COMMAND weft-bench methods --device gpu --sizes 12 --frames 20 --repeats 1)
add_test(NAME bench_world COMMAND weft-bench world --sizes 12 --frames 2 --repeats 1)
add_test(NAME bench_batch COMMAND weft-bench batch --sizes 6 --frames 2 --repeats 1)
add_test(NAME bench_garments
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_garments.py $<TARGET_FILE:weft-bench>)

if(WEFT_SANITIZE)
  return()
endif()

pkg_check_modules(Bullet IMPORTED_TARGET bullet)
if(Bullet_FOUND)
  add_driver(bullet-driver drivers/bullet.cpp bench_common PkgConfig::Bullet)
endif()

# `./run bench peers` puts conda-forge's Jolt in build/jolt; Jolt_ROOT or CMAKE_PREFIX_PATH names
# another.
find_package(Jolt CONFIG QUIET HINTS ${PROJECT_BINARY_DIR}/jolt)
if(Jolt_FOUND)
  # The package picks its definitions by our build type, but they must be those of its own.
  get_target_property(jolt_config Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(jolt_config STREQUAL "DISTRIBUTION")
    get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    list(FILTER definitions EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
    set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};NDEBUG")
  endif()
  add_driver(jolt-driver drivers/jolt.cpp bench_common Jolt::Jolt)
  # The run path must also lead to the newer libstdc++ beside Jolt. CMake would warn that the
  # libraries there hide the system's, so the path is given by hand.
  set_target_properties(jolt-driver PROPERTIES SKIP_BUILD_RPATH ON)
  target_link_options(jolt-driver PRIVATE "LINKER:-rpath,$<TARGET_FILE_DIR:Jolt::Jolt>"
    "LINKER:-rpath,$<TARGET_FILE_DIR:weft>" "LINKER:-rpath,$<TARGET_FILE_DIR:weft_gpu>")
endif()
