set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Weft authors" CACHE STRING "The Debian package's maintainer")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "Weft simulates cloth and springs with implicit and explicit integrators.\n"
  "This package holds the programs, their scenes, the libraries and their headers.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)

# dpkg-shlibdeps finds the libraries that are linked. The rest are loaded or run later.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(loaded_packages "")
if(WEFT_WITH_FORMATS)
  list(APPEND loaded_packages libmatio${Matio_SOVERSION})
endif()
if(WEFT_WITH_CHOLMOD)
  list(APPEND loaded_packages libcholmod${Cholmod_SOVERSION} libopenblas0)
endif()
if(WEFT_WITH_GL)
  list(APPEND loaded_packages libegl-mesa0 libgl1 libgl1-mesa-dri libglx-mesa0 fonts-dejavu-core)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ffmpeg, libdecor-0-plugin-1-cairo | libdecor-0-plugin-1")
endif()
list(JOIN loaded_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
