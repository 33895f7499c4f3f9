#!/usr/bin/env bash
# A program that has waited long for many kernels starts the next ones on lean code.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$HIPCC" -O1 -std=c++17 -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/many_kernels.hip" -o many

# Each link is slow, and notes whether the compiler was allowed to make lean code.
make_kitless_prefix
mkdir tools
cat > "tools/ld.lld-$LLVM_VERSION" << EOF
#!/bin/sh
grep -caF -e --lean-unless-small /proc/\$PPID/cmdline >> allowed
sleep 0.13
exec "$LINKER" "\$@"
EOF
chmod +x "tools/ld.lld-$LLVM_VERSION"
export LD_LIBRARY_PATH=$KITLESS/lib PATH=$PWD/tools:$PATH ROSEHIP_DEVICE=cpu ROSEHIP_CACHE_DIR=$PWD/kernels
unset ROSEHIP_TIERS

./many
prints 00000000000000001 tr -d '\n' < allowed
