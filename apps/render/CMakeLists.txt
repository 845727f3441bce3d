include(Glad)
include(EmbedShaders)
pkg_check_modules(Stb REQUIRED IMPORTED_TARGET GLOBAL stb)

weft_add_glad(weft_glad 3.3)
weft_embed_shaders(weft_shaders
  common.glsl caster.frag
  rectangle.vert ground.frag paper.frag
  mesh_collider.vert mesh_collider.frag
  cloth.vert cloth.frag wire.frag
  flat_capsule.vert flat_capsule.frag
  solid_capsule.vert solid_capsule.frag
  flat_collider.frag solid_collider.vert solid_collider.frag)

add_library(weft_render STATIC
  arrows.c
  backdrop_pass.c
  camera.c
  canvas.c
  capsule_pass.c
  cloth_pass.c
  collider_pass.c
  depth_map.c
  domain.c
  dye.c
  failure.c
  figure.c
  ground.c
  image.c
  legend.c
  mesh_collider_pass.c
  pattern.c
  png.c
  program.c
  renderer.c
  shadow_map.c
  snapshot.c
  solid.c
  style.c
  surface.c
  text.c
  texture.c)
weft_compile_options(weft_render)
target_include_directories(weft_render PUBLIC ..)
target_link_libraries(weft_render PUBLIC weft::weft weft_host PRIVATE weft_glad weft_shaders PkgConfig::Stb)
