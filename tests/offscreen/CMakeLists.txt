foreach(name framing surface)
  weft_add_test(${name})
  target_link_libraries(test_${name} PRIVATE weft_offscreen weft_test_files)
endforeach()

foreach(name render_look render_outputs render_play)
  weft_add_test(${name} pictures.c)
  add_dependencies(test_${name} keep_loaded)
  target_link_libraries(test_${name} PRIVATE weft_test_program PkgConfig::Stb)
  target_compile_definitions(test_${name} PRIVATE KEEP_LOADED="$<TARGET_FILE:keep_loaded>")
endforeach()

weft_start_first(render_look render_outputs)
