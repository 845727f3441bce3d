foreach(name gpu_driver gpu_forces gpu_use)
  weft_add_test(${name} twins.c)
  target_link_libraries(test_${name} PRIVATE weft::gpu weft_test_files ${CMAKE_DL_LIBS})
endforeach()

target_link_libraries(test_gpu_driver PRIVATE weft_gpu_glad) # for OpenGL's names

weft_add_test(gpu_tiles ${PROJECT_SOURCE_DIR}/engine/gpu/src/tiling.c)
weft_reach_inside(test_gpu_tiles)
target_include_directories(test_gpu_tiles PRIVATE
  ${PROJECT_SOURCE_DIR}/engine/gpu/include ${PROJECT_SOURCE_DIR}/engine/gpu/src)
target_link_libraries(test_gpu_tiles PRIVATE weft_gpu_glad)

if(NOT WEFT_SANITIZE) # a sanitizer's library must be the first that is loaded
  add_test(NAME gpu_spills COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/spills.sh $<TARGET_FILE:weft_program>)
  set_tests_properties(gpu_spills PROPERTIES SKIP_RETURN_CODE 77)
endif()

weft_add_test(gpu_version)
target_link_libraries(test_gpu_version PRIVATE weft::gpu)

weft_start_first(gpu_forces gpu_use)
