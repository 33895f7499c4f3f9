#!/usr/bin/env bash
# What shows only from outside a process: settings, the kernel cache, plug-ins and faults.
set -euo pipefail
ulimit -c 0

fail() {
    echo "$*"
    exit 1
}

# expect PATTERN COMMAND...: all that it prints, and then its status, match the glob
expect() {
    local got status=0
    got=$("${@:2}" 2>&1) || status=$?
    # shellcheck disable=SC2053
    [[ "$got [$status]" == $1 ]] || fail "${*:2} gave '$got [$status]', not '$1'"
}

# compiled COUNT: how often the compiler ran since the last call
compiled() {
    [[ $(wc -l < calls) == "$1" ]] || fail "line ${BASH_LINENO[0]}: not $1 compiles, but: $(cat calls)"
    : > calls
}

"$HIPCC" -O1 -fPIC -I"$SOURCE_ROOT/tests/support" -c "$HERE/inputs/program.hip" -o program.o
"$HIPCC" -shared program.o -o plugin.so

# A prefix whose compiler keeps a log.
mkdir -p prefix/lib/rosehip
cp "$HIP_PATH/lib/librosehip.so" prefix/lib
cat > prefix/lib/rosehip/rosehip-kc << 'EOF'
#!/bin/sh
echo "$*" >> calls
exec "$HIP_PATH/lib/rosehip/rosehip-kc" "$@"
EOF
chmod +x prefix/lib/rosehip/rosehip-kc
c++ program.o -Lprefix/lib -Wl,-rpath,"$PWD/prefix/lib" -lrosehip -o program
export ROSEHIP_CACHE_DIR="$PWD/new cache/é"
unset ROSEHIP_THREADS
: > calls

# Settings
expect '5 \[0]' env ROSEHIP_THREADS=5 ./program
expect '1 \[0]' taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" ./program
expect '1 \[0]' env OMPI_COMM_WORLD_LOCAL_SIZE=5000 ./program
expect '*ROSEHIP_THREADS*many*hipErrorNotInitialized \[0]' env ROSEHIP_THREADS=many ./program
expect '*ROSEHIP_ARCH*gfx1*hipErrorNoDevice \[0]' env ROSEHIP_ARCH=gfx1 ./program

# Of several processes that start at once, one compiles.
for i in 1 2 3 4; do ./program once > "output$i" & done
wait
[[ $(cat output?) == $'106\n106\n106\n106' ]] || fail "at once: $(cat output?)"
compiled 1
[[ $(stat -c %a "$ROSEHIP_CACHE_DIR") == 700 ]] || fail "the cache is not private"

# A damaged entry is rebuilt, and one that others could have written is not trusted.
entry=$(echo "$ROSEHIP_CACHE_DIR"/*.so)
printf 'damage' | dd of="$entry" bs=1 seek=700 conv=notrunc status=none
expect '106 \[0]' ./program once
expect '106 \[0]' ./program once
compiled 1
chmod o+w "$entry"
expect '106 \[0]' ./program once
compiled 1

# With no cache, kernels still run, and nothing is left behind.
mkdir scratch
expect '106 \[0]' env ROSEHIP_CACHE_DIR="$PWD/calls/cache" TMPDIR="$PWD/scratch" ./program once
compiled 1
rmdir scratch

# A sweep of block sizes gets three exact shapes, and then one variant for lines and one for the rest.
expect 'right \[0]' ./program sweep
compiled 5

# Variables, plug-ins and the end of the program
expect $'188 7\n188 9 \\[0]' env ROSEHIP_CPU_DEVICES=2 ./program devices
expect $'188 7\n188 7\n188 7 \\[0]' ./program reload ./plugin.so
expect '106 \[0]' ./program at-exit

# Faults
expect '*kernel store(int\*, int\*, unsigned int) made an invalid memory access at 0 in block (0, 6, 0) \[134]' \
    ./program kernel-fault handled
expect 'recovered \[0]' ./program host-fault handled
expect '* \[139]' ./program host-fault

# With no compiler, any variant that fits will do. With none, the launch says why.
mv prefix/lib/rosehip away
expect '145 \[0]' ./program once 10
expect '*add_ids*rosehip-kc*hipErrorNoBinaryForGpu \[0]' env ROSEHIP_CACHE_DIR="$PWD/empty" ./program once
mv away prefix/lib/rosehip

# The cache keeps to its limit, and leaves other files alone.
echo mine > "$ROSEHIP_CACHE_DIR/notes.so"
limit=$((3 * $(stat -c %s "$entry")))
expect '110 \[0]' env ROSEHIP_CACHE_SIZE=$limit ./program once 5
(($(cat "$ROSEHIP_CACHE_DIR"/*.so | wc -c) <= limit + 5)) || fail "the cache is over its limit"
[[ -f $ROSEHIP_CACHE_DIR/notes.so ]] || fail "a file that is no entry was evicted"
: > calls
expect '110 \[0]' ./program once 5
compiled 0
