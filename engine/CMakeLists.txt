find_package(Cholmod REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas)

add_library(weft STATIC
  src/core/error.c
  src/core/memory.c)
add_library(weft::weft ALIAS weft)
weft_compile_options(weft)
target_include_directories(weft PUBLIC include PRIVATE src)
target_link_libraries(weft PUBLIC m)

add_subdirectory(src/io)
