#!/usr/bin/env bash
# Builds the core for x86-64 Linux, Windows and Arm, reads the libraries' code, and runs agree.c on
# each: natively, under Wine and under qemu. `bash .ci/run build` installs the tools.
set -euo pipefail
cd -P "$(dirname "$0")/../.."
root=$PWD

fail() {
    echo "$*" >&2
    exit 1
}

# expect FILE WHAT PATTERN, and its opposite.
expect() {
    grep -qP "$3" "$1" || fail "$1 has no $2"
}
forbid() {
    [[ -s $1 ]] || fail "$1 is empty"
    if grep -m 5 -P "$3" "$1"; then fail "$1 has $2"; fi
}

# The ordinary build has none of these files. It is all that can be tried of macOS here.
tidy=(-std=c17 -fno-caret-diagnostics -Wall -Wextra -Wconversion -Wno-sign-conversion -Iengine/include -Iengine/src)
platform=engine/src/core/platform
clang-tidy --quiet "$platform"/macos/*.c -- "${tidy[@]}" -D_GNU_SOURCE
clang-tidy --quiet "$platform"/windows/*.c -- "${tidy[@]}" --target=x86_64-w64-mingw32
clang-tidy --quiet tests/platforms/*.c -- "${tidy[@]}"

packaging/core.sh linux-x64 windows-x64 linux-arm64
rm -rf build/platforms
mkdir build/platforms
cd build/platforms
cp ../core-linux-x64/python/weft/libweft.so libweft_core.so
arm=$root/build/core-linux-arm64/engine

echo "-- The libraries"
/usr/bin/python3 -B "$root/packaging/python/pack_windows.py" "$root/build"
/usr/bin/python3 -m zipfile -e ../weft-windows.zip .
mv weft/bin/weft.dll .
objdump -p libweft_core.so >linux.headers
forbid linux.headers "a need beyond the C library" 'NEEDED +(?!lib(c|m|pthread)\.so|ld-linux)\S'
if [[ $(getconf GNU_LIBC_VERSION) == "glibc 2.36" ]]; then # later ones rename more functions
    forbid linux.headers "a need for a glibc after 2.28" 'GLIBC_2\.(29|[3-9]\d)'
fi

x86_64-w64-mingw32-objdump -p weft.dll >windows.headers
forbid windows.headers "an import that is not Windows' own" 'DLL Name: (?!KERNEL32\.dll|msvcrt\.dll)'
diff <(nm -D --defined-only --format=just-symbols libweft_core.so | sort) \
    <(grep -oP '^\t\[ *\d+\] \K\w+$' windows.headers | sort) || fail "weft.dll has other exports"

# Windows aligns a stack to 16 bytes. This covers AVX-512 too, which not every machine can run.
x86_64-w64-mingw32-objdump -d --no-show-raw-insn weft.dll >windows.code
expect windows.code "AVX2" '\tvfmadd\w+pd .*%ymm'
expect windows.code "AVX-512" '\tvfmadd\w+pd .*%zmm'
forbid windows.code "moves that need more alignment" '\tvmov(ap[sd]|dqa|nt)\w* (?=.*%[yz]mm).*\('

for kernels in spring membrane bending front_double front_single leaf; do
    aarch64-linux-gnu-objdump -d --no-show-raw-insn \
        "$arm"/CMakeFiles/weft_plain.dir/src/*/"$kernels"_kernels.c.o >"arm-$kernels.code"
done
for kernels in spring membrane bending front_double; do
    expect "arm-$kernels.code" "fused NEON" '\tfml[as]\tv\d+\.2d'
done
expect arm-front_single.code "fused NEON" '\tfml[as]\tv\d+\.4s'
expect arm-spring.code "NEON root" '\tfsqrt\tv\d+\.2d'
expect arm-leaf.code "NEON minimum" '\tfmin\tv\d+\.4s'
expect arm-leaf.code "NEON mask" '\taddv\t'

echo "-- The scenes"
program=(-std=c17 -O1 -Wall -Wextra -Werror -Iweft/include "$root"/tests/platforms/*.c)
cc "${program[@]}" -L. -lweft_core -lm "-Wl,-rpath,$PWD" -o agree-linux
x86_64-w64-mingw32-gcc-win32 "${program[@]}" weft/lib/weft.lib -o agree.exe
aarch64-linux-gnu-gcc "${program[@]}" "-L$arm" -lweft -lm "-Wl,-rpath,$arm" -o agree-arm

# Wine's folder is large and links to the whole disk, so it is not left in the build.
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver -k || true; wineserver -w; rm -rf "$WINEPREFIX"' EXIT

agree() {
    case $2 in
    linux) ./agree-linux "$@" ;;
    windows) wine agree.exe "$@" ;;
    arm) qemu-aarch64 -L /usr/aarch64-linux-gnu ./agree-arm "$@" ;;
    esac
}

platforms=(linux windows arm)
for own in "${platforms[@]}"; do agree run "$own"; done
for own in "${platforms[@]}"; do
    for other in "${platforms[@]}"; do
        [[ $own == "$other" ]] || agree compare "$own" "$other"
    done
done
