#!/bin/sh
# Builds the engine with no formats and no CHOLMOD, so that it needs only its system's C library.
#
#   packaging/core.sh linux-x64|linux-arm64|windows-x64...
#
# Each lands in build/core-PLATFORM, where python/weft is the Python package with that library in it.
# `./run package` installs the compilers. This machine's own is linked from the objects in build/.
set -eu

root=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")
build=$root/build

link_from_build() {
    [ -f "$build/build.ninja" ] || cmake -S "$root" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release
    cmake --build "$build" --target weft_core
    package=$1/python/weft
    rm -rf "$package"
    mkdir -p "$package"
    ln -s "$root"/python/weft/*.py "$root/python/weft/py.typed" "$package"
    ln -s "$root/engine/include/weft" "$package/include"
    ln -s "$build/engine/libweft_core.so" "$package/libweft.so"
    : >"$1/python/dependencies.txt"
}

cross_build() {
    [ -f "$1/build.ninja" ] || cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING \
        --toolchain "$root/cmake/toolchains/$2.cmake" -DCMAKE_BUILD_TYPE=Release \
        -DWEFT_WITH_FORMATS=OFF -DWEFT_WITH_CHOLMOD=OFF -DWEFT_WITH_GL=OFF
    cmake --build "$1"
}

# The DLL holds MinGW-w64's printf and start-up code, whose terms ask that they go along.
add_mingw_licence() {
    mkdir -p "$1/python/weft/licences"
    cp /usr/share/doc/mingw-w64-common/copyright "$1/python/weft/licences/mingw-w64.txt" ||
        echo "Add MinGW-w64's licence before you pass the DLL on." >&2
}

usage() {
    echo "Usage: packaging/core.sh linux-x64|linux-arm64|windows-x64..." >&2
    exit 2
}

[ $# -gt 0 ] || usage
for platform in "$@"; do
    case $platform/$(uname -m) in
    linux-x64/x86_64 | linux-arm64/aarch64) link_from_build "$build/core-$platform" ;;
    linux-arm64/* | windows-x64/*) cross_build "$build/core-$platform" "$platform" ;;
    linux-x64/*) echo "linux-x64 is built only on such a machine." >&2 && exit 2 ;;
    *) usage ;;
    esac
    [ "$platform" != windows-x64 ] || add_mingw_licence "$build/core-$platform"
done
