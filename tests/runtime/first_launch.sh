#!/usr/bin/env bash
# Compiling at a first launch, in programs and places that make it hard.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

make_kitless_prefix

# A prefix whose compiler first runs the script `before`, once.
mkdir -p prefix/lib/rosehip elsewhere scratch
cp "$HIP_PATH/lib/librosehip.so" prefix/lib
ln -s "$HIP_PATH/bin" prefix/bin
cat > prefix/lib/rosehip/rosehip-kc << 'EOF'
#!/bin/sh
if [ -e before ]; then mv before running; . ./running; fi
exec "$KITLESS/lib/rosehip/rosehip-kc" "$@"
EOF
chmod +x prefix/lib/rosehip/rosehip-kc
"$HIPCC" -O1 -I"$SOURCE_ROOT/tests/support" -c "$HERE/inputs/hostile.hip" -o hostile.o
c++ hostile.o -Lprefix/lib -Wl,-rpath,"$PWD/prefix/lib" -lrosehip -pthread -o hostile
export ROSEHIP_DEVICE=cpu ROSEHIP_CACHE_DIR=/dev/null/none
hostile() { ./hostile "$@" 2>&1; }

# With no folder to write in, two kernels are still told apart.
TMPDIR=$PWD/gone prints $'1\n2\n1' hostile 1 2 1

# A failure that may pass is not remembered.
says 'no free descriptor' hostile starve 1
[[ $said == *$'\n1' ]] || fail "after the descriptors came back: $said"
says '^2$' hostile 2 starve-and-read 1

# A compiler or linker that is killed runs again, whoever takes its status.
for habit in none ignore reap; do
    echo 'kill -KILL $$' > before
    prints 1 hostile $habit 1
    absent before
done
printf '#!/bin/sh\nkill -TERM $$\n' > "scratch/ld.lld-$LLVM_VERSION"
chmod +x "scratch/ld.lld-$LLVM_VERSION"
# shellcheck disable=SC2016
echo 'PATH=$PWD/scratch:$PATH' > before
prints 1 hostile 1
rm "scratch/ld.lld-$LLVM_VERSION"

ROSEHIP_CACHE_DIR=cache prints 1 hostile chdir 1
empty elsewhere
[[ $(echo cache/*.so) != *'*'* ]] || fail "the cache has no entry"
ROSEHIP_CACHE_DIR=cache prints 1 hostile close 1

# killed_in STEP: the program is killed while a child of its compiler reads pipe.h. Writing to the
# pipe fails once that reader has gone.
killed_in() {
    TMPDIR=$PWD/scratch ./hostile "$1" &
    local program=$! _
    exec 3> pipe.h
    kill -KILL $program
    wait $program 2> /dev/null || true
    for _ in {1..600}; do
        if ! (echo >&3) 2> /dev/null && [[ -z $(ls -A scratch) ]]; then
            exec 3>&-
            return
        fi
        sleep 0.05
    done
    fail "after '$1' the compiler goes on, or leaves: $(ls -A scratch)"
}
mkfifo pipe.h
printf '#!/bin/sh\nexec cat pipe.h\n' > "elsewhere/ld.lld-$LLVM_VERSION"
chmod +x "elsewhere/ld.lld-$LLVM_VERSION"
# shellcheck disable=SC2016
echo 'PATH=$PWD/elsewhere:$PATH' > before
killed_in 1
ROSEHIP_CACHE_DIR=$PWD/cache killed_in rtc
