#!/usr/bin/env bash
# python.sh PYTHON [BUILD] installs the package in a fresh environment, and runs the README's example.
# With a build it packs that as a wheel. Without one, pip compiles the last commit from a git URL,
# which takes minutes, so the other tests leave that out.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
unset PYTHONPATH

"$1" -m venv --system-site-packages --without-pip environment # numpy and pip are the system's
python=$PWD/environment/bin/python
if (($# > 1)); then
    mkdir origin
    ln -s "$2/python" origin/python
    package=$("$1" "$source_dir/packaging/python/weft_wheel.py" origin)
else
    git clone -q "$source_dir" origin
    package=git+file://$PWD/origin
fi
"$python" -m pip install -q --no-build-isolation --no-index --no-cache-dir "$package"
rm -r origin

# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```python$/,/^```$/p' "$source_dir/README.md" | sed '1d;$d' >example.py
cat >>example.py <<'END'
assert world.time > 0 and world.positions[:, 1].min() < -0.1
with open("/proc/self/maps") as maps:
    print(maps.read())
END
"$python" -W error example.py >maps
grep -E 'lib(weft|yaml|jansson|utf8proc|matio|hdf5|cholmod)' maps >libraries
! grep -vF "$PWD/environment/" libraries || fail "it needs those from outside the package"
