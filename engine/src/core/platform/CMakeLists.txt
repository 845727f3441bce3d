# The headers here are all that the engine knows of the system. A folder implements them for each.
if(WIN32)
  set(core windows/clock.c windows/resources.c windows/thread.c)
else()
  set(core posix/addresses.c posix/clock.c posix/thread.c)
  set(files posix/file.c posix/library.c posix/text.c)
  if(APPLE)
    list(APPEND core macos/resources.c)
    list(APPEND files macos/file.c macos/library.c)
  else()
    list(APPEND core linux/cgroup.c linux/resources.c)
    list(APPEND files linux/file.c linux/library.c)
  endif()
endif()

function(weft_add_platform target)
  add_library(${target} OBJECT ${ARGN})
  weft_compile_options(${target})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/engine/include ${PROJECT_SOURCE_DIR}/engine/src)
endfunction()

weft_add_platform(weft_platform ${core})
target_link_libraries(weft_platform PRIVATE $<TARGET_NAME_IF_EXISTS:Threads::Threads>)

# Files, locales and loading libraries, which only the formats and CHOLMOD need.
if(WEFT_WITH_FORMATS OR WEFT_WITH_CHOLMOD)
  if(WIN32)
    message(FATAL_ERROR "On Windows, WEFT_WITH_FORMATS and WEFT_WITH_CHOLMOD must be OFF.")
  endif()
  weft_add_platform(weft_platform_files ${files})
  target_link_libraries(weft_platform_files PRIVATE ${CMAKE_DL_LIBS})
endif()
