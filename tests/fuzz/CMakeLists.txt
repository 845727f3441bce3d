option(WEFT_FUZZ "Link the fuzz targets with libFuzzer, as tests/fuzz/run does" OFF)

add_library(weft_fuzz_harness OBJECT harness.c $<$<NOT:$<BOOL:${WEFT_FUZZ}>>:replay.c>)
weft_compile_options(weft_fuzz_harness)
target_include_directories(weft_fuzz_harness PUBLIC ..)
target_link_libraries(weft_fuzz_harness PUBLIC weft_static)
target_link_options(weft_fuzz_harness PUBLIC -Wl,--wrap=posix_memalign
  "$<$<BOOL:${WEFT_FUZZ}>:-fsanitize=fuzzer;-fuse-ld=bfd>")

foreach(name xsp obj gltf pc2 pattern scene checkpoint)
  add_executable(fuzz_${name} fuzz_${name}.c)
  weft_compile_options(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE weft_fuzz_harness)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${seeds})
endforeach()
target_link_libraries(fuzz_checkpoint PRIVATE PkgConfig::Zlib)

# The harness steps on the plain path, and the others are slow to instrument.
foreach(kernels weft_avx2 weft_avx512)
  if(WEFT_FUZZ AND TARGET ${kernels})
    target_compile_options(${kernels} PRIVATE -fno-sanitize=all -O0 -g0)
  endif()
endforeach()
