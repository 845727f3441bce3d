#!/bin/sh
# Makes the pictures of the README and the tutorial from build/bin/weft.
# The window is photographed under Xvfb.
set -eu

images=$(dirname -- "$(readlink -f -- "$0")")
weft=$images/../../build/bin/weft
scenes=$images/../../scenes
size=1280x720

photograph_viewer() {
    "$weft" view hang --threads 1 --size "$size" &
    viewer=$!
    trap 'kill "$viewer"' EXIT
    window=$(timeout 30 xdotool search --sync --onlyvisible --pid "$viewer")
    xdotool windowmove "$window" 0 0
    sleep 8 # for the cloth to swing down
    ffmpeg -loglevel error -y -f x11grab -draw_mouse 0 -video_size "$size" -i "$DISPLAY" \
        -lavfi 'trim=end_frame=1,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' \
        -frames:v 1 -f image2pipe -c:v png "file:$images/viewer.png"
}

# The third stride, of 33 frames. Its last few fade into those of the second, which closes the loop.
film_walk() {
    "$weft" drape walk --edge 0.0125 -o dress.obj --scene dressed.yaml --quiet
    "$weft" sim dressed.yaml -o dress.pc2 --quiet
    "$weft" render dressed.yaml --play dress.pc2 --size 420x600 -o %d.png --quiet
    ffmpeg -loglevel error -y -framerate 30 -start_number 66 -i %d.png \
        -framerate 30 -start_number 60 -i %d.png \
        -lavfi 'xfade=offset=0.9:duration=0.2,trim=end_frame=33,split[a][b];[a]palettegen[p];
            [b][p]paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle' "file:$images/walk.gif"
}

# Copies a picture here, at this width and with a palette.
shrink() {
    ffmpeg -loglevel error -y -i "$1" \
        -lavfi "scale=$2:-1:flags=lanczos,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none" \
        -f image2pipe -c:v png "file:$images/$1"
}

draw_fit_map() {
    "$weft" drape "$scenes/patterns/dress.json" --body "$scenes/meshes/walker.glb" --edge 0.02 \
        -o dress.obj --picture fit.png --quiet
    shrink fit.png 900
}

draw_fold() {
    PYTHONPATH=$images/../../build/python /usr/bin/python3 -B \
        "$images/../../python/examples/fold_towel.py" fold.png
    shrink fold.png 1000
}

if [ "${1:-}" = --in-xvfb ]; then
    photograph_viewer
else
    "$weft" render gale --time 1.7 --fps 20 --size 480x270 --threads 1 --quiet \
        -o "$images/gale.gif"
    env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 ${size}x24" sh "$0" --in-xvfb
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    cd "$scratch"
    film_walk
    draw_fit_map
    draw_fold
fi
