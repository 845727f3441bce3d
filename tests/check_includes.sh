#!/bin/sh
# Checks that includes point the one way that docs/architecture.md gives, and prints those that
# do not.
set -eu
cd "$(dirname "$0")/.."

status=0

# forbid DIRECTORY REASON PATTERN: no included path under the directory may start with the pattern.
forbid() {
    found=0
    grep -rnE --include='*.[ch]' --include='*.cpp' "^ *# *include *[\"<]($3)" "$1" || found=$?
    [ "$found" -ne 1 ] || return 0
    echo "$1: $2"
    status=1
}

# layers ROOT PACKAGE...: each package may include only itself and those after it.
layers() {
    root=$1
    shift
    for directory in "$root"/*/; do
        case " $* " in
        *" $(basename "$directory") "*) ;;
        *) echo "$directory has no place in the order" && status=1 ;;
        esac
    done
    above='\.\.'
    for package in "$@"; do
        forbid "$root/$package" "includes a package above it" "($above)/"
        [ "$package" = weft ] || above="$above|$package" # weft/ is the public API
    done
}

layers engine/src io gradient world garment forces contact model integrate linear core
layers apps examples weft study plot viewer editor record monitor files pictures offscreen ui render host

private='(\.\.|io|gradient|world|garment|forces|contact|model|integrate|linear|core)/'
for directory in apps bench engine/include engine/gpu/include; do
    forbid "$directory" "includes a private header of the engine" "$private"
done
forbid engine/src "libweft has no OpenGL" '(glad|GL|EGL|GLFW)/|weft/gpu\.h'

# Outside its platform layer, the engine takes from the system only C's own headers, the compiler's
# intrinsics, and the headers of the libraries that it names.
standard='assert|complex|ctype|errno|float|inttypes|limits|math|std[a-z]+|string|[a-z]+intrin|arm_neon'
libraries='cholmod|jansson|matio|utf8proc|yaml|zlib|shaders|(EGL|glad)/[a-z]+'
if grep -rnE --include='*.[ch]' --exclude-dir=platform '^ *# *include *<' engine |
    grep -vE "<($standard|$libraries)\.h>"; then
    echo "engine: a header of the system belongs in core/platform"
    status=1
fi

exit "$status"
