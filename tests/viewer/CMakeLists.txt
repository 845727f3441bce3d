foreach(name camera controls dialog domain history method pace pointer simulation solids tuning watch)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_viewer)
endforeach()
foreach(name dialog history solids tuning watch)
  target_link_libraries(test_${name} PRIVATE weft_test_files)
endforeach()
target_link_libraries(test_controls PRIVATE weft_ui)

add_library(keep_loaded MODULE keep_loaded.c)
weft_compile_options(keep_loaded)

pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
add_library(weft_test_desktop STATIC desktop.c drop.c resources.c)
weft_compile_options(weft_test_desktop)
add_dependencies(weft_test_desktop weft_program keep_loaded)
target_link_libraries(weft_test_desktop PUBLIC weft_test_files PRIVATE PkgConfig::Stb PkgConfig::X11)
target_compile_definitions(weft_test_desktop PRIVATE
  KEEP_LOADED="$<TARGET_FILE:keep_loaded>"
  WEFT_PROGRAM="$<TARGET_FILE:weft_program>")

foreach(name panel window)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_test_desktop)
  target_compile_definitions(test_${name} PRIVATE VIEWER_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
weft_start_first(panel window)
