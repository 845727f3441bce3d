if(WEFT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
elseif(WEFT_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# Gives a target of our own C code the project's warnings. It sees only what C17 declares.
function(weft_portable_compile_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
    $<$<BOOL:${WEFT_WERROR}>:-Werror>)
endfunction()

# The same for a target that also calls on POSIX and Linux.
function(weft_compile_options target)
  weft_portable_compile_options(${target})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE $<$<PLATFORM_ID:Darwin>:_DARWIN_C_SOURCE>)
endfunction()

# A sanitizer finds nothing in code that never runs, and vector kernels are slow to instrument. So
# in that build a target for a feature that this processor lacks is compiled as cheaply as can be.
function(weft_sanitize_only_with target feature)
  if(WEFT_SANITIZE_THREADS) # every path divides its work as the plain one does
    target_compile_options(${target} PRIVATE -fno-sanitize=all -O0 -g0)
  endif()
  if(NOT WEFT_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
  endif()
  include(CheckCSourceRuns)
  check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"${feature}\"); }"
    WEFT_HOST_HAS_${feature})
  if(WEFT_HOST_HAS_${feature})
    target_compile_options(${target} PRIVATE -O2) # at -O1 the factorisation is many times slower
  else()
    target_compile_options(${target} PRIVATE -fno-sanitize=all -O0 -g0)
  endif()
endfunction()

# Sets `result` to the major version in the name of the file that a library's link leads to: 3 for
# libname.so.3.1, or for libname.3.1.dylib.
function(weft_major_version result link)
  file(REAL_PATH "${link}" file)
  string(REGEX REPLACE ".*/lib[^./]*(\\.so)?\\.([0-9]+)[^/]*$" "\\2" version "${file}")
  set(${result} ${version} PARENT_SCOPE)
endfunction()

# A shared library's calls to itself are direct, as they always are on macOS and Windows. A DLL also
# takes in the compiler's own library, which Windows does not have.
function(weft_link_directly target)
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_link_options(${target} PRIVATE -static LINKER:--no-insert-timestamp)
  elseif(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  endif()
endfunction()

# Makes a shared library one that others link, with its headers in include/ beside its sources.
function(weft_public_library target)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  weft_link_directly(${target})
endfunction()
