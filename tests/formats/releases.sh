# What each release built still links, loads and runs, at both wave sizes and with its stored PTX.
# store-release made the archives from inputs/.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export LC_ALL=C LD_LIBRARY_PATH=$HIP_PATH/lib

# still_has LIST: standard input holds every name of the list
still_has() {
    local lost
    lost=$(sort | comm -23 "$1" -)
    [[ -z $lost ]] || fail "of the $1, these are gone: $lost"
}

names_remain() {
    nm -D --defined-only -j "$HIP_PATH/lib/librosehip.so" | still_has exports
    "$LLVM_HOME/bin/llvm-nm" -g --defined-only -j "$HIP_PATH/lib/rosehip/devlib.bc" | still_has device-functions
}

link_old_objects() {
    "$HIPCC" program.o -o relinked
    "$HIPCC" -fgpu-rdc caller.o -L. -lcallee -o from_archive
    "$HIPCC" -fgpu-rdc caller.o ../callee.o -o old_with_new
    "${CC:-cc}" liblinked.a -L"$HIP_PATH/lib" -lamdhip64 -o from_static_library
}

# run_all WAVE_SIZE
run_all() {
    local program output=$'printed 1 40.5\nwaves of '$1
    prints "$output" ./program
    prints "$output" ./relinked
    prints "$output" "$HIP_PATH/bin/rosehip" check ./program
    prints "$output" env BUILD="$HIP_PATH" "$SOURCE_ROOT/tests/nvidia/simulate" ./program
    refuses 'race in kernel race\(\)' "$HIP_PATH/bin/rosehip" check ./program race
    grep -Eq 'program.hip:[0-9]+' <<< "$said" || fail "the report names no line: $said"
    refuses 'program.hip:[0-9]+.*count == 0' ./program assert
    for program in linked from_archive old_with_new from_static_library; do
        prints $((1000 + 10 * $1)) ./$program
    done
}

# load_all WAVE_SIZE
load_all() {
    prints $((3000 + 10 * $1)) ../load module.co
    prints $((3000 + 10 * $1)) ../load caller.co callee.co
}

"$HIPCC" -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/load.c" -o load
"$HIPCC" --offload-arch=gfx1030,gfx90a -fgpu-rdc -c "$HERE/inputs/callee.hip"
for archive in "$HERE"/releases/*.tar.xz; do
    echo "$archive"
    cd "$(mktemp -d -p .)"
    tar -xf "$archive"
    names_remain
    ROSEHIP_ARCH=gfx1030 load_all 32
    ROSEHIP_ARCH=gfx90a load_all 64
    if [[ $FAMILY == x86_64 ]]; then # the stored host code is, but code objects suit any host
        link_old_objects
        ROSEHIP_ARCH=gfx1030 run_all 32
        ROSEHIP_ARCH=gfx90a run_all 64
    fi
    cd ..
done
