#!/usr/bin/env bash
# installed.sh BUILD CHECK installs a build, moves the installation, and runs check_CHECK on it.
build=$(realpath "$1")
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix=$scratch/moved
mv first "$prefix"
weft=$prefix/bin/weft
lib=$(dirname "$(find "$prefix" -name libweft.so)")
version=$("$weft" --version | cut -d ' ' -f 2)

check_program() {
    mv "$prefix" "a prefix, é"
    ln -s "a prefix, é/bin/weft" link
    prints "$scratch/a prefix, é/share/weft/scenes/hang.yaml" ./link info hang
    runs_and_renders ./link
    diff -r "$source_dir/scenes" "a prefix, é/share/weft/scenes"
    for library in CHOLMOD OpenBLAS matio Jansson libyaml zlib utf8proc; do
        [[ ${info:=$(./link info)} =~ Libraries:.*$library\ [0-9] ]] || fail "no version of $library"
    done

    # Assertions and debugging information name the sources, so this is for builds without them.
    grep -q NDEBUG "$build/compile_commands.json" || return 0
    cmake --install "$build" --prefix "$scratch/stripped" --strip >/dev/null
    for folder in "$source_dir" "$build" "$scratch"; do
        ! LC_ALL=C grep -rlP "(?<![\w.])\Q$folder/\E" stripped || fail "those files name $folder"
    done
}

check_bench() {
    local bench=$prefix/bin/weft-bench brief=(--sizes 8 --frames 2 --repeats 1)
    benchmarks "$bench"
    prints textbook env --ignore-signal=CHLD "$bench" methods "${brief[@]}"

    echo earlier | tee a.png >a.csv
    ! "$bench" crossover --threads 1,2 --csv a.csv || fail "it took two counts of threads"
    ! PATH=nowhere "$bench" crossover "${brief[@]}" --stiffness 10 --plot a.png || fail "it drew"
    [[ $(cat a.png a.csv) == $'earlier\nearlier' ]] || fail "a failure changed a file"
    "$bench" crossover "${brief[@]}" --stiffness 10,100 --csv a.csv --plot a.png | true
    [[ $(head -c 9 a.csv) == processor ]] || fail "a.csv was not replaced"
    prints "PNG image" file a.png

    # The files that it uses are the installed ones.
    rm "$prefix/share/weft/scenes/sweep.yaml" "$prefix/libexec/weft-textbook"
    ! "$bench" world --sizes 8 --frames 1 --repeats 1 || fail "it found another scene"
    ! "$bench" methods "${brief[@]}" || fail "it found another textbook"
}

check_pkg_config() {
    local flags
    export PKG_CONFIG_PATH=$lib/pkgconfig LD_LIBRARY_PATH=$lib
    prints "$version" pkg-config --modversion weft
    read -ra flags <<<"$(pkg-config --cflags --libs weft)"
    "${CC:-cc}" "$consumer/fall.c" "${flags[@]}" -o fall
    prints "$fallen; headers $version, library $version" ./fall
    read -ra flags <<<"$(pkg-config --cflags --libs weft-gpu)"
    "${CC:-cc}" "$consumer/card.c" "${flags[@]}" -o card
    prints opened ./card
}

check_cmake_package() {
    build_consumer -DCMAKE_PREFIX_PATH="$prefix"
    prints "$lib/libweft.so" ldd consumer/fall
    prints opened consumer/card
}

# declared MACRO HEADER...: the functions that carry that macro.
declared() {
    cat "${@:2}" | grep -v '^#' | tr '\n' ' ' | grep -oE "$1 [^;(]*\(" | grep -oE '\w+\($' | tr -d '('
}

# exports_exactly LIBRARY: the names on standard input.
exports_exactly() {
    nm -D --defined-only "$lib/$1.so" | cut -d ' ' -f 3 | sort >exported
    sort | diff - exported || fail "$1 does not export exactly what is marked"
    ! grep -v '^weft_' exported || fail "$1 exports those names"
    prints "soname: [$1.so.${version%%.*}]" env LC_ALL=C readelf -d "$lib/$1.so"
}

check_exports() {
    declared WEFT_FOR_GPU "$source_dir"/engine/src/*/*.h | sort >private
    declared WEFT_API "$source_dir"/engine/include/weft/*.h | cat - private | exports_exactly libweft
    declared WEFT_API "$prefix/include/weft/gpu.h" | exports_exactly libweft-gpu
    nm -D --undefined-only "$lib/libweft-gpu.so" | awk '{ print $2 }' | sort >needed
    [[ -z $(comm -23 private needed) ]] || fail "libweft-gpu does not call $(comm -23 private needed)"
}

# Each alone, and with every initialiser that it defines.
check_headers() {
    local strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I "$prefix/include")
    for header in "$prefix"/include/weft/*.h; do
        {
            echo "#include <weft/${header##*/}>"
            sed -En 's/^#define (WEFT_\w+)_INIT\b.*/\L\1 a_\1 = \U\1_INIT;/p' "$header"
        } >"${header##*/}.c"
    done
    "${CC:-cc}" -std=c11 "${strict[@]}" ./*.h.c
    "${CXX:-c++}" -std=c++11 "${strict[@]}" -x c++ ./*.h.c
}

commands=(view sim render drape check study info)

options_of() {
    "$weft" "$1" --help | sed -n '/^Options/,/^$/p' | cut -c 7- | grep -oE '^--[a-z-]+'
}

check_manual() {
    local page=$prefix/share/man/man1/weft.1
    [[ -z $(groff -man -ww -z "$page" 2>&1) ]] || fail "$(groff -man -ww -z "$page" 2>&1)"
    groff -man -Tascii -P-cbou -rLL=200n "$page" >text
    for command in "${commands[@]}"; do
        sed -n "/^   weft $command /,/For example/p" text | grep -oP '^ {7}(-., )?\K--[a-z-]+' |
            diff <(options_of "$command") - || fail "the options of $command differ"
    done
    prints "weft render flag -o flag.mp4" cat text
    prints "2 bad usage" cat text
}

# completes 'WORDS' ARGUMENT...: those are offered for the last argument.
completes() {
    COMP_WORDS=("$weft" "${@:2}")
    COMP_CWORD=$(($# - 1))
    (
        set +euo pipefail
        _weft "$weft" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' gave '${COMPREPLY[*]}', not '$1'"
    )
}

check_completion() {
    # shellcheck source=packaging/completion.sh
    . "$prefix/share/bash-completion/completions/weft"
    completes "${commands[*]} --help --version" ""
    for command in "${commands[@]}"; do
        completes "$(options_of "$command" | xargs)" "$command" --
    done
    touch "pen nib.yaml"
    completes "pendulum-chain pendulum pen nib.yaml" sim pen
    completes hang sim --json han
    completes "order stability cost phase" study ""
    completes "ode45 ode15s" sim hang --integrator od
    completes rk4,bdf2 study cost hang --integrators rk4,bd
    completes "auto cholmod cg" sim hang --solver ""
    completes "cpu gpu" sim hang --device ""
    completes "wireframe strain fit contacts forces" render hang --show ""
    completes "" sim hang -o han
}

"check_$2"
