#!/usr/bin/env bash
# Good code replaces quick code, whatever the program does meanwhile.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$HIPCC" -O1 -std=c++17 -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/tiers.hip" -o tiers
"$HIPCC" -O1 -std=c++17 -I"$SOURCE_ROOT/tests/support" --genco "$HERE/inputs/tiers.hip" -o tiers.co

# Each link but the first waits for the file `go`, and leaves its process's number in `held`.
make_kitless_prefix
mkdir tools
cat > "tools/ld.lld-$LLVM_VERSION" << EOF
#!/bin/sh
if [ -e linked ]; then
    echo \$\$ > number && mv number held
    until [ -e go ]; do sleep 0.02; done
fi
touch linked
exec "$LINKER" "\$@"
EOF
chmod +x "tools/ld.lld-$LLVM_VERSION"
export LD_LIBRARY_PATH=$KITLESS/lib PATH=$PWD/tools:$PATH ROSEHIP_DEVICE=cpu ROSEHIP_THREADS=1 ROSEHIP_STRATEGY=tiers
export ROSEHIP_CACHE_DIR=$PWD/kernels

tiers() { timeout -s KILL 300 ./tiers "$@"; }
afresh() { rm -rf kernels linked held go; }
has_entries() { says ": $1 entries" "$HIP_PATH/bin/rosehip" cache; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
eventually() {
    for _ in {1..2000}; do
        "$@" && return
        sleep 0.1
    done
    touch go
    fail "it never came to pass: $*"
}

# The next launch switches, as does one that is under way. A warm cache has no use for quick code.
tiers pipe held upgrade launch
prints '1 loaded, at rest' tiers launch report
afresh
tiers long
afresh
ROSEHIP_CACHE_DIR=/dev/null/none tiers launch upgrade launch
afresh
"$HIP_PATH/bin/rosehip" check ./tiers launch upgrade launch

# An early exit does not wait, and leaves no compiler and no part of a file.
afresh
prints '1 loaded, upgrading' tiers launch held report
eventually has_ended "$(< held)"
prints 2 eval 'find kernels -type f | wc -l'
has_entries 1

# The next run starts on the quick code too, but stays for the good code. A terminal is told so.
rm held
script -qefc './tiers launch held report' screen > /dev/null < /dev/null &
eventually grep -qs 'rosehip: waiting for the compiler to store' screen
says '1 loaded, upgrading' cat screen
touch go
wait $!
has_entries 2

# qemu 7 fails an assertion of its own when such a child starts a thread.
if [[ -z $EMULATED ]]; then
    afresh
    tiers launch held fork finish
    has_entries 2
fi

# The work outlives the module and the device's state, and serves the module's next load.
afresh
prints '0 loaded, at rest' tiers launch held unload release finish report
has_entries 2
afresh
tiers launch held unload reset load launch upgrade launch

# Lean code is replaced only once it has run for a while, in one launch or many, or in a later run.
afresh
ROSEHIP_TIERS=lean prints '1 loaded, at rest' tiers launch launch report
prints '1 loaded, upgrading' tiers launch held report release
afresh
ROSEHIP_TIERS=lean tiers repeat upgrade launch
afresh
ROSEHIP_TIERS=lean tiers long

# These wait for the good code, and make no other.
afresh
ROSEHIP_TIERS=0 prints '1 loaded, at rest' tiers launch report
has_entries 1
afresh
touch go
"$HIP_PATH/bin/rosehip" cache fill --block=1 tiers.co > /dev/null
prints '1 loaded, at rest' tiers launch report
has_entries 3

# A first launch that takes long names its kernel.
afresh
touch linked
ROSEHIP_TIERS=0 script -qefc './tiers launch' screen > /dev/null < /dev/null &
eventually grep -qs 'rosehip: waiting for the compiler to make code for count' screen
touch go
wait $!
