# Defines Cholmod::Cholmod. SuiteSparse 5 has no CMake package, so look for the files themselves,
# which later versions keep in the same places.
find_path(Cholmod_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(Cholmod_LIBRARY cholmod)
find_library(Cholmod_AMD_LIBRARY amd)

# The major version, which is in the library's name and in that of its Debian package.
weft_major_version(Cholmod_SOVERSION "${Cholmod_LIBRARY}")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Cholmod
  REQUIRED_VARS Cholmod_LIBRARY Cholmod_AMD_LIBRARY Cholmod_INCLUDE_DIR)

if(Cholmod_FOUND AND NOT TARGET Cholmod::Cholmod)
  add_library(Cholmod::Cholmod INTERFACE IMPORTED)
  target_include_directories(Cholmod::Cholmod INTERFACE ${Cholmod_INCLUDE_DIR})
  target_link_libraries(Cholmod::Cholmod INTERFACE ${Cholmod_LIBRARY} ${Cholmod_AMD_LIBRARY})
endif()
