# Each source is compiled once, for both the shared library and the tests' static one.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_definitions(WEFT_BUILDING_LIBRARY)
add_compile_options(-ffp-contract=off) # only kernels fuse, so that a model is the same everywhere
if(WIN32)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1) # C99's printf
  include_directories(SYSTEM src/core/platform/windows/include)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC aligns the stack to 16 bytes here, yet spills wider vectors with moves that need more.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
elseif(NOT APPLE)
  add_compile_options(-fno-semantic-interposition)
endif()

# weft_platform and weft_basics share no state, so libweft-gpu links copies and libweft need not
# export them.
add_subdirectory(src/core/platform)

add_library(weft_basics OBJECT src/core/error.c src/core/memory.c src/core/validate.c)
weft_portable_compile_options(weft_basics)
target_include_directories(weft_basics PRIVATE include src)

add_library(weft_objects OBJECT
  src/core/archive.c
  src/core/checksum.c
  src/core/digest.c
  src/core/machine.c
  src/core/names.c
  src/core/thread_pool.c
  src/core/throttle.c
  src/core/vectors.c
  src/core/walk.c
  src/linear/augmented.c
  src/linear/cg.c
  src/linear/choices.c
  src/linear/cholesky.c
  src/linear/dense.c
  src/linear/dissection.c
  src/linear/elimination.c
  src/linear/fast_factor.c
  src/linear/front_schedule.c
  src/linear/fronts.c
  src/linear/gmres.c
  src/linear/jacobi.c
  src/linear/matrix.c
  src/linear/minimum_degree.c
  src/linear/pattern.c
  src/linear/solver.c
  src/integrate/control.c
  src/integrate/method.c
  src/integrate/multistep.c
  src/integrate/ndf.c
  src/integrate/newton.c
  src/integrate/ode.c
  src/integrate/quadrature.c
  src/integrate/runge_kutta.c
  src/integrate/schedule.c
  src/integrate/stepper.c
  src/integrate/symplectic.c
  src/integrate/tableau.c
  src/model/attachment.c
  src/model/chart.c
  src/model/collider_moment.c
  src/model/contact_cache.c
  src/model/edges.c
  src/model/fabric_shape.c
  src/model/flat_shape.c
  src/model/islands.c
  src/model/layout.c
  src/model/mesh_collider.c
  src/model/mesh_springs.c
  src/model/motion.c
  src/model/nearest.c
  src/model/order.c
  src/model/polygon.c
  src/model/rest_shape.c
  src/model/posing.c
  src/model/rig.c
  src/model/seam_edges.c
  src/model/splits.c
  src/model/springies.c
  src/model/state.c
  src/model/stitches.c
  src/model/surface.c
  src/model/timeline.c
  src/model/top_speed.c
  src/model/weld.c
  src/model/winding.c
  src/contact/bounces.c
  src/contact/broad_phase.c
  src/contact/bvh.c
  src/contact/bvh_queries.c
  src/contact/cached_pairs.c
  src/contact/ccd.c
  src/contact/closest.c
  src/contact/collision_mesh.c
  src/contact/contacts.c
  src/contact/crossings.c
  src/contact/discs.c
  src/contact/dents.c
  src/contact/friction.c
  src/contact/impact_zones.c
  src/contact/incidence.c
  src/contact/layer_pushes.c
  src/contact/layer_survey.c
  src/contact/layers.c
  src/contact/loads.c
  src/contact/outward.c
  src/contact/narrow_phase.c
  src/contact/neighbors.c
  src/contact/pair_law.c
  src/contact/pinches.c
  src/contact/pipeline.c
  src/contact/seam_distances.c
  src/contact/solid_pairs.c
  src/contact/tangles.c
  src/contact/untangle.c
  src/contact/overlaps.c
  src/contact/partings.c
  src/contact/pieces.c
  src/contact/sides.c
  src/contact/solid_crossings.c
  src/contact/obstacles.c
  src/contact/pair_list.c
  src/contact/shape.c
  src/contact/solids.c
  src/forces/attraction.c
  src/forces/bending.c
  src/forces/centering.c
  src/forces/custom.c
  src/forces/disc_collisions.c
  src/forces/external.c
  src/forces/facets.c
  src/forces/gravity.c
  src/forces/hinge_law.c
  src/forces/hinge_slopes.c
  src/forces/hinges.c
  src/forces/membrane.c
  src/forces/contact.c
  src/forces/one_ring.c
  src/forces/pairwise.c
  src/forces/pressure.c
  src/forces/probe.c
  src/forces/pull.c
  src/forces/repulsion.c
  src/forces/seams.c
  src/forces/soft_pins.c
    src/forces/solid_contact.c
  src/forces/spring_packets.c
  src/forces/springs.c
  src/forces/tether.c
  src/forces/turbulence.c
    src/forces/viscosity.c
  src/forces/walls.c
  src/forces/wind.c
  src/garment/body_field.c
  src/garment/box_grid.c
  src/garment/contours.c
  src/garment/delaunay.c
  src/garment/dressing.c
  src/garment/dressing_body.c
  src/garment/dressing_cloth.c
  src/garment/fit.c
  src/garment/holds.c
  src/garment/outlines.c
  src/garment/panel_mesh.c
  src/garment/polygon_mesh.c
  src/garment/repulsion.c
  src/garment/sewn_mesh.c
  src/gradient/adjoint.c
  src/gradient/backward.c
  src/gradient/coloring.c
  src/gradient/constants.c
  src/gradient/contact_adjoint.c
  src/gradient/contact_runs.c
  src/gradient/contact_starts.c
  src/gradient/controls.c
  src/gradient/differences.c
  src/gradient/multiplier.c
  src/gradient/recording.c
  src/gradient/requests.c
  src/gradient/roughness.c
  src/gradient/tape.c
  src/gradient/taped_step.c
  src/gradient/work.c
  src/world/advance.c
  src/world/arrays.c
  src/world/batch.c
  src/world/blow_up.c
  src/world/cache.c
  src/world/check.c
  src/world/checkpoint.c
  src/world/cloth.c
  src/world/collider_archive.c
  src/world/colliders.c
  src/world/constraints.c
  src/world/contact_archive.c
  src/world/contact_list.c
  src/world/contact_warnings.c
  src/world/convergence.c
  src/world/copies.c
  src/world/creases.c
    src/world/crossings.c
  src/world/crowding.c
  src/world/defaults.c
  src/world/disturbances.c
  src/world/drape.c
  src/world/dress_form.c
  src/world/drives.c
    src/world/dynamics.c
  src/world/edits.c
  src/world/environment.c
  src/world/fabrics.c
    src/world/fingerprint.c
  src/world/grid.c
  src/world/groups.c
  src/world/host_forces.c
  src/world/id_map.c
  src/world/impulses.c
  src/world/jerks.c
  src/world/look.c
  src/world/maps.c
    src/world/material.c
  src/world/measure.c
  src/world/mechanics.c
  src/world/mesh.c
  src/world/mesh_colliders.c
  src/world/motions.c
  src/world/open_seams.c
  src/world/parameters.c
  src/world/particles.c
  src/world/parts.c
  src/world/paths.c
  src/world/patterns.c
  src/world/pin_motions.c
  src/world/poses.c
  src/world/projection.c
  src/world/reactions.c
  src/world/refinement.c
  src/world/removal.c
  src/world/rest.c
  src/world/serialize.c
  src/world/settings.c
  src/world/sleep.c
  src/world/springs.c
  src/world/state_archive.c
  src/world/step.c
  src/world/table.c
  src/world/values.c
  src/world/version_1.c
  src/world/working_copy.c
  src/world/world.c)

function(weft_engine_options target)
  weft_portable_compile_options(${target})
  target_compile_options(${target} PRIVATE -fno-math-errno)
  target_include_directories(${target} PRIVATE include src)
endfunction()
weft_engine_options(weft_objects)

# All that the two switches change: the formats and CHOLMOD, or what stands in for them.
add_library(weft_optional OBJECT src/version.c)
weft_engine_options(weft_optional)
target_compile_definitions(weft_optional PRIVATE WEFT_WITH_FORMATS=$<BOOL:${WEFT_WITH_FORMATS}>)
if(WEFT_WITH_CHOLMOD)
  target_sources(weft_optional PRIVATE src/linear/cholmod_factor.c src/linear/cholmod_library.c)
  target_include_directories(weft_optional SYSTEM PRIVATE ${Cholmod_INCLUDE_DIR})
else()
  target_sources(weft_optional PRIVATE src/linear/cholmod_absent.c)
endif()

# Compiles every kernel for one vector path, with the flags that follow its name.
function(weft_add_kernels target path)
  add_library(${target} OBJECT
    ${PROJECT_SOURCE_DIR}/engine/src/contact/bound_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/contact/leaf_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/core/vector_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/forces/bending_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/forces/membrane_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/forces/spring_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/linear/front_double_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/linear/front_single_kernels.c
    ${PROJECT_SOURCE_DIR}/engine/src/linear/matrix_kernels.c)
  weft_portable_compile_options(${target})
  target_compile_definitions(${target} PRIVATE WEFT_KERNEL_PATH=${path})
  target_compile_options(${target} PRIVATE -fno-math-errno -ffp-contract=fast ${ARGN})
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:weft_objects,INCLUDE_DIRECTORIES>)
endfunction()

weft_add_kernels(weft_plain plain)
set(parts weft_platform weft_basics weft_objects weft_plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  weft_add_kernels(weft_avx2 avx2 -mavx2 -mfma)
  weft_add_kernels(weft_avx512 avx512 -mavx512f -mfma)
  weft_sanitize_only_with(weft_avx2 avx2)
  weft_sanitize_only_with(weft_avx512 avx512f)
  list(APPEND parts weft_avx2 weft_avx512)
endif()

# The library without those two, beside one that has them. It needs only the C library.
add_library(weft_core SHARED EXCLUDE_FROM_ALL src/version.c src/linear/cholmod_absent.c)
weft_engine_options(weft_core)
weft_link_directly(weft_core)
target_compile_definitions(weft_core PRIVATE WEFT_WITH_FORMATS=0)
target_link_libraries(weft_core PRIVATE m ${parts})
if(CMAKE_LIBRARY_ARCHITECTURE STREQUAL x86_64-linux-gnu)
  weft_add_platform(weft_old_glibc EXCLUDE_FROM_ALL src/core/platform/linux/old_glibc.c)
  target_link_libraries(weft_core PRIVATE weft_old_glibc)
  foreach(name exp exp2 hypot log pow
      pthread_attr_setstacksize pthread_create pthread_join pthread_once pthread_sigmask)
    target_link_options(weft_core PRIVATE LINKER:--wrap=${name})
  endforeach()
  target_link_options(weft_core PRIVATE LINKER:--no-as-needed -l:libpthread.so.0)
endif()

list(APPEND parts weft_optional)
if(WEFT_WITH_FORMATS OR WEFT_WITH_CHOLMOD)
  list(APPEND parts weft_platform_files)
endif()

add_library(weft SHARED)
add_library(weft::weft ALIAS weft)
weft_public_library(weft)
target_link_libraries(weft PUBLIC m PRIVATE ${parts})

add_library(weft_static STATIC EXCLUDE_FROM_ALL)
target_include_directories(weft_static INTERFACE include)
target_link_libraries(weft_static PUBLIC m PRIVATE ${parts})

if(WEFT_WITH_FORMATS)
  add_subdirectory(src/io)
endif()
if(WEFT_WITH_GL)
  add_subdirectory(gpu)
endif()
