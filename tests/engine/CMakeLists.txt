add_library(weft_test_worlds STATIC meshes.c worlds.c)
weft_compile_options(weft_test_worlds)
target_link_libraries(weft_test_worlds PUBLIC weft_test_support)

foreach(name IN ITEMS blow_up check colliders editing fabric forces implicit inextensible integrators meshes ode
    paths pressure properties springies wind world_scenes)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_test_worlds)
endforeach()

# These count and refuse the engine's allocations.
foreach(name IN ITEMS gradients memory)
  weft_add_test(${name} allocations.c)
  weft_reach_inside(test_${name})
  target_link_libraries(test_${name} PRIVATE weft_test_worlds)
  target_link_options(test_${name} PRIVATE -Wl,--wrap=posix_memalign)
endforeach()

weft_add_test(cgroup)
weft_reach_inside(test_cgroup)
target_link_libraries(test_cgroup PRIVATE weft_test_files)

weft_add_test(container)
weft_reach_inside(test_container)
target_link_libraries(test_container PRIVATE weft_test_worlds)
target_link_options(test_container PRIVATE
  LINKER:--wrap=weft_cgroup_cores,--wrap=weft_cgroup_free_bytes)

if(NOT WEFT_SANITIZE) # which reserves terabytes
  weft_add_test(address_limit)
  target_link_libraries(test_address_limit PRIVATE weft_test_worlds Threads::Threads)
endif()

weft_add_test(host)
target_link_libraries(test_host PRIVATE weft_test_worlds PkgConfig::OpenBLAS OpenMP::OpenMP_C
  Threads::Threads)

# These reach below the public API.
foreach(name IN ITEMS barrier cholesky dense digest minimum_degree thread_pool)
  weft_add_test(${name})
  weft_reach_inside(test_${name})
endforeach()
target_link_libraries(test_minimum_degree PRIVATE Cholmod::Cholmod)

# The same tests with plain code at AVX-512's width, so that any machine tries that layout.
weft_add_kernels(weft_wide plain -DWEFT_VECTOR_BYTES=64 -Wno-psabi -O0)
add_executable(test_wide test_cholesky.c $<TARGET_OBJECTS:weft_wide>)
weft_compile_options(test_wide)
weft_reach_inside(test_wide)
target_link_libraries(test_wide PRIVATE weft_test_support)
set_target_properties(test_wide PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME wide COMMAND test_wide)

weft_add_test(races)
target_link_libraries(test_races PRIVATE weft_test_worlds Threads::Threads)

weft_add_test(abi)

weft_add_test(bodies)
target_link_libraries(test_bodies PRIVATE weft_test_worlds)

weft_add_test(guarantee)
target_link_libraries(test_guarantee PRIVATE weft_test_worlds)
weft_reach_inside(test_guarantee)
weft_add_test(contact_search)
target_link_libraries(test_contact_search PRIVATE weft_test_worlds)
weft_reach_inside(test_contact_search)

foreach(name panels patterns)
  weft_add_test(${name} panels.c)
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()
weft_reach_inside(test_patterns)
target_link_options(test_patterns PRIVATE -Wl,--wrap=posix_memalign)
