# Builds for 64-bit Windows with Debian's gcc-mingw-w64-x86-64-win32, whose own library uses Windows'
# threads. The `posix` flavour would bring winpthreads along.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
