# Lays the package out in the build, as links, so that PYTHONPATH=build/python imports it. A wheel is
# that folder with its links followed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/weft)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/weft weft/*.py weft/py.typed)
file(GLOB earlier_modules ${package}/*.py)
file(REMOVE ${earlier_modules} ${package}/include ${package}/scenes)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/weft/${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/engine/include/weft ${package}/include SYMBOLIC)
if(WEFT_WITH_FORMATS)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${package}/scenes SYMBOLIC)
endif()

# What a wheel takes along from this machine. Any Python has zlib, and the rest is loaded on demand.
set(dependencies "")
if(WEFT_WITH_FORMATS)
  foreach(name Jansson Utf8proc Yaml)
    get_target_property(files PkgConfig::${name} INTERFACE_LINK_LIBRARIES)
    list(GET files 0 file)
    string(APPEND dependencies "${file}\n")
  endforeach()
endif()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/dependencies.txt "${dependencies}")

add_custom_target(weft_python ALL)

# Puts a shared library in the package under this name, with the platform's prefix and suffix.
function(weft_python_library target name)
  if(NOT WIN32)
    string(PREPEND name lib)
  endif()
  set(link ${package}/${name}${CMAKE_SHARED_LIBRARY_SUFFIX})
  add_custom_command(OUTPUT ${link} DEPENDS ${target}
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:${target}> ${link} VERBATIM)
  target_sources(weft_python PRIVATE ${link})
endfunction()

weft_python_library(weft weft)
