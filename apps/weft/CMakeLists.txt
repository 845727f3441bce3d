add_executable(weft_program
  check.c
  check_gradients.c
  comparison.c
  differences.c
  drape.c
  drape_report.c
  help.c
  info.c
  info_fabrics.c
  info_gltf.c
  info_json.c
  info_mesh.c
  info_values.c
  interrupt.c
  main.c
  options.c
  outputs.c
  progress.c
  report.c
  resume.c
  run.c
  scene.c
  sim.c
  summary.c
  trial_run.c variations.c)
weft_compile_options(weft_program)
set_target_properties(weft_program PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_program PRIVATE weft::weft weft_host PkgConfig::Jansson)

if(WEFT_WITH_GL)
  target_sources(weft_program PRIVATE device.c fit_map.c look_options.c play.c render.c view.c)
  target_link_libraries(weft_program PRIVATE weft::gpu weft_offscreen weft_viewer)
else()
  target_sources(weft_program PRIVATE without_gl.c ../render/failure.c)
endif()

# The program finds its scenes from its own folder, so the build has an installation's layout.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/weft)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/share/weft/scenes SYMBOLIC)
