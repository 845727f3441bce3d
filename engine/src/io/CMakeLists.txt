pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(Matio REQUIRED IMPORTED_TARGET GLOBAL matio)
pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
pkg_check_modules(Yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
pkg_check_modules(Zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)

target_sources(weft_optional PRIVATE
  gltf/accessors.c
  gltf/buffers.c
  gltf/clips.c
  gltf/document.c
  gltf/gltf.c
  gltf/meshes.c
  gltf/nodes.c
  gltf/twins.c
  load.c
  obj/groups.c
  obj/names.c
  obj/obj.c
  obj/records.c
  obj/statements.c
  pattern/pattern.c
  record/animation_glb.c
  record/cache_pc2.c
  record/checkpoint_file.c
  record/draft.c
  record/excerpt.c
  record/final_obj.c
  record/final_xsp.c
  record/format.c
  record/frame_path.c
  record/gltf_json.c
  record/gltf_surface.c
  record/obj_groups.c
  record/obj_sequence.c
  record/recorder.c
  record/resumption.c
  record/sources.c
  record/spool.c
  record/state_csv.c
  record/state_mat.c
  record/statistics_csv.c
  record/forces_csv.c
  replay/csv_frames.c
  replay/csv_rows.c
  replay/mat_frames.c
  replay/pc2_frames.c
  replay/replay.c
  scene/mesh_collider.c
  scene/cloth.c
  scene/colliders.c
  scene/dressed.c
  scene/environment.c
  scene/fabrics.c
  scene/fields.c
  scene/hanging.c
  scene/look.c
  scene/maps.c
    scene/mesh.c
  scene/motion.c
  scene/obj_sequence.c
  scene/particles.c
  scene/pattern.c
  scene/pins.c
  scene/point_cache.c
    scene/reader.c
  scene/scene.c
  scene/simulation.c
  scene/unused.c
  scene/values.c
  text/input.c
  text/lines.c
  text/matio_library.c
  text/numbers.c
  text/place.c
  text/warnings.c
  text/words.c
  xsp/read.c
  xsp/records.c
  xsp/settings.c
  xsp/write.c
  yaml/compose.c
  yaml/document.c
  yaml/override.c
  yaml/parse.c
  yaml/surrogates.c
  yaml/tabs.c)
target_link_libraries(weft_optional
  PRIVATE PkgConfig::Jansson PkgConfig::Utf8proc PkgConfig::Yaml PkgConfig::Zlib)

# matio is loaded later, by the major version in its file's name.
list(GET Matio_LINK_LIBRARIES 0 matio_link)
weft_major_version(matio_soversion ${matio_link})
set(Matio_SOVERSION ${matio_soversion} CACHE INTERNAL "")
target_include_directories(weft_optional SYSTEM PRIVATE ${Matio_INCLUDE_DIRS})
set_source_files_properties(text/matio_library.c TARGET_DIRECTORY weft_optional PROPERTIES
  COMPILE_DEFINITIONS WEFT_MATIO_SOVERSION=${Matio_SOVERSION})
