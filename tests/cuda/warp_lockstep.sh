# Ordinary kernels pay nothing for lanes that may wait for each other.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$NVCC" -std=c++17 "$HERE/inputs/warp_kernels.cu" -o kernels
"$HIP_PATH/bin/rosehip" explain kernels > report
awk '/^[a-z]/ { kernel = $1 } /lanes may wait for each other/ { print kernel }' report | sort -u > got
sed -n 's/^KERNEL(\(apart_.*\))$/\1/p' "$HERE/inputs/warp_kernels.cu" | sort > wanted
diff wanted got || fail "the wrong kernels have a loose copy"
