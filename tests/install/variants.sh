#!/usr/bin/env bash
# variants.sh [NAME...] builds Weft afresh in each way that it can be built, and tries the result.
# That takes minutes, so the other tests leave it out. It installs nothing outside a scratch folder.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

# build_and_install CMAKE_ARGUMENT...: from a copy of the sources in copy/, into prefix/.
build_and_install() {
    mkdir copy
    git -C "$source_dir" ls-files -z | tar -c -C "$source_dir" --null -T - | tar -x -C copy
    cmake -S copy -B copy/build -G Ninja --log-level=WARNING -DWEFT_WERROR=ON "$@"
    cmake --build copy/build
    cmake --install copy/build --prefix "$PWD/prefix" >/dev/null
}

# never_sought PATTERN BUILD: the configuration did not look for such packages.
never_sought() {
    ! grep -E "^[A-Za-z_]*($1)" "$2/CMakeCache.txt" || fail "it looked for those"
}

# refuses TEXT COMMAND...
refuses() {
    local output status=0
    output=$("${@:2}" 2>&1) || status=$?
    [[ $status == 2 && $output == *"$1"* ]] || fail "'${*:2}' gave status $status and: $output"
}

variant_without_gl() {
    build_and_install -DWEFT_WITH_GL=OFF
    never_sought 'Egl|GLAD|glfw|ImGui|Stb|Cmocka|X11|CXX_COMPILER:' copy/build
    rm -r copy
    local weft=prefix/bin/weft
    prints '"frames": 2' $weft sim cushion --steps 1 --json
    prints springs $weft check oscillator
    prints rk4 $weft study order oscillator --integrators rk4 -o results
    prints "GPU: none: this program was built without OpenGL" $weft info
    refuses "without OpenGL" $weft sim hang --device gpu
    refuses "without OpenGL" $weft view
    refuses "without OpenGL" $weft render hang -o hang.png
}

variant_without_formats() {
    build_and_install -DWEFT_WITH_FORMATS=OFF
    never_sought 'Jansson|Matio|Utf8proc|Yaml|Zlib|Cmocka' copy/build
    prints "reads and writes no scenes" env PYTHONPATH=copy/build/python /usr/bin/python3 -c '
import weft
world = weft.World()
world.add_grid((4, 4), fabric="silk")
world.step()
try:
    weft.load("hang")
except weft.UnavailableError as error:
    print(error)'
    rm -r copy
    build_consumer -DCMAKE_PREFIX_PATH="$PWD/prefix"
    prints opened consumer/card
}

# reconfigure CMAKE_ARGUMENT...: builds copy/ again with other switches.
reconfigure() {
    cmake copy/build --log-level=WARNING "$@"
    cmake --build copy/build
}

# record FOLDER: springs, fabrics in contact, and the projection.
record() {
    mkdir "$1"
    for scene in hang garment inextensible; do
        copy/build/bin/weft sim $scene --steps 10 -o "$1/$scene.csv" >/dev/null
    done
}

# First the core alone, then the program, and last the same with CHOLMOD, to compare.
variant_without_cholmod() {
    build_and_install -DWEFT_WITH_CHOLMOD=OFF -DWEFT_WITH_FORMATS=OFF -DWEFT_WITH_GL=OFF
    never_sought 'Cholmod|OpenBLAS|OpenMP|PKG_CONFIG' copy/build
    objdump -p copy/build/engine/libweft.so | awk '$1 == "NEEDED" { print $2 }' >needed
    ! grep -vE '^(lib(c|m|dl|pthread)\.so|ld-)' needed || fail "it links those"
    build_consumer -DCMAKE_PREFIX_PATH="$PWD/prefix"

    reconfigure -DWEFT_WITH_FORMATS=ON
    prints "Libraries: no CHOLMOD" copy/build/bin/weft info
    refuses "built without CHOLMOD" copy/build/bin/weft sim hang --solver cholmod
    prints "2 frames" copy/build/bin/weft sim inextensible --steps 2 --solver cg
    record without

    reconfigure -DWEFT_WITH_CHOLMOD=ON
    prints "solver cholmod" copy/build/bin/weft sim hang --steps 1 --solver cholmod
    record with
    diff -rq without with || fail "the solver auto depends on the switch"
}

variant_subproject() {
    build_consumer -DWEFT_SOURCE_DIR="$source_dir"
    never_sought 'Egl|Cmocka|CPACK_PACKAGE|CXX_COMPILER:' consumer
    grep -qx CMAKE_BUILD_TYPE:STRING= consumer/CMakeCache.txt || fail "it chose a build type"
    [[ ! -e consumer/weft/bin/weft ]] || fail "it built the program"
}

variant_package() {
    build_and_install -DWEFT_BUILD_TESTS=OFF -DCMAKE_INSTALL_PREFIX=/usr
    never_sought 'Cmocka|X11|Bullet|Jolt' copy/build
    cmake --build copy/build --target package
    mv copy/build/weft_*.deb weft.deb
    rm -r copy
    for dependency in libcholmod libopenblas libmatio libglfw3 libegl-mesa0 fonts-dejavu-core; do
        prints $dependency dpkg-deb --field weft.deb Depends
    done
    prints ffmpeg dpkg-deb --field weft.deb Recommends
    dpkg-deb --extract weft.deb root
    runs_and_renders root/usr/bin/weft
    benchmarks root/usr/bin/weft-bench
    build_consumer -DCMAKE_PREFIX_PATH="$PWD/root/usr"
}

(($# > 0)) || set -- without_gl without_formats without_cholmod subproject package
for name in "$@"; do
    echo "== $name"
    mkdir "$scratch/$name"
    cd "$scratch/$name" || exit
    "variant_$name"
done
echo "== passed"
