# The benchmarks build and give right results, and the harness tells when one does not. No time that
# they print is looked at.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export BUILD=$HIP_PATH BENCH_PEERS=$PWD/peers PYTHONDONTWRITEBYTECODE=1
bench=$SOURCE_ROOT/bench

has() { grep -Eq -- "$1" <<< "$said" || fail "no '$1' in: $said"; }

# An empty folder stands for an installation that lacks the OpenCL peers.
mkdir -p peers/opencl
says 'PoCL is missing: .*pocl.icd' "$bench/run" --quick --peers pocl kernels runtime memory atomics graphs libraries startup growth
for workload in "$bench"/workloads/*; do
    has "^\| ${workload##*/} \((ms|ns)\) \| n/a \| n/a \| n/a \| [0-9.]+ \|"
done
echo "$said" > quick.md
says '^\| scan \(ms\) \| n/a \| n/a( \| [0-9.]+){2} \| n/a \| [0-9.]+ \|' \
    "$bench/run" --quick --peers openmp --only scan kernels cores checker
echo "$said" >> quick.md

# Those for a GPU alone give right results on the CPU too, at their small sizes.
says '^\| constants ' "$bench/run" --quick --peers '' --workloads "$bench/gpu-workloads" kernels

# plant NAME SED_SCRIPT: a copy of scan, with that change to its kernel
plant() {
    mkdir -p planted
    cp -R "$bench/workloads/scan" "planted/$1"
    sed -i "$2" "planted/$1/kernel.h"
}
plant wrong 's/out\[i\] = sums\[t\]/& + (i == 12345)/'
plant unwritten 's/if (i < n)$/if (i < n - 1)/'
plant unbuilt 's/__shared__/__shard__/'
refuses 'wrong element: 12345' "$bench/run" --quick --peers '' --workloads planted kernels
has 'element never written: 4000002'
has '^FAIL: wrong, Rosehip'
has '^NOBUILD: unbuilt, Rosehip'

# The page has a place for every table, and the chart in the repository is that of the page.
mkdir docs
cp "$SOURCE_ROOT/docs/performance.md" docs/
"$bench/publish" --docs docs
cmp docs/speed.svg "$SOURCE_ROOT/docs/speed.svg" || fail "run bench/publish"
refuses 'quick or failed run' "$bench/publish" --docs docs quick.md
grep -v 'not figures to keep' quick.md > kept.md
"$bench/publish" --docs docs kept.md
says '^\| scan \(ms\) \| n/a \| n/a \|' cat docs/performance.md
